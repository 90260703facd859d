import { summaryOf } from '@shared/checks/check';
import type { FlashRecord } from '@shared/entities/flash';
import type { Actor } from '../../store/record-source';
import type { Checks } from '../checks';
import type { Jobs } from '../jobs';
import type { Batches } from './batches';
import { DeviceWatch, type Expectation } from './device-watch';
import type { MqttLink } from '../links';

export const STOPPED_WHILE_WAITING = 'Wirebench stopped while it waited for the device.';

interface Dependencies {
  batches: Batches;
  link: MqttLink;
  checks: Checks;
  jobs: Jobs;
  waitSeconds(): number;
  settle(flash: string, passed: boolean, detail: string): Promise<unknown>;
}

/** The job that follows a flash: wait for the device to come online, and with `runChecks` run its definition's own checks. */
export function defineFlashChecks({ batches, link, checks, jobs, waitSeconds, settle }: Dependencies) {
  const kind = jobs.define<{ flash: string }>({
    name: 'check',
    kept: 1000,
    interrupted: STOPPED_WHILE_WAITING,
    onEnd: ({ data, state, message }) => settle(data.flash, state === 'succeeded', message),
  });

  return function startCheck({ id, batch }: FlashRecord, expected: Expectation, runChecks: boolean, actor: Actor) {
    const { device, simulated } = expected;
    // At once, since the board is starting now.
    const watch = new DeviceWatch(link, expected);
    const parent = batch ? batches.join(batch, actor) : undefined;
    const job = { title: `Check ${device}`, device, simulated, parent, data: { flash: id } };
    const { ended } = kind.start(job, actor, async (run) => {
      run.progress('Waiting for the device to come online');
      let { passed, detail } = await watch.verdict(waitSeconds(), run.signal);
      const show = (question = "Running its definition's checks") => run.progress(question);
      if (passed && runChecks) show();
      const started = passed && runChecks && checks.runOnBoard(device, actor, show);
      if (started) {
        run.signal.addEventListener('abort', () => started.cancel());
        const outcome = await started.ended;
        passed = outcome.state === 'passed';
        detail = `${detail} ${summaryOf(outcome)}`.slice(0, 2000);
      }
      if (!passed) run.signal.throwIfAborted();
      return { state: passed ? 'succeeded' : 'failed', message: detail };
    });
    void ended.finally(watch.stop);
  };
}
