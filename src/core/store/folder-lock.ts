import { rm, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, codeOf } from '@shared/errors';
import { readIfPresent } from './durable-files';

export const LOCK_FILE = 'wirebench.lock';
export const FOLDER_LOCKED = 'folder_locked';

interface Holder {
  pid: number;
  host: string;
  bootedAt: number;
  url?: string;
}

export interface FolderLock {
  /** Lets a second launch say where the first one can be reached. */
  announce(url: string): Promise<void>;
  release(): Promise<void>;
}

/** The boot time is worked out from the clock, which can be corrected while we run. */
const BOOT_TIME_SLACK_MS = 10 * 60_000;
const heldHere = new Set<string>();

function isRunning(holder: Holder, me: Holder, path: string): boolean {
  if (holder.pid === me.pid) return heldHere.has(path);
  // After a restart the same id belongs to some other program.
  if (holder.bootedAt < me.bootedAt - BOOT_TIME_SLACK_MS) return false;
  try {
    return process.kill(holder.pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function parseHolder(text = ''): Holder | undefined {
  try {
    const holder = JSON.parse(text) as Holder;
    return holder.pid > 0 ? holder : undefined;
  } catch {
    return undefined;
  }
}

/** Takes the data folder for this process. A lock left by a process that is gone is taken over at once. */
export async function lockFolder(folder: string): Promise<FolderLock> {
  const path = join(folder, LOCK_FILE);
  const me: Holder = { pid: process.pid, host: hostname(), bootedAt: Math.round(Date.now() - uptime() * 1000) };
  for (let attempt = 0; ; attempt++) {
    try {
      await writeFile(path, JSON.stringify(me), { flag: 'wx' });
      break;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' || attempt === 3) throw error;
    }
    let holder = await readHolder(path);
    // An empty lock is either being written right now or was cut off by a power failure.
    if (!holder) holder = await sleep(100).then(() => readHolder(path));
    if (holder && isRunning(holder, me, path)) {
      const wayOn = holder.url ? `Use it at ${holder.url}, stop it` : 'Stop it';
      const message =
        `The data folder ${folder} is open in another Wirebench (process ${holder.pid} on ${holder.host}). ` +
        `${wayOn}, or choose another folder. If none is running, delete ${path}.`;
      throw new AppError(409, FOLDER_LOCKED, message, { details: { url: holder.url } });
    }
    await rm(path, { force: true });
  }
  heldHere.add(path);
  return {
    // Longer than what it overwrites and never truncated, so a reader never finds the lock empty.
    announce: (url) => writeFile(path, JSON.stringify({ ...me, url }), { flag: 'r+' }),
    async release() {
      heldHere.delete(path);
      await rm(path, { force: true });
    },
  };
}

const readHolder = async (path: string) => parseHolder((await readIfPresent(path))?.toString());
