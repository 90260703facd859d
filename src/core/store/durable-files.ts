import { open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { diskFull, isDiskFull } from './disk-space';

const RENAME_ATTEMPTS = 10;

/** On Windows a virus scanner can hold either file for a moment. */
export async function renameWithRetries(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === RENAME_ATTEMPTS || !['EPERM', 'EBUSY', 'EACCES'].includes(codeOf(error) ?? '')) throw error;
      await sleep(attempt * 20);
    }
  }
}

/** Makes a new or renamed file's name survive a power cut. Windows cannot open a folder, and does not need it. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

/** After a crash the file holds the old content or the new, never a mixture. */
export async function replaceFile(
  path: string,
  content: Parameters<typeof writeFile>[1],
  { mode, draft = `${path}.tmp` }: { mode?: number; draft?: string } = {},
): Promise<void> {
  try {
    const handle = await open(draft, 'w', mode);
    // A stick's file system may have no permissions.
    if (mode !== undefined) await handle.chmod(mode).catch(() => {});
    await writeFile(handle, content)
      .then(() => handle.sync())
      .finally(() => handle.close());
    await renameWithRetries(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}

export async function readIfPresent(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function storageFailure(error: unknown): AppError {
  return isDiskFull(error)
    ? diskFull()
    : new AppError(500, 'storage_failed', `Nothing was saved, because the disk refused: ${messageOf(error)}`);
}
