import { collections, defineTask } from 'wirebench';

// A technician presses the bin's button, and the visit is on record.
export default defineTask({
  topic: 'demo/binary_sensor/button/state',
  async run({ message }) {
    if (message?.text === 'OFF') {
      return 'The button was released';
    }
    const visit = await collections.visit.create({ bin: message?.device ?? 'demo' });
    return visit.id;
  },
});
