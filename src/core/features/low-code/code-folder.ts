import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { codeNameSchema } from '@shared/entities/low-code';
import { badRequest, codeOf } from '@shared/api/errors';
import { parentOf } from '@shared/files/files';
import { CUSTOM_FOLDER, type CodeProblem, type LogLine } from '@shared/low-code/code-items';
import { firstFaultOf } from '@shared/api/validation';
import { FeatureContext, type Services } from '../../feature';
import { problemOf } from '../../user-code/code-error';
import type { Build, Compiler } from '../../user-code/compiler';
import type { CodeKind, Version } from './code-kind';

const LOG_LINES_KEPT = 200;

export interface CodeFile<Settings = unknown> {
  name: string;
  path: string;
  /** A file of the same name with another ending, which does not run. */
  ignored?: string;
  digest: string;
  /** The last version that started. */
  version?: Version<Settings>;
  context?: FeatureContext;
  problem?: CodeProblem;
  /** What the last attempt threw. */
  error?: unknown;
  /** The inputs of a last attempt that compiled, and what it read if it got that far. */
  tried?: { inputs: Build['inputs']; version?: Version<Settings> };
  logs: LogLine[];
}

/** Keeps the files of one kind loaded. A file that fails leaves its last good version running, across restarts too. */
export class CodeFolder<Settings = unknown> {
  readonly files = new Map<string, CodeFile<Settings>>();
  /** The names of files that went while Wirebench ran, and have not come back. */
  readonly departed = new Set<string>();
  readonly path: string;

  constructor(
    readonly kind: CodeKind<Settings>,
    private readonly services: Services,
    private readonly compiler: Compiler,
    private readonly onChange: (kind: 'create' | 'update' | 'delete', file: CodeFile<Settings>) => void,
  ) {
    this.path = `${CUSTOM_FOLDER}/${kind.entity.name}`;
  }

  /** Brings what runs in line with the folder. Answers with the names of the files that started anew or went. */
  async sync(): Promise<string[]> {
    const paths = await this.scan();
    const changed: string[] = [];
    for (const file of this.files.values()) {
      if (paths.get(file.name)?.[0] === file.path) continue;
      await file.context?.dispose();
      this.files.delete(file.name);
      this.departed.add(file.name);
      await this.compiler.forgetCached(file.path);
      await this.kind.forget?.(file.name);
      this.onChange('delete', file);
      changed.push(file.name);
    }
    for (const [name, [path, ignored]] of paths) {
      const known = this.files.get(name);
      const file = known ?? { name, path, digest: '', logs: [] };
      const { version, problem, digest } = file;
      const wasIgnored = file.ignored;
      file.ignored = ignored;
      this.files.set(name, file);
      this.departed.delete(name);
      await this.load(file, !known);
      if (file.version !== version) changed.push(name);
      const isEdited = file.version !== version || file.digest !== digest || wasIgnored !== ignored;
      if (!known || isEdited || file.problem?.message !== problem?.message)
        this.onChange(known ? 'update' : 'create', file);
    }
    return changed;
  }

  /** Starts a file's running version again, since something that it stands on has changed. */
  async restart(file: CodeFile<Settings>): Promise<void> {
    if (!file.version) return;
    await this.start(file, file.version).catch((error: unknown) => {
      file.problem = this.redacted(problemOf(error, file.path));
      file.tried = { inputs: file.version!.build.inputs, version: file.version };
    });
    this.onChange('update', file);
  }

  async close(): Promise<void> {
    for (const file of this.files.values()) await file.context?.dispose();
  }

  /** What a file at this path would be called. Names that start with `_` or `.` are helpers for other files to import. */
  nameAt(path: string): string | undefined {
    if (parentOf(path) !== this.path) return undefined;
    return /^([^_.].*?)(?<!\.d)\.[jt]sx?$/.exec(path.slice(this.path.length + 1))?.[1];
  }

  /** The paths of each name, of which the first runs: `.tsx` before `.ts`, and those before `.jsx` and `.js`. */
  private async scan(): Promise<Map<string, [string, ...string[]]>> {
    const names = await readdir(join(this.compiler.filesFolder, this.path)).catch((error: unknown) =>
      ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '') ? [] : Promise.reject(error),
    );
    const paths = new Map<string, [string, ...string[]]>();
    for (const path of names.sort().map((name) => `${this.path}/${name}`)) {
      const name = this.nameAt(path);
      if (name) paths.set(name, [path, ...(paths.get(name) ?? [])]);
    }
    return paths;
  }

  private async load(file: CodeFile<Settings>, isNew: boolean): Promise<void> {
    file.digest = await this.compiler.digestOf(file.path);
    const cached = isNew ? await this.compiler.readCached<Version<Settings>>(file.path) : undefined;
    if (cached) file.tried = { inputs: cached.build.inputs, version: cached };
    const unchanged = file.tried && (await this.compiler.isCurrent(file.tried.inputs));
    // Only a failure to start can be mended by another file, such as the one that held the route.
    if (unchanged && (!file.tried!.version || (file.context && file.tried!.version === file.version))) return;

    try {
      const version = (unchanged && file.tried?.version) || (await this.read(file));
      await this.start(file, version);
      Object.assign(file, { version, problem: undefined, error: undefined });
      if (version !== cached) await this.compiler.writeCached(file.path, version);
    } catch (error) {
      Object.assign(file, { error, problem: this.redacted(problemOf(error, file.path)) });
      const lastGood = file.version ?? cached;
      if (!file.context && lastGood)
        await this.start(file, lastGood).then(
          () => (file.version = lastGood),
          () => {},
        );
    }
  }

  private async read(file: CodeFile<Settings>): Promise<Version<Settings>> {
    file.tried = undefined;
    const badName = firstFaultOf(codeNameSchema, file.name);
    if (badName) throw badRequest(`Rename this file. ${badName}`);
    const build = await this.compiler.compile(file.path, this.kind.target);
    file.tried = { inputs: build.inputs };
    return (file.tried.version = { build, settings: await this.kind.readSettings(file.name, build) });
  }

  private redacted(problem: CodeProblem): CodeProblem {
    return { ...problem, message: this.services.redactor.values(problem.message) };
  }

  private async start(file: CodeFile<Settings>, version: Version<Settings>): Promise<void> {
    await file.context?.dispose();
    file.context = undefined;
    const context = new FeatureContext(this.services);
    const log = (line: LogLine) => void (file.logs.push(line) > LOG_LINES_KEPT && file.logs.shift());
    const fail = (problem: CodeProblem) => {
      file.problem = this.redacted(problem);
      this.onChange('update', file);
    };
    try {
      await this.kind.start(file.name, version, context, { log, fail });
      file.context = context;
    } catch (error) {
      await context.dispose();
      throw error;
    }
  }
}
