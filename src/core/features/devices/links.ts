import type { Broker } from '../../broker/broker';
import type { DeviceConnection } from '../../broker/transport';

/** The real board of a name, or the simulation in its place. Nothing that is known of one holds for the other. */
export interface Side {
  name: string;
  simulated: boolean;
}

/** A device's connection as its messages show it. Times are on the steady clock. */
export interface Link extends Side {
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

function newLink({ name, simulated }: Side, connection?: DeviceConnection): Link {
  const now = performance.now();
  return { name, simulated, connection, since: now, heardAt: now, left: false, reported: new Set() };
}

/** Who is there, and whether a command would reach them. */
export class Links {
  private readonly open = new Map<string, Map<DeviceConnection, Link>>();
  private readonly presumed = new Map<string, Link>();

  constructor(private readonly broker: Broker) {}

  add(connection: DeviceConnection): void {
    const links = this.open.get(connection.name) ?? new Map<DeviceConnection, Link>();
    this.open.set(connection.name, links.set(connection, newLink(connection, connection)));
  }

  remove(connection: DeviceConnection): void {
    const links = this.open.get(connection.name);
    if (links?.delete(connection) && links.size === 0) this.open.delete(connection.name);
  }

  forget(name: string): void {
    this.presumed.delete(name);
  }

  /** A will, or a last message, may come after its connection has closed. */
  of(connection: DeviceConnection): Link {
    return this.open.get(connection.name)?.get(connection) ?? { ...newLink(connection, connection), left: true };
  }

  /** The one link that a device has on an external broker. `side` is who it is taken for if it is new. */
  presume(side: Side): Link {
    let link = this.presumed.get(side.name);
    if (!link) {
      const status = this.retainedStatusOf(side.name);
      link = { ...newLink(side), left: status === 'offline' };
      if (status === 'online') Object.assign(link, { woke: 'birth', since: -Infinity });
      this.presumed.set(side.name, link);
    }
    return link;
  }

  /** Takes note of a message, and says whether it woke the device. */
  hear(link: Link, endpoint: string, value: unknown, isMonitor: boolean): boolean {
    const now = performance.now();
    const isBirth = endpoint === 'status' && value === 'online';
    const wakes = isBirth || (endpoint === 'keepalive' && !(link.left && link.connection));
    if (isBirth || (wakes && !link.connection && !(link.woke && isLive(link, now)))) {
      Object.assign(link, { since: now, woke: undefined, reported: new Set() });
    }
    link.heardAt = now;
    if (wakes) Object.assign(link, { left: false, woke: isBirth ? 'birth' : (link.woke ?? 'keepalive') });
    else if (endpoint === 'status' && value === 'offline') Object.assign(link, { left: true, woke: undefined });
    else if (isMonitor && !link.connection) link.reported.add(endpoint);
    return wakes;
  }

  isConnected(side: Side): boolean {
    return this.live(side).length > 0;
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
    const links = this.live(side);
    const hasJustSubscribed = ({ connection, reported, woke }: Link) =>
      connection ? connection.isSubscribedTo(topic, true) : woke && monitors.some((each) => reported.has(each));
    if (links.length === 0) return this.mayBeThere(side.name);
    if (links.every(hasJustSubscribed) || links.some((link) => link.woke && hasJustSubscribed(link))) return true;
    if (this.isStarting(side) && !hurried) return false;
    return links.some(({ connection, woke }) => (connection ? connection.isSubscribedTo(topic, false) : woke));
  }

  private live({ name, simulated }: Side): Link[] {
    const links = this.broker.isExternal
      ? [this.presumed.get(name) ?? []].flat()
      : (this.open.get(name)?.values() ?? []);
    const now = performance.now();
    return [...links].filter((link) => link.simulated === simulated && isLive(link, now));
  }

  private retainedStatusOf(name: string): string | undefined {
    return this.broker.retained.get(`${name}/status`)?.payload.toString();
  }
}

const isLive = ({ left, connection, woke, heardAt }: Link, now: number) =>
  !left && (connection !== undefined || woke === 'birth' || now - heardAt < PRESUMED_ONLINE_MS);
