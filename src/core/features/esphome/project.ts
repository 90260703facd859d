import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { base64In } from '@shared/definitions/binary-files';
import type { Configuration } from '@shared/definitions/configuration';
import { resolveInside } from '../../paths/resolve-inside';
import { readIfPresent } from '../../store/durable-files';

export const PROJECT_FILE = 'wirebench-device.yaml';

export type Project = Pick<Configuration, 'yaml' | 'secrets' | 'files'>;

const levelsUp = (path: string) => path.split('/').lastIndexOf('..') + 1;

/** A file that has gone must not satisfy an `!include`, or stay in a folder of them. The rest is ESPHome's, or a run's. */
async function removeOthers(folder: string, kept: Set<string>): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (/^(\.esphome|\.gitignore|__pycache__|wirebench\.pid)$/.test(entry.name) || kept.has(path)) continue;
    await (entry.isDirectory() ? removeOthers(path, kept) : rm(path));
  }
}

/**
 * Lays a configuration out as ESPHome reads it, and gives the folder of its main file. That is as far down as its
 * files lead up. Unchanged files keep their dates, and so their build caches.
 */
export async function writeProject(folder: string, { yaml, secrets, files }: Project): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const main = '_/'.repeat(Math.max(0, ...Object.keys(files).map(levelsUp)));
  const written = new Set<string>();
  for (const [name, text] of Object.entries({ ...files, 'secrets.yaml': secrets, [PROJECT_FILE]: yaml })) {
    const path = await resolveInside(folder, posix.normalize(main + name));
    const base64 = base64In(text);
    const content = base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64');
    written.add(path);
    if ((await readIfPresent(path))?.equals(content)) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o600 });
  }
  await removeOthers(await resolveInside(folder, ''), written);
  return join(folder, main);
}
