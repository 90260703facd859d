/** What the silicon can do, whatever board it sits on. Pins are GPIO numbers. */
export interface ChipRow {
  /** ESPHome's `variant`; the ESP8266 has a section of its own instead. */
  variant?: string;
  gpios: number[];
  flash: number[];
  /** Taken on modules that have octal PSRAM. */
  psram?: number[];
  /** These have no pull resistors either. */
  inputOnly: number[];
  strapping: number[];
  console: number[];
  adc1: number[];
  adc2: number[];
  hasUnreliableAdc2?: true;
  wake: number[];
  i2c: { buses: number; sda: number; scl: number };
  /** The log may take one of them. */
  uarts: number;
  /** It has a USB port of its own, which needs no serial adapter. */
  hasUsb?: true;
  /** Transmit channels, and the symbols of memory that each has. */
  rmt?: { channels: number; symbols: number };
  ledcChannels?: number;
  pulseCounters?: number;
  bluetooth: boolean;
  /** The id in its images' headers, and where in flash it starts from. */
  image: { id?: number; bootloaderAt: number };
  /** Addresses of registers, on a chip whose own USB port needs more than the reset lines. */
  reset?: {
    watchdog: { config: number; timeout: number; lock: number };
    /** With USB JTAG, over which a reset leaves both watchdogs running. */
    superWatchdog?: { config: number; lock: number; key: number; autoFeedBit: number };
    /** `staysForced` if the "stay in download mode" bit of `options` outlasts a reset. */
    usbOtg?: { straps: number; options: number; staysForced?: true };
  };
  /** What a flasher can observe of it, and so what a simulated board shows. */
  rom: {
    magic: number;
    /** The first of the fuses that hold its MAC. */
    mac: number;
    /** Where the count of flash encryptions begins. */
    encryption?: { fuse: number; bit: number };
    /** The form of its answer to "get security info". A chip that has none is asked for `secureBootFuse`. */
    securityInfo?: 'short' | 'with-chip-id';
    secureBootFuse?: number;
    spi: { base: number; user2: number; data: number };
    others?: [address: number, value: number][];
  };
}

const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** ESPHome's number for the ESP8266's analog input, which is no GPIO. */
export const ESP8266_A0 = 17;

/** Wakes an ESP8266 from deep sleep, and can do little else. */
export const ESP8266_RTC_PIN = 16;

const ESP32_ADC2 = [0, 2, 4, ...range(12, 15), ...range(25, 27)];

/** One row a chip, under the name that esptool gives it. The designer, the flasher and the simulator all read it. */
export const CHIP_TABLE = {
  ESP32: {
    variant: 'esp32',
    gpios: [...range(0, 19), ...range(21, 23), ...range(25, 27), ...range(32, 39)],
    flash: range(6, 11),
    inputOnly: range(34, 39),
    strapping: [0, 2, 5, 12, 15],
    console: [1, 3],
    adc1: range(32, 39),
    adc2: ESP32_ADC2,
    wake: [...ESP32_ADC2, ...range(32, 39)],
    i2c: { buses: 2, sda: 21, scl: 22 },
    uarts: 3,
    rmt: { channels: 8, symbols: 64 },
    ledcChannels: 16,
    pulseCounters: 8,
    bluetooth: true,
    image: { id: 0, bootloaderAt: 0x1000 },
    rom: {
      magic: 0x00f01d83,
      mac: 0x3ff5a004,
      encryption: { fuse: 0x3ff5a000, bit: 20 },
      secureBootFuse: 0x3ff5a018,
      spi: { base: 0x3ff42000, user2: 0x24, data: 0x80 },
      // Package D0WD, revision 3, rated for 240 MHz, and the divider that a 40 MHz crystal gives at 115200 baud.
      others: [
        [0x3ff5a00c, 0xa200],
        [0x3ff5a014, 1 << 20],
        [0x3ff6607c, 2 ** 31],
        [0x3ff40014, 347],
      ],
    },
  },
  'ESP32-S2': {
    variant: 'esp32s2',
    gpios: [...range(0, 21), ...range(26, 46)],
    flash: range(26, 32),
    inputOnly: [46],
    strapping: [0, 45, 46],
    console: [19, 20, 43, 44],
    adc1: range(1, 10),
    adc2: range(11, 20),
    wake: range(0, 21),
    i2c: { buses: 2, sda: 8, scl: 9 },
    uarts: 2,
    hasUsb: true,
    rmt: { channels: 4, symbols: 64 },
    ledcChannels: 8,
    pulseCounters: 4,
    bluetooth: false,
    image: { id: 2, bootloaderAt: 0x1000 },
    reset: {
      watchdog: { config: 0x3f408094, timeout: 0x3f408098, lock: 0x3f4080ac },
      usbOtg: { straps: 0x3f404038, options: 0x3f408128 },
    },
    rom: {
      magic: 0x7c6,
      mac: 0x3f41a044,
      encryption: { fuse: 0x3f41a034, bit: 18 },
      securityInfo: 'short',
      spi: { base: 0x3f402000, user2: 0x20, data: 0x58 },
    },
  },
  'ESP32-S3': {
    variant: 'esp32s3',
    gpios: [...range(0, 21), ...range(26, 48)],
    flash: range(26, 32),
    psram: range(33, 37),
    inputOnly: [],
    strapping: [0, 3, 45, 46],
    console: [19, 20, 43, 44],
    adc1: range(1, 10),
    adc2: range(11, 20),
    wake: range(0, 21),
    i2c: { buses: 2, sda: 8, scl: 9 },
    uarts: 3,
    hasUsb: true,
    rmt: { channels: 4, symbols: 48 },
    ledcChannels: 8,
    pulseCounters: 4,
    bluetooth: true,
    image: { id: 9, bootloaderAt: 0 },
    reset: {
      watchdog: { config: 0x60008098, timeout: 0x6000809c, lock: 0x600080b0 },
      superWatchdog: { config: 0x600080b4, lock: 0x600080b8, key: 0x8f1d312a, autoFeedBit: 31 },
      usbOtg: { straps: 0x60004038, options: 0x6000812c, staysForced: true },
    },
    rom: {
      magic: 0x9,
      mac: 0x60007044,
      encryption: { fuse: 0x60007034, bit: 18 },
      securityInfo: 'with-chip-id',
      spi: { base: 0x60002000, user2: 0x20, data: 0x58 },
    },
  },
  'ESP32-C3': {
    variant: 'esp32c3',
    gpios: range(0, 21),
    flash: range(12, 17),
    inputOnly: [],
    strapping: [2, 8, 9],
    console: [18, 19, 20, 21],
    adc1: range(0, 4),
    adc2: [5],
    hasUnreliableAdc2: true,
    wake: range(0, 5),
    i2c: { buses: 1, sda: 6, scl: 7 },
    uarts: 2,
    hasUsb: true,
    rmt: { channels: 2, symbols: 48 },
    ledcChannels: 6,
    bluetooth: true,
    image: { id: 5, bootloaderAt: 0 },
    reset: {
      watchdog: { config: 0x60008090, timeout: 0x60008094, lock: 0x600080a8 },
      superWatchdog: { config: 0x600080ac, lock: 0x600080b0, key: 0x8f1d312a, autoFeedBit: 31 },
    },
    rom: {
      magic: 0x1b31506f,
      mac: 0x60008844,
      encryption: { fuse: 0x60008834, bit: 18 },
      securityInfo: 'with-chip-id',
      spi: { base: 0x60002000, user2: 0x20, data: 0x58 },
      // Revision 0.4.
      others: [[0x60008850, 4 << 18]],
    },
  },
  ESP8266: {
    gpios: range(0, 17),
    flash: range(6, 11),
    inputOnly: [ESP8266_A0],
    strapping: [0, 2, 15],
    console: [1, 3],
    adc1: [ESP8266_A0],
    adc2: [],
    wake: [],
    i2c: { buses: 1, sda: 4, scl: 5 },
    // Serial ports are made in software here, on any pins.
    uarts: Infinity,
    bluetooth: false,
    image: { bootloaderAt: 0 },
    rom: {
      magic: 0xfff0c101,
      mac: 0x3ff00050,
      spi: { base: 0x60000200, user2: 0x24, data: 0x40 },
      // The divider that a 26 MHz crystal gives, doubled.
      others: [[0x60000014, 451]],
    },
  },
} satisfies Record<string, ChipRow>;
