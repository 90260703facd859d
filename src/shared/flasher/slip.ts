const END = 0xc0;
const ESCAPE = 0xdb;
const ESCAPED_END = 0xdc;
const ESCAPED_ESCAPE = 0xdd;
/** A packet's length field has 16 bits, so anything longer is noise. */
const MAX_PACKET = 0x10008;

export function slipEncode(packet: Uint8Array): Uint8Array {
  const frame = new Uint8Array(packet.length * 2 + 2);
  let length = 0;
  frame[length++] = END;
  for (const byte of packet) {
    if (byte === END || byte === ESCAPE) {
      frame[length++] = ESCAPE;
      frame[length++] = byte === END ? ESCAPED_END : ESCAPED_ESCAPE;
    } else frame[length++] = byte;
  }
  frame[length++] = END;
  return frame.slice(0, length);
}

/** Every END byte closes a packet, so noise yields a junk packet and the next real one is still found. */
export class SlipDecoder {
  private readonly packet = new Uint8Array(MAX_PACKET);
  private length = 0;
  private escaping = false;

  push(bytes: Uint8Array): Uint8Array[] {
    const packets: Uint8Array[] = [];
    for (const byte of bytes) {
      if (byte === END) {
        if (this.length > 0) packets.push(this.packet.slice(0, this.length));
        this.clear();
      } else if (byte === ESCAPE) this.escaping = true;
      else {
        if (this.length === MAX_PACKET) this.length = 0;
        this.packet[this.length++] = this.escaping ? (byte === ESCAPED_END ? END : ESCAPE) : byte;
        this.escaping = false;
      }
    }
    return packets;
  }

  clear(): void {
    this.length = 0;
    this.escaping = false;
  }
}
