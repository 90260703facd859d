import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect as connectTcp, isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkServerIdentity, connect as connectTls, type PeerCertificate } from 'node:tls';
import type { MqttClient } from 'mqtt';
import { codeOf, messageOf } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';
import { unlessAborted } from '@shared/waiting';
import type { BrokerAccess } from '@shared/links/board-mqtt';
import { filtersOf, withoutOverlap } from '@shared/links/board-topics';
import { PacketMeter } from '../../broker/packet-meter';
import { resolveHost } from '../../network/mdns';
import { BoardGroup, type Board } from './board-group';
import type { OurBroker } from './our-broker';
import type { Links } from './relayed-board';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
const CONNECT_MS = 10_000;
/** A connection that is dropped sooner has not earned a quick retry. */
const STEADY_MS = 30_000;
/** CONNACK's codes for a bad user name or password, and for "not authorised". */
const REFUSALS: unknown[] = [4, 5];

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing listens there',
  ENOTFOUND: 'that name is not known',
  EAI_AGAIN: 'that name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'this computer is not on its network',
};

/** One connection to a broker that boards' files name, with their sign-in. It reconnects by itself. */
export class OtherBroker {
  private readonly clientId = `wirebench-${randomBytes(6).toString('hex')}`;
  private readonly stopping = new AbortController();
  private readonly group: BoardGroup;
  private readonly where: string;
  private readonly running: Promise<void>;
  private boards: Board[] = [];
  private client?: MqttClient;
  /** Whether the broker granted each. */
  private readonly filters = new Map<string, boolean>();
  private following = Promise.resolve();
  private problem?: string;

  constructor(
    private readonly access: BrokerAccess,
    links: Links,
    private readonly ours: OurBroker,
    private readonly onNews: (name: string) => void,
  ) {
    this.where = `${access.host}:${access.port}`;
    this.group = new BoardGroup(links, (topic, payload) => this.client?.publish(topic, payload, () => {}));
    this.running = this.run();
  }

  set(boards: Board[]): void {
    this.boards = boards;
    this.follow();
  }

  problemOf({ name, topics }: Board, isAsleep: boolean): string | undefined {
    if (this.problem || this.group.isThere(name) || !this.client) return this.problem;
    const refused = filtersOf(topics).find((filter) => this.filters.get(filter) === false);
    if (refused) return `The broker at ${this.where} does not let this sign-in subscribe to ${refused}.`;
    return isAsleep ? undefined : `Wirebench is connected to its broker at ${this.where}, but the board is not.`;
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let wait = FIRST_WAIT_MS; !signal.aborted; wait = Math.min(wait * 2, LONGEST_WAIT_MS)) {
      const began = performance.now();
      await this.stayConnected().catch((error: unknown) => this.report(this.explain(error)));
      this.client = undefined;
      this.filters.clear();
      await this.group.set([]);
      if (performance.now() - began > STEADY_MS) wait = FIRST_WAIT_MS;
      await sleep(wait * (0.75 + Math.random() / 4), undefined, { signal }).catch(() => {});
    }
  }

  private report(problem: string | undefined): void {
    if (problem === this.problem || this.stopping.signal.aborted) return;
    this.problem = problem;
    for (const { name } of this.boards) this.onNews(name);
  }

  private explain(error: unknown): string {
    if (REFUSALS.includes((error as { code?: unknown }).code)) {
      const what = this.access.username ? 'the user name and password in its file' : 'a client with no user name';
      return `The broker at ${this.where} refused ${what}.`;
    }
    const cause = CAUSES[codeOf(error) ?? ''] ?? messageOf(error).replace(/\.$/, '');
    return `The broker at ${this.where} cannot be reached: ${cause}. Trying again.`;
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.stopping;
    const { host, username, password } = this.access;
    const [mqtt, address] = await unlessAborted(
      Promise.all([import('mqtt'), resolveHost(host, signal).then((found) => lookup(found))]),
      signal,
    );
    if (this.ours.recognises(this.access, address.address)) return;
    // What ESPHome speaks, so every board's broker does.
    const options = { protocolVersion: 4, clientId: this.clientId, keepalive: 15, connectTimeout: CONNECT_MS } as const;
    const signIn = username ? { username, password: password || undefined } : {};
    const socket = this.socketTo(address.address);
    const client = new mqtt.MqttClient(() => socket, {
      ...options,
      ...signIn,
      reconnectPeriod: 0,
      resubscribe: false,
      queueQoSZero: false,
    });
    const ended = new Promise<never>((_resolve, reject) => {
      const meter = new PacketMeter();
      socket.on('data', (chunk: Buffer) => {
        if (meter.longestIn(chunk) > limits.mqttPacketBytes)
          socket.destroy(new Error(`it sent a message over ${inMegabytes(limits.mqttPacketBytes)}`));
      });
      socket.on('error', reject);
      client.on('error', reject).on('close', () => reject(new Error('the connection was closed')));
    });
    client.on('message', (topic, payload, { retain }) => this.group.hear(topic, payload, retain));
    client.once('connect', () => {
      this.client = client;
      this.report(undefined);
      this.follow();
    });
    try {
      await unlessAborted(ended, signal);
    } finally {
      client.end(true);
    }
  }

  private socketTo(address: string) {
    const { host, port, tls } = this.access;
    if (!tls) return connectTcp({ host: address, port, noDelay: true });
    const { skipsNameCheck, ...pem } = tls;
    const check = (_address: string, peer: PeerCertificate) =>
      skipsNameCheck ? undefined : checkServerIdentity(host, peer);
    const servername = isIP(host) ? undefined : host;
    return connectTls({ host: address, port, servername, ...pem, checkServerIdentity: check });
  }

  private follow(): void {
    const { client } = this;
    if (!client) return;
    // A connection that ends leaves its requests unanswered.
    const isOver = new AbortController();
    const closed = once(client.stream, 'close', { signal: isOver.signal });
    closed.catch(() => {});
    this.following = this.following
      .then(() => Promise.race([this.subscribe(client), closed]))
      .then(
        () => isOver.abort(),
        (error: Error) => void client.stream.destroy(error),
      );
  }

  private async subscribe(client: MqttClient): Promise<void> {
    const { boards } = this;
    const isOurs = await this.ours.isBehind(this.access, client, boards);
    if (isOurs || client !== this.client) return;
    const added = this.group.changedAmong(boards);
    void this.group.set(boards);
    const wanted = withoutOverlap(boards.flatMap(({ topics }) => filtersOf(topics)));
    const unwanted = [...this.filters.keys()].filter((filter) => !wanted.includes(filter));
    for (const filter of unwanted) this.filters.delete(filter);
    if (unwanted.length > 0) client.unsubscribe(unwanted, () => {});
    // Subscribing again brings the retained messages again, which a board that is new under a wider filter needs.
    const needed = added.flatMap(({ topics }) => filtersOf(topics));
    const isNeeded = (filter: string) => needed.some((each) => each.startsWith(filter.replace(/#$/, '')));
    await Promise.all(
      wanted
        .filter((filter) => !this.filters.has(filter) || isNeeded(filter))
        .map(async (filter) => this.filters.set(filter, await isGranted(client, filter))),
    );
    this.group.begin(added);
  }
}

const isGranted = (client: MqttClient, filter: string) =>
  new Promise<boolean>((resolve) => client.subscribe(filter, (error) => resolve(!error)));
