import { isEsp8266, type Chip } from '@shared/definitions/chips';

const MAGIC_REGISTER = 0x40001000;
const START_SPI_COMMAND = 1 << 18;
const READ_FLASH_ID = 0x9f;
/** Winbond's manufacturer and memory type. The third byte of the id is the size as a power of two. */
const FLASH_MAKE = 0x40ef;

const bigEndian = (bytes: Iterable<number>) => [...bytes].reduce((value, byte) => value * 256 + byte, 0);

function macFuses(chip: Chip, mac: Uint8Array): [address: number, value: number][] {
  const words = isEsp8266(chip)
    ? [[mac[5]!, 0, 0, 0], mac.subarray(3, 5), [], mac.subarray(0, 3)]
    : [mac.subarray(2), mac.subarray(0, 2)];
  return words.map((bytes, at) => [chip.rom.mac + 4 * at, bigEndian(bytes)]);
}

/** A chip's registers: plain memory, but for the SPI unit through which flashers ask the flash for its size. */
export class Registers {
  private readonly values: Map<number, number>;

  constructor(
    private readonly chip: Chip,
    mac: Uint8Array,
    encrypted: boolean,
    private readonly flashSize: number,
  ) {
    const { magic = 0, encryption, others = [] } = chip.rom;
    this.values = new Map([[MAGIC_REGISTER, magic], ...macFuses(chip, mac)]);
    for (const [address, bits] of others) this.values.set(address, (this.read(address) | bits) >>> 0);
    if (encryption && encrypted) this.values.set(encryption.fuse, 1 << encryption.bit);
  }

  /** Enabled, and locked again. */
  get isWatchdogSet(): boolean {
    const watchdog = this.chip.reset?.watchdog;
    return watchdog !== undefined && this.read(watchdog.config) >>> 31 === 1 && this.read(watchdog.lock) === 0;
  }

  read(address: number): number {
    return this.values.get(address) ?? 0;
  }

  write(address: number, value: number, mask: number): void {
    const { base, user2, data } = this.chip.rom.spi;
    if (address === base && value & START_SPI_COMMAND) {
      const asksForId = (this.read(base + user2) & 0xff) === READ_FLASH_ID;
      this.values.set(base + data, asksForId ? (Math.log2(this.flashSize) << 16) | FLASH_MAKE : 0);
    } else this.values.set(address, ((this.read(address) & ~mask) | (value & mask)) >>> 0);
  }
}
