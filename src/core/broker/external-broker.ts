import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { connect, type IClientOptions, type IPublishPacket, type MqttClient } from 'mqtt';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { limits } from '@shared/api/limits';
import { isCoreTopic } from './access-rules';
import type { BrokerSettings } from './broker-settings';
import type { PublishOptions } from './bus';
import { RetainedMessages, type RetainedMessage } from './retained-messages';
import type { Transport, TransportContext } from './transport';
import { MessageOrder } from './message-order';

const RECONNECT_MS = 1000;
const FIRST_ANSWER_MS = 3000;
/** The broker keeps QoS 1 messages for this long while Wirebench is away. */
const SESSION_SECONDS = 7 * 24 * 3600;
const RETAINED_QUIET_MS = 2000;
const UNSTORED_MESSAGES = 5000;
const DEFAULT_PORTS: Record<string, number> = { 'mqtt:': 1883, 'mqtts:': 8883, 'ws:': 80, 'wss:': 443 };
/** Given to mqtt.js in place of success, it keeps the library from acknowledging a message itself. */
const ACKNOWLEDGED_LATER = new Error('Acknowledged once it is stored');

/** Comes back with what we publish, which tells it from what a device says. */
const OUR_MARK = { publisher: 'wirebench' };

export function withoutCredentials(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href;
}

/** The bus over an existing MQTT 5 broker, as one client that follows every topic and reconnects by itself. */
export class ExternalBroker implements Transport {
  retained = new RetainedMessages();
  problem?: string;
  readonly port: number;
  private readonly name: string;
  private readonly client: MqttClient;
  private retainedReader?: MqttClient;
  /** Topics retained anew since the reader began, whose replay is out of date. */
  private overtaken?: Set<string>;
  private readonly messageOrder = new MessageOrder();
  private unstored = 0;
  private following = false;
  private readonly clientId: string;
  /** Called each time that the connection is made or lost. */
  onChange = () => {};

  private constructor(
    private readonly context: TransportContext,
    private readonly url: string,
    private readonly options: IClientOptions,
  ) {
    const { port, protocol } = new URL(url);
    this.port = Number(port) || DEFAULT_PORTS[protocol]!;
    this.name = withoutCredentials(url);
    this.problem = `Connecting to the broker at ${this.name}`;
    this.clientId = this.stableClientId();
    this.client = connect(url, {
      ...options,
      clientId: this.clientId,
      clean: false,
      resubscribe: false,
      queueQoSZero: false,
      reconnectPeriod: RECONNECT_MS,
      reconnectOnConnackError: true,
      keepalive: 15,
      properties: { ...options.properties, sessionExpiryInterval: SESSION_SECONDS, receiveMaximum: UNSTORED_MESSAGES },
    });
    this.client.handleMessage = (packet, done) => {
      // Messages that were held for us wait for the store, which waits for the start to finish.
      this.onFirstAnswer();
      context.store.use(() => this.receive(packet, done));
    };
    this.client.on('connect', () => void this.follow());
    this.client.on('error', (error) => this.report(messageOf(error) || (codeOf(error) ?? 'no answer')));
    this.client.on('close', () => {
      if (!this.following) return;
      this.report('the connection was lost');
      this.following = false;
      this.onChange();
    });
  }

  static async start(context: TransportContext, settings: BrokerSettings): Promise<ExternalBroker> {
    let ca: Buffer | undefined;
    if (settings.caCertificate) {
      ca = await readFile(settings.caCertificate).catch((error) => {
        context.log.warn(`The broker's CA certificate cannot be read: ${messageOf(error)}`);
        return undefined;
      });
    }
    const broker = new ExternalBroker(context, settings.url, {
      protocolVersion: 5,
      ...(settings.username && { username: settings.username, password: settings.password }),
      ca,
      properties: { maximumPacketSize: limits.mqttPacketBytes },
    });
    await new Promise<void>((resolve) => {
      broker.onFirstAnswer = resolve;
      setTimeout(resolve, FIRST_ANSWER_MS).unref();
    });
    return broker;
  }

  private onFirstAnswer = () => {};

  get running() {
    return this.following;
  }

  async publish(topic: string, payload: Buffer, { retain = false, qos = 0 }: PublishOptions): Promise<void> {
    if (!this.client.connected) throw new AppError(503, 'broker_down', this.problem ?? 'The broker is not connected');
    await this.client.publishAsync(topic, payload, { retain, qos, properties: { userProperties: OUR_MARK } });
  }

  /** Marked with our client id, so that we pass over its echo, and another Wirebench takes it for the board's. */
  forward(topic: string, payload: Buffer, { retain = false, qos = 0 }: PublishOptions): Promise<boolean> {
    if (retain) this.retain({ topic, payload, qos });
    if (!this.client.connected) return Promise.resolve(false);
    const properties = { userProperties: { forwarder: this.clientId } };
    return new Promise((resolve) =>
      this.client.publish(topic, payload, { retain, qos, properties }, (error) => resolve(!error)),
    );
  }

  clients() {
    return [];
  }

  disconnectUser() {}

  async close(): Promise<void> {
    this.following = false;
    await Promise.all([this.retainedReader?.endAsync(true), this.client.endAsync(true)]);
  }

  private stableClientId(): string {
    const { state } = this.context;
    const id = state.under<string>('clientId')[0]?.[1] ?? `wirebench-${randomBytes(6).toString('hex')}`;
    state.set('clientId', () => id);
    return id;
  }

  private report(cause: string): void {
    const hint = /protocol version/i.test(cause) ? ' It must speak MQTT 5.' : '';
    const problem = `The broker at ${this.name} cannot be used (${cause}).${hint} Trying again.`;
    if (problem !== this.problem) this.context.log.warn(problem);
    this.problem = problem;
    this.onFirstAnswer();
  }

  /** This subscription gets no replays, so all that it brings is fresh and its retain flag is the publisher's. */
  private async follow(): Promise<void> {
    try {
      await this.client.subscribeAsync('#', { qos: 1, rap: true, rh: 2 });
    } catch (error) {
      return this.report(`it refused the subscription to #: ${messageOf(error)}`);
    }
    this.following = true;
    this.problem = undefined;
    this.readRetained();
    this.onChange();
    this.onFirstAnswer();
  }

  /** Copies the broker's retained messages over a second, short connection. */
  private readRetained(): void {
    this.retainedReader?.end(true);
    const reader = (this.retainedReader = connect(this.url, { ...this.options, reconnectPeriod: 0 }));
    const overtaken = (this.overtaken = new Set());
    const retained = (this.retained = new RetainedMessages());
    const quiet = setTimeout(() => {
      reader.end(true);
      if (this.overtaken === overtaken) this.overtaken = undefined;
    }, RETAINED_QUIET_MS).unref();
    reader.on('error', () => {});
    reader.on('connect', () => reader.subscribe('#', () => quiet.refresh()));
    reader.on('message', (topic, payload, { retain, qos }) => {
      if (!retain || overtaken.has(topic) || isCoreTopic(topic)) return;
      quiet.refresh();
      retained.set({ topic, payload, qos }, false);
      this.context.deliver({ topic, payload, retained: true });
    });
  }

  private retain(message: RetainedMessage): void {
    this.retained.set(message);
    this.overtaken?.add(message.topic);
  }

  /** mqtt.js hands over one message at a time. Taking the next before this one is stored lets them share a sync. */
  private receive(packet: IPublishPacket, takeNext: (error?: Error) => void): void {
    const { topic, qos, retain, messageId = 0 } = packet;
    const payload = packet.payload as Buffer;
    const { stream } = this.client;
    const goOn = () => takeNext(qos === 1 ? ACKNOWLEDGED_LATER : undefined);
    const marks = packet.properties?.userProperties;
    const isOurs = isCoreTopic(topic) || marks?.forwarder === this.clientId;
    const from = marks?.publisher === OUR_MARK.publisher ? 'user' : undefined;
    const mustWait = ++this.unstored >= UNSTORED_MESSAGES;
    this.messageOrder.after(
      isOurs ? undefined : this.context.store.current?.(topic, payload, retain, from ?? 'unknown'),
      (error) => {
        this.unstored--;
        if (error && qos > 0) {
          // Unacknowledged, it comes again on the next connection.
          stream.destroy();
          this.report(`a message could not be stored: ${messageOf(error)}`);
        } else {
          if (qos === 1 && stream.writable) stream.write(Buffer.of(0x40, 2, messageId >> 8, messageId & 0xff));
          if (retain && !isOurs) this.retain({ topic, payload, qos });
          const clears = retain && payload.length === 0;
          if (!isOurs) this.context.deliver({ topic, payload, retained: false, from, ...(clears && { clears }) });
        }
        if (mustWait) goOn();
      },
    );
    if (!mustWait) goOn();
  }
}
