import { I2C_PINS, uartPins, type PinNeed } from '../pin-need';
import type { Params, Part } from '../part';
import type { PartBuilder } from '../part-builder';
import { esphomeFacts, isA, type ComponentFacts } from './facts';
import { entriesIn, gpioIn } from '../import/source';
import { isMapping, keyIn, type Field } from './field';
import { SLOW_I2C, USUAL_SERIAL } from './usual-settings';

/** A bus that a part gets by being wired: its lines are pins of the part, and parts on the same pins share it. */
export interface Bus {
  /** ESPHome's section for it. */
  section: string;
  label: string;
  /** The class of the bus that `attach` makes. */
  class: string;
  pins(facts: ComponentFacts): Record<string, PinNeed>;
  /** Its settings stand among the part's, under `uart`. */
  isSerial?: true;
  /** Makes or finds the bus, and gives its id. */
  attach(part: PartBuilder, serial: Params): string | undefined;
}

const optional = (need: PinNeed, isOptional: boolean): PinNeed => ({ ...need, optional: isOptional });

function i2c(part: PartBuilder) {
  const id = part.i2cBus();
  const entry = entriesIn(part.assembly.sections.i2c)
    .filter(isMapping)
    .find((bus) => bus.id === id);
  if (entry) entry.frequency ??= SLOW_I2C[part.part.type];
  return id;
}

function spi(part: PartBuilder) {
  const { assembly, params } = part;
  const id = `spi_${String(params.clk_pin)}`;
  const gpioOf = (other: Part, name: string) => gpioIn(other.params[name], part.chip);
  const members = assembly.parts.filter((other) => gpioOf(other, 'clk_pin') === params.clk_pin && !other.origin);
  const line = (name: string) =>
    part.pin(members.map((other) => gpioOf(other, name)).find((gpio) => gpio !== undefined));
  return assembly.share('spi', id, {
    clk_pin: line('clk_pin'),
    mosi_pin: line('mosi_pin'),
    miso_pin: line('miso_pin'),
  });
}

export const BUSES: Bus[] = [
  {
    section: 'i2c',
    label: 'I2C',
    class: 'i2c::IDFI2CBus',
    pins: () => I2C_PINS,
    attach: i2c,
  },
  {
    section: 'spi',
    label: 'SPI',
    class: 'spi::SPIComponent',
    pins: ({ type, bus }) => ({
      clk_pin: { label: 'CLK', use: 'output', bus: 'spi' },
      mosi_pin: { label: 'MOSI', use: 'output', bus: 'spi' },
      miso_pin: optional(
        { label: 'MISO', use: 'interrupt', bus: 'spi' },
        /^(display|light|output)\./.test(type) && !bus?.require_miso,
      ),
    }),
    attach: spi,
  },
  {
    section: 'uart',
    label: 'UART',
    class: 'uart::IDFUARTComponent',
    isSerial: true,
    pins: ({ bus = {} }) => ({
      tx_pin: optional(uartPins().tx_pin, !!bus.require_rx && !bus.require_tx),
      rx_pin: optional(uartPins().rx_pin, !!bus.require_tx && !bus.require_rx),
    }),
    attach: (part, serial) => part.uart(serial),
  },
  {
    section: 'modbus',
    label: 'Modbus',
    class: 'modbus::ModbusClientHub',
    isSerial: true,
    pins: () => ({
      ...uartPins('modbus'),
      flow_control_pin: { label: 'DE/RE', use: 'output', bus: 'modbus', optional: true },
    }),
    attach: (part, serial) => part.modbus(serial),
  },
  {
    section: 'one_wire',
    label: '1-Wire',
    class: 'one_wire::OneWireBus',
    pins: () => ({ one_wire_pin: { label: 'DATA', use: 'both', bus: 'one_wire' } }),
    attach: (part) => {
      const gpio = part.params.one_wire_pin as number | undefined;
      return part.assembly.share('one_wire', `one_wire_${gpio}`, { platform: 'gpio', pin: part.pin(gpio) });
    },
  },
];

/** The bus that a group of settings is on, and its key for naming one. */
export function busOf(group: Field): { bus: Bus; key: string } | undefined {
  for (const { kind, key, class: wanted, generated, required } of group.keys ?? []) {
    const bus = kind === 'ref' && (generated || required) && BUSES.find((each) => isA(each.class, wanted));
    if (bus) return { bus, key };
  }
  return undefined;
}

/** What ESPHome insists on, or else what the module is sold with. Without `baud_rate`, it is not known. */
export const serialDefaults = ({ type, bus = {} }: ComponentFacts): Params => ({
  baud_rate: bus.baud_rate,
  data_bits: bus.data_bits === 8 ? undefined : bus.data_bits,
  parity: bus.parity === 'NONE' ? undefined : bus.parity,
  stop_bits: bus.stop_bits === 1 ? undefined : bus.stop_bits,
  ...USUAL_SERIAL[type],
});

export const COMMON_BAUD_RATE = 9600;

export function serialField(facts: ComponentFacts): Field {
  const uart = esphomeFacts().components.get('uart')!.field;
  const defaults = serialDefaults(facts) as Record<string, Field['default']>;
  const keys = ['baud_rate', 'data_bits', 'parity', 'stop_bits', 'rx_buffer_size'].flatMap((key) => {
    const field = keyIn(uart, key);
    return field
      ? {
          ...field,
          required: undefined,
          default: defaults[key] ?? (key === 'baud_rate' ? COMMON_BAUD_RATE : field.default),
        }
      : [];
  });
  return { kind: 'group', key: 'uart', keys };
}
