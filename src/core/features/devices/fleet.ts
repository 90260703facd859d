import { isIP } from 'node:net';
import type { Device, DeviceFields } from '@shared/entities/device';
import { isPlainObject } from '@shared/entities/description';
import type { Alert, AlertKind, DeviceState } from '@shared/fleet/device-state';
import { batteryOf, readKeepAlive } from '@shared/fleet/keep-alive';
import { keepPayload, textOfPayload, valueOfText, type KeptPayload } from '@shared/fleet/payload';
import { presenceOf, type Signs } from '@shared/fleet/presence';
import { isSimulatedClient, SIMULATED_ENDPOINT } from '@shared/fleet/simulation';
import { sleepCycleOf } from '@shared/fleet/sleep-cycle';
import type { Collection } from '../../store/collection';
import type { Configurations } from './configurations';
import type { Observations } from './observations';

/** A fresh message from a known device. */
export interface DeviceMessage {
  device: string;
  /** The topic without the device's prefix. */
  endpoint: string;
  ts: number;
  payload: KeptPayload;
  simulated: boolean;
}

export interface FleetListener {
  /** Something that lists show may have changed. */
  onNews(name: string): void;
  /** The device is listening for commands. */
  onAwake(name: string): void;
}

const DAY_SECONDS = 24 * 3600;
const DEFAULT_KEEP_ALIVES_PER_DAY = 16;
/** Without a connection or a birth message to go by, a message counts as being online for this long. */
const PRESUMED_ONLINE_MS = 5 * 60_000;
/** Longer payloads are in the history, but not held as the latest value. */
const HELD_BYTES = 16 * 1024;
const DISCOVERY = 'esphome/discover/';

/** Follows what devices say, and works out how each is doing. */
export class Fleet {
  private readonly startedAt = Date.now();
  private readonly onlineUntil = new Map<string, number>();
  /** Said that they are simulated, and have yet to send the birth message that goes with it. */
  private readonly announcedSimulated = new Set<string>();

  constructor(
    private readonly devices: Collection<DeviceFields>,
    private readonly observations: Observations,
    private readonly configurations: Configurations,
    private readonly listener: FleetListener,
  ) {}

  setConnected(name: string, connected: boolean, clientId: string): void {
    if (!this.devices.get(name)) return;
    this.onlineUntil.set(name, connected ? Infinity : 0);
    if (connected) this.observations.editAs(name, isSimulatedClient(clientId)).lastSeen = Date.now();
    this.listener.onNews(name);
  }

  endSimulation(name: string): void {
    if (!this.observations.peek(name)?.simulated) return;
    this.observations.edit(name).ended = true;
    this.listener.onNews(name);
  }

  isConnected(name: string, now = Date.now()): boolean {
    return now < (this.onlineUntil.get(name) ?? 0);
  }

  /** It was seen to go, as opposed to not having been heard since start-up. */
  hasLeft(name: string): boolean {
    return this.onlineUntil.get(name) === 0;
  }

  forget(name: string): void {
    this.onlineUntil.delete(name);
    this.observations.forget(name);
  }

  /** Takes note of a fresh message. Commands, and topics of no device, give nothing. */
  receive(topic: string, bytes: Buffer): DeviceMessage | undefined {
    if (topic.startsWith(DISCOVERY)) return void this.noteDiscovery(topic.slice(DISCOVERY.length), bytes);
    const slash = topic.indexOf('/');
    const name = slash < 0 ? topic : topic.slice(0, slash);
    const device = this.devices.get(name);
    if (!device) return undefined;
    const endpoint = topic.slice(name.length + 1);
    const { monitors, commands } = this.configurations.layoutOf(device);
    const isMonitor = monitors.has(endpoint);
    if (!isMonitor && (commands.has(endpoint) || endpoint.endsWith('/command'))) return undefined;

    if (endpoint === SIMULATED_ENDPOINT) {
      if (bytes.toString() === 'ended') this.endSimulation(name);
      else this.announcedSimulated.add(name);
      return undefined;
    }
    const ts = Date.now();
    const payload = keepPayload(bytes);
    const held = bytes.length <= HELD_BYTES ? payload : { value: `(${bytes.length} bytes)` };
    const wasConnected = this.isConnected(name, ts);
    const status = endpoint === 'status' ? payload.value : undefined;
    if (status === 'offline') this.onlineUntil.set(name, 0);
    else this.noteLife(name, ts, status === 'online');
    const observed = this.observations.edit(name);

    if (isMonitor) observed.values[endpoint] = { text: textOfPayload(held), at: ts };
    if (endpoint === 'version') observed.version = textOfPayload(held).slice(0, 100);
    if (endpoint === 'keepalive') {
      this.noteKeepAlive(name, ts, held.value);
      this.listener.onAwake(name);
    }
    if (!wasConnected || ['status', 'version', 'keepalive'].includes(endpoint)) this.listener.onNews(name);
    return { device: name, endpoint, ts, payload, simulated: observed.simulated === true };
  }

  /** Also called at start-up with stored keep-alives, in case the last save of the observations came before them. */
  noteKeepAlive(name: string, ts: number, data: unknown): void {
    if (!this.devices.get(name)) return;
    const observed = this.observations.edit(name);
    const { version, volts, percent, mode, interval } = readKeepAlive(data);
    observed.keepAlive = { ts, data };
    observed.lastSeen = Math.max(observed.lastSeen ?? 0, ts);
    observed.version = version ?? observed.version;
    observed.mode = mode ?? observed.mode;
    observed.interval = interval;
    if (volts !== undefined || percent !== undefined) Object.assign(observed, { volts, percent });
  }

  /** The mode that the device's last keep-alive named, else its first. */
  modeOf(device: Device) {
    const modes = Object.entries(device.substitutions.modes ?? {});
    const reported = this.observations.peek(device.id)?.mode;
    return (modes.find(([name]) => name === reported) ?? modes[0])?.[1];
  }

  signsOf(device: Device, now = Date.now()): Signs {
    const observed = this.observations.peek(device.id);
    const mode = this.modeOf(device);
    const { subsystems, keepAliveSeconds } = this.configurations.layoutOf(device);
    const cycle = sleepCycleOf(subsystems, (endpoint) => observed?.values[endpoint]?.text);
    const byMode = mode && DAY_SECONDS / mode.keep_alives_per_day;
    const byDefinition = cycle ? cycle.sleepSeconds && cycle.sleepSeconds + cycle.runSeconds : keepAliveSeconds;
    return {
      connected: this.isConnected(device.id, now),
      sleeps: !observed?.ended && (mode !== undefined || cycle !== undefined),
      lastSeen: observed?.lastSeen,
      lastKeepAlive: observed?.keepAlive?.ts,
      keepAliveMs: 1000 * (observed?.interval || byMode || byDefinition || DAY_SECONDS / DEFAULT_KEEP_ALIVES_PER_DAY),
      listeningSince: this.startedAt,
    };
  }

  stateOf(device: Device, now = Date.now()): DeviceState {
    const observed = this.observations.peek(device.id);
    const simulated = observed?.simulated === true;
    return {
      presence: presenceOf(this.signsOf(device, now), now),
      lastSeen: observed?.lastSeen,
      lastKeepAlive: observed?.keepAlive?.ts,
      version: observed?.version,
      ip: simulated ? undefined : observed?.ip,
      battery: observed && batteryOf(observed, device.batteryRange),
      simulated,
      alerts: Object.entries(observed?.alerts ?? {}).map(([kind, alert]): Alert => ({
        device: device.id,
        kind: kind as AlertKind,
        ...alert,
        simulated,
      })),
    };
  }

  private noteLife(id: string, ts: number, isBirth: boolean): void {
    if (isBirth) this.observations.editAs(id, this.announcedSimulated.delete(id));
    else if (this.observations.peek(id)?.ended) this.observations.editAs(id, false);
    this.observations.edit(id).lastSeen = ts;
    if (this.onlineUntil.get(id) !== Infinity) this.onlineUntil.set(id, isBirth ? Infinity : ts + PRESUMED_ONLINE_MS);
    if (isBirth) this.listener.onAwake(id);
  }

  private noteDiscovery(name: string, bytes: Buffer): void {
    const info = this.devices.get(name) && valueOfText(bytes.toString());
    if (isPlainObject(info) && typeof info.ip === 'string' && isIP(info.ip)) this.observations.edit(name).ip = info.ip;
  }
}
