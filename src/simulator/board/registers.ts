import type { ChipModel } from './chips';

const START_SPI_COMMAND = 1 << 18;
const READ_FLASH_ID = 0x9f;
/** Winbond's manufacturer and memory type. The third byte of the id is the size as a power of two. */
const FLASH_MAKE = 0x40ef;

/** A chip's registers: plain memory, but for the SPI unit through which flashers ask the flash for its size. */
export class Registers {
  private readonly values: Map<number, number>;

  constructor(
    private readonly model: ChipModel,
    mac: Uint8Array,
    encrypted: boolean,
    private readonly flashSize: number,
  ) {
    this.values = new Map(model.registers(mac, encrypted));
  }

  /** Enabled, and locked again. */
  get isWatchdogSet(): boolean {
    const { watchdog } = this.model;
    return watchdog !== undefined && this.read(watchdog.config) >>> 31 === 1 && this.read(watchdog.lock) === 0;
  }

  read(address: number): number {
    return this.values.get(address) ?? 0;
  }

  write(address: number, value: number, mask: number): void {
    const { base, user2, data } = this.model.spi;
    if (address === base && value & START_SPI_COMMAND) {
      const asksForId = (this.read(base + user2) & 0xff) === READ_FLASH_ID;
      this.values.set(base + data, asksForId ? (Math.log2(this.flashSize) << 16) | FLASH_MAKE : 0);
    } else this.values.set(address, ((this.read(address) & ~mask) | (value & mask)) >>> 0);
  }
}
