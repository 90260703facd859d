import { setTimeout as sleep } from 'node:timers/promises';

const BITS_PER_BYTE = 10;

/** Makes bytes take as long as they would on a UART. */
export class WireClock {
  private freeAt = 0;

  /** `sentAt` is when the bytes were ready to go, which may be before their turn came. */
  async carry(byteCount: number, baudRate: number, sentAt = performance.now()): Promise<void> {
    this.freeAt = Math.max(this.freeAt, sentAt) + (byteCount * BITS_PER_BYTE * 1000) / baudRate;
    const wait = this.freeAt - performance.now();
    // A timer cannot wait for less; the debt stays on the clock and is paid with later bytes.
    if (wait >= 1) await sleep(wait);
  }
}
