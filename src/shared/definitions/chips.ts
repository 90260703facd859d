import type { ChipRow } from './chip-row';
import { CHIP_TABLE, ESP8266_A0 } from './chip-table';

export { ESP8266_A0, ESP8266_RTC_PIN } from './chip-table';

export type ChipFamily = keyof typeof CHIP_TABLE;
export const CHIP_FAMILIES = Object.keys(CHIP_TABLE) as [ChipFamily, ...ChipFamily[]];

export interface Chip extends ChipRow {
  family: ChipFamily;
  /** On one of ESPHome's boards: every name, such as `D1`, that ESPHome takes for a pin. So compare chips by `family`. */
  pinNames?: Record<string, number>;
  /** On such a board: the pins that it means for a UART and for SPI, by ESPHome's keys for those buses. */
  busPins?: Record<string, number | undefined>;
}

export const chips = Object.fromEntries(
  CHIP_FAMILIES.map((family): [ChipFamily, Chip] => [family, { family, ...CHIP_TABLE[family] }]),
) as Record<ChipFamily, Chip>;

export const isSupportedChip = (name: string): name is ChipFamily => Object.hasOwn(chips, name);

export const isEsp8266 = (chip: Chip) => chip.family === 'ESP8266';

export const pinName = (chip: Chip, gpio: number) => (isEsp8266(chip) && gpio === ESP8266_A0 ? 'A0' : `GPIO${gpio}`);

export const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, '');

export const chipNamed = (name: string): Chip | undefined =>
  Object.values(chips).find(({ family }) => lettersOf(family) === lettersOf(name));
