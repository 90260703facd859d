import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import dayjs from 'dayjs';
import { defaultDataFolder } from '@core/paths/default-data-folder';
import { FORMAT_FILE } from '@core/store/data-folder';
import type { FlashJobData } from '@shared/entities/flash';
import { failureOf, jobEndOf } from '@shared/flasher/flash-error';
import type { FlashProgress } from '@shared/flasher/flash-progress';
import type { Port } from '@shared/flasher/port';
import { JobReporter, newJobId } from '@shared/jobs/report';

export interface BoardJob {
  port: Port;
  signal: AbortSignal;
  onProgress(step: FlashProgress): void;
}

/** A command makes no data folder, and needs none: without one its work is simply listed nowhere. */
function existingDataFolder(named?: string): string | undefined {
  const folder = named === undefined ? defaultDataFolder() : resolve(named);
  if (existsSync(join(folder, FORMAT_FILE))) return folder;
  if (named !== undefined) console.error(`Warning: There is no Wirebench data in ${folder}, so no job is listed.`);
  return undefined;
}

/** Gives the function that does a command's work on one board as a job, which the list of jobs can cancel. */
export function boardJobs(
  data: string | undefined,
  stop: AbortSignal,
  what: Pick<FlashJobData, 'action' | 'file'>,
  isBatch = false,
) {
  const folder = existingDataFolder(data);
  const batch = isBatch ? `${dayjs().format('YYYYMMDD-HHmmss')}-${process.pid}` : undefined;

  return async function asJob<T>(
    port: Port,
    show: BoardJob['onProgress'],
    work: (job: BoardJob) => Promise<T>,
    describe: (result: T) => string,
  ): Promise<T> {
    if (!folder) return work({ port, signal: stop, onProgress: show });
    const { reportThroughFolder } = await import('@core/features/jobs');
    const cancelling = new AbortController();
    const cancel = () => cancelling.abort();
    if (stop.aborted) cancel();
    stop.addEventListener('abort', cancel);
    const job = { id: newJobId(), kind: 'flash', data: { ...what, batch, port: port.info.path, logged: false } };
    const reporter = new JobReporter(job, reportThroughFolder(folder), cancel);
    function onProgress(step: FlashProgress) {
      show(step);
      const { state, message, percent, board } = step;
      if (state !== 'finished' && state !== 'error')
        reporter.progress({ message, percent, data: board && { mac: board.mac, chip: board.chip } });
    }
    try {
      const result = await work({ port, signal: cancelling.signal, onProgress });
      await reporter.end(...jobEndOf(describe(result)));
      return result;
    } catch (error) {
      await reporter.end(...jobEndOf(failureOf(error)));
      throw error;
    }
  };
}
