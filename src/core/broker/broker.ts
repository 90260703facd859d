import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Rights } from '@shared/accounts/permissions';
import { badRequest } from '@shared/api/errors';
import type { BoardTls } from '@shared/definitions/configuration';
import type { BrokerStatus, BrokerSummary } from '@shared/broker/broker-status';
import { topicMatches } from '@shared/broker/topics';
import { sameValue } from '@shared/values';
import type { Settings, SettingsSection } from '../store/settings';
import type { OwnAuthority } from '../tls/own-authority';
import { isCoreTopic } from './access-rules';
import { BROKER_URL_HINT, brokerSettingsSchema, isBrokerUrl, type BrokerSettings } from './broker-settings';
import { boardTlsOf, certificateSourceOf } from './broker-tls';
import type { Bus, BusMessage, PublishOptions } from './bus';
import { EmbeddedBroker } from './embedded-broker';
import { isLoopback, lanAddresses, ownHosts } from './lan-addresses';
import { fitsInPacket, publishRefusal } from './publish-refusal';
import { Refusals } from './refusals';
import type { RetainedMessages } from './retained-messages';
import { LateDependency } from './late-dependency';
import { StandIns } from './stand-ins';
import { StateFile } from './state-file';
import { TopicCache } from './topic-cache';
import type { BoardGate, DeviceGate, MessageStore, ProgramGate, Transport, TransportContext } from './transport';

export interface BrokerOptions {
  /** These three override the settings until the user changes that setting. Port 0 is a free one. */
  host?: string;
  port?: number;
  url?: string;
  /** False for commands that open the data folder without serving: no port is opened, no broker is called. */
  listen?: boolean;
  dataFolder: string;
  log: Logger;
  authority: OwnAuthority;
  settings: Pick<Settings, 'section'>;
  checkUser(username: string, password: string, address: string): Promise<Rights | undefined>;
}

const ADDRESS_CACHE_MS = 2000;
const PLACE_SETTINGS: (keyof BrokerSettings)[] = ['url', 'port', 'tlsPort', 'boardAddress'];

/** The bus and what it runs over. It follows its settings without a restart, and bus subscriptions outlast a change. */
export class Broker {
  /** Filled by the devices feature. Until then, devices wait to sign in. */
  readonly devices = new LateDependency<DeviceGate>();
  /** Filled by the telemetry feature. Until then, clients' messages wait unacknowledged. */
  readonly store = new LateDependency<MessageStore>();
  /** Filled by the relay feature. */
  readonly boards = new LateDependency<BoardGate>();
  /** Filled by the mqtt feature. */
  readonly programs = new LateDependency<ProgramGate>();
  readonly standIns: StandIns;
  readonly bus: Bus = {
    publish: (topic, payload, options) => this.publish(topic, Buffer.from(payload), options),
    subscribe: (filter, listener, options) => this.subscribe(filter, listener, options?.replay),
  };

  /** Replaced only when it changes. */
  boardTls!: BoardTls;

  private transport!: Transport;
  private current: BrokerSettings;
  private reopening = Promise.resolve();
  private readonly subscribers = new Set<{ filter: string; literal: string; listener(message: BusMessage): void }>();
  private readonly subscribersTo = new TopicCache((topic) =>
    [...this.subscribers].filter(
      ({ filter, literal }) => filter === '#' || (topic.includes(literal) && topicMatches(filter, topic)),
    ),
  );
  private readonly watchers = new Set<(hasMoved: boolean) => void>();
  private readonly context: TransportContext;
  private readonly section: SettingsSection<BrokerSettings>;
  private addressCache = { at: -Infinity, addresses: [] as string[] };

  constructor(
    private readonly options: BrokerOptions,
    state: StateFile,
  ) {
    const { log, checkUser, settings, host, port, url } = options;
    const deliver = (message: BusMessage) => this.deliver(message);
    const { devices, store, boards, programs } = this;
    this.context = { log, state, checkUser, deliver, devices, boards, programs, store, refusals: new Refusals() };
    this.standIns = new StandIns(this.context, () => this.transport);
    this.section = settings.section('broker', 'MQTT broker', brokerSettingsSchema);
    let saved = this.section.get();
    this.current = { ...saved, listenOn: host ?? saved.listenOn, port: port ?? saved.port, url: url ?? saved.url };
    this.section.onChange(() => {
      const before: Record<string, unknown> = saved;
      saved = this.section.get();
      void this.apply(Object.fromEntries(Object.entries(saved).filter(([key, value]) => value !== before[key])));
    });
  }

  get port(): number {
    return this.transport.port;
  }

  /** Why devices cannot connect, and what to do about it. */
  get problem(): string | undefined {
    return this.transport.problem;
  }

  get isRunning(): boolean {
    return this.transport.running;
  }

  get isExternal(): boolean {
    return this.current.url !== '';
  }

  get retained(): Pick<RetainedMessages, 'get' | 'matching'> {
    return this.transport.retained;
  }

  /** What to compile into firmware. Never a loopback address, which on a board means the board itself. */
  get boardAddress(): { host: string; port: number } {
    return { host: this.boardHost(), port: this.port };
  }

  private boardHost(): string {
    const { boardAddress, url, listenOn } = this.current;
    const named = url ? new URL(url).hostname : listenOn;
    const isReachable = !isLoopback(named) && !['0.0.0.0', '::'].includes(named);
    return boardAddress || (isReachable ? named : (this.addresses()[0] ?? `${hostname().split('.')[0]}.local`));
  }

  /** Where a client on this computer connects. */
  get localUrl(): string {
    const { url, listenOn, tlsOnly } = this.current;
    if (url) return Object.assign(new URL(url), { username: '', password: '' }).href;
    const host = ['0.0.0.0', '::'].includes(listenOn) || (tlsOnly && this.transport.tlsPort) ? '127.0.0.1' : listenOn;
    return `mqtt://${host.includes(':') ? `[${host}]` : host}:${this.port}`;
  }

  /** The account that the core itself uses on an external broker. */
  get externalAccount(): { username: string; password: string } {
    const { url, username, password } = this.current;
    const inUrl = url ? new URL(url) : undefined;
    if (!inUrl?.username) return { username, password };
    return { username: decodeURIComponent(inUrl.username), password: decodeURIComponent(inUrl.password) };
  }

  /** The names, addresses and ports by which boards reach it. No name is looked up, since there may be no network. */
  whereabouts(): { hosts: string[]; ports: number[]; isHere: boolean } {
    const external = this.isExternal ? new URL(this.localUrl).hostname : undefined;
    const isHere = !external || isLoopback(external);
    const hosts = [external ?? [], this.boardAddress.host, isHere ? ownHosts() : []].flat();
    const ports = [this.port, this.transport.tlsPort ?? []].flat();
    return { hosts: hosts.map((host) => host.toLowerCase()), ports, isHere };
  }

  /** It is about to start again, perhaps somewhere else, or the connection to an external one was made or lost. */
  onChange(watcher: (hasMoved: boolean) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Resolves once a change of its settings has been carried out. */
  settled(): Promise<void> {
    return this.reopening;
  }

  /** Passes a message to the broker's clients only: it is not stored, and the bus does not hear it. */
  async forward(topic: string, payload: Buffer, options: PublishOptions = {}): Promise<boolean> {
    return !publishRefusal(topic, payload) && this.transport.forward(topic, payload, options);
  }

  status(): BrokerStatus {
    return { ...this.summary(), clients: this.transport.clients(), refusals: this.context.refusals.newestFirst() };
  }

  summary(): BrokerSummary {
    const { url, listenOn, allowAnonymous } = this.current;
    const { running, problem, portInUse = false, tlsPort, retained } = this.transport;
    return {
      ...(url ? { mode: 'external', url: this.localUrl } : { mode: 'embedded', listensOn: listenOn }),
      ...this.boardAddress,
      tlsPort,
      addresses: this.addresses(),
      running,
      problem,
      portInUse,
      allowAnonymous,
      retainedMessages: retained.size,
    };
  }

  /** Closes the user's connections and forgets its sessions. */
  disconnectUser(username: string): void {
    this.transport.disconnectUser(username);
  }

  /** Gives the topics under the device's name back the retained messages that they had before its simulation. */
  forgetSimulation(name: string): void {
    this.transport.retained.dropSimulated(name);
  }

  /** Tries again what failed, with the saved value of each named setting in place of its override. */
  retry(use: ('port' | 'url')[]): Promise<void> {
    return this.apply(Object.fromEntries(use.map((key) => [key, this.section.get()[key]])));
  }

  /** Saves the port, and uses it in place of the command line's. */
  async moveTo(port: number): Promise<void> {
    await this.section.set({ port });
    await this.retry(['port']);
  }

  private apply(changes: Partial<BrokerSettings>): Promise<void> {
    const keys = (Object.keys(changes) as (keyof BrokerSettings)[]).filter((key) => changes[key] !== this.current[key]);
    this.current = { ...this.current, ...changes };
    const hasMoved = keys.some((key) => PLACE_SETTINGS.includes(key));
    if (hasMoved) this.tell(true);
    // Our own certificate has to name a new address.
    const changesNothing = (key: string) => key === 'boardAddress' && !this.current.tlsOwn;
    if (keys.every(changesNothing) && !this.transport.problem) return this.reopening;
    this.reopening = this.reopening
      .then(() => this.standIns.withdraw())
      .then(() => this.transport.close())
      .then(() => this.open())
      .then(() => this.tell(false))
      .catch((error) => this.options.log.error(error, 'The broker could not be restarted'));
    return this.reopening;
  }

  private tell(hasMoved: boolean): void {
    for (const watcher of this.watchers) watcher(hasMoved);
  }

  async open(): Promise<void> {
    await this.openTransport();
    const port = this.isExternal ? this.port : this.current.tlsPort;
    const tls = await boardTlsOf(this.current, this.options.authority, port);
    if (!sameValue(tls, this.boardTls)) this.boardTls = tls;
  }

  private async openTransport(): Promise<void> {
    const { listen = true, log, authority } = this.options;
    if (this.current.url && listen) {
      const { ExternalBroker } = await import('./external-broker');
      const external = (this.transport = await ExternalBroker.start(this.context, this.current));
      external.onChange = () => {
        this.tell(false);
        if (external.running) this.standIns.announce();
      };
      if (external.running) this.standIns.announce();
      return;
    }
    const certificate = certificateSourceOf(this.current, authority, () => this.boardHost());
    this.transport = await EmbeddedBroker.start(this.context, this.current, listen, certificate);
    if (listen) this.standIns.announce();
    // Boards have been told the free port that was picked.
    if (this.transport.running) this.current.port = this.transport.port;
    this.current.tlsPort = this.transport.tlsPort ?? this.current.tlsPort;
    if (this.problem) log.warn(`${this.problem} See the Broker page, or --mqtt-port and --mqtt-url.`);
  }

  async close(): Promise<void> {
    this.section.close();
    await this.reopening;
    await this.transport.close();
    await this.context.state.save();
  }

  private addresses(): string[] {
    const now = performance.now();
    if (now - this.addressCache.at > ADDRESS_CACHE_MS) this.addressCache = { at: now, addresses: lanAddresses() };
    return this.addressCache.addresses;
  }

  private async publish(topic: string, payload: Buffer, options: PublishOptions = {}): Promise<void> {
    if (isCoreTopic(topic)) {
      // Pages get these whether or not a broker is there.
      this.deliver({ topic, payload, retained: false });
      if (fitsInPacket(topic, payload)) this.transport.publish(topic, payload, options).catch(() => {});
      return;
    }
    const refusal = publishRefusal(topic, payload);
    if (refusal) throw refusal;
    await this.transport.publish(topic, payload, options);
  }

  private subscribe(filter: string, listener: (message: BusMessage) => void, replay = true): () => void {
    // Few topics hold a filter's longest fixed level, which is quicker to look for than to match levels.
    const literal = filter
      .split('/')
      .reduce((longest, level) => (/[+#]/.test(level) || level.length < longest.length ? longest : level), '');
    const subscriber = { filter, literal, listener };
    for (const { topic, payload, at, simulated } of replay ? this.retained.matching(filter) : [])
      listener({ topic, payload, retained: true, retainedAt: at, ...(simulated && { from: 'simulation' }) });
    this.subscribers.add(subscriber);
    this.subscribersTo.clear();
    return () => this.subscribers.delete(subscriber) && this.subscribersTo.clear();
  }

  /** Hands a message to the bus's subscribers, and to nobody else. */
  deliver(message: BusMessage): void {
    for (const subscriber of this.subscribersTo.get(message.topic)) {
      try {
        // An earlier one may have ended this subscription.
        if (this.subscribers.has(subscriber)) subscriber.listener(message);
      } catch (error) {
        this.options.log.error(error, `A subscriber to ${subscriber.filter} failed`);
      }
    }
  }
}

export async function startBroker(options: BrokerOptions): Promise<Broker> {
  if (options.url && !isBrokerUrl(options.url)) throw badRequest(`The broker's address is wrong. ${BROKER_URL_HINT}`);
  const state = await StateFile.open(join(options.dataFolder, 'broker', 'state.jsonl'), (error) =>
    options.log.error(error, "The broker's retained messages and sessions could not be saved"),
  );
  const broker = new Broker(options, state);
  await broker.open();
  return broker;
}
