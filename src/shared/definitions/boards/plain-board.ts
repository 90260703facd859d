import type { DeviceBoard, Port } from '../../entities/device-board';
import type { Chip } from '../chips';
import type { EsphomeBoard } from './esphome-boards';

/** Names of pins on a header, best first. Any other name is of something that the board has wired to the pin. */
const HEADER_NAMES = [/^[DGP]\d+$/, /^(SDA|SCL|TXD?|RXD?|MOSI|MISO|SCK|SS)\d?$/, /^A\d+$/, /^(T|DAC|ADC|PWM)\d+$|^MT/];
const rankOf = (name: string) => HEADER_NAMES.findIndex((pattern) => pattern.test(name));
/** A board that numbers this many of its pins most likely names all that it brings out. */
const FULLY_NAMED = 8;
const LONGEST_PAIR = 9;

function portFor(chip: Chip, gpio: number, names: string[], isFullyNamed: boolean): Omit<Port, 'number' | 'side'> {
  const [first, second] = names.filter((name) => rankOf(name) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
  const wiredTo = names.filter((name) => rankOf(name) < 0);
  const pair = `${first}/${second}`;
  return {
    name: second && pair.length <= LONGEST_PAIR ? pair : (first ?? wiredTo[0] ?? `IO${gpio}`),
    type: chip.inputOnly.includes(gpio) ? 'I' : 'IO',
    gpio,
    analog: chip.adc1.includes(gpio) || chip.adc2.includes(gpio),
    description: wiredTo.length > 0 ? `On the board: ${wiredTo.join(', ')}` : '',
    maxVoltage: 3.3,
    rtc: chip.wake.includes(gpio),
    ...(isFullyNamed && names.length === 0 && { unsure: true }),
  };
}

/** The device board for one of ESPHome's, which knows names but no layout: every usable GPIO, in the order of numbers. */
export function plainBoard({ id, name, chip, pins, flashSize }: EsphomeBoard, core: string): DeviceBoard {
  const gpios = chip.gpios.filter((gpio) => !chip.flash.includes(gpio));
  const namesOf = (gpio: number) => Object.keys(pins).filter((each) => pins[each] === gpio);
  const isFullyNamed = Object.keys(pins).filter((each) => rankOf(each) === 0).length >= FULLY_NAMED;
  const rows = Math.ceil(gpios.length / 2);
  return {
    name,
    core,
    ports: gpios.map((gpio, at) => ({
      number: (at % rows) + 1,
      side: at < rows ? 'left' : 'right',
      ...portFor(chip, gpio, namesOf(gpio), isFullyNamed),
    })),
    config: { esphome_board: id, origin: 'esphome', pin_order: 'unknown', ...(flashSize && { flash_size: flashSize }) },
  };
}

/** Its ports are a list, and say nothing of where the pins are. */
export const isPinList = ({ config }: DeviceBoard) => config.pin_order === 'unknown';

/** ESPHome's id for a board that came from its list. Only such a board is named in what an ESP32 is built from. */
export const listedIdOf = ({ config }: DeviceBoard) => (config.origin === 'esphome' ? config.esphome_board : undefined);
