import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { addressText } from '@shared/broker/broker-status';
import { definitionOf } from '@shared/entities/device';
import { firmwareLabel } from '@shared/entities/firmware';
import type { FlashRecord } from '@shared/entities/flash';
import { badRequest } from '@shared/api/errors';
import type { OtaUpdate } from '@shared/firmware/build';
import { unlessAborted } from '@shared/waiting';
import { nativeAddressIn } from '@shared/links/native-address';
import type { Job } from '@shared/jobs/job';
import type { Actor } from '../../../store/record-source';
import type { DevicesFeature } from '../../devices';
import type { Esphome } from '../../esphome';
import type { FirmwareFeature } from '../../firmware';
import { actorOf, type Jobs, type JobsOfKind, type Outcome, type RunningJob } from '../../jobs';
import type { Simulations } from '../../simulations';
import type { DeviceTwin } from '../../twins';
import { DeviceWatch } from '../device-watch';
import { upload, type Load, type UploadData } from './ota-upload';

const SHOWN_LINES = 200;
const RETRY_MS = 300;
/** For a device that is sent to another broker, which may yet be this one under another name. */
const LEAVING_SECONDS = 20;
/** Later than this, the laptop may be at another site, and nobody expects the device to restart. */
const RESUME_WITHIN_MS = 3600_000;

interface Dependencies {
  devices: DevicesFeature;
  esphome: Esphome;
  firmware: FirmwareFeature;
  jobs: Jobs;
  simulations: Simulations;
  waitSeconds(): number;
  flashLog: { has(id: string): boolean; record(entry: Partial<FlashRecord>, actor: Actor): Promise<unknown> };
}

interface UpdateData extends UploadData {
  /** Stored before the step begins, so it says how far an update had got. */
  step: 'building' | 'uploading' | 'waiting';
  /** From the request, or else once it is built. A twin's is in no library. */
  firmware?: string;
  version?: string;
  buildId?: string;
  firmwareName?: string;
  /** For a twin in a rollout: the name of its kept program. */
  program?: string;
  /** It is what the device ran before, so to send it twice does no harm. */
  isGoingBack?: boolean;
  sendingSince?: string;
  verdict?: string;
  /** The broker that it goes to, if that is not this installation's. */
  movesTo?: string;
}

/** Firmware that is built already. `image` is its record in the library, or a twin's kept program. */
interface Sending extends Pick<UpdateData, 'version' | 'buildId' | 'isGoingBack'> {
  image?: string;
  simulated: boolean;
  patienceSeconds: number;
}

export type UpdateJob = RunningJob<UpdateData>;

const ENDS = { succeeded: 'done', failed: 'failed', interrupted: 'failed', cancelled: 'cancelled' } as const;

/** Updates over the air. A device has one at a time. */
export class OtaUpdates {
  /** Each upload is a Python process, and they share one Wi-Fi. */
  private readonly uploads = new PQueue({ concurrency: 3 });
  private readonly jobs: JobsOfKind<UpdateData>;

  constructor(private readonly dependencies: Dependencies) {
    this.jobs = dependencies.jobs.define<UpdateData>({
      name: 'update',
      kept: 1000,
      interrupted: 'Wirebench stopped before the update had ended.',
      resume: (job, awayMs) => this.resume(job, awayMs),
      onEnd: (job) => this.addToFlashLog(job),
    });
  }

  underWay(): UpdateJob[] {
    return this.jobs.running();
  }

  /** Each device's latest. */
  all(): Promise<OtaUpdate[]> {
    const latest = new Map(this.jobs.all().map((job) => [job.device, job]));
    return Promise.all([...latest.values()].map((job) => this.describe(job)));
  }

  async describe({ id, device, simulated = false, state, message, data }: Job<UpdateData>): Promise<OtaUpdate> {
    const { lines } = await this.dependencies.jobs.logOf(id);
    const shown = state === 'queued' || state === 'running' ? data.step : ENDS[state];
    return { job: id, device: device!, simulated, state: shown, message, log: lines.slice(-SHOWN_LINES) };
  }

  /** Without `firmware` the device's present configuration is built. A failure is the update's, and is not thrown. */
  start(device: string, actor: Actor, { firmware, parent }: { firmware?: string; parent?: string } = {}): UpdateJob {
    const earlier = this.underWay().find(({ job }) => job.device === device);
    if (earlier) return earlier;
    const simulated = this.dependencies.simulations.deviceTwins.has(device);
    const job = { title: `Update ${device} over the air`, device, simulated, parent };
    return this.jobs.start({ ...job, data: { step: 'building', firmware } }, actor, (run) => this.update(run));
  }

  /** For a rollout, which itself sees how the device fares, and takes the work up after a crash. */
  send(device: string, actor: Actor, parent: string, { image, simulated, ...sending }: Sending): UpdateJob {
    if (this.underWay().some(({ job }) => job.device === device))
      throw badRequest('Another update of it is under way.');
    const title = sending.isGoingBack ? `Put ${device} back on its previous firmware` : `Update ${device} over the air`;
    const data = { ...sending, step: 'building' as const, [simulated ? 'program' : 'firmware']: image };
    return this.jobs.start({ title, device, simulated, parent, data }, actor, (run) => this.update(run));
  }

  async cancel(devices: string[]): Promise<void> {
    const chosen = this.underWay().filter(({ job }) => devices.includes(job.device!));
    await Promise.all(chosen.map(({ job }) => this.dependencies.jobs.cancel(job.id)));
  }

  /** A board switches to an image only once it has all of it, so to send one again does no harm. */
  private resume({ device, simulated, data }: Job<UpdateData>, awayMs: number) {
    if (data.patienceSeconds) throw new Error('Its rollout goes on from here.');
    if (simulated) throw new Error('Its twin stopped with it.');
    if (data.step === 'waiting') return (run: UpdateJob) => this.confirm(run, this.watch(run, true));
    if (awayMs > RESUME_WITHIN_MS)
      throw new Error(
        'That is more than an hour ago, so nothing was sent since. Start it again if it is still wanted.',
      );
    const { devices, deployments } = this.dependencies.devices;
    if (!data.firmware && !deployments.isCurrent(devices.require(device!), data.version))
      throw new Error('The configuration has changed since.');
    return (run: UpdateJob) => this.update(run);
  }

  private async update(run: UpdateJob): Promise<Outcome> {
    const { devices, simulations } = this.dependencies;
    const device = run.job.device!;
    definitionOf(devices.devices.require(device));
    if (!devices.devices.require(device).otaEnabled) {
      throw badRequest('OTA is not enabled for this device. Enable it, then flash the board once by cable.');
    }
    const twin = run.job.simulated ? simulations.deviceTwins.get(device) : undefined;
    if (run.job.simulated && !twin) throw badRequest('Its twin was stopped.');
    run.progress('Building');
    const load = await (twin ? this.prepareForTwin(run, twin) : this.prepareForBoard(run));

    run.progress('Waiting for its turn');
    if (run.job.data.patienceSeconds) return this.sendPatiently(run, load, twin);
    let watch: DeviceWatch | undefined;
    try {
      await run.turnIn(this.uploads, () => {
        watch = this.watch(run);
        return upload(this.dependencies, run, load);
      });
      await run.save({ step: 'waiting' });
      return await this.confirm(run, watch!);
    } finally {
      watch?.stop();
    }
  }

  private async sendPatiently(run: UpdateJob, load: Load, twin?: DeviceTwin): Promise<Outcome> {
    for (const until = performance.now() + 1000 * run.job.data.patienceSeconds!; ; await sleep(RETRY_MS)) {
      try {
        // A board restarts after a crash, and in the end waits for an update in its safe mode.
        if (twin?.twin.view.state === 'crashed') twin.twin.wake();
        await run.turnIn(this.uploads, () => upload(this.dependencies, run, load));
        return { message: 'The device took the image.' };
      } catch (error) {
        const { hasBegun, isGoingBack } = run.job.data;
        if (run.signal.aborted || performance.now() > until || (hasBegun && !isGoingBack)) throw error;
      }
    }
  }

  private async prepareForBoard(run: UpdateJob): Promise<Load> {
    const { devices, firmware: feature } = this.dependencies;
    const device = run.job.device!;
    const firmware = feature.library.records.require(run.job.data.firmware ?? (await this.build(run)));
    const { id, attachments, configurationVersion: version, buildId } = firmware;
    if (firmware.device !== device || !attachments) throw badRequest(`${firmware.name} was not built for ${device}.`);
    const address = this.addressOf(device, run.job.data.address);
    await this.readyToSend(run, { firmware: id, firmwareName: firmwareLabel(firmware), version, buildId, address });
    return async () => ({
      configuration: devices.configurationOf(device),
      image: await feature.library.files.get(attachments.ota, device),
      isStamped: firmware.stampedFrom !== undefined,
    });
  }

  /** `earlier` is where an update that is being resumed was going. */
  private addressOf(name: string, earlier?: string): string {
    const { devices } = this.dependencies;
    const device = devices.devices.require(name);
    // The address is the device's own word, so only an IP address is passed on.
    const { ip = '' } = devices.stateOf(name);
    const heard = isIP(ip) ? ip : earlier;
    const link = devices.nativeLinkOf(name);
    if (link?.problem?.code === 'other_board' || link?.problem?.code === 'same_board')
      throw badRequest(`${link.problem.message} Nothing was sent to it.`);
    if (link?.state === 'connected' && heard) return heard;
    const linked = link?.address && link.state !== 'standby' && nativeAddressIn(link.address)?.host;
    const fixed = (devices.stamps.networkInUse(device) ?? { address: device.staticAddress }).address;
    return linked || (fixed?.address ?? heard ?? `${device.hostname ?? name}.local`);
  }

  private async prepareForTwin(run: UpdateJob, twin: DeviceTwin): Promise<Load> {
    if (run.job.data.firmware)
      throw badRequest('That firmware was built for a chip, and a twin runs in place of this board.');
    const { program, ...given } = run.job.data;
    if (!program && !(await twin.isBuilt())) await this.dependencies.devices.requireTrust(run.job.device!, run.actor);
    const { image, version, buildId, stamp } = program
      ? { ...given, image: await twin.programs.read(program), stamp: undefined }
      : await twin.buildUpdate(run.signal, run.log);
    const firmwareName = `${run.job.device} ${version}, for its twin`;
    await this.readyToSend(run, { firmwareName, version, buildId, address: '127.0.0.1' });
    return async () => ({ ...(await twin.updateTarget()), image, isStamped: stamp !== undefined });
  }

  private readyToSend(run: UpdateJob, image: Partial<UpdateData>): Promise<void> {
    const { devices, stamps } = this.dependencies.devices;
    const movesTo = stamps.otherBrokerOf(devices.require(run.job.device!));
    return run.save({
      ...image,
      movesTo: movesTo && addressText(movesTo),
      step: 'uploading',
      sendingSince: new Date().toISOString(),
    });
  }

  private async build(run: UpdateJob): Promise<string> {
    const { devices, firmware, jobs } = this.dependencies;
    const device = run.job.device!;
    await unlessAborted(devices.resolved(device), run.signal);
    await run.save({ version: devices.configurationOf(device).version });
    const build = await firmware.builds.request(device, run.actor, { parent: run.job.id });
    const { id, state, message, data } = await unlessAborted(build.ended, run.signal);
    if (data.firmware) return data.firmware;
    for (const line of (await jobs.logOf(id)).lines.slice(-SHOWN_LINES)) run.log(line);
    throw new Error(state === 'cancelled' ? 'Its build was cancelled.' : message);
  }

  private watch({ job: { device, simulated = false, data } }: UpdateJob, isLate = false): DeviceWatch {
    const { version, buildId } = data;
    const expected = { device: device!, version, buildId, afterRestart: true, isLate, simulated, subsystems: [] };
    return new DeviceWatch(this.dependencies.devices.link, expected);
  }

  private async confirm(run: UpdateJob, watch: DeviceWatch): Promise<Outcome> {
    run.progress('Waiting for the device to report the new build');
    const { movesTo } = run.job.data;
    const seconds = Math.min(this.dependencies.waitSeconds(), movesTo ? LEAVING_SECONDS : Infinity);
    const { passed, detail } = await watch.verdict(seconds, run.signal);
    if (!passed) run.signal.throwIfAborted();
    if (!passed && movesTo && !watch.hasRestarted)
      return {
        message: `The device took the image. It goes to the broker at ${movesTo}, so it cannot be checked from here.`,
      };
    await run.save({ verdict: detail });
    return passed ? { message: detail } : { state: 'failed', message: `The image was sent. ${detail}` };
  }

  /** Only an update that got as far as an image. */
  private async addToFlashLog(job: Job<UpdateData>): Promise<void> {
    const { id, device, simulated, state, message, ended, data } = job;
    const { flashLog } = this.dependencies;
    if (!data.sendingSince || flashLog.has(id)) return;
    const result = state === 'succeeded' ? 'written' : state === 'cancelled' ? state : 'failed';
    const entry: Partial<FlashRecord> = {
      id,
      via: 'ota',
      device,
      simulated,
      result,
      port: data.address,
      firmware: data.firmware,
      firmwareName: data.firmwareName,
      error: result === 'failed' ? message.slice(0, 2000) : undefined,
      check: data.verdict === undefined ? undefined : result === 'written' ? 'passed' : 'failed',
      checkDetail: data.verdict,
      seconds: Math.max(0, Date.parse(ended!) - Date.parse(data.sendingSince)) / 1000,
    };
    await flashLog.record(entry, actorOf(job));
  }
}
