import { createReadStream } from 'node:fs';
import { copyFile, lstat, mkdir, mkdtemp, readdir, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import dayjs from 'dayjs';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { leadsOutside } from '../paths/resolve-inside';
import { FORMAT_FILE, readFormat } from '../store/data-folder';
import { replaceFile } from '../store/durable-files';
import { LOCK_FILE } from '../store/folder-lock';
import { COLLECTIONS_FOLDER } from '../store/store';
import { tableFiles } from '../store/table-format';
import { loadTable, tableNamesIn } from '../store/table-loading';

export const BACKUPS_FOLDER = 'backups';
export const BACKUP_EXTENSION = '.wbbackup';

/** What belongs to this computer rather than to the user's work. A restore leaves these alone. */
const NOT_BACKED_UP = [BACKUPS_FOLDER, 'logs', 'cache', 'esphome'];
const belongsToThisComputer = (name: string) => NOT_BACKED_UP.includes(name) || name.startsWith(LOCK_FILE);

export type ReportProgress = (message: string, percent?: number) => void;

/** Gives a function that adds bytes to one step of long work. */
function byteCounter(message: string, total: number, report?: ReportProgress) {
  let done = 0;
  return (bytes: number) => report?.(message, (100 * (done += bytes)) / Math.max(total, done, 1));
}

export async function backedUpEntries(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => !belongsToThisComputer(name));
}

export function backupPath(folder: string, reason: string): string {
  return join(folder, BACKUPS_FOLDER, `${dayjs().format('YYYY-MM-DD-HHmmss-SSS')}-${reason}${BACKUP_EXTENSION}`);
}

export async function backupScratch(folder: string): Promise<string> {
  await mkdir(join(folder, BACKUPS_FOLDER), { recursive: true });
  return mkdtemp(join(folder, BACKUPS_FOLDER, '.scratch-'));
}

/** Packs the data folder into one file. It only reads, so it is safe beside a running core, in any process. */
export async function writeBackup(folder: string, target: string, report?: ReportProgress): Promise<void> {
  const scratch = await backupScratch(folder);
  try {
    // Copied first, because the packer fails on a file that grows while it reads.
    report?.('Copying the data');
    let total = 0;
    for (const name of await backedUpEntries(folder)) {
      total += await copyLive(
        join(folder, name),
        join(scratch, name),
        name === COLLECTIONS_FOLDER ? tableFilesInOrder : undefined,
      );
    }
    const { create } = await import('tar');
    const count = byteCounter('Packing the backup', total, report);
    const archive = create(
      {
        cwd: scratch,
        gzip: true,
        portable: true,
        strict: true,
        onWriteEntry: (entry) => void entry.on('end', () => count(entry.header?.size ?? 0)),
      },
      await readdir(scratch),
    );
    await replaceFile(target, archive);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Links are left out, and so is a file that retention removes meanwhile. Answers with the bytes copied. */
async function copyLive(
  from: string,
  to: string,
  namesIn: (folder: string) => Promise<string[]> = readdir,
): Promise<number> {
  let bytes = 0;
  try {
    const stats = await lstat(from);
    if (stats.isFile()) await copyFile(from, to);
    if (!stats.isDirectory()) return stats.isFile() ? stats.size : 0;
    await mkdir(to);
    for (const name of await namesIn(from)) bytes += await copyLive(join(from, name), join(to, name));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return bytes;
}

/**
 * A table's journal goes before its snapshot. A compaction in between then only makes the snapshot newer;
 * the other way round it would drop the changes between the two.
 */
async function tableFilesInOrder(folder: string): Promise<string[]> {
  const tables = (await tableNamesIn(folder)).map((name) => tableFiles('', name));
  return tables.flatMap(({ journal, snapshot, setAside }) => [journal, snapshot, setAside]);
}

const notABackup = (cause: string) =>
  new AppError(400, 'bad_backup', `This backup cannot be restored: ${cause}. Nothing was changed.`);

/** Reads the whole archive without writing anything. Answers with its size when unpacked. */
async function checkArchive(file: string, room: number, report?: ReportProgress): Promise<number> {
  const { Parser } = await import('tar');
  let refusal: string | undefined;
  let isOurs = false;
  let total = 0;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const { path, type, size } = entry;
      if (type !== 'File' && type !== 'Directory') refusal ??= `${path} is not a plain file`;
      if (leadsOutside(path) || belongsToThisComputer(path.split('/')[0]!))
        refusal ??= `${path} is no part of a backup`;
      if ((total += size) > room) refusal ??= 'it does not fit on this disk';
      isOurs ||= path === FORMAT_FILE;
      if (refusal) parser.abort(new Error(refusal));
      entry.resume();
    },
  });
  try {
    const count = byteCounter('Checking the backup', (await stat(file)).size, report);
    const input = createReadStream(file).on('data', ({ length }) => count(length));
    // Node's own gunzip, since it notices a file that was cut short.
    await pipeline(input, createGunzip(), parser);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw notABackup(`there is no file ${file}`);
    refusal ??= `it is damaged, cut short or not a Wirebench backup (${messageOf(error)})`;
  }
  if (refusal || !isOurs) throw notABackup(refusal ?? 'it is not a Wirebench backup');
  return total;
}

/** Unpacks a backup into an empty folder, and checks that all of it can be opened. */
export async function unpackBackup(file: string, into: string, report?: ReportProgress): Promise<void> {
  const { bavail, bsize } = await statfs(into);
  const count = byteCounter('Unpacking', await checkArchive(file, bavail * bsize, report), report);
  const { extract } = await import('tar');
  await extract({ file, cwd: into, strict: true, preserveOwner: false, onReadEntry: ({ size }) => count(size) });
  await readFormat(into);
  const collections = join(into, COLLECTIONS_FOLDER);
  for (const name of await tableNamesIn(collections)) {
    await loadTable(collections, name).catch(() => Promise.reject(notABackup(`its ${name} are damaged`)));
  }
}
