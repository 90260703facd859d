import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError, codeOf } from '@shared/api/errors';

const PROBE_BYTES = 64 * 1024;
const PROBE_GAP_MS = 1000;

export const isDiskFull = (error: unknown) => ['ENOSPC', 'EDQUOT', 'EFBIG', 'disk_full'].includes(codeOf(error) ?? '');

export const diskFull = () =>
  new AppError(507, 'disk_full', 'The disk is full, so nothing was saved. Free some space and try again.');

/** For a write that Wirebench can run without. */
export async function unlessDiskFull(write: Promise<unknown>): Promise<void> {
  await write.catch((error: unknown) => (isDiskFull(error) ? undefined : Promise.reject(error)));
}

/** Gives a function that tells whether the folder's disk is full. It tries a write, since free space hides a quota. */
export function diskProbe(dataFolder: string): () => Promise<boolean> {
  const folder = join(dataFolder, 'cache');
  const path = join(folder, 'disk-probe');
  let latest = { until: -Infinity, isFull: Promise.resolve(false) };
  async function probe(): Promise<boolean> {
    const isFull = await mkdir(folder, { recursive: true })
      .then(() => writeFile(path, Buffer.alloc(PROBE_BYTES, 1)))
      .then(() => false, isDiskFull);
    await rm(path, { force: true }).catch(() => {});
    latest.until = performance.now() + PROBE_GAP_MS;
    return isFull;
  }
  return () => (performance.now() < latest.until ? latest : (latest = { until: Infinity, isFull: probe() })).isFull;
}
