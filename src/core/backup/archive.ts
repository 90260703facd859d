import { createReadStream } from 'node:fs';
import { copyFile, lstat, mkdir, mkdtemp, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import dayjs from 'dayjs';
import { AppError, codeOf, messageOf } from '@shared/errors';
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
const NOT_BACKED_UP = [BACKUPS_FOLDER, LOCK_FILE, 'logs', 'cache', 'esphome'];

export async function backedUpEntries(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => !NOT_BACKED_UP.includes(name));
}

export function backupPath(folder: string, reason: string): string {
  return join(folder, BACKUPS_FOLDER, `${dayjs().format('YYYY-MM-DD-HHmmss-SSS')}-${reason}${BACKUP_EXTENSION}`);
}

export async function backupScratch(folder: string): Promise<string> {
  await mkdir(join(folder, BACKUPS_FOLDER), { recursive: true });
  return mkdtemp(join(folder, BACKUPS_FOLDER, '.scratch-'));
}

/** Packs the data folder into one file. It only reads, so it is safe beside a running core, in any process. */
export async function writeBackup(folder: string, target: string): Promise<void> {
  const scratch = await backupScratch(folder);
  try {
    // Copied first, because the packer fails on a file that grows while it reads.
    for (const name of await backedUpEntries(folder)) {
      await copyLive(
        join(folder, name),
        join(scratch, name),
        name === COLLECTIONS_FOLDER ? tableFilesInOrder : undefined,
      );
    }
    const { create } = await import('tar');
    await replaceFile(
      target,
      create({ cwd: scratch, gzip: true, portable: true, strict: true }, await readdir(scratch)),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Links are left out, and so is a file that retention removes meanwhile. */
async function copyLive(
  from: string,
  to: string,
  namesIn: (folder: string) => Promise<string[]> = readdir,
): Promise<void> {
  try {
    const stats = await lstat(from);
    if (stats.isFile()) await copyFile(from, to);
    if (!stats.isDirectory()) return;
    await mkdir(to);
    for (const name of await namesIn(from)) await copyLive(join(from, name), join(to, name));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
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

/** Reads the whole archive without writing anything. */
async function checkArchive(file: string, room: number): Promise<void> {
  const { Parser } = await import('tar');
  let refusal: string | undefined;
  let isOurs = false;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const { path, type, size } = entry;
      if (type !== 'File' && type !== 'Directory') refusal ??= `${path} is not a plain file`;
      if (leadsOutside(path) || NOT_BACKED_UP.includes(path.split('/')[0]!))
        refusal ??= `${path} is no part of a backup`;
      if ((room -= size) < 0) refusal ??= 'it does not fit on this disk';
      isOurs ||= path === FORMAT_FILE;
      if (refusal) parser.abort(new Error(refusal));
      entry.resume();
    },
  });
  try {
    // Node's own gunzip, since it notices a file that was cut short.
    await pipeline(createReadStream(file), createGunzip(), parser);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw notABackup(`there is no file ${file}`);
    refusal ??= `it is damaged, cut short or not a Wirebench backup (${messageOf(error)})`;
  }
  if (refusal || !isOurs) throw notABackup(refusal ?? 'it is not a Wirebench backup');
}

/** Unpacks a backup into an empty folder, and checks that all of it can be opened. */
export async function unpackBackup(file: string, into: string): Promise<void> {
  const { bavail, bsize } = await statfs(into);
  await checkArchive(file, bavail * bsize);
  const { extract } = await import('tar');
  await extract({ file, cwd: into, strict: true, preserveOwner: false });
  await readFormat(into);
  const collections = join(into, COLLECTIONS_FOLDER);
  for (const name of await tableNamesIn(collections)) {
    await loadTable(collections, name).catch(() => Promise.reject(notABackup(`its ${name} are damaged`)));
  }
}
