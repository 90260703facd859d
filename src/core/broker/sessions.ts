import { Readable } from 'node:stream';
import { topicMatches } from '@shared/broker/topics';
import type { RetainedMessage, RetainedMessages } from './retained-messages';
import type { StateFile } from './state-file';

interface Subscription {
  topic: string;
  qos: number;
}

/** A message on its way to a persistent session. Aedes tells them apart by broker id and counter. */
interface Queued {
  cmd: string;
  topic: string;
  payload: Buffer;
  qos: number;
  brokerId?: string;
  brokerCounter?: number;
  messageId?: number;
}

interface Session {
  subscriptions: Map<string, number>;
  queue: Map<string, Queued>;
  queuedBytes: number;
}

interface Client {
  id: string;
}

const QUEUED_MESSAGES = 10_000;
const QUEUED_BYTES = 8 * 1024 * 1024;
const SESSIONS_PER_USER = 100;
export const SUBSCRIPTIONS_PER_CLIENT = 1000;

/** Each user has client ids of its own, so nobody can take over or squat on another's session. */
export const sessionIdOf = (username: string, clientId: string) => `${username}\0${clientId}`;
export const userOfSession = (sessionId: string) => sessionId.slice(0, sessionId.indexOf('\0'));

const queueKeyOf = ({ brokerId, brokerCounter }: Queued) => `${brokerId}/${brokerCounter}`;
const stateKeyOf = (sessionId: string, queueKey: string) => `queued:${JSON.stringify([sessionId, queueKey])}`;
const prefixOf = (topic: string) => (/^[+#]/.test(topic) ? '#' : topic.split('/', 1)[0]!);

/**
 * Answers at once, where a promise would answer a tick later. Aedes numbers messages as they are published and drops
 * one that is overtaken, so a retained or QoS 1 message must take no longer to route than a plain one.
 */
// oxlint-disable-next-line unicorn/no-thenable
const atOnce = <Value>(value: Value) => ({ then: (next: (value: Value) => void) => next(value) });

const NOBODY = atOnce([]);

/** Aedes' persistence interface: retained messages, and sessions with bounded queues, all kept across restarts. */
export class Sessions {
  private readonly sessions = new Map<string, Session>();
  private readonly byUser = new Map<string, Set<string>>();
  /** The sessions that have ever subscribed above QoS 0 under a first level, or under `#` for a wildcard. */
  private readonly byPrefix = new Map<string, Set<string>>();
  private readonly seenRequests = new WeakSet<Subscription[]>();
  private readonly incoming = new Map<string, Set<number>>();

  constructor(
    private readonly state: StateFile,
    private readonly retained: RetainedMessages,
    private readonly mayRead: (sessionId: string, filter: string) => boolean,
  ) {
    for (const [id, subscriptions] of state.under<Subscription[]>('session:')) this.subscribe(id, subscriptions);
    for (const [key, saved] of state.under<Omit<Queued, 'payload'> & { payload: string }>('queued:')) {
      this.enqueue(JSON.parse(key)[0], { ...saved, payload: Buffer.from(saved.payload, 'base64') });
    }
  }

  async setup() {}

  forgetUser(username: string): void {
    for (const id of this.byUser.get(username) ?? []) this.forget(id);
  }

  storeRetained(packet: RetainedMessage) {
    return atOnce(this.retained.set(packet));
  }

  createRetainedStreamCombi(filters: string[]) {
    return Readable.from(filters.flatMap((filter) => this.retained.matching(filter)));
  }

  /** Aedes passes the whole request once for each of its filters, with those that were refused. */
  async addSubscriptions({ id }: Client, subscriptions: Subscription[]) {
    if (this.seenRequests.has(subscriptions)) return;
    this.seenRequests.add(subscriptions);
    this.subscribe(
      id,
      subscriptions.filter(({ topic }) => this.mayRead(id, topic)),
    );
    this.save(id);
  }

  async removeSubscriptions({ id }: Client, filters: string[]) {
    for (const filter of filters) this.sessions.get(id)?.subscriptions.delete(filter);
    this.save(id);
  }

  async subscriptionsByClient({ id }: Client) {
    return this.subscriptionsOf(id);
  }

  subscriptionsByTopic(topic: string) {
    if (this.sessions.size === 0) return NOBODY;
    const found = new Map<string, { clientId: string; topic: string; qos: number }>();
    for (const prefix of [prefixOf(topic), '#']) {
      for (const clientId of this.byPrefix.get(prefix) ?? []) {
        for (const [filter, qos] of this.sessions.get(clientId)?.subscriptions ?? []) {
          if (qos > (found.get(clientId)?.qos ?? 0) && topicMatches(filter, topic)) {
            found.set(clientId, { clientId, topic: filter, qos });
          }
        }
      }
    }
    return atOnce([...found.values()]);
  }

  async cleanSubscriptions({ id }: Client) {
    this.forget(id);
  }

  outgoingEnqueueCombi(subscribers: { clientId: string; qos: number }[], packet: Queued) {
    const { cmd, topic, payload, brokerId, brokerCounter } = packet;
    for (const { clientId, qos } of subscribers) {
      const queued = { cmd, topic, payload: Buffer.from(payload), qos: Math.min(qos, packet.qos) };
      this.enqueue(clientId, { ...queued, brokerId, brokerCounter });
    }
    return atOnce(undefined);
  }

  /** Notes the message id that a message went out with, or that its QoS 2 release is now what is owed. */
  async outgoingUpdate({ id }: Client, packet: Queued) {
    const queued = this.find(id, packet);
    if (!queued) return;
    Object.assign(queued, { cmd: packet.cmd, messageId: packet.messageId });
    this.saveQueued(id, queued);
  }

  async outgoingClearMessageId({ id }: Client, packet: Queued) {
    const queued = this.find(id, packet);
    if (queued) this.dequeue(id, queued);
    return queued;
  }

  outgoingStream({ id }: Client) {
    return Readable.from([...(this.sessions.get(id)?.queue.values() ?? [])]);
  }

  async incomingStorePacket({ id }: Client, { messageId }: { messageId: number }) {
    this.incoming.set(id, (this.incoming.get(id) ?? new Set<number>()).add(messageId));
  }

  /** Whether a QoS 2 message has been taken and awaits its release. */
  hasIncoming({ id }: Client, { messageId = 0 }: { messageId?: number }): boolean {
    return this.incoming.get(id)?.has(messageId) ?? false;
  }

  async incomingGetPacket(client: Client, packet: { messageId: number }) {
    if (!this.hasIncoming(client, packet)) throw new Error('no such packet');
    return packet;
  }

  async incomingDelPacket({ id }: Client, { messageId }: { messageId: number }) {
    this.incoming.get(id)?.delete(messageId);
  }

  async cleanIncoming({ id }: Client) {
    this.incoming.delete(id);
  }

  // A connection holds its own will, and `Wills` those that must outlive a crash. These serve a cluster of brokers.
  async putWill() {}
  async delWill() {}
  streamWill() {
    return Readable.from([]);
  }

  private subscriptionsOf(id: string): Subscription[] {
    return [...(this.sessions.get(id)?.subscriptions ?? [])].map(([topic, qos]) => ({ topic, qos }));
  }

  private subscribe(id: string, subscriptions: Subscription[]): void {
    const session = this.sessions.get(id) ?? { subscriptions: new Map(), queue: new Map(), queuedBytes: 0 };
    this.sessions.set(id, session);
    for (const { topic, qos } of subscriptions) {
      if (session.subscriptions.size >= SUBSCRIPTIONS_PER_CLIENT && !session.subscriptions.has(topic)) continue;
      session.subscriptions.set(topic, qos);
      if (qos > 0)
        this.byPrefix.set(prefixOf(topic), (this.byPrefix.get(prefixOf(topic)) ?? new Set<string>()).add(id));
    }
    const owned = this.byUser.get(userOfSession(id)) ?? new Set();
    owned.delete(id);
    this.byUser.set(userOfSession(id), owned.add(id));
    if (owned.size > SESSIONS_PER_USER) this.forget(owned.values().next().value!);
  }

  private save(id: string): void {
    if (this.sessions.has(id)) this.state.set(`session:${id}`, () => this.subscriptionsOf(id));
  }

  forget(id: string): void {
    const session = this.sessions.get(id);
    if (!session) return;
    for (const queued of session.queue.values()) this.dequeue(id, queued);
    for (const filter of session.subscriptions.keys()) this.byPrefix.get(prefixOf(filter))?.delete(id);
    this.byUser.get(userOfSession(id))?.delete(id);
    this.sessions.delete(id);
    this.incoming.delete(id);
    this.state.delete(`session:${id}`);
  }

  /** A full queue loses its oldest messages. */
  private enqueue(id: string, queued: Queued): void {
    const session = this.sessions.get(id);
    if (!session) return;
    session.queue.set(queueKeyOf(queued), queued);
    session.queuedBytes += queued.payload.length;
    this.saveQueued(id, queued);
    while (session.queue.size > QUEUED_MESSAGES || session.queuedBytes > QUEUED_BYTES) {
      this.dequeue(id, session.queue.values().next().value!);
    }
  }

  private saveQueued(id: string, queued: Queued): void {
    this.state.set(stateKeyOf(id, queueKeyOf(queued)), () => ({
      ...queued,
      payload: queued.payload.toString('base64'),
    }));
  }

  private dequeue(id: string, queued: Queued): void {
    const session = this.sessions.get(id)!;
    session.queue.delete(queueKeyOf(queued));
    session.queuedBytes -= queued.payload.length;
    this.state.delete(stateKeyOf(id, queueKeyOf(queued)));
  }

  private find(id: string, packet: Queued): Queued | undefined {
    const queue = this.sessions.get(id)?.queue;
    if (packet.cmd === 'publish') return queue?.get(queueKeyOf(packet));
    for (const queued of queue?.values() ?? []) if (queued.messageId === packet.messageId) return queued;
    return undefined;
  }
}
