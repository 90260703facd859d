export const PacketType = { state: 1, error: 2, command: 3, result: 4 } as const;
export const ImprovCommand = { setWifi: 1, getState: 2, getInfo: 3, getNetworks: 4 } as const;
export const ImprovState = { stopped: 0, ready: 2, joining: 3, joined: 4 } as const;
export const ImprovError = { none: 0, damaged: 1, unknownCommand: 2, cannotJoin: 3, notAuthorized: 4 } as const;

export interface Packet {
  type: number;
  data: Uint8Array;
}

const encoder = new TextEncoder();
/** The last byte is the protocol's version. A type, a length, the data and a checksum follow. */
const START = encoder.encode('IMPROV\x01');
const HEAD_BYTES = START.length + 2;
const NEWLINE = 10;

const checksum = (bytes: Iterable<number>) => [...bytes].reduce((sum, byte) => sum + byte, 0) & 0xff;

function withLength(bytes: Iterable<number>): number[] {
  const all = [...bytes];
  if (all.length > 255) throw new RangeError('That is too long for an Improv packet.');
  return [all.length, ...all];
}

export function encodePacket(type: number, data: Iterable<number>): Uint8Array {
  const bytes = [...START, type, ...withLength(data)];
  return Uint8Array.of(...bytes, checksum(bytes), NEWLINE);
}

/** The data of a command or of its result. */
export const encodeCall = (command: number, texts: string[] = []) =>
  Uint8Array.of(command, ...withLength(texts.flatMap((text) => withLength(encoder.encode(text)))));

/** Nothing if the lengths do not add up. A byte beyond them is allowed, since ESPHome sends one. */
export function decodeCall(data: Uint8Array): { command: number; texts: string[] } | undefined {
  const [command, length] = data;
  if (command === undefined || length === undefined || 2 + length > data.length) return undefined;
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const texts = [];
  for (let at = 2; at < 2 + length;) {
    const end = at + 1 + data[at]!;
    if (end > 2 + length) return undefined;
    texts.push(decoder.decode(data.subarray(at + 1, end)));
    at = end;
  }
  return { command, texts };
}

/** Parts the packets from the log that shares their port. A packet may begin in the middle of a line. */
export class PacketReader {
  /** What may still become a packet: 264 bytes at most. */
  private held = new Uint8Array(0);

  push(chunk: Uint8Array): { packets: Packet[]; log: Uint8Array } {
    const bytes = new Uint8Array(this.held.length + chunk.length);
    bytes.set(this.held);
    bytes.set(chunk, this.held.length);
    const packets: Packet[] = [];
    const log: number[] = [];
    let at = 0;
    while (at < bytes.length) {
      const end = packetEnd(bytes, at);
      if (end === 'unfinished') break;
      if (end === 'none') log.push(bytes[at++]!);
      else {
        packets.push({ type: bytes[at + START.length]!, data: bytes.slice(at + HEAD_BYTES, end - 1) });
        at = end;
      }
    }
    this.held = bytes.slice(at);
    return { packets, log: Uint8Array.from(log) };
  }

  /** Gives up on an unfinished packet, such as one that a restart cut short, and reads what came behind it. */
  skipUnfinished(): ReturnType<PacketReader['push']> {
    const rest = this.held.subarray(1);
    this.held = new Uint8Array(0);
    return this.push(rest);
  }
}

function packetEnd(bytes: Uint8Array, at: number): number | 'none' | 'unfinished' {
  if (!START.every((byte, index) => (bytes[at + index] ?? byte) === byte)) return 'none';
  const last = at + HEAD_BYTES + (bytes[at + HEAD_BYTES - 1] ?? 0);
  if (last >= bytes.length) return 'unfinished';
  return checksum(bytes.subarray(at, last)) === bytes[last] ? last + 1 : 'none';
}
