import { createHash } from 'node:crypto';
import { mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { BuildFailure, BuildOptions } from 'esbuild';
import { readIfPresent, replaceFile } from '../store/durable-files';
import { CodeError } from './code-error';

/** One user file with all that it imports. */
export interface Build {
  path: string;
  code: string;
  sourceMap: string;
  /** The digest of each file that went in, by its path from the files root. */
  inputs: Record<string, string>;
}

const PAGE_IMPORTS = ['react', 'react/jsx-runtime', '@mantine/core', '@mantine/hooks', 'wirebench/ui'];

const TARGETS = {
  thread: { platform: 'node', target: 'node20', external: ['wirebench'] },
  page: { platform: 'browser', target: 'es2022', external: PAGE_IMPORTS, jsx: 'automatic' },
} satisfies Record<string, BuildOptions>;

/** How a user's file is bundled, in memory, for where it will run. */
export const bundleOptions = (target: keyof typeof TARGETS) =>
  ({
    ...TARGETS[target],
    bundle: true,
    write: false,
    format: 'cjs',
    // The tsconfig.json beside the files is for editors.
    tsconfigRaw: {},
    logLevel: 'silent',
  }) satisfies BuildOptions;

export const digestOfText = (text: string | Buffer) =>
  createHash('sha256').update(text).digest('base64url').slice(0, 22);

/** esbuild is a process of its own, so it starts only when something has changed. */
const loadEsbuild = () => import('esbuild');

export class Compiler {
  private runtime?: Promise<string>;

  constructor(
    readonly filesFolder: string,
    private readonly appFolder: string,
    private readonly cacheFolder: string,
  ) {}

  async digestOf(path: string): Promise<string> {
    // A folder, or a file that cannot be read now, counts as a missing one.
    return readFile(join(this.filesFolder, path)).then(digestOfText, () => '');
  }

  async isCurrent(inputs: Build['inputs']): Promise<boolean> {
    const same = await Promise.all(
      Object.entries(inputs).map(async ([path, digest]) => (await this.digestOf(path)) === digest),
    );
    return same.every(Boolean);
  }

  async compile(path: string, target: keyof typeof TARGETS): Promise<Build> {
    // Taken first: should the file change while it compiles, the build counts as outdated.
    const ownDigest = await this.digestOf(path);
    const { build } = await loadEsbuild();
    const { outputFiles, metafile } = await build({
      ...bundleOptions(target),
      absWorkingDir: await realpath(this.filesFolder),
      entryPoints: [`./${path}`],
      outfile: 'bundle.js',
      sourcemap: 'external',
      sourcesContent: false,
      metafile: true,
    }).catch((error: Partial<BuildFailure>) => {
      const [first] = error.errors ?? [];
      if (!first) throw error;
      const { file = path, line, column } = first.location ?? {};
      throw new CodeError(
        {
          message: first.text,
          path: posix.normalize(file),
          line,
          column: column === undefined ? undefined : column + 1,
        },
        400,
      );
    });
    const inputs = await Promise.all(
      Object.keys(metafile.inputs).map(async (input) => [input, await this.digestOf(input)] as const),
    );
    const textOf = (ending: string) => outputFiles.find((file) => file.path.endsWith(ending))!.text;
    return {
      path,
      code: textOf('.js'),
      sourceMap: textOf('.map'),
      inputs: { ...Object.fromEntries(inputs), [path]: ownDigest },
    };
  }

  /** The program that every worker thread runs. */
  runtimeCode(): Promise<string> {
    return (this.runtime ??= this.loadRuntime().catch((error: unknown) => {
      this.runtime = undefined;
      throw error;
    }));
  }

  async readCached<T>(key: string): Promise<T | undefined> {
    const bytes = await readIfPresent(this.cachePath(key));
    return bytes && (JSON.parse(bytes.toString()) as T);
  }

  /** Failing to cache only costs time at the next start. */
  async writeCached(key: string, value: unknown): Promise<void> {
    await mkdir(this.cacheFolder, { recursive: true })
      .then(() => replaceFile(this.cachePath(key), JSON.stringify(value)))
      .catch(() => {});
  }

  forgetCached(key: string): Promise<void> {
    return rm(this.cachePath(key), { force: true });
  }

  private cachePath(key: string): string {
    return join(this.cacheFolder, `${createHash('sha1').update(key).digest('hex')}.json`);
  }

  private async loadRuntime(): Promise<string> {
    const read = (name: string) => readFile(join(this.appFolder, 'resources', 'user-code', `${name}.ts`), 'utf8');
    // Joined here, since esbuild's own process cannot read the files of a packed app.
    const source = (await read('memory-limit')) + (await read('runtime')).replace(/^import .*'\.\/memory-limit';/m, '');
    const cached = await this.readCached<{ source: string; code: string }>('runtime');
    if (cached?.source === source) return cached.code;
    const { code } = await (await loadEsbuild()).transform(source, { loader: 'ts', format: 'cjs', target: 'node20' });
    await this.writeCached('runtime', { source, code });
    return code;
  }
}
