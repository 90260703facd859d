import { defineObject } from 'wirebench';

export default defineObject({
  keys: {},
});
