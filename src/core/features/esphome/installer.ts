import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { PINNED_ESPHOME, type EsphomeInstallation } from '@shared/esphome/esphome-status';
import type { Actor } from '../../store/record-source';
import type { Jobs, JobsOfKind, Outcome, RunningJob } from '../jobs';
import { programInVenv } from './local-esphome';
import { findProgram, outputOf, runProgram } from './programs';

const PYTHON_RANGE = '>=3.12,<3.15';
const PYTHON_NAMES = ['python3.14', 'python3.13', 'python3.12', 'python3', 'python', 'py'];
const SHOWN_LINES = 300;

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

interface InstallData {
  /** The earlier installation is gone from here on. */
  hasBegun?: boolean;
}

const STATES = {
  queued: 'running',
  running: 'running',
  succeeded: 'done',
  failed: 'failed',
  interrupted: 'failed',
  cancelled: 'cancelled',
} as const;

/** Installs the pinned ESPHome into a Python environment of the app's own. */
export class Installer {
  private readonly jobs: JobsOfKind<InstallData>;
  private latest?: RunningJob<InstallData>;

  constructor(
    jobs: Jobs,
    private readonly venv: string,
    private readonly onChange: () => void,
  ) {
    this.jobs = jobs.define<InstallData>({
      name: 'install',
      interrupted: 'Wirebench stopped during the installation. Install it again under Settings.',
      onEnd: async ({ state, data }) => {
        // Half an installation would be found and used.
        if (data.hasBegun && state !== 'succeeded') await this.remove();
        onChange();
      },
    });
  }

  get progress(): EsphomeInstallation | undefined {
    if (!this.latest) return undefined;
    const { job, lines, isSettled } = this.latest;
    const { id, state, message, percent = state === 'succeeded' ? 100 : 0 } = job;
    const log = lines.from(lines.length - SHOWN_LINES).lines;
    return { job: id, state: isSettled ? STATES[state] : 'running', message, percent, log };
  }

  start(actor: Actor): void {
    if (this.progress?.state === 'running') return;
    const job = { title: `Install ESPHome ${PINNED_ESPHOME}`, data: {} };
    this.latest = this.jobs.start(job, actor, (run) => this.install(run));
  }

  async cancel(): Promise<void> {
    this.latest?.cancel();
    await this.latest?.ended;
  }

  private async install(run: RunningJob<InstallData>): Promise<Outcome> {
    run.progress('Looking for uv or Python', 0);
    const steps = await stepsFor(this.venv);
    await run.save({ hasBegun: true });
    this.onChange();
    await this.remove();
    const options = { cwd: dirname(this.venv), signal: run.signal, onLine: run.log };
    await mkdir(options.cwd, { recursive: true });
    for (const [index, [message, program, args]] of steps.entries()) {
      run.progress(message, (100 * (index + 0.5)) / steps.length);
      if ((await runProgram(program, args, options)) !== 0)
        throw new Error(`${message} failed. Installing needs the internet; the log has the cause.`);
    }
    return { message: `ESPHome ${PINNED_ESPHOME} is installed.` };
  }

  private remove(): Promise<void> {
    return rm(this.venv, { recursive: true, force: true, maxRetries: 5 });
  }
}
