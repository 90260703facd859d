import type { ChipFamily } from '@shared/devices/configuration';

/** What a flasher can observe of a chip. */
export interface ChipModel {
  /** Bytes of status at the end of the ROM's answers. */
  romStatusLength: 2 | 4;
  /** The form of its answer to "get security info", which the older chips lack. */
  securityInfo?: 'short' | 'with-chip-id';
  spi: { base: number; user2: number; data: number };
  /** The RTC watchdog's registers, on the chips that a flasher restarts with it. */
  watchdog?: { config: number; lock: number };
  registers(mac: Uint8Array, encrypted: boolean): [address: number, value: number][];
}

const MAGIC_REGISTER = 0x40001000;
/** What a 40 MHz crystal gives at 115200 baud. */
const UART_DIVIDER = 347;
const NEWER_SPI = { user2: 0x20, data: 0x58 };

const bigEndian = (bytes: Iterable<number>) => [...bytes].reduce((value, byte) => value * 256 + byte, 0);
const macRegisters = (address: number, mac: Uint8Array): [number, number][] => [
  [address, bigEndian(mac.subarray(2))],
  [address + 4, bigEndian(mac.subarray(0, 2))],
];

export const CHIP_MODELS: Record<ChipFamily, ChipModel> = {
  ESP32: {
    romStatusLength: 4,
    spi: { base: 0x3ff42000, user2: 0x24, data: 0x80 },
    registers: (mac, encrypted) => [
      [MAGIC_REGISTER, 0x00f01d83],
      [0x3ff5a000, encrypted ? 1 << 20 : 0],
      ...macRegisters(0x3ff5a004, mac),
      // Package D0WD, revision 3, rated for 240 MHz.
      [0x3ff5a00c, 0xa200],
      [0x3ff5a014, 1 << 20],
      [0x3ff6607c, 2 ** 31],
      [0x3ff40014, UART_DIVIDER],
    ],
  },
  'ESP32-S2': {
    romStatusLength: 4,
    securityInfo: 'short',
    spi: { base: 0x3f402000, ...NEWER_SPI },
    watchdog: { config: 0x3f408094, lock: 0x3f4080ac },
    registers: (mac, encrypted) => [
      [MAGIC_REGISTER, 0x7c6],
      [0x3f41a034, encrypted ? 1 << 18 : 0],
      ...macRegisters(0x3f41a044, mac),
    ],
  },
  'ESP32-S3': {
    romStatusLength: 4,
    securityInfo: 'with-chip-id',
    spi: { base: 0x60002000, ...NEWER_SPI },
    watchdog: { config: 0x60008098, lock: 0x600080b0 },
    registers: (mac, encrypted) => [
      [MAGIC_REGISTER, 0x9],
      [0x60007034, encrypted ? 1 << 18 : 0],
      ...macRegisters(0x60007044, mac),
    ],
  },
  'ESP32-C3': {
    romStatusLength: 4,
    securityInfo: 'with-chip-id',
    spi: { base: 0x60002000, ...NEWER_SPI },
    registers: (mac, encrypted) => [
      [MAGIC_REGISTER, 0x1b31506f],
      [0x60008834, encrypted ? 1 << 18 : 0],
      ...macRegisters(0x60008844, mac),
      // Revision 0.4.
      [0x60008850, 4 << 18],
    ],
  },
  ESP8266: {
    romStatusLength: 2,
    spi: { base: 0x60000200, user2: 0x24, data: 0x40 },
    registers: (mac) => [
      [MAGIC_REGISTER, 0xfff0c101],
      [0x3ff00050, bigEndian([mac[5]!, 0, 0, 0])],
      [0x3ff00054, bigEndian(mac.subarray(3, 5))],
      [0x3ff0005c, bigEndian(mac.subarray(0, 3))],
      // A 26 MHz crystal, doubled.
      [0x60000014, 451],
    ],
  },
};
