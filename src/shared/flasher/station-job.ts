import { messageOf } from '../api/errors';
import { describeFailure } from '../firmware/build';
import { nameInCode } from '../labels/label-code';
import type { JobReporter } from '../jobs/report';
import type { BenchApi } from './bench-api';
import type { BoardNaming } from './board-naming';
import type { BoardIdentity } from './bootloader';
import type { Codecs } from './codecs';
import { buildFor, eraseFlash, flash } from './flash';
import { cancelled, failureOf, FlashError, refusal } from './flash-error';
import { describeResult, ERASED_MESSAGE, type FlashProgress } from './flash-progress';
import type { Port } from './port';
import { readFlash } from './read-flash';
import { SIMULATED_PREFIX } from './simulated-board';
import type { FlashRequest, PortJob } from './station-contract';
import { unlessAborted } from '../waiting';

export interface JobContext {
  api: BenchApi;
  codecs: Codecs;
  signal: AbortSignal;
  job: PortJob;
  /** Tells the core's list of jobs. It already hears each `update`. */
  reporter: JobReporter;
  untilJobEnds(id: string): Promise<unknown>;
  /** Takes the port, from the monitor if need be. */
  takePort(): Promise<Port>;
  update(change: Partial<PortJob>): void;
  /** Asks the user whether to overwrite this device's board. */
  confirm(owner: string): Promise<boolean>;
  /** Asks the user to type or scan the name of the board's device. */
  askName(problem?: string): Promise<string>;
}

/** The end is announced by the station, once the port is free and the flash is logged. */
const progressTo = (update: JobContext['update']) => (progress: FlashProgress) => {
  if (progress.state !== 'finished' && progress.state !== 'error') update({ percent: undefined, ...progress });
};

const failedWith = (error: unknown): Partial<PortJob> => {
  const failure = failureOf(error);
  return { state: 'error', message: failure.message, failure };
};

type End = Partial<PortJob>;

/** What the list of jobs and the log of flashes are both told. */
export const factsOf = ({ port, device, board, firmware, batch }: PortJob) => ({
  firmware,
  batch,
  device,
  port,
  mac: board?.mac,
  chip: board?.chip,
  simulated: port.startsWith(SIMULATED_PREFIX),
});

/** Does work that changes a board, logs it whatever becomes of it, and gives the job's end. */
async function logged(
  { api, job, reporter }: JobContext,
  { success, check, runChecks }: Pick<FlashRequest, 'check' | 'runChecks'> & { success: 'written' | 'erased' },
  work: () => Promise<End>,
): Promise<End> {
  const began = Date.now();
  const end = await work().catch(failedWith);
  const { failure, result } = end;
  if (!failure) reporter.progress(end);
  await reporter.flush();
  try {
    const { warnings } = await api.record({
      ...factsOf(job),
      id: job.id,
      seconds: (Date.now() - began) / 1000,
      result: !failure ? success : failure.code === 'cancelled' ? 'cancelled' : 'failed',
      error: failure && describeFailure(failure).slice(0, 2000),
      warnings: result?.warnings.join(' ').slice(0, 2000),
      bytesWritten: result?.bytesWritten,
      check,
      runChecks,
    });
    // The log adds what it knows of passports.
    return { ...end, result: result && { ...result, warnings: warnings ? [warnings] : [] }, record: job.id };
  } catch (error) {
    result?.warnings.push(`The flash is not in the log. ${messageOf(error)}`);
    return end;
  }
}

/** Gives the device's firmware, once it is built. */
async function build(device: string | undefined, { api, signal, update, untilJobEnds }: JobContext): Promise<string> {
  const notBuilt = (cause: string) => new FlashError('failed_firmware_download', 'Not built.', cause);
  if (!device) throw notBuilt('Choose a device for this port.');
  update({ state: 'preparing', message: `Building ${device}`, building: true });
  try {
    const { id } = await api.startBuild(device);
    await unlessAborted(untilJobEnds(id), signal);
    const { firmware, failure } = await api.build(id);
    if (firmware) return firmware;
    throw notBuilt(failure ? describeFailure(failure) : 'Its build was cancelled.');
  } catch (error) {
    throw signal.aborted ? cancelled('The build goes on under Jobs.') : error;
  } finally {
    update({ building: undefined });
  }
}

/** Asks before a board that belongs to another device is changed. Then the core is told, in case this program dies. */
async function claimBoard(mac: string, { api, job, confirm, reporter }: JobContext): Promise<void> {
  const owner = await api.ownerOf(mac);
  if (owner && owner !== job.device && !(await confirm(owner))) throw cancelled(`The board was left as ${owner}.`);
  await reporter.flush();
}

export const runFlash = (request: FlashRequest, context: JobContext) =>
  logged(context, { ...request, success: 'written' }, () => write(request, context));

export const runErase = (context: JobContext) =>
  logged(context, { success: 'erased' }, async () => {
    const result = await eraseFlash({
      port: await context.takePort(),
      codecs: context.codecs,
      signal: context.signal,
      onProgress: progressTo(context.update),
      approve: ({ mac }) => claimBoard(mac, context),
    });
    return { state: 'finished', message: ERASED_MESSAGE, percent: 100, result };
  });

async function firmwareFor(
  { firmware: chosen, device }: Pick<FlashRequest, 'firmware' | 'device'>,
  context: JobContext,
) {
  const id = chosen ?? (await build(device, context));
  context.update({ firmware: id });
  const firmware = await context.api.firmware(id);
  // A build holds its device's name and password, so the board becomes that device whichever was chosen.
  context.update({ device: firmware.device ?? device });
  return firmware;
}

/** No device is made before the board has answered and is known to be free, so a bad cable uses up no name. */
async function nameBoard(naming: BoardNaming, { mac, chip }: BoardIdentity, context: JobContext): Promise<string> {
  const { api, job, signal, askName } = context;
  await claimBoard(mac, context);
  let problem: string | undefined;
  for (;;) {
    const name = naming.pattern ? undefined : nameInCode(await askName(problem));
    signal.throwIfAborted();
    try {
      return await api.deviceFor({ ...naming, mac, chip, batch: job.batch, name });
    } catch (error) {
      problem = failureOf(error).hint ?? messageOf(error);
      if (naming.pattern) throw refusal('The board was not named.', problem);
    }
  }
}

async function write(request: FlashRequest, context: JobContext): Promise<End> {
  const { api, codecs, signal, update } = context;
  const { naming } = request;
  if (naming) update({ naming: true });
  const firmware = naming ? undefined : await firmwareFor(request, context);
  const port = await context.takePort();
  if (firmware?.source === 'sample' && !port.info.simulated) {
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
    unchecked: firmware?.source === 'backup',
    onProgress: progressTo(update),
    // A board that is being named stays in its bootloader meanwhile. On native USB, a restart would take its port away.
    async partsFor(board) {
      if (request.mac && request.mac !== board.mac)
        throw refusal(`This board is ${board.mac}, not ${request.mac}.`, 'Nothing was written.');
      if (naming) update({ device: await nameBoard(naming, board, context) });
      const { id, builds } = firmware ?? (await firmwareFor({ device: context.job.device }, context));
      return api.parts(id, buildFor(builds, board, port.info));
    },
    approve: ({ mac }) => (naming ? context.reporter.flush() : claimBoard(mac, context)),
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
