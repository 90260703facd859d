import { defineObject } from 'wirebench';

// An example: service visits for each bin. Its API, page and task have the same name.
export default defineObject({
  keys: {
    bin: { type: 'string', search: true, hint: "The device's name" },
    reason: { type: 'union', options: ['emptied', 'repaired', 'inspected'], default: 'inspected' },
    notes: { type: 'string', optional: true, search: true, multiline: true },
  },
});
