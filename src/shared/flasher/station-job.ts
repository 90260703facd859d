import { UNDER_WAY_EVERY_MS } from '../entities/flash';
import { messageOf } from '../api/errors';
import type { BenchApi } from './bench-api';
import type { Codecs } from './codecs';
import { buildFor, eraseFlash, flash } from './flash';
import { cancelled, failureOf, refusal } from './flash-error';
import { describeResult, ERASED_MESSAGE, type FlashProgress } from './flash-progress';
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

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

type End = Partial<PortJob>;

/** Does work that changes a board, logs it whatever becomes of it or of this program, and gives the job's end. */
async function logged(
  { api, job }: JobContext,
  {
    success,
    ...request
  }: Pick<Partial<FlashRequest>, 'firmware' | 'batch' | 'check' | 'runChecks'> & { success: 'written' | 'erased' },
  work: (announce: () => Promise<void>) => Promise<End>,
): Promise<End> {
  const [id, began] = [randomId(), Date.now()];
  const report = () => ({
    id,
    firmware: request.firmware,
    batch: request.batch,
    device: job.device,
    mac: job.board?.mac,
    chip: job.board?.chip,
    port: job.port,
    simulated: job.port.startsWith(SIMULATED_PREFIX),
    seconds: (Date.now() - began) / 1000,
  });
  const announce = () => api.stillUnderWay(report()).catch(() => {});
  const announcing = setInterval(announce, UNDER_WAY_EVERY_MS);
  const end = await work(announce).catch(failedWith);
  clearInterval(announcing);
  const { failure, result } = end;
  try {
    const { warnings } = await api.record({
      ...report(),
      result: !failure ? success : failure.code === 'cancelled' ? 'cancelled' : 'failed',
      error: failure && [failure.message, failure.hint].filter(Boolean).join(' ').slice(0, 2000),
      warnings: result?.warnings.join(' ').slice(0, 2000),
      bytesWritten: result?.bytesWritten,
      check: request.check,
      runChecks: request.runChecks,
    });
    // The log adds what it knows of passports.
    return { ...end, result: result && { ...result, warnings: warnings ? [warnings] : [] }, record: id };
  } catch (error) {
    result?.warnings.push(`The flash is not in the log. ${messageOf(error)}`);
    return end;
  }
}

/** Asks before a board that belongs to another device is changed. */
async function claimBoard(mac: string, { api, job, confirm }: JobContext): Promise<void> {
  const owner = await api.ownerOf(mac);
  if (owner && owner !== job.device && !(await confirm(owner))) throw cancelled(`The board was left as ${owner}.`);
}

export const runFlash = (request: FlashRequest, context: JobContext) =>
  logged(context, { ...request, success: 'written' }, (announce) => write(request, context, announce));

export const runErase = (context: JobContext) =>
  logged(context, { success: 'erased' }, async (announce) => {
    const result = await eraseFlash({
      port: await context.takePort(),
      codecs: context.codecs,
      signal: context.signal,
      onProgress: progressTo(context.update),
      approve: ({ mac }) => claimBoard(mac, context).then(announce),
    });
    return { state: 'finished', message: ERASED_MESSAGE, percent: 100, result };
  });

async function write(request: FlashRequest, context: JobContext, announce: () => Promise<void>): Promise<End> {
  const { api, codecs, signal, update } = context;
  update({ device: request.device });
  const firmware = await api.firmware(request.firmware);
  // A build holds its device's name and password, so the board becomes that device whichever was chosen.
  update({ device: firmware.device ?? request.device });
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
    partsFor: async (board) => api.parts(firmware.id, buildFor(firmware.builds, board, port.info)),
    async approve({ mac }) {
      if (request.mac && request.mac !== mac)
        throw refusal(`This board is ${mac}, not ${request.mac}.`, 'Nothing was written.');
      await claimBoard(mac, context);
      await announce();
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
