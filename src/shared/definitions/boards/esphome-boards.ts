import { chipNamed, isEsp8266, lettersOf, type Chip } from '../chips';
import { boardTable } from './board-table';

/** A board that ESPHome knows, on one of our chips. */
export interface EsphomeBoard {
  /** What `board:` says in a configuration. */
  id: string;
  /** Unique, and short enough to name a device board. */
  name: string;
  /** With the board's names for its pins, and its usual bus pins. */
  chip: Chip;
  /** The names that say something about this board. ESPHome lends the first ESP32's to every variant too. */
  pins: Record<string, number>;
  flashSize?: string;
  isStandard: boolean;
}

const LONGEST_NAME = 64;
/** Of the names that all boards of a chip have, those that boards print. */
const PRINTED_NAME = /^(TX|RX|SDA|SCL|SS|MOSI|MISO|SCK)$/;

function readTable(): EsphomeBoard[] {
  const { commonPins, rows } = boardTable();
  const names = new Set<string>();
  return rows.flatMap(({ id, name: fullName, variant, pins: own, isStandard = false }) => {
    const chip = chipNamed(variant);
    if (!chip) return [];
    const common = commonPins[isEsp8266(chip) ? 'esp8266' : 'esp32'];
    const fitting = Object.entries(common).filter(
      ([name]) => isEsp8266(chip) || (chip.family === 'ESP32' && PRINTED_NAME.test(name)),
    );
    const pins = { ...own, ...Object.fromEntries(fitting.filter(([name]) => !(name in own))) };
    const hasI2c = [pins.SDA, pins.SCL].every((gpio = -1) => chip.gpios.includes(gpio) && !chip.flash.includes(gpio));
    const i2c = hasI2c ? { ...chip.i2c, sda: pins.SDA!, scl: pins.SCL! } : chip.i2c;
    const busPins = { tx_pin: pins.TX, rx_pin: pins.RX, clk_pin: pins.SCK, mosi_pin: pins.MOSI, miso_pin: pins.MISO };

    const shortName = fullName.replace(/ \(.*/, '');
    const name = names.has(fullName) ? `${shortName} (${id})` : fullName.length > LONGEST_NAME ? shortName : fullName;
    names.add(name);
    // Past 16 MB ESPHome wants experimental options, and less than the flash holds does no harm.
    const megabytes = isEsp8266(chip) ? undefined : /\b(2|4|8|16) ?MB Flash/i.exec(fullName)?.[1];
    const flashSize = megabytes && `${megabytes}MB`;
    return { id, name, chip: { ...chip, i2c, busPins, pinNames: { ...common, ...own } }, pins, flashSize, isStandard };
  });
}

let boards: EsphomeBoard[] | undefined;
let byId: Map<string, EsphomeBoard> | undefined;

export const esphomeBoards = () =>
  (boards ??= readTable().sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1)));

export const esphomeBoard = (id: string | undefined) =>
  id === undefined ? undefined : (byId ??= new Map(esphomeBoards().map((board) => [board.id, board]))).get(id);

/** The chip as it is on this board of ESPHome's, if there is such a board with it. */
export function chipOnBoard(chip: Chip, id: string | undefined): Chip {
  const known = esphomeBoard(id)?.chip;
  return known?.family === chip.family ? known : chip;
}

/** Where a word starts, also in `ESP32C6` and `NodeMCU`. */
const WORD_START = /[^a-zA-Z\d]+|(?<=\d)(?=[a-zA-Z])|(?<=[a-zA-Z])(?=\d)|(?<=[a-z])(?=[A-Z])/;

/** Whether each word starts a word of the texts. Makers differ on dashes and spaces, so it may run on into the next. */
export function fitsSearch(search: string, texts: (string | undefined)[]): boolean {
  const tails = texts.flatMap((text = '') =>
    text.split(WORD_START).map((_, at, words) => lettersOf(words.slice(at).join(''))),
  );
  return search.split(/\s+/).every((word) => tails.some((tail) => tail.startsWith(lettersOf(word))));
}
