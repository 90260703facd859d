import { setTimeout as sleep } from 'node:timers/promises';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { topicOf } from '@shared/links/mqtt-topics';
import { publishRefusal } from './publish-refusal';
import { MessageOrder } from './message-order';
import type { DeviceConnection, Transport, TransportContext } from './transport';

const KEY = 'standIn:';
const GOODBYE_MS = 1000;
const ONLINE = Buffer.from('online');
const OFFLINE = Buffer.from('offline');

const statusOf = (name: string) => topicOf(name, DEVICE_ENDPOINTS.presence);
/** A broker that has stopped answering must not hold up a shutdown. */
const briefly = (work: Promise<unknown>) => Promise.race([work, sleep(GOODBYE_MS, undefined, { ref: false })]);

/** A board's own connection, held inside the core by a link that reaches the board some other way. */
export interface StandIn {
  /** Stores the message, then passes it to the bus and to the broker's clients. */
  publish(endpoint: string, payload: Buffer, retain: boolean): void;
  /** Retains what the board said at some earlier time. It is not stored. */
  restore(endpoint: string, payload: Buffer): void;
  /** `silently` leaves out the `offline`, where the topics are now somebody else's. */
  close(silently?: boolean): Promise<unknown>;
}

/** The stand-ins outlast the transport, and need none: with an external broker down, their boards are still heard. */
export class StandIns {
  /** What each has retained, by topic, for a broker that has not seen it. */
  private readonly open = new Map<string, Map<string, Buffer>>();

  constructor(
    private readonly context: TransportContext,
    private readonly transport: () => Transport,
  ) {}

  /** Whether the `online` that is retained for the device is a stand-in's, also one that has just gone. */
  has(name: string): boolean {
    return this.context.state.has(KEY + name);
  }

  /** With `isFresh`, it begins with a birth message. Without, the board has been there for some time. */
  add(name: string, isFresh: boolean): StandIn {
    const { state, devices, store, deliver, log } = this.context;
    const connection: DeviceConnection = { name, simulated: false, standsIn: true, isSubscribedTo: () => true };
    const [order, retained] = [new MessageOrder(), new Map<string, Buffer>()];
    let isSilenced = false;
    let hasFailed = false;

    const pass = (topic: string, payload: Buffer, retain: boolean, isReplay = false) => {
      if (isSilenced) return;
      if (retain && this.transport().retained.hasRoomFor(topic, payload)) retained.set(topic, payload);
      void this.transport().forward(topic, payload, { retain });
      deliver({ topic, payload, retained: isReplay, from: 'board' });
    };
    const standIn: StandIn = {
      publish(endpoint, payload, retain) {
        const topic = topicOf(name, endpoint);
        if (publishRefusal(topic, payload)) return;
        store.use((keep) =>
          order.after(keep(topic, payload, retain, connection), (err) => {
            if (err && !hasFailed) log.error({ err }, `A message of ${name} could not be stored`);
            hasFailed = err !== undefined;
            pass(topic, payload, retain);
          }),
        );
      },
      restore(endpoint, payload) {
        const topic = topicOf(name, endpoint);
        if (!publishRefusal(topic, payload)) order.after(undefined, () => pass(topic, payload, true, true));
      },
      close: async (silently = false) => {
        this.open.delete(name);
        isSilenced = silently;
        const topic = statusOf(name);
        // At shutdown the store has gone first.
        const stored = silently ? undefined : store.current?.(topic, OFFLINE, true, connection);
        devices.current?.onConnection(connection, false);
        if (silently) return state.delete(KEY + name);
        await new Promise((resolve) => order.after(stored, resolve));
        if (this.open.has(name)) return;
        const said = this.sayOffline(name);
        deliver({ topic, payload: OFFLINE, retained: false, from: 'board' });
        await briefly(said);
      },
    };
    this.open.set(name, retained);
    state.set(KEY + name, () => true);
    devices.use((gate) => this.open.get(name) === retained && gate.onConnection(connection, true));
    if (isFresh) standIn.publish(DEVICE_ENDPOINTS.presence, ONLINE, true);
    else standIn.restore(DEVICE_ENDPOINTS.presence, ONLINE);
    return standIn;
  }

  /** Tells a broker that has just been reached who is there, and who went meanwhile or in a crash. */
  announce(): void {
    for (const [name] of this.context.state.under(KEY)) if (!this.open.has(name)) void this.sayOffline(name);
    for (const retained of this.open.values())
      for (const [topic, payload] of retained) void this.transport().forward(topic, payload, { retain: true });
  }

  /** For a broker that is being left, and would otherwise say `online` for ever. */
  withdraw(): Promise<unknown> {
    return briefly(Promise.all([...this.open.keys()].map((name) => this.sayOffline(name))));
  }

  private async sayOffline(name: string): Promise<void> {
    const isSaid = await this.transport().forward(statusOf(name), OFFLINE, { retain: true, qos: 1 });
    if (isSaid && !this.open.has(name)) this.context.state.delete(KEY + name);
  }
}
