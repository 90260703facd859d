import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { CheckRun } from '@shared/checks/check';
import { describeFailure } from '@shared/twins/twin';
import { withCore } from './data-folder-option';
import { junitReport } from './junit';
import { printable } from './kit-text';
import { Progress } from './progress';
import { EXIT, stopSignal, untilAborted } from './stop-signal';

export interface CheckOptions {
  data: string;
  junit?: string;
}

/** So that a script can tell firmware that is wrong from a computer that cannot try it. */
const NOT_RUN = 3;
const EXIT_CODES: Partial<Record<CheckRun['state'], number>> = {
  passed: 0,
  failed: EXIT.failed,
  cancelled: EXIT.interrupted,
};

function linesOf({ checks, failure, state }: CheckRun): string[] {
  if (failure) return [describeFailure(failure)];
  const passed = checks.filter((check) => check.state === 'passed').length;
  return [
    ...checks.flatMap((check) => [
      `${check.state.padEnd(8)}${check.name}`,
      ...check.steps.map(({ state, text, detail }) => `  ${state.padEnd(8)}${text}${detail ? `: ${detail}` : ''}`),
    ]),
    state === 'cancelled' ? 'Interrupted.' : `${passed} of ${checks.length} checks passed, on a simulated twin.`,
  ];
}

export async function checkDefinition(name: string, { data, junit }: CheckOptions): Promise<void> {
  const [signal, progress] = [stopSignal(), new Progress()];
  process.exitCode = NOT_RUN;
  const run = await withCore(data, async ({ features }) => {
    const { ended, cancel } = await features.checks.runOnTwin(name, { user: 'system', from: 'cli' }, (line) => {
      const [, done, total] = /^\[(\d+)\/(\d+)\]/.exec(line) ?? [];
      if (done) progress.show({ message: 'Compiling', percent: (100 * Number(done)) / Number(total) });
    });
    void untilAborted(signal).then(cancel);
    return ended;
  }).finally(() => progress.end());
  (run.failure ? console.error : console.log)(printable(linesOf(run).join('\n')));
  if (junit) await mkdir(dirname(junit), { recursive: true }).then(() => writeFile(junit, junitReport(run)));
  process.exitCode = EXIT_CODES[run.state] ?? NOT_RUN;
}
