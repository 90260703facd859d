/** Follows MQTT's framing through a byte stream, to learn each packet's length from its first five bytes. */
export class PacketMeter {
  private bodyLeft = 0;
  /** How many length bytes have been read, or -1 before the type byte. */
  private lengthBytes = -1;
  private length = 0;

  /** The longest body that a header in this chunk announces. */
  longestIn(chunk: Uint8Array): number {
    let longest = 0;
    for (let at = 0; at < chunk.length;) {
      if (this.bodyLeft > 0) {
        const taken = Math.min(this.bodyLeft, chunk.length - at);
        this.bodyLeft -= taken;
        at += taken;
      } else if (this.lengthBytes < 0) {
        this.lengthBytes = this.length = 0;
        at++;
      } else {
        const byte = chunk[at++]!;
        this.length += (byte & 0x7f) * 128 ** this.lengthBytes++;
        if (byte & 0x80) {
          if (this.lengthBytes === 4) return Infinity;
          continue;
        }
        longest = Math.max(longest, this.length);
        this.bodyLeft = this.length;
        this.lengthBytes = -1;
      }
    }
    return longest;
  }
}
