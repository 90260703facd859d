import { chipsOf } from '../entities/firmware';
import { messageOf } from '../errors';
import type { BenchApi } from './bench-api';
import type { Codecs } from './codecs';
import { flash, wrongChip } from './flash';
import { cancelled, failureOf, refusal } from './flash-error';
import { describeResult, type FlashProgress } from './flash-progress';
import type { Port } from './port';
import { readFlash } from './read-flash';
import { SIMULATED_PREFIX } from './simulated-board';
import type { FlashRequest, PortJob } from './station-contract';

export interface JobContext {
  api: BenchApi;
  codecs: Codecs;
  signal: AbortSignal;
  job: PortJob;
  /** Takes the port, from the monitor if need be. */
  takePort(): Promise<Port>;
  update(change: Partial<PortJob>): void;
  /** Asks the user whether to overwrite this device's board. */
  confirm(owner: string): Promise<boolean>;
}

/** The end is announced by the station, once the port is free and the flash is logged. */
const progressTo = (update: JobContext['update']) => (progress: FlashProgress) => {
  if (progress.state !== 'finished' && progress.state !== 'error') update({ percent: undefined, ...progress });
};

const failedWith = (error: unknown): Partial<PortJob> => {
  const failure = failureOf(error);
  return { state: 'error', message: failure.message, failure };
};

/** Flashes a firmware of the library, logs the attempt, and gives the job's end. */
export async function runFlash(request: FlashRequest, context: JobContext): Promise<Partial<PortJob>> {
  const began = Date.now();
  const end = await write(request, context).catch(failedWith);
  const { board, device } = context.job;
  const { failure, result } = end;
  try {
    const { id } = await context.api.record({
      result: !failure ? 'written' : failure.code === 'cancelled' ? 'cancelled' : 'failed',
      error: failure && [failure.message, failure.hint].filter(Boolean).join(' ').slice(0, 2000),
      device,
      firmware: request.firmware,
      mac: board?.mac,
      chip: board?.chip,
      port: request.port,
      simulated: request.port.startsWith(SIMULATED_PREFIX),
      seconds: (Date.now() - began) / 1000,
      bytesWritten: result?.bytesWritten,
      batch: request.batch,
      check: request.check,
    });
    return { ...end, record: id };
  } catch (error) {
    result?.warnings.push(`The flash is not in the log. ${messageOf(error)}`);
    return end;
  }
}

async function write(request: FlashRequest, context: JobContext): Promise<Partial<PortJob>> {
  const { api, codecs, signal, update } = context;
  const firmware = await api.firmware(request.firmware);
  // A build holds its device's name and password, so the board becomes that device whichever was chosen.
  const device = firmware.device ?? request.device;
  update({ device });
  const port = await context.takePort();
  if (firmware.source === 'sample' && !port.info.simulated) {
    throw refusal(
      'The sample image is for simulated boards only.',
      'It holds no program, so a real board would not start.',
    );
  }
  const result = await flash({
    port,
    codecs,
    signal,
    eraseAll: request.eraseAll,
    unchecked: firmware.source === 'backup',
    onProgress: progressTo(update),
    async partsFor(board) {
      const build = firmware.builds.find(({ chipFamily }) => chipFamily === board.chip);
      if (!build) throw wrongChip(board, chipsOf(firmware));
      return api.parts(firmware.id, build);
    },
    async approve({ mac }) {
      if (request.mac && request.mac !== mac)
        throw refusal(`This board is ${mac}, not ${request.mac}.`, 'Nothing was written.');
      const owner = await api.ownerOf(mac);
      if (!owner || owner === device || (await context.confirm(owner))) return;
      throw cancelled(`The board was left as ${owner}.`);
    },
    saveBackup: request.backup
      ? async (bytes, board) => update({ backup: (await api.saveBackup(bytes, board)).id })
      : undefined,
  });
  return { state: 'finished', message: describeResult(result), percent: 100, result };
}

export async function runBackup({ api, codecs, signal, takePort, update }: JobContext): Promise<Partial<PortJob>> {
  try {
    const { board, bytes } = await readFlash({
      port: await takePort(),
      codecs,
      signal,
      onProgress: progressTo(update),
    });
    const { id } = await api.saveBackup(bytes, board);
    return { state: 'finished', message: 'The backup is in the firmware library.', percent: 100, backup: id };
  } catch (error) {
    return failedWith(error);
  }
}
