import type { Device, DeviceFields } from '@shared/entities/device';
import type { Alert, DeviceState } from '@shared/devices/device-state';
import { healthFromSensors, readHealth, type Health } from '@shared/devices/health';
import { batteryOf, isUsualVoltage, readKeepAlive } from '@shared/devices/keep-alive';
import { spelledValueOf, textOfPayload, type KeptPayload } from '@shared/links/payload';
import { presenceOf, type PresenceFacts } from '@shared/devices/presence';
import { isBirth, type DeviceEvent } from '@shared/links/device-event';
import { sleepCycleOf } from '@shared/devices/sleep-cycle';
import type { DeviceConnection, Sender } from '../../../broker/transport';
import type { Clock } from '../../../clock';
import type { Collection } from '../../../store/collection';
import type { Layouts } from '../layouts';
import type { Session, DeviceSessions, Side } from './sessions';
import type { Observations } from './observations';

/** A fresh message under a known device's name. */
export interface DeviceMessage extends DeviceEvent {
  ts: number;
  simulated: boolean;
  /** Published under its name by somebody else. */
  fromUser: boolean;
}

export interface FleetListener {
  /** Something that lists show may have changed. */
  onNews(name: string): void;
  /** The device has woken, subscribed or gone, which decides whether commands reach it. */
  onSessionChange(name: string): void;
  onSimulationEnd(name: string): void;
  alertsOf(side: Side): Alert[];
}

const DAY_SECONDS = 24 * 3600;
const DEFAULT_KEEP_ALIVES_PER_DAY = 16;
/** Longer payloads are in the history, but not held as the latest value. */
const HELD_BYTES = 16 * 1024;

/** Follows what devices say, and works out how each is doing. */
export class Fleet {
  private startedAt = Date.now();
  /** Said that they are simulated, and have yet to send the birth message that goes with it. */
  private readonly announced = new WeakSet<Session>();

  constructor(
    private readonly devices: Collection<DeviceFields>,
    private readonly observations: Observations,
    private readonly sessions: DeviceSessions,
    private readonly layouts: Layouts,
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
    if (isOpen) this.sessions.add(connection);
    else this.sessions.remove(connection);
    if (!this.devices.get(name)) return;
    if (isOpen && simulated) this.beginSimulation(name);
    const now = this.clock.now();
    if (isOpen) this.observations.edit(connection).lastSeen = now;
    this.listener.onSessionChange(name);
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
    return this.sessions.isConnected(this.observations.shown(name));
  }

  forget(name: string): void {
    for (const simulated of [false, true]) this.observations.forget({ name, simulated });
  }

  /** Takes note of a fresh event, and gives it back if it belongs in the device's history. */
  receive(event: DeviceEvent, sender: Sender, bytes: number): DeviceMessage | undefined {
    const { device: name, endpoint, type, payload } = event;
    if (type === 'command') return undefined;
    if (type === 'address') {
      const side = typeof sender === 'object' ? sender : this.observations.inPlay(name);
      return void (this.observations.edit(side).ip = textOfPayload(payload));
    }
    const session = this.sessionOf(name, sender);
    if (type === 'simulation') return void (session && this.noteAnnouncement(session, textOfPayload(payload)));
    const ts = this.clock.now();
    const isMonitor = this.layouts.of(this.devices.require(name)).monitors.has(endpoint);
    const held = bytes <= HELD_BYTES ? payload : { value: `(${bytes} bytes)` };
    if (session) this.noteLife(session, event, isMonitor, ts);
    const side = session ?? this.observations.inPlay(name);

    if (isMonitor) this.observations.edit(side).values[endpoint] = { text: textOfPayload(held), at: ts };
    if (type === 'version') this.observations.edit(side).version = textOfPayload(held).slice(0, 100);
    if (type === 'keepalive') this.noteKeepAlive(side, ts, held, !session);
    if (type === 'health' && session) this.observations.edit(side).health = readHealth(held.value, ts);
    if (type === 'presence' || type === 'version' || type === 'keepalive') this.listener.onNews(name);
    return { device: name, endpoint, type, ts, payload, simulated: side.simulated, fromUser: !session };
  }

  /** For what the real board said while nobody listened. When that was is not known. */
  recall({ device: name, endpoint, type, payload }: DeviceEvent): void {
    const observed = this.observations.edit({ name, simulated: false });
    const text = textOfPayload(payload);
    const isMonitor = this.layouts.of(this.devices.require(name)).monitors.has(endpoint);
    if (type === 'address') observed.ip = text;
    else if (type === 'version') observed.version = text.slice(0, 100);
    else if (isMonitor && text.length <= HELD_BYTES && observed.values[endpoint]?.text !== text)
      observed.values[endpoint] = { text };
    if (type === 'version') this.listener.onNews(name);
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
    const { subsystems, keepAliveSeconds, sleeps } = this.layouts.of(device);
    const cycle = sleepCycleOf(subsystems, (endpoint) => observed?.values[endpoint]?.text);
    const byMode = mode && DAY_SECONDS / mode.keep_alives_per_day;
    const byDefinition = cycle ? cycle.sleepSeconds && cycle.sleepSeconds + cycle.runSeconds : keepAliveSeconds;
    return {
      connected: !observed?.ended && this.sessions.isConnected(side),
      sleeps: !observed?.ended && (mode !== undefined || cycle !== undefined || sleeps === true),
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

  /** Its own report, unless that is of firmware which it has run before. */
  healthOf(device: Device, side = this.observations.shown(device.name)): Health {
    const { health, compiled, values = {} } = this.observations.peek(side) ?? {};
    const reported = Object.entries((compiled ? undefined : health) ?? {}).filter(([, value]) => value !== undefined);
    return {
      ...healthFromSensors(this.layouts.of(device).subsystems, (endpoint) => values[endpoint]),
      ...Object.fromEntries(reported),
    };
  }

  alertsOf(side: Side): Alert[] {
    return this.listener.alertsOf(side);
  }

  private sessionOf(name: string, sender: Sender): Session | undefined {
    if (sender === 'user') return undefined;
    return sender === 'unknown' ? this.sessions.presume(this.observations.inPlay(name)) : this.sessions.of(sender);
  }

  /** One that is under way goes on, through a deep sleep or a restart. None begins beside a board that is awake. */
  private beginSimulation(name: string): void {
    const side = { name, simulated: true };
    if (this.observations.isSimulating(name)) return;
    this.observations.forget(side);
    this.observations.edit(side).ended = this.sessions.isAwake({ name, simulated: false }) || undefined;
  }

  private noteAnnouncement(session: Session, text: string): void {
    if (text === 'ended') return this.endSimulation(session.name);
    session.simulated = true;
    if (session.connection) session.connection.simulated = true;
    else this.announced.add(session);
    this.beginSimulation(session.name);
  }

  private noteLife(session: Session, event: DeviceEvent, isMonitor: boolean, ts: number): void {
    const { name } = session;
    const isBorn = isBirth(event);
    // An external broker does not say who speaks. A simulation announces each birth, and is silent once it has ended.
    if (!session.connection && session.simulated) {
      const hasEnded = session.left && !this.observations.isSimulating(name);
      const isLastWord = event.type === 'presence' || event.type === 'log';
      if (isBorn ? !this.announced.delete(session) : hasEnded && !isLastWord) session.simulated = false;
    }
    // A connection has been announced when it opened.
    const wasConnected = session.connection !== undefined || this.sessions.isConnected(session);
    const woke = this.sessions.hear(session, event, isMonitor);
    if (isBorn && !session.simulated) this.endSimulation(name);
    if (!session.left) this.observations.edit(session).lastSeen = ts;
    if (woke || event.type === 'presence') this.listener.onSessionChange(name);
    if (!wasConnected && !session.left) this.listener.onNews(name);
  }
}
