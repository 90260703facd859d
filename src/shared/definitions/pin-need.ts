import type { Params } from './part';

export interface PinNeed<P = Params> {
  label: string;
  /** `both` is driven and read; `pwm` and `interrupt` are an output and an input that need hardware behind them. */
  use: 'input' | 'interrupt' | 'output' | 'pwm' | 'both' | 'analog' | 'wake';
  optional?: boolean;
  /** Parts whose bus pins are the same share that bus. */
  bus?: 'i2c' | 'spi' | 'one_wire' | 'modbus' | 'uart';
  /** It may be a pin of a port expander. */
  expandable?: boolean;
  /** The only GPIOs that will do, by ESPHome's name for the chip. */
  only?: Record<string, number[]>;
  /** The GPIO that ESPHome takes when none is given. */
  fallback?: number;
  /** Its user has said that others may use the pin too. */
  mayShare?: boolean;
  /** It is written in a way that only ESPHome may be able to read, such as a substitution. */
  isOpaque?: boolean;
  pull?(params: P): string;
}

export const I2C_PINS = {
  sda: { label: 'SDA', use: 'both', bus: 'i2c' },
  scl: { label: 'SCL', use: 'both', bus: 'i2c' },
} as const;

/** Named from the board's side: its TX goes to the module's RX. */
export const uartPins = (bus: 'uart' | 'modbus' = 'uart') =>
  ({
    tx_pin: { label: 'TX', use: 'output', bus },
    rx_pin: { label: 'RX', use: 'interrupt', bus },
  }) as const;
