import { createHash } from 'node:crypto';
import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Configuration } from '@shared/devices/configuration';
import type { Files } from '@shared/devices/import/places';
import { stepsToWatch } from '@shared/devices/rules/firings';
import { stampBuild } from '@shared/devices/version';
import { literal } from '@shared/devices/yaml/writing';
import { sourceLineOf } from '@shared/twins/source-line';
import { describeFailure, WAITING_FOR_BUILD, type TwinFailure } from '@shared/twins/twin';
import { readIfPresent } from '../../store/durable-files';
import { SYSTEM } from '../../store/record-source';
import { BOARD_FILE, failedBuild, type Esphome } from '../esphome';
import type { Jobs, JobsOfKind } from '../jobs';
import { compileProblems } from './compile-problems';
import { requireTools } from './requirements';

export interface TwinBuild {
  definition: { name: string; yaml?: string };
  /** Absent for a twin that only runs the definition's checks. */
  device?: string;
  configuration: Configuration;
  /** The text with the rules whose actions it is to report. */
  ruleFiles?: Files;
  /** Where the program is kept, until the configuration changes. */
  folder: string;
  signal: AbortSignal;
  onLine(line: string): void;
}

export interface BuiltProgram {
  path: string;
  version: string;
  buildId?: string;
}

export class TwinBuildError extends Error {
  constructor(readonly failure: TwinFailure) {
    super(describeFailure(failure));
  }
}

/** Where ESPHome leaves the program, below the project. */
const OUTPUT = join('.esphome', 'build', '.pioenvs', 'twin', 'program');
const INVALID_CONFIGURATION = 2;

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** Compiles configurations for this computer, one at a time, since each takes every core. */
export class TwinBuilder {
  private readonly compiler = new PQueue({ concurrency: 1 });
  private readonly jobs: JobsOfKind<object>;

  constructor(
    private readonly esphome: Esphome,
    jobs: Jobs,
    private readonly folder: string,
  ) {
    const interrupted = 'Wirebench stopped during the build. Start the twin again.';
    this.jobs = jobs.define({ name: 'twin', queue: () => this.compiler, interrupted });
  }

  /** All that was compiled for a definition. */
  folderOf(definition: string): string {
    return join(this.folder, digestOf(definition));
  }

  /** What `esphome compile` turns into a twin, or, with a port, what `esphome upload` sends to one. */
  configurationFor(
    board: Configuration,
    { uploadPort, ruleFiles }: { uploadPort?: number; ruleFiles?: Files },
  ): Promise<Configuration> {
    const watch =
      ruleFiles && stepsToWatch(ruleFiles, board).map((step) => ({ ...step, file: literal(step.file || BOARD_FILE) }));
    const settings = { upload_port: uploadPort, watch };
    return this.esphome.ownComponents.around(board, 'wirebench_twin', { wirebench_twin: settings });
  }

  async build(job: TwinBuild): Promise<BuiltProgram> {
    const { configuration, folder, signal, onLine } = job;
    const key = digestOf([await requireTools(this.esphome), await this.configurationFor(configuration, job)]);
    const [path, record] = [join(folder, 'built'), join(folder, 'built.json')];
    const known = JSON.parse(String((await readIfPresent(record)) ?? '{}')) as { key?: string; buildId?: string };
    if (known.key === key) {
      onLine('The configuration has not changed since its last build.');
      return { path, version: configuration.version, buildId: known.buildId };
    }
    if (this.compiler.pending > 0) onLine(WAITING_FOR_BUILD);
    const { device, definition } = job;
    const details = { title: `Build the twin of ${device ?? definition.name}`, device, simulated: true, data: {} };
    return this.jobs.run({ ...details, signal }, SYSTEM, async (run) => {
      run.progress('Compiling');
      const stamped = stampBuild(configuration);
      const output = await this.compile({
        ...job,
        configuration: stamped.configuration,
        signal: run.signal,
        onLine: (line) => onLine(run.log(line)),
      });
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await rm(record, { force: true });
      await copyFile(output, path);
      await writeFile(record, JSON.stringify({ key, buildId: stamped.buildId }));
      return [{ path, version: configuration.version, buildId: stamped.buildId }, 'Built.'];
    });
  }

  private async compile({ definition, configuration, ruleFiles, signal, onLine }: TwinBuild): Promise<string> {
    // Devices of one definition share its object files, but ESPHome starts afresh when a component such as `ota` goes.
    const project = join(this.folderOf(definition.name), /^ota:/m.test(configuration.yaml) ? 'updatable' : 'plain');
    const log: string[] = [];
    const code = await this.esphome.compileIn(project, {
      device: definition.name,
      configuration: await this.configurationFor(configuration, { ruleFiles }),
      signal,
      onLine(line) {
        if (/error|ERROR|^Failed config/.test(line)) log.push(line);
        onLine(line);
      },
    });
    if (code === 0) return join(project, OUTPUT);

    const source = definition.yaml ?? '';
    const refusals = code === INVALID_CONFIGURATION ? (await this.esphome.validate(configuration)).problems : [];
    const problems = [
      ...refusals.map(({ message, line }) => ({
        message,
        line: line && sourceLineOf(configuration.yaml, line, source),
      })),
      ...compileProblems(log, configuration, source),
    ];
    const { message, hint } = failedBuild(problems.length > 0 ? INVALID_CONFIGURATION : code, log).failure;
    throw new TwinBuildError(problems.length > 0 ? { message, problems } : { message: `${message} ${hint}` });
  }
}
