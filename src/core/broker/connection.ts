import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { inMegabytes, limits } from '@shared/api/limits';
import type { Identity } from './access-rules';
import { PacketMeter } from './packet-meter';
import type { DeviceConnection } from './transport';
import { MessageOrder } from './message-order';
import { TopicCache } from './topic-cache';
import type { Will } from './wills';

const UNSENT_BYTES = 8 * 1024 * 1024;
const GOODBYE_MS = 1000;
/** A packet is written in pieces of a few bytes, for which a loop is quicker than a call. */
const COPIED_BY_HAND = 48;

/** The only text in a packet that a broker sends is its topic. */
const topicBytes = new TopicCache((topic) => new TextEncoder().encode(topic));

function join(pieces: Uint8Array[], length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let end = 0;
  for (const piece of pieces) {
    if (piece.length > COPIED_BY_HAND) bytes.set(piece, end);
    else for (let at = 0; at < piece.length; at++) bytes[end + at] = piece[at]!;
    end += piece.length;
  }
  return bytes;
}

/**
 * Stands between a socket and Aedes. It refuses an oversized packet by its header, sends all that one turn of the
 * event loop wrote in one system call, and never makes Aedes wait: a client that stops reading is dropped instead.
 */
export class Connection extends Duplex {
  readonly address: string;
  readonly since = Date.now();
  /** Set once the client has signed in. */
  identity?: Identity;
  clientId = '';
  /** Each subscription, and whether it was made on this connection rather than resumed with its session. */
  readonly filters = new Map<string, boolean>();
  /** The devices that it is the own connection of: the one that signed in, or those that it spoke as anonymously. */
  readonly devices = new Map<string, DeviceConnection>();
  will?: Will;
  private unsent: Uint8Array[] = [];
  private unsentBytes = 0;
  readonly messageOrder = new MessageOrder();

  constructor(
    private readonly socket: Socket,
    readonly tls: boolean,
    private readonly onRefusal: (connection: Connection, reason: string) => void,
  ) {
    super();
    // Aedes would cork the stream for each packet, and queue a tick to uncork it. `write` does that job.
    Object.assign(this, { cork: undefined });
    this.address = socket.remoteAddress?.replace(/^::ffff:/, '') ?? '';
    const meter = new PacketMeter();
    socket.setNoDelay(true);
    socket.on('data', (chunk: Buffer) => {
      if (this.destroyed) return;
      if (meter.longestIn(chunk) > limits.mqttPacketBytes) {
        this.cutOff(`Sent a packet over the limit of ${inMegabytes(limits.mqttPacketBytes)}`);
      } else if (!this.push(chunk)) socket.pause();
    });
    // What was received before the socket closed is still read.
    socket.on('error', () => {});
    socket.on('close', () => this.push(null));
  }

  override _read(): void {
    this.socket.resume();
  }

  override write(chunk: string | Uint8Array): boolean {
    const piece = typeof chunk === 'string' ? topicBytes.get(chunk) : chunk;
    this.unsentBytes += piece.length;
    if (this.unsent.push(piece) === 1) setImmediate(() => this.flush());
    return true;
  }

  override _destroy(_error: Error | null, done: (error: Error | null) => void): void {
    this.flush();
    this.socket.destroySoon();
    setTimeout(() => this.socket.destroy(), GOODBYE_MS).unref();
    done(null);
  }

  private flush(): void {
    const bytes = join(this.unsent, this.unsentBytes);
    this.unsent = [];
    this.unsentBytes = 0;
    if (bytes.length === 0 || !this.socket.writable) return;
    if (this.socket.writableLength <= UNSENT_BYTES) this.socket.write(bytes);
    else this.cutOff(`Stopped reading, with over ${inMegabytes(UNSENT_BYTES)} waiting for it`);
  }

  private cutOff(reason: string): void {
    this.onRefusal(this, reason);
    this.socket.destroy();
    this.destroy();
  }
}
