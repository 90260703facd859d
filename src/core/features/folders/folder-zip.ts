import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join, posix, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Entry, ZipFile } from 'yauzl';
import { AppError, badRequest, messageOf, tooLarge } from '@shared/api/errors';
import { inMegabytes } from '@shared/api/limits';
import { resolveInside } from '../../paths/resolve-inside';
import { isDiskFull } from '../../store/disk-space';
import { isToolFolder, MOST_ENTRIES, MOST_FOLDER_BYTES } from './folder-reader';

/** With the builds that ESPHome leaves in a folder, which are not unpacked. */
const MOST_ZIP_ENTRIES = 500_000;

const isLink = ({ externalFileAttributes }: Entry) => externalFileAttributes >>> 28 === 0xa;

/** By path, without the one folder that may hold them all. */
async function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > MOST_ZIP_ENTRIES)
    throw tooLarge(`The zip has more than the limit of ${MOST_ZIP_ENTRIES} entries.`);
  let entries: [string[], Entry][] = [];
  for await (const entry of zip.eachEntry()) {
    const levels = posix.normalize(entry.fileName).normalize().split('/');
    if (levels.at(-1) === '' || levels.at(-1) === '.DS_Store' || levels.some(isToolFolder)) continue;
    if (entry.isEncrypted()) throw badRequest('The zip has a password. Make one without.');
    if (entries.push([levels, entry]) > MOST_ENTRIES)
      throw tooLarge(`The zip holds more than the limit of ${MOST_ENTRIES} files.`);
  }
  while (entries.length > 0 && entries.every(([levels]) => levels.length > 1 && levels[0] === entries[0]![0][0]))
    entries = entries.map(([levels, entry]) => [levels.slice(1), entry]);
  return new Map(entries.map(([levels, entry]) => [levels.join('/'), entry]));
}

async function unpack(zip: ZipFile, target: string): Promise<void> {
  const entries = await entriesOf(zip);
  const files: [string, Entry][] = [];
  for (const [path, entry] of entries) {
    // A link becomes a copy of its file, so that nothing leads out of the folder.
    const to = isLink(entry) && entry.uncompressedSize < 4096 && (await text(await zip.openReadStreamPromise(entry)));
    const source = to ? entries.get(posix.join(posix.dirname(path), to)) : entry;
    if (source && !isLink(source)) files.push([path, source]);
  }
  if (files.reduce((sum, [, entry]) => sum + entry.uncompressedSize, 0) > MOST_FOLDER_BYTES)
    throw tooLarge(`Unpacked, the zip holds more than the limit of ${inMegabytes(MOST_FOLDER_BYTES)}.`);
  for (const [path, entry] of files) {
    const file = await resolveInside(target, path);
    await mkdir(dirname(file), { recursive: true });
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(file, { mode: 0o600 }));
  }
}

/** Into a new folder, which the caller removes if this fails. */
export async function unpackZip(upload: Readable, target: string): Promise<void> {
  const file = `${target}.zip`;
  await mkdir(target, { recursive: true, mode: 0o700 });
  try {
    await pipeline(upload, createWriteStream(file, { mode: 0o600 }));
    const zip = await (await import('yauzl')).openPromise(file, { autoClose: false });
    await unpack(zip, target).finally(() => zip.close());
  } catch (error) {
    if (error instanceof AppError || isDiskFull(error)) throw error;
    throw badRequest(`This is no zip that can be unpacked. ${messageOf(error)}`);
  } finally {
    await rm(file, { force: true });
  }
}

export async function zipOf(root: string): Promise<Readable> {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  for (const entry of await readdir(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) zip.addFile(path, relative(root, path));
  }
  zip.end();
  return output;
}
