import type { CheckRun } from '@shared/checks/check';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { messageOf } from '@shared/api/errors';
import { TwinBuildError } from '../twins';
import { CheckSkipped, conclude, unstarted } from './run-check';

export interface StartedRun {
  run: CheckRun;
  /** Resolves when the run has ended, in whatever way. */
  ended: Promise<CheckRun>;
  cancel(): void;
}

export const newRun = ({ name, _revision, checks = [] }: Item<DeviceDefinition>, simulated: boolean): CheckRun => ({
  definition: name,
  revision: _revision,
  simulated,
  state: 'building',
  checks: checks.map(unstarted),
});

/** Does the work, and notes in the run how that ends. */
export function startRun(run: CheckRun, work: (signal: AbortSignal) => Promise<void>): StartedRun {
  const cancelling = new AbortController();
  const ended = work(cancelling.signal)
    .then(() => (run.checks.some(({ state }) => state === 'failed') ? 'failed' : 'passed'))
    .catch((error: unknown) => {
      if (cancelling.signal.aborted) return 'cancelled';
      run.failure = error instanceof TwinBuildError ? error.failure : { message: messageOf(error) };
      return 'broken';
    })
    .then((state) => {
      for (const result of run.checks) if (result.state === 'waiting') conclude(result, 'skipped');
      return Object.assign(run, { state });
    });
  return { run, ended, cancel: () => cancelling.abort(new CheckSkipped('Cancelled.')) };
}
