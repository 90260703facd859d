import { defineTask, log } from 'wirebench';

export default defineTask({
  async run({ params, trigger, message }) {
    log.info('Started by', trigger, params, message?.topic ?? '');
    return 'done';
  },
});
