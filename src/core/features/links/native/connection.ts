import { isIP, type Socket } from 'node:net';
import {
  encodeProtoFields,
  EspHomeClient,
  extractNumberField,
  extractStringField,
  MessageType,
  type EspHomeClientOptions,
} from 'esphome-client';
import { hostnameSchema } from '@shared/entities/device';
import { nativeAddressIn } from '@shared/links/native-address';
import type { NativeBoard } from '@shared/links/native-link';
import { NativeEntities, type ListedEntity } from '@shared/profile/native-entities';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { MOST_ENTITIES } from '@shared/profile/profile';
import { resolveHost } from '../../../network/mdns';
import { failureOf } from './failures';
import { gatherReads } from './gathered-reads';
import { commandFor, decode, entityIn, stateIn, varint } from './messages';
import { NativeError } from './native-error';
import { fillRuntimeGaps } from './runtime-gaps';

export interface NativeTarget {
  address: string;
  key?: string;
}

type Publish = (endpoint: string, payload: string) => void;
type Transport = Awaited<ReturnType<NonNullable<EspHomeClientOptions['transportFactory']>>> & { socket: Socket };

const FRAME_BYTES = 64 * 1024;
const LISTING_BYTES = 2 * 1024 * 1024;
const UNSENT_BYTES = 1024 * 1024;
/** In messages, where each 256 bytes count as one more. No chip comes near it. */
const ALLOWANCE = { perSecond: 2000, burst: 20_000 };
const CONNECT_MS = 15_000;
const BEAT_MS = 5000;
const BEATS = { ping: 2, giveUp: 6 };
/** Nothing is held back at first: a page waits for these, and a sleeper is soon gone. */
const FIRST_STATES_MS = 2000;
const GOODBYE_MS = 300;
/** `esphome-client`'s own list of levels lacks CONFIG, so its DEBUG is one too low. */
const DEBUG_LEVEL = 5;
const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

const factOf = (text = '') => text.slice(0, 100).replace(/\p{Cc}/gu, ' ');
const macOf = (text = '') =>
  /^([0-9a-f]{2}:?){6}$/i.test(text) ? text.toUpperCase().match(/\w\w/g)!.join(':') : undefined;

/**
 * One connection to a board. The library frames, encrypts, greets and answers pings. Entities, states and logs are taken
 * from its transport before it sees them, and all that comes is held to limits.
 */
export class NativeConnection {
  board!: NativeBoard;
  entities!: NativeEntities;
  /** The address that the name led to. */
  ip?: string;
  /** With nothing if either side said goodbye. */
  readonly ended: Promise<NativeError | undefined>;
  private onEnd!: (failure?: NativeError) => void;
  private readonly stopping = new AbortController();
  private client?: EspHomeClient;
  private transport?: Transport;
  private readonly listed: ListedEntity[] = [];
  private listedBytes = 0;
  private isListed = false;
  private publish?: Publish;
  /** What came before anyone listened. */
  private early: [type: number, payload: Buffer][] = [];
  private allowance = { left: ALLOWANCE.burst, at: performance.now() };
  private silentBeats = 0;
  private beat?: NodeJS.Timeout;
  private gathering?: NodeJS.Timeout;
  private handshake: { mac?: string; error?: unknown } = {};

  private constructor(readonly target: NativeTarget) {
    this.ended = new Promise((resolve) => (this.onEnd = resolve));
  }

  /** Resolves once the board has listed its entities, or throws a `NativeError`. */
  static async open(target: NativeTarget, signal?: AbortSignal): Promise<NativeConnection> {
    const connection = new NativeConnection(target);
    const abort = () => connection.end();
    const timer = setTimeout(() => connection.fail(connection.timeout()), CONNECT_MS);
    signal?.addEventListener('abort', abort);
    try {
      signal?.throwIfAborted();
      await connection.connect();
      return connection;
    } catch (error) {
      connection.fail(error);
      throw (
        (await connection.ended) ?? new NativeError('unreachable', `The device at ${target.address} is going away.`)
      );
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Gives each state and log line as ESPHome's MQTT client would publish it. */
  listen(publish: Publish): void {
    this.publish = publish;
    this.send(MessageType.SUBSCRIBE_LOGS_REQUEST, encodeProtoFields([varint(1, DEBUG_LEVEL)]));
    try {
      for (const [type, payload] of this.early.splice(0)) this.hear(type, payload, publish);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Without a goodbye the board would log a warning. */
  async close(): Promise<void> {
    this.publish = () => {};
    await this.client?.disconnectAsync();
    this.end();
  }

  private async connect(): Promise<void> {
    const { signal } = this.stopping;
    const { host, port } = nativeAddressIn(this.target.address)!;
    await fillRuntimeGaps();
    const client = (this.client = new EspHomeClient({
      host: await resolveHost(host, signal),
      port,
      psk: this.target.key,
      clientId: 'Wirebench',
      logger: QUIET,
      reconnect: false,
      keepAlive: false,
      maxFrameBytes: FRAME_BYTES,
      maxRecvBufferBytes: 4 * FRAME_BYTES,
      handshakeTimeoutMs: 2 * CONNECT_MS,
      gracefulDisconnectTimeoutMs: GOODBYE_MS,
    }));
    // The library exports no transport to wrap, so this private method is the one way in. Its version is pinned for that.
    const inner = client as unknown as { openTransport(signal: AbortSignal): Promise<Transport> };
    const openTransport = inner.openTransport.bind(client);
    inner.openTransport = async (opening) => {
      // It asks a second time to try without the key.
      if (this.transport) throw this.handshake.error;
      return this.tap(await openTransport(opening));
    };
    client.on(
      'lifecycle',
      (event) => event.kind === 'disconnect' && (event.cause ? this.fail(event.cause) : this.end()),
    );
    await client.connect({ signal });
    signal.throwIfAborted();

    const info = client.deviceInfo()!;
    const [name, mac] = [hostnameSchema.safeParse(info.name).data, macOf(info.macAddress)];
    if (!name || !mac) throw new Error(`It gives no valid ${name ? 'MAC address' : 'name'}.`);
    const [model, esphome, compiled] = [factOf(info.model), factOf(info.esphomeVersion), factOf(info.compilationTime)];
    this.board = { name, mac, model, esphome, compiled, sleeps: info.hasDeepSleep === true };
    const subDevices = new Map(client.subDevices().map((each) => [each.id, factOf(each.name)]));
    const listing = { name, esphome, friendlyName: factOf(info.friendlyName), subDevices, entities: this.listed };
    this.entities = new NativeEntities(listing, (entity, fields) => this.send(...commandFor(entity, fields)));
    this.gathering = setTimeout(() => this.transport!.socket && gatherReads(this.transport!.socket), FIRST_STATES_MS);
    this.beat = setInterval(() => this.checkForLife(), BEAT_MS);
  }

  private tap(transport: Transport): Transport {
    this.transport = transport;
    const { remoteAddress = '' } = transport.socket.setNoDelay();
    this.ip = isIP(remoteAddress) ? remoteAddress : undefined;
    const nextFrame = transport.nextNoiseHandshakeFrame.bind(transport);
    transport.nextNoiseHandshakeFrame = async (signal) => {
      const frame = await nextFrame(signal).catch((error: unknown) => Promise.reject((this.handshake.error = error)));
      // The first names the board before any key is tried, which tells another board from a wrong key.
      this.handshake.mac ??= macOf(frame.toString('latin1').split('\0')[1]);
      return frame;
    };
    const messages = transport[Symbol.asyncIterator]();
    const next = async () => {
      for (;;) {
        const result = await messages.next();
        try {
          if (result.done || this.isLibrarys(result.value.type, result.value.payload)) return result;
        } catch (error) {
          this.fail(error);
          throw error;
        }
      }
    };
    transport[Symbol.asyncIterator] = () => ({ ...messages, next });
    return transport;
  }

  /** Takes a message, unless it is one of those that keep the session going. */
  private isLibrarys(type: number, payload: Buffer): boolean {
    this.silentBeats = 0;
    this.spend(1 + (payload.length >> 8));
    switch (type) {
      case MessageType.CONNECT_RESPONSE:
        if (!extractNumberField(decode(payload), 1)) return true;
        throw new NativeError(
          'password_needed',
          `The device at ${this.target.address} needs an API password, which ESPHome has retired. Update it with an encryption key in its place.`,
        );
      case MessageType.LIST_ENTITIES_DONE_RESPONSE:
        return (this.isListed = true);
      case MessageType.HELLO_RESPONSE:
      case MessageType.DEVICE_INFO_RESPONSE:
      case MessageType.PING_REQUEST:
      case MessageType.GET_TIME_REQUEST:
      case MessageType.DISCONNECT_REQUEST:
      case MessageType.DISCONNECT_RESPONSE:
        return true;
    }
    if (!this.isListed) this.list(type, payload);
    else if (this.publish) this.hear(type, payload, this.publish);
    else this.early.push([type, payload]);
    return false;
  }

  private list(type: number, payload: Buffer): void {
    const entity = entityIn(type, payload);
    if (!entity) return;
    if (this.listed.push(entity) > MOST_ENTITIES) throw new Error(`It lists more than ${MOST_ENTITIES} entities.`);
    if ((this.listedBytes += payload.length) > LISTING_BYTES) throw new Error('Its list of entities is over 2 MB.');
  }

  private hear(type: number, payload: Buffer, publish: Publish): void {
    if (type === MessageType.SUBSCRIBE_LOGS_RESPONSE)
      return publish(DEVICE_ENDPOINTS.log, extractStringField(decode(payload), 3) ?? '');
    const state = stateIn(type, payload);
    if (state) this.entities.report(...state, publish);
  }

  private spend(cost: number): void {
    const [{ left, at }, now] = [this.allowance, performance.now()];
    this.allowance = {
      left: Math.min(ALLOWANCE.burst, left + ((now - at) / 1000) * ALLOWANCE.perSecond) - cost,
      at: now,
    };
    if (this.allowance.left < 0) throw new Error(`It sends more than ${ALLOWANCE.perSecond} messages a second.`);
  }

  private send(type: number, payload: Buffer): void {
    if (!this.stopping.signal.aborted) this.transport!.send(type, payload).catch(() => {});
  }

  /** It counts beats and reads no clock, so a laptop that has slept still asks before it gives up. */
  private checkForLife(): void {
    const { address } = this.target;
    if (this.transport!.socket?.writableLength > UNSENT_BYTES)
      this.fail(new Error('It does not read what it is sent.'));
    else if (++this.silentBeats > BEATS.giveUp)
      this.fail(
        new NativeError(
          'silent',
          `The device at ${address} has been silent for ${(BEATS.giveUp * BEAT_MS) / 1000} s, and answers no ping.`,
        ),
      );
    else if (this.silentBeats > BEATS.ping) this.client!.sendPing();
  }

  private timeout(): unknown {
    if (!this.transport) return Object.assign(new Error('No answer'), { code: 'ETIMEDOUT' });
    return new NativeError(
      'silent',
      `${this.target.address} takes the connection, but does not answer as an ESPHome device would.`,
    );
  }

  private fail(error: unknown): void {
    this.end(failureOf(error, this.target.address, this.handshake.mac));
  }

  private end(failure?: NativeError): void {
    if (this.stopping.signal.aborted) return;
    this.onEnd(failure);
    this.stopping.abort();
    clearInterval(this.beat);
    clearTimeout(this.gathering);
    this.client?.disconnect();
    this.transport?.[Symbol.dispose]();
  }
}
