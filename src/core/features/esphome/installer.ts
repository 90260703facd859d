import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '@shared/api/errors';
import { PINNED_ESPHOME, type EsphomeInstallation } from '@shared/firmware/esphome-status';
import { programInVenv } from './local-esphome';
import { findProgram, outputOf, runProgram } from './programs';

const PYTHON_RANGE = '>=3.12,<3.15';
const PYTHON_NAMES = ['python3.14', 'python3.13', 'python3.12', 'python3', 'python', 'py'];
const KEPT_LINES = 300;

type Step = [message: string, program: string, args: string[]];

async function findPython(): Promise<string | undefined> {
  for (const name of PYTHON_NAMES) {
    const python = await findProgram(name);
    if (python && /^Python 3\.1[2-4]\b/.test((await outputOf(python, ['--version'])) ?? '')) return python;
  }
  return undefined;
}

async function stepsFor(venv: string): Promise<Step[]> {
  const requirement = `esphome==${PINNED_ESPHOME}`;
  const ownPython = programInVenv(venv, 'python');
  const [prepare, download] = ['Preparing Python', `Downloading ESPHome ${PINNED_ESPHOME}`];
  const check: Step = ['Checking that it runs', programInVenv(venv, 'esphome'), ['version']];
  const uv = await findProgram('uv');
  if (uv) {
    return [
      [prepare, uv, ['venv', '--seed', '--python', PYTHON_RANGE, venv]],
      [download, uv, ['pip', 'install', '--python', ownPython, requirement]],
      check,
    ];
  }
  const python = await findPython();
  if (!python) throw new Error('Installing ESPHome needs uv, or Python 3.12 to 3.14, and neither was found.');
  return [[prepare, python, ['-m', 'venv', venv]], [download, ownPython, ['-m', 'pip', 'install', requirement]], check];
}

/** Installs the pinned ESPHome into a Python environment of the app's own. */
export class Installer {
  progress?: EsphomeInstallation;
  private cancelling = new AbortController();
  private finished = Promise.resolve();

  constructor(
    private readonly venv: string,
    private readonly onChange: () => void,
  ) {}

  start(): void {
    if (this.progress?.state === 'running') return;
    this.cancelling = new AbortController();
    this.progress = { state: 'running', message: 'Looking for uv or Python', percent: 0, log: [] };
    this.finished = this.install(this.progress, this.cancelling.signal);
  }

  cancel(): Promise<void> {
    this.cancelling.abort();
    return this.finished;
  }

  private async install(progress: EsphomeInstallation, signal: AbortSignal): Promise<void> {
    const remove = () => rm(this.venv, { recursive: true, force: true, maxRetries: 5 });
    const onLine = (line: string) => void (progress.log = [...progress.log.slice(1 - KEPT_LINES), line]);
    let steps: Step[] | undefined;
    try {
      steps = await stepsFor(this.venv);
      this.onChange();
      await remove();
      await mkdir(dirname(this.venv), { recursive: true });
      for (const [index, [message, program, args]] of steps.entries()) {
        Object.assign(progress, { message, percent: (100 * (index + 0.5)) / steps.length });
        if ((await runProgram(program, args, { cwd: dirname(this.venv), signal, onLine })) !== 0) {
          throw new Error(`${message} failed. Installing needs the internet; the log has the cause.`);
        }
      }
      Object.assign(progress, { state: 'done', message: `ESPHome ${PINNED_ESPHOME} is installed.`, percent: 100 });
    } catch (error) {
      // Half an installation would be found and used.
      if (steps) await remove().catch(() => {});
      Object.assign(
        progress,
        signal.aborted ? { state: 'cancelled', message: 'Cancelled.' } : { state: 'failed', message: messageOf(error) },
      );
    }
    this.onChange();
  }
}
