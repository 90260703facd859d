import { isUtf8 } from 'node:buffer';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { AppError, codeOf, messageOf, tooLarge } from '@shared/api/errors';
import { inMegabytes } from '@shared/api/limits';
import { contentOfBase64, isBinaryPath } from '@shared/definitions/binary-files';
import { getOrInsert } from '@shared/maps';
import { resolveInside } from '../../paths/resolve-inside';
import { referenceTo } from '../definitions';

export const MOST_ENTRIES = 20_000;
const MOST_FILE_BYTES = 16 * 2 ** 20;
export const MOST_FOLDER_BYTES = 256 * 2 ** 20;

/** As a definition holds it, or else why it cannot be read. */
export type DiskFile = { content: string; reference: string; problem?: undefined } | { problem: string };

export const isYaml = (path: string) => /\.ya?ml$/i.test(path);
const isOutside = (path: string) => /^\.\.(\/|$)/.test(path);

/** What tools leave behind. A file in one is still read if a configuration names it. */
export const isToolFolder = (name: string) =>
  /^(node_modules|__pycache__|__MACOSX|\.?venv|\.(esphome|git|pio\w*))$/.test(name);

const isAbsent = (error: unknown) => ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '');

/** Reads a folder, and never writes. Paths are from its root, with `/`, and may lead out of it as an `!include` can. */
export class FolderReader {
  private readonly known = new Map<string, { stamp: string; file?: DiskFile }>();
  /** What the present pass has asked for, with what tells whether that has changed. */
  private files = new Map<string, Promise<DiskFile | undefined>>();
  private listings = new Map<string, Promise<string[]>>();
  private directories = new Set<string>();
  private bytes = 0;

  constructor(
    readonly root: string,
    /** An uploaded folder lies in the data folder, of which it must reach nothing else. */
    private readonly isConfined: boolean,
    private readonly dataFolder: string,
  ) {}

  /** Until the next one, each file is read once, so that all configurations see the same. */
  beginPass(): void {
    for (const path of this.known.keys()) if (!this.files.has(path)) this.known.delete(path);
    [this.files, this.listings, this.directories, this.bytes] = [new Map(), new Map(), new Set(), 0];
  }

  /** Those that the pass has looked into. */
  get watched(): string[] {
    return [...new Set([...this.directories, ...Array.from(this.files.keys(), posix.dirname)])];
  }

  /** A file system with coarse times may not show an edit. */
  distrust(path: string): void {
    const known = this.known.get(path);
    if (known) known.stamp = '';
  }

  async hasChanged(): Promise<boolean> {
    for (const [path, listing] of this.listings) if (`${await listing}` !== `${await this.walk(path)}`) return true;
    for (const path of this.files.keys())
      if (this.known.get(path)?.stamp !== (await this.stampOf(path)).stamp) return true;
    return false;
  }

  /** Every file below a path, but for hidden folders'. None if it is no folder. */
  below(path: string): Promise<string[]> {
    return getOrInsert(this.listings, path, () => this.walk(path));
  }

  /** Nothing if there is no such file. */
  read(path: string): Promise<DiskFile | undefined> {
    return getOrInsert(this.files, path, () => this.load(path));
  }

  /** As it is this moment, and not as the pass saw it. */
  readAgain(path: string): Promise<DiskFile | undefined> {
    return new FolderReader(this.root, this.isConfined, this.dataFolder).read(path);
  }

  /** Also when its links are followed. */
  isInside(path: string): Promise<boolean> {
    return resolveInside(this.root, path).then(
      () => true,
      () => false,
    );
  }

  mayReach(path: string): boolean {
    return !(this.isConfined && isOutside(path));
  }

  private async walk(start: string): Promise<string[]> {
    const [paths, folders] = [[] as string[], this.mayReach(start) ? [start] : []];
    for (const folder of folders) {
      const entries = await readdir(join(this.root, folder), { withFileTypes: true }).catch((error: unknown) => {
        if (folder === '.') throw error;
        return [];
      });
      this.directories.add(folder);
      for (const entry of entries) {
        const path = posix.join(folder, entry.name);
        const isSkipped =
          entry.name.startsWith('.') || isToolFolder(entry.name) || join(this.root, path) === this.dataFolder;
        if (!entry.isDirectory()) paths.push(path);
        else if (!isSkipped) folders.push(path);
      }
      if (paths.length + folders.length > MOST_ENTRIES)
        throw tooLarge(`${join(this.root, start)} holds more than the limit of ${MOST_ENTRIES} files.`);
    }
    return paths.sort();
  }

  private async stampOf(path: string): Promise<{ stamp: string; size?: number; error?: unknown }> {
    if (!this.mayReach(path)) return { stamp: 'none' };
    try {
      const found = await stat(join(this.root, path));
      const { size, mtimeMs, ctimeMs, ino } = found;
      // Reading a pipe or a device might never end.
      return found.isFile() ? { stamp: `${size} ${mtimeMs} ${ctimeMs} ${ino}`, size } : { stamp: 'none' };
    } catch (error) {
      return isAbsent(error) ? { stamp: 'none' } : { stamp: codeOf(error)!, error };
    }
  }

  private async load(path: string): Promise<DiskFile | undefined> {
    const { stamp, size, error } = await this.stampOf(path);
    const known = this.known.get(path);
    if (size !== undefined && size <= MOST_FILE_BYTES && (this.bytes += size) > MOST_FOLDER_BYTES)
      throw tooLarge(`Its configurations read more than the limit of ${inMegabytes(MOST_FOLDER_BYTES)}.`);
    if (known?.stamp === stamp) return known.file;
    const refusal = (cause: unknown) =>
      isAbsent(cause)
        ? undefined
        : {
            problem:
              cause instanceof AppError
                ? cause.message
                : `${path} cannot be read: ${codeOf(cause) ?? messageOf(cause)}`,
          };
    const file = error
      ? refusal(error)
      : size === undefined
        ? undefined
        : await this.contentOf(path, size).catch(refusal);
    this.known.set(path, { stamp, file });
    return file;
  }

  private async contentOf(path: string, size: number): Promise<DiskFile> {
    if (size > MOST_FILE_BYTES) throw tooLarge(`${path} is larger than the limit of ${inMegabytes(MOST_FILE_BYTES)}.`);
    const bytes = await readFile(join(this.root, path));
    const isText = !isBinaryPath(path) && isUtf8(bytes);
    if (!isText && isYaml(path)) return { problem: `${path} is not UTF-8 text. Save it as UTF-8.` };
    const content = isText ? bytes.toString() : contentOfBase64(bytes.toString('base64'));
    return { content, reference: referenceTo(content) };
  }
}
