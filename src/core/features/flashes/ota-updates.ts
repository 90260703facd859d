import { isIP } from 'node:net';
import type { Configuration } from '@shared/devices/configuration';
import { firmwareLabel } from '@shared/entities/firmware';
import type { FlashRecord } from '@shared/entities/flash';
import { badRequest, messageOf } from '@shared/api/errors';
import { isUpdating, type OtaUpdate } from '@shared/firmware/build';
import { unlessAborted } from '@shared/flasher/waiting';
import type { Bus } from '../../broker/bus';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { FirmwareFeature } from '../firmware';
import type { Simulations } from '../simulations';
import type { DeviceTwin } from '../twins';
import { DeviceWatch } from './device-watch';

const KEPT_LINES = 200;
/** Each upload is a Python process, and they share one Wi-Fi. */
const UPLOADS_AT_ONCE = 3;

interface Dependencies {
  devices: DevicesFeature;
  esphome: Esphome;
  firmware: FirmwareFeature;
  simulations: Simulations;
  bus: Bus;
  waitSeconds(): number;
  record(entry: Partial<FlashRecord>, actor: Actor): Promise<unknown>;
}

/** An image, and where it goes. */
interface Delivery {
  version?: string;
  buildId?: string;
  address: string;
  logged: Pick<FlashRecord, 'firmware' | 'firmwareName'>;
  /** The configuration from which ESPHome takes the port and password, and the image. */
  load(): Promise<[Configuration, Buffer]>;
}

const logInto = (update: OtaUpdate) => (line: string) =>
  void (line && (update.log = [...update.log.slice(1 - KEPT_LINES), line]));

interface Running {
  update: OtaUpdate;
  cancelling: AbortController;
  ended: Promise<void>;
}

/** Updates over the air: the latest one of each device. */
export class OtaUpdates {
  private readonly running = new Map<string, Running>();
  private readonly lanes: Promise<unknown>[] = Array.from({ length: UPLOADS_AT_ONCE }, () => Promise.resolve());

  constructor(private readonly dependencies: Dependencies) {}

  all(): OtaUpdate[] {
    return [...this.running.values()].map(({ update }) => update);
  }

  /** Without `firmwareId` the device's present configuration is built. A failure is the update's, and is not thrown. */
  start(device: string, firmwareId: string | undefined, actor: Actor): OtaUpdate {
    const earlier = this.running.get(device)?.update;
    if (earlier && isUpdating(earlier)) return earlier;
    const simulated = this.dependencies.simulations.deviceTwins.has(device);
    const update: OtaUpdate = { device, simulated, state: 'building', message: 'Building', log: [] };
    const cancelling = new AbortController();
    const ended = this.run(update, firmwareId, actor, cancelling.signal).catch((error: unknown) => {
      Object.assign(update, cancelling.signal.aborted ? CANCELLED : { state: 'failed', message: messageOf(error) });
    });
    this.running.set(device, { update, cancelling, ended });
    return update;
  }

  async cancel(devices = [...this.running.keys()]): Promise<void> {
    const chosen = devices.flatMap((device) => this.running.get(device) ?? []);
    for (const { cancelling } of chosen) cancelling.abort();
    await Promise.all(chosen.map(({ ended }) => ended));
  }

  private async run(update: OtaUpdate, firmwareId: string | undefined, actor: Actor, signal: AbortSignal) {
    const { devices, simulations, bus, record, waitSeconds } = this.dependencies;
    const { device } = update;
    if (!devices.devices.require(device).otaEnabled) {
      throw badRequest('OTA is not enabled for this device. Enable it, then flash the board once by cable.');
    }
    const twin = simulations.deviceTwins.get(device);
    if (twin && firmwareId)
      throw badRequest('That firmware was built for a chip, and a twin runs in place of this board.');
    const delivery = await (twin
      ? this.forTwin(update, twin, signal)
      : this.forBoard(update, firmwareId, actor, signal));
    const { version, buildId, address } = delivery;

    const began = Date.now();
    let outcome: Partial<FlashRecord>;
    let watch: DeviceWatch | undefined;
    try {
      Object.assign(update, { state: 'uploading', message: 'Waiting for its turn' });
      await this.inTurn(signal, () => {
        watch = new DeviceWatch(bus, {
          device,
          version,
          buildId,
          afterRestart: true,
          simulated: update.simulated,
          subsystems: [],
        });
        return this.upload(update, delivery, signal);
      });
      Object.assign(update, { state: 'waiting', message: 'Waiting for the device to report the new build' });
      const { passed, detail } = await watch!.verdict(waitSeconds(), signal);
      outcome = passed
        ? { result: 'written', check: 'passed', checkDetail: detail }
        : { result: 'failed', check: 'failed', checkDetail: detail, error: `The image was sent. ${detail}` };
    } catch (error) {
      outcome = signal.aborted ? { result: 'cancelled' } : { result: 'failed', error: messageOf(error) };
    } finally {
      watch?.stop();
    }
    const entry = { via: 'ota' as const, device, port: address, simulated: update.simulated, ...delivery.logged };
    await record({ ...entry, ...outcome, seconds: (Date.now() - began) / 1000 }, actor);
    if (outcome.result !== 'written') throw new Error(outcome.error);
    Object.assign(update, { state: 'done', message: outcome.checkDetail });
  }

  private async forBoard(
    update: OtaUpdate,
    firmwareId: string | undefined,
    actor: Actor,
    signal: AbortSignal,
  ): Promise<Delivery> {
    const {
      devices,
      firmware: { library },
    } = this.dependencies;
    const { device } = update;
    const firmware = library.records.require(firmwareId ?? (await this.build(update, actor, signal)));
    const { attachments, configurationVersion: version, buildId } = firmware;
    if (firmware.device !== device || !attachments) throw badRequest(`${firmware.name} was not built for ${device}.`);
    // The address is the device's own word, so only an IP address is passed on.
    const { ip = '' } = devices.stateOf(device);
    return {
      version,
      buildId,
      address: isIP(ip) ? ip : `${device}.local`,
      logged: { firmware: firmware.id, firmwareName: firmwareLabel(firmware) },
      load: async () => [devices.configurationOf(device), await library.files.get(attachments.ota, firmware.name)],
    };
  }

  private async forTwin(update: OtaUpdate, twin: DeviceTwin, signal: AbortSignal): Promise<Delivery> {
    const { image, version, buildId } = await twin.buildUpdate(signal, logInto(update));
    return {
      version,
      buildId,
      address: '127.0.0.1',
      logged: { firmware: '', firmwareName: `${update.device} ${version}, for its twin` },
      load: async () => [await twin.uploadConfiguration(), image],
    };
  }

  private async build(update: OtaUpdate, actor: Actor, signal: AbortSignal): Promise<string> {
    const { devices, firmware } = this.dependencies;
    const { build, log, ended, cancel } = await firmware.queue.request(
      update.device,
      devices.configurationOf(update.device),
      actor,
    );
    await unlessAborted(ended, signal).catch(cancel);
    signal.throwIfAborted();
    if (build.firmware) return build.firmware;
    update.log = log.from(0).lines.slice(-KEPT_LINES);
    throw new Error(build.failure ? [build.failure.message, build.failure.hint].join(' ') : 'Its build was cancelled.');
  }

  private async upload(update: OtaUpdate, { address, load }: Delivery, signal: AbortSignal): Promise<void> {
    const { esphome } = this.dependencies;
    update.message = `Sending to ${address}`;
    const [configuration, image] = await load();
    const job = { device: update.device, configuration, signal, onLine: logInto(update) };
    if (await esphome.upload(job, address, image)) return;
    const cause = update.log.findLast((line) => line.startsWith('ERROR'))?.slice('ERROR '.length, 500);
    throw new Error(`The upload to ${address} failed. ${cause ?? 'The log has the cause.'}`);
  }

  private inTurn(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const lane = this.lanes.shift()!;
    const done = unlessAborted(lane, signal).then(work);
    this.lanes.push(Promise.allSettled([lane, done]));
    return done;
  }
}

const CANCELLED = { state: 'cancelled', message: 'Cancelled.' };
