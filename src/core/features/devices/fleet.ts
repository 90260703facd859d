import { isIP } from 'node:net';
import type { Device, DeviceFields } from '@shared/entities/device';
import { isPlainObject } from '@shared/entities/description';
import type { Alert, AlertKind, DeviceState } from '@shared/fleet/device-state';
import { batteryOf, isUsualVoltage, readKeepAlive } from '@shared/fleet/keep-alive';
import { keepPayload, spelledValueOf, textOfPayload, valueOfText, type KeptPayload } from '@shared/fleet/payload';
import { presenceOf, type PresenceFacts } from '@shared/fleet/presence';
import { SIMULATED_ENDPOINT } from '@shared/fleet/simulation';
import { sleepCycleOf } from '@shared/fleet/sleep-cycle';
import type { DeviceConnection, Sender } from '../../broker/transport';
import type { Clock } from '../../clock';
import type { Collection } from '../../store/collection';
import type { Configurations } from './configurations';
import type { Link, Links, Side } from './links';
import type { Observations } from './observations';

/** A fresh message under a known device's name. */
export interface DeviceMessage {
  device: string;
  /** The topic without the device's prefix. */
  endpoint: string;
  ts: number;
  payload: KeptPayload;
  simulated: boolean;
  /** Published under its name by somebody else. */
  fromUser: boolean;
}

export interface FleetListener {
  /** Something that lists show may have changed. */
  onNews(name: string): void;
  /** The device has woken, subscribed or gone, which decides whether commands reach it. */
  onLinkChange(name: string): void;
  onSimulationEnd(name: string): void;
}

const DAY_SECONDS = 24 * 3600;
const DEFAULT_KEEP_ALIVES_PER_DAY = 16;
/** Longer payloads are in the history, but not held as the latest value. */
const HELD_BYTES = 16 * 1024;
const DISCOVERY = 'esphome/discover/';

/** Follows what devices say, and works out how each is doing. */
export class Fleet {
  private startedAt = Date.now();
  /** Said that they are simulated, and have yet to send the birth message that goes with it. */
  private readonly announced = new WeakSet<Link>();

  constructor(
    private readonly devices: Collection<DeviceFields>,
    private readonly observations: Observations,
    private readonly links: Links,
    private readonly configurations: Configurations,
    private readonly clock: Clock,
    private readonly listener: FleetListener,
  ) {}

  /**
   * Moves what was heard along with the clock, so that it stays as long ago as it was. What an earlier run heard moves only
   * out of the future: a clock that was wrong at start-up is being put right, and those times were true.
   */
  onClockJump(byMs: number): void {
    const [startedAt, now] = [this.startedAt, Date.now()];
    this.observations.retime((time) => (time >= startedAt || time > now ? time + byMs : time));
    this.startedAt += byMs;
    for (const { name } of this.devices.all()) this.listener.onNews(name);
  }

  onConnection(connection: DeviceConnection, isOpen: boolean): void {
    const { name, simulated } = connection;
    if (isOpen) this.links.add(connection);
    else this.links.remove(connection);
    if (!this.devices.get(name)) return;
    if (isOpen && simulated) this.beginSimulation(name);
    const now = this.clock.now();
    if (isOpen) this.observations.edit(connection).lastSeen = now;
    this.listener.onLinkChange(name);
    this.listener.onNews(name);
  }

  endSimulation(name: string): void {
    if (!this.observations.isSimulating(name)) return;
    this.observations.edit({ name, simulated: true }).ended = true;
    this.listener.onSimulationEnd(name);
    this.listener.onNews(name);
  }

  /** Whoever the device's page shows: its simulation while one runs, else the real board. */
  isConnected(name: string): boolean {
    return this.links.isConnected(this.observations.shown(name));
  }

  forget(name: string): void {
    this.links.forget(name);
    for (const simulated of [false, true]) this.observations.forget({ name, simulated });
  }

  /** Takes note of a fresh message. Commands, and topics of no device, give nothing. */
  receive(topic: string, bytes: Buffer, sender: Sender): DeviceMessage | undefined {
    if (topic.startsWith(DISCOVERY)) return void this.noteDiscovery(topic.slice(DISCOVERY.length), bytes, sender);
    const slash = topic.indexOf('/');
    const name = slash < 0 ? topic : topic.slice(0, slash);
    const device = this.devices.get(name);
    if (!device) return undefined;
    const endpoint = topic.slice(name.length + 1);
    const { monitors, commands } = this.configurations.layoutOf(device);
    const isMonitor = monitors.has(endpoint);
    if (!isMonitor && (commands.has(endpoint) || endpoint.endsWith('/command'))) return undefined;

    const link = this.linkOf(name, sender);
    if (endpoint === SIMULATED_ENDPOINT) return void (link && this.noteAnnouncement(link, bytes.toString()));
    const ts = this.clock.now();
    const payload = keepPayload(bytes);
    const held = bytes.length <= HELD_BYTES ? payload : { value: `(${bytes.length} bytes)` };
    if (link) this.noteLife(link, endpoint, payload.value, isMonitor, ts);
    const side = link ?? this.observations.inPlay(name);

    if (isMonitor) this.observations.edit(side).values[endpoint] = { text: textOfPayload(held), at: ts };
    if (endpoint === 'version') this.observations.edit(side).version = textOfPayload(held).slice(0, 100);
    if (endpoint === 'keepalive') this.noteKeepAlive(side, ts, held, !link);
    if (['status', 'version', 'keepalive'].includes(endpoint)) this.listener.onNews(name);
    return { device: name, endpoint, ts, payload, simulated: side.simulated, fromUser: !link };
  }

  /** Also called at start-up with stored keep-alives, in case the last save of the observations came before them. */
  noteKeepAlive(side: Side, ts: number, { value: data, raw }: KeptPayload, fromUser = false): void {
    if (!this.devices.get(side.name)) return;
    const observed = this.observations.edit(side);
    const { volts, percent, interval } = readKeepAlive(data);
    const { version, mode } = readKeepAlive(spelledValueOf({ value: data, raw }));
    observed.keepAlive = { ts, data, raw };
    if (!fromUser) observed.lastSeen = Math.max(observed.lastSeen ?? 0, ts);
    observed.version = version ?? observed.version;
    observed.mode = mode ?? observed.mode;
    observed.interval = interval;
    if (volts !== undefined || percent !== undefined) Object.assign(observed, { volts, percent });
    if (isUsualVoltage(volts)) observed.usualVolts = volts;
  }

  /** The mode that the device's last keep-alive named, else its first. */
  modeOf(device: Device, side: Side) {
    const modes = Object.entries(device.substitutions.modes ?? {});
    const reported = this.observations.peek(side)?.mode;
    return (modes.find(([name]) => name === reported) ?? modes[0])?.[1];
  }

  presenceFactsOf(device: Device, side: Side): PresenceFacts {
    const observed = this.observations.peek(side);
    const mode = this.modeOf(device, side);
    const { subsystems, keepAliveSeconds } = this.configurations.layoutOf(device);
    const cycle = sleepCycleOf(subsystems, (endpoint) => observed?.values[endpoint]?.text);
    const byMode = mode && DAY_SECONDS / mode.keep_alives_per_day;
    const byDefinition = cycle ? cycle.sleepSeconds && cycle.sleepSeconds + cycle.runSeconds : keepAliveSeconds;
    return {
      connected: !observed?.ended && this.links.isConnected(side),
      sleeps: !observed?.ended && (mode !== undefined || cycle !== undefined),
      lastSeen: observed?.lastSeen,
      lastKeepAlive: observed?.keepAlive?.ts,
      keepAliveMs: 1000 * (observed?.interval || byMode || byDefinition || DAY_SECONDS / DEFAULT_KEEP_ALIVES_PER_DAY),
      listeningSince: this.startedAt,
    };
  }

  stateOf(device: Device, side = this.observations.shown(device.id)): DeviceState {
    const now = this.clock.now();
    const observed = this.observations.peek(side);
    const { simulated } = side;
    return {
      presence: presenceOf(this.presenceFactsOf(device, side), now),
      lastSeen: observed?.lastSeen,
      lastKeepAlive: observed?.keepAlive?.ts,
      version: observed?.version,
      ip: simulated ? undefined : observed?.ip,
      battery: observed && batteryOf(observed, device.batteryRange),
      simulated,
      alerts: this.alertsOf(side),
    };
  }

  alertsOf(side: Side): Alert[] {
    return Object.entries(this.observations.peek(side)?.alerts ?? {}).map(([kind, alert]) => ({
      device: side.name,
      kind: kind as AlertKind,
      ...alert,
      simulated: side.simulated,
    }));
  }

  private linkOf(name: string, sender: Sender): Link | undefined {
    if (sender === 'user') return undefined;
    return sender === 'unknown' ? this.links.presume(this.observations.inPlay(name)) : this.links.of(sender);
  }

  /** One that is under way goes on, through a deep sleep or a restart. None begins beside a board that is awake. */
  private beginSimulation(name: string): void {
    const side = { name, simulated: true };
    if (this.observations.isSimulating(name)) return;
    const alerts = this.observations.peek(side)?.alerts ?? {};
    this.observations.forget(side);
    // The last one's alerts are still to be cleared, which is announced.
    Object.assign(this.observations.edit(side), {
      alerts,
      ended: this.links.isAwake({ name, simulated: false }) || undefined,
    });
  }

  private noteAnnouncement(link: Link, text: string): void {
    if (text === 'ended') return this.endSimulation(link.name);
    link.simulated = true;
    if (link.connection) link.connection.simulated = true;
    else this.announced.add(link);
    this.beginSimulation(link.name);
  }

  private noteLife(link: Link, endpoint: string, value: unknown, isMonitor: boolean, ts: number): void {
    const { name } = link;
    const isBirth = endpoint === 'status' && value === 'online';
    // An external broker does not say who speaks. A simulation announces each birth, and is silent once it has ended.
    if (!link.connection && link.simulated) {
      const hasEnded = link.left && !this.observations.isSimulating(name);
      const isLastWord = endpoint === 'status' || endpoint === 'debug';
      if (isBirth ? !this.announced.delete(link) : hasEnded && !isLastWord) link.simulated = false;
    }
    // A connection has been announced when it opened.
    const wasConnected = link.connection !== undefined || this.links.isConnected(link);
    const woke = this.links.hear(link, endpoint, value, isMonitor);
    if (isBirth && !link.simulated) this.endSimulation(name);
    if (!link.left) this.observations.edit(link).lastSeen = ts;
    if (woke || endpoint === 'status') this.listener.onLinkChange(name);
    if (!wasConnected && !link.left) this.listener.onNews(name);
  }

  private noteDiscovery(name: string, bytes: Buffer, sender: Sender): void {
    const info = this.devices.get(name) && valueOfText(bytes.toString());
    if (!isPlainObject(info) || typeof info.ip !== 'string' || !isIP(info.ip)) return;
    this.observations.edit(typeof sender === 'object' ? sender : this.observations.inPlay(name)).ip = info.ip;
  }
}
