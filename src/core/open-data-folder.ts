import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@shared/api/errors';
import { BACKUPS_FOLDER, backupPath, writeBackup } from './backup/archive';
import { finishRestore, restoreIsUnderway } from './backup/restore';
import { MIGRATIONS } from './migrations';
import { formatAfter, makeDataFolder, readFormat, writeFormat } from './store/data-folder';
import { lockFolder, type FolderLock } from './store/folder-lock';
import { repairTables } from './store/repair';
import { COLLECTIONS_FOLDER } from './store/store';

export const FILES_FOLDER = 'files';

/** Takes the folder for this process, unless a newer version wrote it. */
export async function claimDataFolder(folder: string, migrations = MIGRATIONS): Promise<FolderLock> {
  const isNew = !restoreIsUnderway(folder) && !(await readFormat(folder, formatAfter(migrations)));
  if (isNew && existsSync(folder)) await refuseForeignFolder(folder);
  await makeDataFolder(folder);
  return lockFolder(folder);
}

/** A backup takes, and a restore replaces, all that is in the folder, so it must be ours alone. */
async function refuseForeignFolder(folder: string): Promise<void> {
  const harmless = /^(\.|wirebench\.|backups$|logs$|cache$|lost\+found$|desktop\.ini$|Thumbs\.db$)/;
  const foreign = (await readdir(folder)).find((name) => !harmless.test(name));
  if (foreign === undefined) return;
  const message = `${folder} is not a Wirebench data folder, and holds other files such as "${foreign}". Choose a new or empty folder.`;
  throw new AppError(409, 'foreign_folder', message);
}

/** Brings a claimed folder to today's format. Answers whether it is new and still needs its starter records. */
export async function prepareDataFolder(folder: string, starter: string, migrations = MIGRATIONS): Promise<boolean> {
  await finishRestore(folder);
  const newest = formatAfter(migrations);
  const stated = (await readFormat(folder, newest)) ?? { format: newest, starting: true };
  if (stated.starting) {
    await writeFormat(folder, stated);
    await copyTree(join(starter, FILES_FOLDER), join(folder, FILES_FOLDER));
  }
  if (stated.format < newest) await writeBackup(folder, backupPath(folder, `before-format-${newest}`));
  for (let format = stated.format; format < newest; format++) {
    await migrations[format - 1]!(folder);
    await writeFormat(folder, { ...stated, format: format + 1 });
  }
  return stated.starting === true;
}

/** The build compiles the starter workspace's code ahead. Each entry is checked against its source before it is used. */
export const copyStarterCache = (folder: string, appFolder: string) =>
  copyTree(join(appFolder, 'out', 'starter-cache'), join(folder, 'cache'));

export const markStarted = (folder: string) => writeFormat(folder, { format: formatAfter(MIGRATIONS) });

/** By content, since `cp` would carry over the modes of a read-only install folder and cannot read a packed app. */
async function copyTree(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of existsSync(from) ? await readdir(from, { withFileTypes: true }) : []) {
    if (entry.isDirectory()) await copyTree(join(from, entry.name), join(to, entry.name));
    else await writeFile(join(to, entry.name), await readFile(join(from, entry.name)));
  }
}

/** Runs maintenance on a folder that no core has open. */
export async function withDataFolder<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const lock = await claimDataFolder(folder);
  return work().finally(() => lock.release());
}

/** Answers with a report for the user. */
export async function repairDataFolder(folder: string): Promise<string> {
  const originals = join(folder, BACKUPS_FOLDER, `damaged-${Date.now()}`);
  const repairs = await withDataFolder(folder, () => repairTables(join(folder, COLLECTIONS_FOLDER), originals));
  if (repairs.length === 0) return 'Nothing is damaged.';
  return [
    ...repairs.map(
      ({ name, kept, unreadableLines }) => `${name}: records kept: ${kept}; unreadable lines: ${unreadableLines}.`,
    ),
    `The damaged files are kept in ${originals}`,
  ].join('\n');
}
