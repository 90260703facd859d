import { access, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { listNativePorts } from '@core/serial/native-port';
import { nodeCodecs } from '@core/serial/node-codecs';
import { portAt } from '@core/serial/port-at';
import { messageOf } from '@shared/api/errors';
import type { BoardIdentity, ConnectOptions } from '@shared/flasher/bootloader';
import { eraseFlash, flash } from '@shared/flasher/flash';
import { FlashError } from '@shared/flasher/flash-error';
import { describeResult, ERASED_MESSAGE, type FlashProgress } from '@shared/flasher/flash-progress';
import { formatSize } from '@shared/flasher/protocol';
import { readFlash, type ReadOptions } from '@shared/flasher/read-flash';
import { boardJobs, type BoardJob } from './board-jobs';
import { openFirmwareFile } from './firmware-file';
import { Progress } from './progress';
import { EXIT, stopSignal } from './stop-signal';

export interface ReadArguments extends ConnectOptions {
  port: string;
  baud?: number;
  /** The data folder whose list of jobs shows the work. */
  data?: string;
}

export interface FlashArguments extends Omit<ReadArguments, 'port'> {
  port: string[];
  offset: number;
  eraseAll?: boolean;
  backup?: string;
  force?: boolean;
}

const explain = (error: unknown) =>
  error instanceof FlashError ? [error.message, error.hint].filter(Boolean).join('\n  ') : messageOf(error);

const rethrowExplained = (error: unknown): never => {
  throw new Error(explain(error));
};

const showOn = (progress: Progress, label?: string) => (step: FlashProgress) => {
  if (step.state !== 'finished' && step.state !== 'error') progress.show(step, label);
};

async function saveBackup(folder: string, bytes: Uint8Array, { mac }: BoardIdentity): Promise<string> {
  const time = new Date().toISOString().replace(/[-:]|\..*/g, '');
  const file = join(folder, `${mac.replaceAll(':', '')}-${time}.bin`);
  await writeFile(file, bytes, { flag: 'wx', flush: true }).catch((error: unknown) => {
    throw new FlashError('write_failed', 'The backup could not be saved, so nothing was written.', messageOf(error));
  });
  return file;
}

export async function flashBoards(file: string, options: FlashArguments): Promise<void> {
  const partsFor = await openFirmwareFile(file, options).catch(rethrowExplained);
  const ports = await Promise.all([...new Set(options.port)].map(portAt));
  const { backup } = options;
  if (backup) await mkdir(backup, { recursive: true });
  const signal = stopSignal();
  const progress = new Progress();
  const asJob = boardJobs(options.data, signal, { action: 'flash', file: basename(file) }, ports.length > 1);

  const outcomes = await Promise.all(
    ports.map(async (port) => {
      const prefix = ports.length > 1 ? `${port.info.path}: ` : '';
      try {
        const write = (job: BoardJob) =>
          flash({
            ...job,
            partsFor,
            codecs: nodeCodecs,
            baudRate: options.baud,
            before: options.before,
            eraseAll: options.eraseAll,
            unchecked: options.force,
            saveBackup: backup
              ? async (bytes, board) => {
                  const saved = await saveBackup(backup, bytes, board);
                  progress.redraw(() => console.log(`${prefix}Saved ${saved}`));
                }
              : undefined,
          });
        const result = await asJob(port, showOn(progress, prefix), write, describeResult);
        progress.end(prefix, () => {
          for (const warning of result.warnings) console.error(`${prefix}Warning: ${warning}`);
          console.log(`${prefix}${result.board.chip} ${result.board.mac}: ${describeResult(result)}`);
        });
        return true;
      } catch (error) {
        progress.end(prefix, () => console.error(prefix + explain(error)));
        return false;
      }
    }),
  );
  const flashed = outcomes.filter(Boolean).length;
  if (ports.length > 1) console.log(`Flashed ${flashed} of ${ports.length} boards.`);
  if (flashed < ports.length) process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.failed;
}

/** Runs one job on one board, with its progress shown and its failure explained. */
async function onBoard<T>(
  { port, baud, before, data }: ReadArguments,
  [action, done]: ['erase' | 'back-up', string],
  work: (options: ReadOptions) => Promise<T>,
): Promise<T> {
  const signal = stopSignal();
  const progress = new Progress();
  const asJob = boardJobs(data, signal, { action });
  const run = (job: BoardJob) => work({ ...job, baudRate: baud, before, codecs: nodeCodecs });
  return asJob(await portAt(port), showOn(progress), run, () => done)
    .finally(() => progress.end())
    .catch((error: unknown) => {
      if (signal.aborted) process.exitCode = EXIT.interrupted;
      return rethrowExplained(error);
    });
}

export async function readBoard(file: string, options: ReadArguments): Promise<void> {
  await access(dirname(file)).catch(() => rethrowExplained(`There is no folder ${dirname(file)}.`));
  const { board, bytes } = await onBoard(options, ['back-up', 'The whole flash was read.'], readFlash);
  await writeFile(file, bytes, { flush: true });
  console.log(`${board.chip} ${board.mac}: saved ${formatSize(bytes.length)} to ${file}, verified by MD5.`);
}

export async function eraseBoard(options: ReadArguments): Promise<void> {
  const { board } = await onBoard(options, ['erase', ERASED_MESSAGE], eraseFlash);
  console.log(`${board.chip} ${board.mac}: ${ERASED_MESSAGE}`);
}

export async function printPorts(): Promise<void> {
  const ports = await listNativePorts();
  for (const { path, label } of ports) console.log(`${path}\t${label}`);
  if (ports.length === 0) console.error('No serial port found. Check that the cable carries data, and the driver.');
}
