import { DEVICE_ENDPOINTS, isBirth, isLeaving, type DeviceEvent } from '@shared/links/device-event';
import type { Broker } from '../../../broker/broker';
import type { DeviceConnection } from '../../../broker/transport';
import type { MqttLink } from '../../links';

/** The real board of a name, or the simulation in its place. Nothing that is known of one holds for the other. */
export interface Side {
  name: string;
  simulated: boolean;
}

/** A device's connection as its messages show it. Times are on the steady clock. */
export interface Session extends Side {
  /** An external broker shows none, so there the messages are all that there is to go by. */
  connection?: DeviceConnection;
  /** When it opened, or last woke. */
  since: number;
  heardAt: number;
  /** What it has said that it is awake with. */
  woke?: 'birth' | 'keepalive';
  /** It has said `offline`. A log line or a reading may still follow. */
  left: boolean;
  /** Without a connection: the monitors that have reported since it woke. */
  reported: Set<string>;
}

/** Without a connection or a birth message to go by, a message counts as being online for this long. */
const PRESUMED_ONLINE_MS = 5 * 60_000;
/** How long a device that has just connected or woken may take to subscribe. */
export const STARTING_MS = 2000;

function newSession({ name, simulated }: Side, connection?: DeviceConnection): Session {
  const now = performance.now();
  return { name, simulated, connection, since: now, heardAt: now, left: false, reported: new Set() };
}

/** Who is there, and whether a command would reach them. */
export class DeviceSessions {
  private readonly open = new Map<string, Map<DeviceConnection, Session>>();
  private readonly presumed = new Map<string, Session>();

  constructor(
    private readonly broker: Broker,
    private readonly link: MqttLink,
  ) {}

  add(connection: DeviceConnection): void {
    const sessions = this.open.get(connection.name) ?? new Map<DeviceConnection, Session>();
    // A stand-in opens only once it has reached the board.
    const session: Session = { ...newSession(connection, connection), woke: connection.standsIn && 'birth' };
    this.open.set(connection.name, sessions.set(connection, session));
  }

  remove(connection: DeviceConnection): void {
    const sessions = this.open.get(connection.name);
    if (sessions?.delete(connection) && sessions.size === 0) this.open.delete(connection.name);
  }

  forget(name: string): void {
    this.presumed.delete(name);
  }

  /** A will, or a last message, may come after its connection has closed. */
  of(connection: DeviceConnection): Session {
    return this.open.get(connection.name)?.get(connection) ?? { ...newSession(connection, connection), left: true };
  }

  /** The one session that a device has on an external broker. `side` is who it is taken for if it is new. */
  presume(side: Side): Session {
    let session = this.presumed.get(side.name);
    if (!session) {
      const status = this.retainedStatusOf(side.name);
      session = { ...newSession(side), left: status === 'offline' };
      if (status === 'online') Object.assign(session, { woke: 'birth', since: -Infinity });
      this.presumed.set(side.name, session);
    }
    return session;
  }

  /** Takes note of a message, and says whether it woke the device. */
  hear(session: Session, event: DeviceEvent, isMonitor: boolean): boolean {
    const now = performance.now();
    const isBorn = isBirth(event);
    const wakes = isBorn || (event.type === 'keepalive' && !(session.left && session.connection));
    if (isBorn || (wakes && !session.connection && !(session.woke && isLive(session, now)))) {
      Object.assign(session, { since: now, woke: undefined, reported: new Set() });
    }
    session.heardAt = now;
    if (wakes) Object.assign(session, { left: false, woke: isBorn ? 'birth' : (session.woke ?? 'keepalive') });
    else if (isLeaving(event)) Object.assign(session, { left: true, woke: undefined });
    else if (isMonitor && !session.connection) session.reported.add(event.endpoint);
    return wakes;
  }

  isConnected(side: Side): boolean {
    return this.live(side).length > 0;
  }

  /** The real board, not through a link that stands in for it. Anybody may have sent a stray message under its name. */
  isConnectedItself(name: string): boolean {
    const isBoard = ({ connection, woke, reported }: Session) =>
      connection ? !connection.standsIn : woke !== undefined || reported.size > 0;
    return this.live({ name, simulated: false }).some(isBoard) || this.mayBeThere(name);
  }

  isAwake(side: Side): boolean {
    return this.live(side).some(({ woke }) => woke);
  }

  isStarting(side: Side): boolean {
    return this.live(side).some(({ since }) => performance.now() - since < STARTING_MS);
  }

  /** On an external broker, a board may have connected before Wirebench did. */
  mayBeThere(name: string): boolean {
    return this.broker.isExternal && !this.presumed.has(name) && this.retainedStatusOf(name) === 'online';
  }

  /**
   * ESPHome announces itself first and subscribes afterwards, and until then drops what a resumed session brings. So
   * only a new subscription counts while a device is starting, unless we are `hurried`. An external broker does not show
   * subscriptions, but a part reports on its `monitors` once it has subscribed.
   */
  isListening(side: Side, topic: string, monitors: string[], hurried = false): boolean {
    const sessions = this.live(side);
    const hasJustSubscribed = ({ connection, reported, woke }: Session) =>
      connection ? connection.isSubscribedTo(topic, true) : woke && monitors.some((each) => reported.has(each));
    if (sessions.length === 0) return this.mayBeThere(side.name);
    if (sessions.every(hasJustSubscribed) || sessions.some((session) => session.woke && hasJustSubscribed(session)))
      return true;
    if (this.isStarting(side) && !hurried) return false;
    return sessions.some(({ connection, woke }) => (connection ? connection.isSubscribedTo(topic, false) : woke));
  }

  private live({ name, simulated }: Side): Session[] {
    const sessions = [...(this.open.get(name)?.values() ?? [])];
    const presumed = this.broker.isExternal && this.presumed.get(name);
    if (presumed) sessions.push(presumed);
    const now = performance.now();
    return sessions.filter((session) => session.simulated === simulated && isLive(session, now));
  }

  /** What a stand-in has retained says nothing of the board's own connection. */
  private retainedStatusOf(name: string): string | undefined {
    return this.broker.standIns.has(name) ? undefined : this.link.retainedAt(name, DEVICE_ENDPOINTS.presence);
  }
}

const isLive = ({ left, connection, woke, heardAt }: Session, now: number) =>
  !left && (connection !== undefined || woke === 'birth' || now - heardAt < PRESUMED_ONLINE_MS);
