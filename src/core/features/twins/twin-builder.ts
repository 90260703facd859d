import { copyFile, mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import PQueue from 'p-queue';
import type { Configuration } from '@shared/definitions/configuration';
import { asTwin } from '@shared/definitions/import/kept-identity';
import type { Files } from '@shared/definitions/import/places';
import { stepsToWatch } from '@shared/definitions/rules/firings';
import { stampBuild } from '@shared/definitions/version';
import { literal } from '@shared/definitions/yaml/writing';
import { unlessAborted } from '@shared/waiting';
import { sourceLineOf } from '@shared/twins/source-line';
import { describeFailure, WAITING_FOR_BUILD, type TwinFailure } from '@shared/twins/twin';
import { QueuePerKey } from '../../queue-per-key';
import { sha256Of } from '../../sha256';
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
  /** It is an image with placeholders, and its program is stamped before it runs. */
  isStamped?: boolean;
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

interface BuildRecord {
  key: string;
  esphome: string;
  buildId?: string;
}

export class TwinBuildError extends Error {
  constructor(readonly failure: TwinFailure) {
    super(describeFailure(failure));
  }
}

/** Where ESPHome leaves the program, below the project. */
const OUTPUT = join('.esphome', 'build', '.pioenvs', 'twin', 'program');
const [PROGRAM, RECORD] = ['built', 'built.json'];
const INVALID_CONFIGURATION = 2;
const IMAGES_KEPT = 8;

const digestOf = (value: unknown) => sha256Of(JSON.stringify(value)).slice(0, 16);

/** Each edit leaves an image behind, and sites in other time zones have their own. */
async function keepNewest(folder: string): Promise<void> {
  const dated = async (name: string) => ({ name, at: (await stat(join(folder, name))).mtimeMs });
  const images = await Promise.all((await readdir(folder)).map(dated));
  for (const { name } of images.sort((a, b) => b.at - a.at).slice(IMAGES_KEPT))
    await rm(join(folder, name), { recursive: true });
}

/** Compiles configurations for this computer, one at a time, since each takes every core. */
export class TwinBuilder {
  private readonly compiler = new PQueue({ concurrency: 1 });
  private readonly turns = new QueuePerKey();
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

  /** Where the program of a definition's shared image is kept. */
  imageFolderOf(definition: string, version: string): string {
    return join(this.folderOf(definition), 'images', version);
  }

  /** What `esphome compile` turns into a twin, or, with a port, what `esphome upload` sends to one. */
  configurationFor(
    board: Configuration,
    { uploadPort, ruleFiles, isStamped }: Pick<TwinBuild, 'ruleFiles' | 'isStamped'> & { uploadPort?: number },
  ): Promise<Configuration> {
    const watch =
      ruleFiles && stepsToWatch(ruleFiles, board).map((step) => ({ ...step, file: literal(step.file || BOARD_FILE) }));
    const settings = { upload_port: uploadPort, watch, keep_under_prefix: board.kept && true };
    const { files, sections } = asTwin(board);
    return this.esphome.ownComponents.around(
      { ...board, ...files },
      {
        ...sections,
        ...(isStamped && { wirebench_stamp: {} }),
        wirebench_twin: settings,
      },
    );
  }

  /** The program, if it is there. Where ESPHome or the compiler has gone, one by any version of ESPHome will do. */
  async found(job: Omit<TwinBuild, 'signal' | 'onLine'>): Promise<BuiltProgram | undefined> {
    const known = JSON.parse(String((await readIfPresent(join(job.folder, RECORD))) ?? '{}')) as Partial<BuildRecord>;
    if (known.key !== digestOf(await this.configurationFor(job.configuration, job))) return undefined;
    const isCurrent = known.esphome === (await requireTools(this.esphome).catch(() => known.esphome));
    return isCurrent
      ? { path: join(job.folder, PROGRAM), version: job.configuration.version, buildId: known.buildId }
      : undefined;
  }

  /** Devices that share an image wait for the first of them to build it. */
  build(job: TwinBuild): Promise<BuiltProgram> {
    if ([...this.turns.keys()].includes(job.folder)) job.onLine(WAITING_FOR_BUILD);
    const built = this.turns.add(job.folder, async () => {
      job.signal.throwIfAborted();
      const found = await this.found(job);
      if (found) job.onLine('The configuration has not changed since its last build.');
      return found ?? this.buildAnew(job);
    });
    return job.isStamped ? unlessAborted(built, job.signal) : built;
  }

  private async buildAnew(job: TwinBuild): Promise<BuiltProgram> {
    const { configuration, folder, signal, onLine } = job;
    const esphome = await requireTools(this.esphome);
    const key = digestOf(await this.configurationFor(configuration, job));
    const [path, record] = [join(folder, PROGRAM), join(folder, RECORD)];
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
      await writeFile(record, JSON.stringify({ key, esphome, buildId: stamped.buildId } satisfies BuildRecord));
      if (folder === this.imageFolderOf(definition.name, configuration.version)) await keepNewest(dirname(folder));
      return [{ path, version: configuration.version, buildId: stamped.buildId }, 'Built.'];
    });
  }

  private async compile(job: TwinBuild): Promise<string> {
    const { definition, configuration, signal, onLine } = job;
    // Devices of one definition share its object files, but ESPHome starts afresh when a component such as `ota` goes.
    const kind = job.isStamped ? 'stamped' : /^ota:/m.test(configuration.yaml) ? 'updatable' : 'plain';
    const project = join(this.folderOf(definition.name), kind);
    const log: string[] = [];
    const code = await this.esphome.compileIn(project, {
      device: definition.name,
      configuration: await this.configurationFor(configuration, job),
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
