import { chipOnBoard, esphomeBoard } from '../boards/esphome-boards';
import { chipNamed, chips, ESP8266_A0, isEsp8266, type Chip } from '../chips';
import type { Params } from '../part';
import { parsedOnce } from '../yaml/parsed-once';
import { expanded, isRecord, keyText, plainValue, readYaml, type YamlFile } from '../yaml/reading';

/** An ESPHome file, both as written and as meant. */
export interface Source {
  file: YamlFile;
  /** With aliases settled, and the substitutions that the file itself defines filled in. */
  config: Params;
  /** The same, with `${name}` as written. */
  raw: Params;
  /** The texts that are marked `!literal`, in which a `$` is only a `$`. */
  literals: Set<string>;
}

const VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g;
/** Substitutions can refer to each other; this bounds what a chain of them can grow to. */
const LONGEST_VALUE = 1000;

export function substituter(values: Params) {
  const known = new Map<string, unknown>();
  const valueOf = (name: string, depth: number): unknown => {
    if (!known.has(name) && Object.hasOwn(values, name) && depth < 10) {
      const value = values[name];
      known.set(name, undefined);
      known.set(name, typeof value === 'string' ? substitute(value, depth + 1) : value);
    }
    return known.get(name);
  };
  function substitute(text: string, depth = 0): unknown {
    if (!text.includes('$') || text.length > LONGEST_VALUE) return text;
    const whole = /^\$(?:\{(\w+)\}|(\w+))$/.exec(text);
    if (whole) return valueOf(whole[1] ?? whole[2]!, depth) ?? text;
    const filled = text.replace(VARIABLE, (written, braced?: string, bare?: string) => {
      const value = valueOf(braced ?? bare!, depth);
      return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).slice(0, LONGEST_VALUE) : written;
    });
    return filled.length > LONGEST_VALUE ? text : filled;
  }
  return (text: string) => substitute(text);
}

/** A design's text, and the steps from it to one device's copy. */
const SOURCES_KEPT = 5;
let recent: Source[] = [];

/** The editor asks for the same text at each keystroke, and a fleet for each device, so the last answers are kept. */
export function readSource(text: string): Source {
  const source = recent.find(({ file }) => file.text === text) ?? parseSource(text);
  if (recent[0] !== source) recent = [source, ...recent.filter((other) => other !== source)].slice(0, SOURCES_KEPT);
  return source;
}

const parseSource = parsedOnce((text): Source => {
  const file = readYaml(text);
  const root = expanded(file, file.root);
  const raw = plainValue(root) as Params;
  const config = isRecord(raw.substitutions) ? (plainValue(root, substituter(raw.substitutions)) as Params) : raw;
  const literals = new Set(
    [...file.events.keys()].filter((node) => node.kind === 'scalar' && node.tag === '!literal').map(keyText),
  );
  return { file, config, raw, literals };
});

/** ESPHome takes one entry where it takes a list, and an empty section as one entry with no keys. */
export const entriesIn = (section: unknown): unknown[] =>
  Array.isArray(section) ? section : section === undefined ? [] : [section ?? {}];

export const valueAt = (entry: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (isRecord(value) ? value[key] : undefined), entry);

export const PLATFORM_SECTIONS = ['esp32', 'esp8266', 'rp2040', 'rp2', 'bk72xx', 'rtl87xx', 'ln882x', 'nrf52', 'host'];

/** The chip, with its board's pin names, and the board that the file names, where it does. Old files name them under `esphome`. */
export function hardwareOf({ config }: Pick<Source, 'config'>): { chip?: Chip; board?: string; named: boolean } {
  const text = (path: string) =>
    typeof valueAt(config, path) === 'string' ? String(valueAt(config, path)) : undefined;
  const section = PLATFORM_SECTIONS.find((name) => name in config);
  const platform = section ?? text('esphome.platform')?.toLowerCase();
  const board = text(`${section}.board`) ?? text('esphome.board');
  const found = (name = '') => chipNamed(name) && chipOnBoard(chipNamed(name)!, board);
  if (platform !== 'esp32') return { chip: found(platform), board: board ?? platform, named: !!platform };
  const variant =
    text('esp32.variant') ??
    esphomeBoard(board)?.chip.variant ??
    `esp32${/(?:32|[-_]|stamp|atom|core)([sch]\d+|p4)(?!\d)/i.exec(board ?? '')?.[1] ?? ''}`;
  const chip = found(variant);
  return { chip, board: board ?? (chip ? undefined : variant), named: true };
}

/** The chip by which the file names its pins. That is not the design's while it is being moved to another board. */
export const namingChip = (source: Source, chip: Chip) => hardwareOf(source).chip ?? chip;

/** For a file whose chip is in something that it includes: the clues that are left. */
export const guessChip = ({ file }: Source) =>
  /esp8266|(pin|number): *["']?(D\d|A0)\b/i.test(file.text) ? chips.ESP8266 : chips.ESP32;

/** For an ESP8266 whose board is not known: those of the NodeMCU and the D1 mini. */
const ESP8266_NAMES: Record<string, number> = {
  A0: ESP8266_A0,
  TX: 1,
  RX: 3,
  SDA: 4,
  SCL: 5,
  D0: 16,
  D1: 5,
  D2: 4,
  D3: 0,
  D4: 2,
  D5: 14,
  D6: 12,
  D7: 13,
  D8: 15,
};
export const PIN_OPTIONS = /^(number|mode|inverted|allow_other_uses|drive_strength|ignore_\w+)$/;

export const isPinKey = (key: string) => /(^|_)pin(_[a-d])?$|^s(da|cl)$/.test(key);

/** The GPIO that a pin names; nothing for one on an expander, or one that cannot be told from the file. */
export function gpioIn(pin: unknown, chip: Chip): number | undefined {
  if (isRecord(pin))
    return Object.keys(pin).every((key) => PIN_OPTIONS.test(key)) ? gpioIn(pin.number, chip) : undefined;
  if (typeof pin !== 'string' && typeof pin !== 'number') return undefined;
  const name = String(pin).toUpperCase();
  if (/^(GPIO)?\d+$/.test(name)) return Number(name.replace('GPIO', ''));
  const names = chip.pinNames ?? (isEsp8266(chip) ? ESP8266_NAMES : {});
  return Object.hasOwn(names, pin) ? names[pin] : names[name];
}
