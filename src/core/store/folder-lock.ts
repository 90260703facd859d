import { readdir, rm, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, codeOf } from '@shared/api/errors';
import { isDiskFull, unlessDiskFull } from './disk-space';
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
  /** For when the clock has been set, which changes the boot time that it gives. */
  renew(): Promise<void>;
  release(): Promise<void>;
}

/** The boot time is worked out from the clock, which can be corrected while we run. */
const BOOT_TIME_SLACK_MS = 10 * 60_000;
const RENEWAL_MS = 3000;
const LOCK_LENGTH = 512;
const bootTime = () => Math.round(Date.now() - uptime() * 1000);
const heldHere = new Set<string>();

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

async function isRunning(holder: Holder, me: Holder, folder: string): Promise<boolean> {
  if (holder.pid === me.pid) return heldHere.has(join(folder, LOCK_FILE));
  if (!exists(holder.pid)) return false;
  const isOfThisBoot = (found?: Holder) => !!found && found.bootedAt >= me.bootedAt - BOOT_TIME_SLACK_MS;
  // After a restart the same id belongs to some other program. A Wirebench whose clock was set soon renews its lock.
  return isOfThisBoot(holder) || isOfThisBoot(await sleep(RENEWAL_MS).then(() => readHolder(folder)));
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
  const me: Holder = { pid: process.pid, host: hostname(), bootedAt: bootTime() };
  /** On a full disk the lock stays empty, and the name of another empty file says who holds it. */
  async function sign(): Promise<void> {
    const earlier = await signaturesIn(folder);
    const name = `${LOCK_FILE}.${me.pid}.${me.bootedAt}`;
    await writeFile(join(folder, name), '');
    for (const other of earlier) if (other !== name) await rm(join(folder, other), { force: true });
  }
  async function clear(): Promise<void> {
    for (const name of [...(await signaturesIn(folder)), LOCK_FILE]) await rm(join(folder, name), { force: true });
  }

  for (let attempt = 0; ; attempt++) {
    try {
      await writeFile(path, JSON.stringify(me), { flag: 'wx' });
      break;
    } catch (error) {
      if (isDiskFull(error)) {
        await sign();
        break;
      }
      if (codeOf(error) !== 'EEXIST' || attempt === 3) throw error;
    }
    let holder = await readHolder(folder);
    // An empty lock is either being written right now or was cut off by a power failure.
    if (!holder) holder = await sleep(100).then(() => readHolder(folder));
    if (holder && (await isRunning(holder, me, folder))) {
      const wayOn = holder.url ? `Use it at ${holder.url}, stop it` : 'Stop it';
      const message =
        `The data folder ${folder} is open in another Wirebench (process ${holder.pid} on ${holder.host}). ` +
        `${wayOn}, or choose another folder. If none is running, delete ${path}.`;
      throw new AppError(409, FOLDER_LOCKED, message, { details: { url: holder.url } });
    }
    await clear();
  }
  heldHere.add(path);
  // Never truncated, so a reader never finds the lock empty. The padding covers what a longer text left.
  const rewrite = () =>
    writeFile(path, JSON.stringify(me).padEnd(LOCK_LENGTH), { flag: 'r+' }).catch((error: unknown) =>
      isDiskFull(error) ? unlessDiskFull(sign()) : Promise.reject(error),
    );
  let writing = Promise.resolve();
  const update = (change: Partial<Holder>) =>
    (writing = writing
      .catch(() => {})
      .then(() => void Object.assign(me, change))
      .then(rewrite));
  return {
    announce: (url) => update({ url }),
    renew: () => update({ bootedAt: bootTime() }),
    async release() {
      await writing.catch(() => {});
      heldHere.delete(path);
      await clear();
    },
  };
}

const signaturesIn = async (folder: string) =>
  (await readdir(folder).catch(() => [])).filter((name) => name.startsWith(`${LOCK_FILE}.`));

async function readHolder(folder: string): Promise<Holder | undefined> {
  const holder = parseHolder((await readIfPresent(join(folder, LOCK_FILE)))?.toString());
  const [pid, bootedAt = 0] = (await signaturesIn(folder))[0]?.split('.').slice(-2).map(Number) ?? [];
  return holder ?? (pid ? { pid, bootedAt, host: hostname() } : undefined);
}
