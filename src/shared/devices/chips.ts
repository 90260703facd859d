import type { ChipFamily } from './configuration';

/** What the silicon can do, whatever board it sits on. Pins are GPIO numbers. */
export interface Chip {
  family: ChipFamily;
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
}

const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** ESPHome's number for the ESP8266's analog input, which is no GPIO. */
export const ESP8266_A0 = 17;

/** Wakes an ESP8266 from deep sleep, and can do little else. */
export const ESP8266_RTC_PIN = 16;

const ESP32_ADC2 = [0, 2, 4, ...range(12, 15), ...range(25, 27)];

export const chips: Record<ChipFamily, Chip> = {
  ESP32: {
    family: 'ESP32',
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
  },
  'ESP32-S2': {
    family: 'ESP32-S2',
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
  },
  'ESP32-S3': {
    family: 'ESP32-S3',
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
  },
  'ESP32-C3': {
    family: 'ESP32-C3',
    variant: 'esp32c3',
    gpios: range(0, 21),
    flash: range(12, 17),
    inputOnly: [],
    strapping: [2, 8, 9],
    console: [18, 19, 20, 21],
    adc1: range(0, 4),
    adc2: [5],
    wake: range(0, 5),
    i2c: { buses: 1, sda: 6, scl: 7 },
    uarts: 2,
    hasUsb: true,
    rmt: { channels: 2, symbols: 48 },
    ledcChannels: 6,
    bluetooth: true,
  },
  ESP8266: {
    family: 'ESP8266',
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
  },
};

export const isEsp8266 = (chip: Chip) => chip.family === 'ESP8266';

export const pinName = (chip: Chip, gpio: number) => (isEsp8266(chip) && gpio === ESP8266_A0 ? 'A0' : `GPIO${gpio}`);

const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, '');

export const chipNamed = (name: string): Chip | undefined =>
  Object.values(chips).find(({ family }) => lettersOf(family) === lettersOf(name));
