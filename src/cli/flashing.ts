import { access, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { listNativePorts } from '@core/serial/native-port';
import { nodeCodecs } from '@core/serial/node-codecs';
import { portAt } from '@core/serial/port-at';
import { messageOf } from '@shared/errors';
import type { BoardIdentity, ConnectOptions } from '@shared/flasher/bootloader';
import { flash } from '@shared/flasher/flash';
import { FlashError } from '@shared/flasher/flash-error';
import { describeResult, type FlashProgress } from '@shared/flasher/flash-progress';
import { formatSize } from '@shared/flasher/protocol';
import { readFlash } from '@shared/flasher/read-flash';
import { openFirmwareFile } from './firmware-file';

export interface ReadArguments extends ConnectOptions {
  port: string;
  baud?: number;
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

/** Aborts on Ctrl+C, so that the ports are freed and each board's state is told. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}

/** Prints a line for each step and each tenth of one, which reads as well in a log as on a terminal. */
function progressPrinter(prefix: string) {
  let last = '';
  return ({ state, message, percent }: FlashProgress) => {
    if (state === 'finished' || state === 'error') return;
    const line = percent === undefined ? message : `${message}: ${Math.floor(percent / 10) * 10}%`;
    if (line !== last) console.log(prefix + line);
    last = line;
  };
}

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
  const signal = interruption();

  const outcomes = await Promise.all(
    ports.map(async (port) => {
      const prefix = ports.length > 1 ? `${port.info.path}: ` : '';
      try {
        const result = await flash({
          port,
          signal,
          partsFor,
          codecs: nodeCodecs,
          baudRate: options.baud,
          before: options.before,
          eraseAll: options.eraseAll,
          unchecked: options.force,
          saveBackup: backup
            ? async (bytes, board) => console.log(`${prefix}Saved ${await saveBackup(backup, bytes, board)}`)
            : undefined,
          onProgress: progressPrinter(prefix),
        });
        for (const warning of result.warnings) console.error(`${prefix}Warning: ${warning}`);
        console.log(`${prefix}${result.board.chip} ${result.board.mac}: ${describeResult(result)}`);
        return true;
      } catch (error) {
        console.error(prefix + explain(error));
        return false;
      }
    }),
  );
  const flashed = outcomes.filter(Boolean).length;
  if (ports.length > 1) console.log(`Flashed ${flashed} of ${ports.length} boards.`);
  if (flashed < ports.length) process.exitCode = signal.aborted ? 130 : 1;
}

export async function readBoard(file: string, { port, baud, before }: ReadArguments): Promise<void> {
  await access(dirname(file)).catch(() => rethrowExplained(`There is no folder ${dirname(file)}.`));
  const { board, bytes } = await readFlash({
    port: await portAt(port),
    baudRate: baud,
    before,
    codecs: nodeCodecs,
    signal: interruption(),
    onProgress: progressPrinter(''),
  }).catch(rethrowExplained);
  await writeFile(file, bytes, { flush: true });
  console.log(`${board.chip} ${board.mac}: saved ${formatSize(bytes.length)} to ${file}, verified by MD5.`);
}

export async function printPorts(): Promise<void> {
  const ports = await listNativePorts();
  for (const { path, label } of ports) console.log(`${path}\t${label}`);
  if (ports.length === 0) console.error('No serial port found. Check that the cable carries data, and the driver.');
}
