import { createReadStream } from 'node:fs';
import { readdir, stat, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip, createGzip } from 'node:zlib';
import { AppError, codeOf, messageOf, tooLarge } from '@shared/api/errors';
import { inMegabytes } from '@shared/api/limits';
import { formatCount } from '@shared/text/counts';
import { storageFailure } from '../../../store/durable-files';
import type { LogName } from '../../telemetry';
import { decipherOf, type OpenKit } from './envelope';
import { badKit, kitRefusal } from '../refusal';

/* A kit's body is a flat, gzipped tar: the manifest, a JSON Lines file for each log, and files named by their SHA-256. */
export const MANIFEST_FILE = 'kit.json';
export const LOG_FILES = {
  lectures: 'lectures.jsonl',
  allData: 'alldata.jsonl',
  deviceLogs: 'logs.jsonl',
} satisfies Record<LogName, string>;
export const LOG_NAMES = Object.keys(LOG_FILES) as LogName[];

const MB = 1024 * 1024;
const UNPACKED_BYTES = 2048 * MB;
const MANIFEST_BYTES = 64 * MB;
const ENTRIES = 50_000;
const BLOCK = 512;

const isKnownName = (name: string) =>
  name === MANIFEST_FILE || Object.values(LOG_FILES).includes(name) || /^[\da-f]{64}$/.test(name);

/** Counts entries against the limits, and names the one that is passed. */
function limitCounter() {
  let [bytes, entries] = [0, 0];
  return (name: string, size: number): string | undefined => {
    if (++entries > ENTRIES) return `more than ${formatCount(ENTRIES)} files`;
    if ((bytes += size) > UNPACKED_BYTES) return `more than ${inMegabytes(UNPACKED_BYTES)} once unpacked`;
    if (name === MANIFEST_FILE && size > MANIFEST_BYTES) return `more than ${inMegabytes(MANIFEST_BYTES)} of records`;
    return undefined;
  };
}

/** A failure of either side shows when the result is read. */
const through = (source: () => AsyncIterable<Buffer>, transform: Transform) => pipeline(source, transform, () => {});

const paddingAfter = (size: number) => (BLOCK - (size % BLOCK)) % BLOCK;

export async function* pack(folder: string, onShare: (share: number) => void): AsyncGenerator<Buffer> {
  const { Header } = await import('tar');
  const count = limitCounter();
  const entries: { path: string; size: number }[] = [];
  for (const path of await readdir(folder)) {
    const { size } = await stat(join(folder, path));
    const excess = count(path, size);
    if (excess) throw tooLarge(`The kit would hold ${excess}. Choose fewer devices or resources, or less telemetry.`);
    entries.push({ path, size });
  }
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  async function* blocks() {
    let done = 0;
    for (const { path, size } of entries) {
      const block = Buffer.alloc(BLOCK);
      new Header({ path, size, type: 'File', mode: 0o600 }).encode(block);
      yield block;
      for await (const chunk of createReadStream(join(folder, path)) as AsyncIterable<Buffer>) {
        onShare((done += chunk.length) / total);
        yield chunk;
      }
      yield Buffer.alloc(paddingAfter(size));
    }
    yield Buffer.alloc(2 * BLOCK);
  }
  yield* through(blocks, createGzip());
}

/** Hands a stream out in stretches of exact length. */
function stretchesOf(source: AsyncIterable<Buffer>) {
  const chunks = source[Symbol.asyncIterator]();
  let rest: Buffer = Buffer.alloc(0);
  return async function* take(length: number): AsyncGenerator<Buffer> {
    while (length > 0) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) throw new Error('they end too early');
        rest = next.value;
      }
      const part = rest.subarray(0, length);
      [rest, length] = [rest.subarray(part.length), length - part.length];
      yield part;
    }
  };
}

/** Not tar's own extraction, which also follows links, long names and further layers of compression. */
async function extract(source: AsyncIterable<Buffer>, into: string): Promise<void> {
  const { Header } = await import('tar');
  const { bavail, bsize } = await statfs(into);
  const [take, count] = [stretchesOf(source), limitCounter()];
  for (let room = bavail * bsize; ;) {
    const { nullBlock, cksumValid, type, path = '', size = 0 } = new Header(await buffer(take(BLOCK)));
    if (nullBlock) return;
    if (!cksumValid || size < 0) throw new Error('an entry is malformed');
    if (type !== 'File' || !isKnownName(path)) throw badKit(`${JSON.stringify(path)} is no part of a kit`);
    const excess = count(path, size);
    if (excess) throw kitRefusal('too_large', `it holds ${excess}`, 413);
    if ((room -= size) < 0) throw kitRefusal('disk_full', 'it does not fit on this disk', 507);
    await writeFile(join(into, path), take(size), { flag: 'wx' });
    await buffer(take(paddingAfter(size)));
  }
}

/** Unpacks into an empty folder. No name from the kit but these few forms ever becomes a path. */
export async function unpack(kit: OpenKit, into: string, onShare: (share: number) => void): Promise<void> {
  // The whole body has been authenticated already, so its end need not be reached.
  const decipher = decipherOf(kit);
  async function* body() {
    let done = 0;
    for await (const chunk of createReadStream(kit.file, { start: kit.start }) as AsyncIterable<Buffer>) {
      onShare((done += chunk.length) / kit.bytes);
      yield decipher?.update(chunk) ?? chunk;
    }
  }
  const archive = through(body, createGunzip());
  try {
    await extract(archive, into);
  } catch (error) {
    if (error instanceof AppError) throw error;
    if (codeOf(error) === 'ENOSPC') throw storageFailure(error);
    throw badKit(`its contents cannot be unpacked (${messageOf(error)})`);
  } finally {
    archive.destroy();
  }
}
