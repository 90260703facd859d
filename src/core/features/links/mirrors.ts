import { isIP } from 'node:net';
import { DEVICE_ENDPOINTS, type DeviceEvent } from '@shared/links/device-event';
import { addressOf, topicOf } from '@shared/links/mqtt-topics';
import type { Broker } from '../../broker/broker';
import type { BusMessage } from '../../broker/bus';
import type { StandIn } from '../../broker/stand-ins';
import { addressEvent, type MqttLink } from './mqtt-link';

/** Of the links that reach one board, the first of these serves. The board's own connection comes before all. */
const PRECEDENCE = ['native', 'mqtt'] as const;

export interface MirrorOptions {
  link: (typeof PRECEDENCE)[number];
  /** A fresh message on one of the device's command topics, from anyone. */
  onCommand(endpoint: string, payload: Buffer): void;
  /** The board was found to be there already, so no birth goes into its history. */
  resumed?: boolean;
}

/** A link's hold on a device's topics. While another serves, what it publishes is dropped and it gets no commands. */
export interface Mirror {
  readonly serves: boolean;
  /** As the board. A message that no broker would take, for its topic or its size, is dropped. */
  publish(endpoint: string, payload: string | Buffer, options?: { retain?: boolean }): void;
  /** Retains what the board said at some earlier time, without adding to its history. */
  restore(endpoint: string, payload: string | Buffer): void;
  /** Where the board is on the network, for its page and for updates. Anything but an IP address is dropped. */
  setAddress(ip: string): void;
  /** The board's `offline`, unless something else still reaches it. Await it at shutdown. */
  close(): Promise<unknown>;
}

interface Mirrored {
  /** The one that serves comes first. */
  holders: MirrorOptions[];
  standIn?: StandIn;
}

interface Boards {
  /** The real board, by a connection of its own to our broker. */
  isConnectedItself(name: string): boolean;
  isSimulating(name: string): boolean;
  /** Notes what is true of the board, though it is no news. */
  recall(event: DeviceEvent): void;
}

const bytesOf = (payload: string | Buffer) => (typeof payload === 'string' ? Buffer.from(payload) : payload);

/** Lets links of other kinds stand in for boards on the bus, so that the rest of Wirebench knows only one kind. */
export class Mirrors {
  private readonly byName = new Map<string, Mirrored>();
  private readonly reviewing = new Set<string>();
  private unsubscribe?: () => void;

  constructor(
    private readonly broker: Broker,
    private readonly link: MqttLink,
    private readonly boards: Boards,
  ) {}

  /** Call it once the board is reached: this is its `online`. Renaming or deleting the device ends the mirror. */
  open(name: string, options: MirrorOptions): Mirror {
    const holder = { ...options };
    const mirrored = this.byName.get(name) ?? { holders: [] };
    this.byName.set(name, mirrored);
    mirrored.holders.push(holder);
    mirrored.holders.sort((a, b) => PRECEDENCE.indexOf(a.link) - PRECEDENCE.indexOf(b.link));
    // One subscription for all, since the bus tries each of them on every message.
    this.unsubscribe ??= this.broker.bus.subscribe('#', (message) => this.hear(message), { replay: false });
    void this.review(name);
    const standIn = () => (mirrored.holders[0] === holder ? mirrored.standIn : undefined);
    return {
      get serves() {
        return standIn() !== undefined;
      },
      publish: (endpoint, payload, { retain = false } = {}) => standIn()?.publish(endpoint, bytesOf(payload), retain),
      restore: (endpoint, payload) => {
        const event = standIn() && this.link.eventOf(topicOf(name, endpoint), bytesOf(payload));
        if (event) this.boards.recall(event);
        standIn()?.restore(endpoint, bytesOf(payload));
      },
      setAddress: (ip) =>
        void (isIP(ip) && mirrored.holders.includes(holder) && this.boards.recall(addressEvent(name, ip))),
      close: async () => {
        mirrored.holders = mirrored.holders.filter((each) => each !== holder);
        await this.review(name);
      },
    };
  }

  /** Whether the board itself is on our broker. Its mirrors are then silent, so a link need not reach it at all. */
  isBoardConnected(name: string): boolean {
    return this.boards.isConnectedItself(name);
  }

  /** Notes what a board that is not there said last, unless something that reaches it knows better. */
  recall(name: string, endpoint: string, payload: Buffer): void {
    const event = !this.isReached(name) && this.link.eventOf(topicOf(name, endpoint), payload);
    if (event) this.boards.recall(event);
  }

  recallAddress(name: string, ip: string): void {
    if (!this.isReached(name)) this.boards.recall(addressEvent(name, ip));
  }

  /** By any link, or by its own connection. */
  isReached(name: string): boolean {
    return this.byName.has(name) || this.isBoardConnected(name);
  }

  /** Which link speaks for the board now, if any does. */
  servedBy(name: string): MirrorOptions['link'] | undefined {
    const mirrored = this.byName.get(name);
    return mirrored?.standIn && mirrored.holders[0]?.link;
  }

  /** Steps back for the board's own connection, and in again when that has gone. */
  review(name: string): Promise<unknown> | undefined {
    const mirrored = this.byName.get(name);
    // Opening and closing a stand-in are changes of session too, which lead back here.
    if (!mirrored || this.reviewing.has(name)) return undefined;
    this.reviewing.add(name);
    try {
      const { holders, standIn } = mirrored;
      const isItself = this.boards.isConnectedItself(name);
      if (!holders[0]) this.byName.delete(name);
      if (holders[0] && !isItself) {
        mirrored.standIn ??= this.broker.standIns.add(name, !holders[0].resumed);
        return undefined;
      }
      mirrored.standIn = undefined;
      return standIn?.close(isItself);
    } finally {
      this.reviewing.delete(name);
    }
  }

  /** On an external broker, a board's own session can lapse with no message to say so. */
  reviewAll(): void {
    for (const name of this.byName.keys()) void this.review(name);
  }

  /** For a name that no device has any more. */
  forget(name: string): void {
    const mirrored = this.byName.get(name);
    if (!mirrored) return;
    this.byName.delete(name);
    mirrored.holders = [];
    void mirrored.standIn?.close(true);
  }

  async stop(): Promise<void> {
    this.unsubscribe?.();
    for (const mirrored of this.byName.values()) mirrored.holders = [];
    await Promise.all([...this.byName.keys()].map((name) => this.review(name)));
  }

  private hear({ topic, payload, retained, clears, from }: BusMessage): void {
    if (retained || clears) return;
    const { device, endpoint } = addressOf(topic);
    const { standIn, holders } = this.byName.get(device) ?? {};
    if (!standIn) return;
    // The will of the board's own connection may come after a stand-in has taken over.
    if (endpoint === DEVICE_ENDPOINTS.presence && payload.toString() === 'offline')
      return standIn.restore(endpoint, Buffer.from('online'));
    if (from === 'board' || from === 'simulation' || this.boards.isSimulating(device)) return;
    if (this.link.isCommand(device, endpoint)) holders![0]?.onCommand(endpoint, payload);
  }
}
