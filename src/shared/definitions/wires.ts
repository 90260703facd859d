import { pinName, type Chip } from './chips';
import { esphomeFacts } from './esphome/facts';
import { isMapping } from './esphome/field';
import { gpioIn, PIN_OPTIONS } from './import/source';

/** A pin of a port expander, as ESPHome writes it: `{pcf8574: "its_id", number: 3}`. */
export type ExpanderPin = { number: number } & Record<string, string | number>;

/** Where a part's pin goes: to a GPIO of the board, or to an expander. */
export type Wire = number | ExpanderPin;

export const isExpanderPin = (wire: unknown): wire is ExpanderPin => isMapping(wire) && typeof wire.number === 'number';

/** The kind of expander, and the id of the one that is meant. */
export function expanderOf(pin: unknown): [key: string, id: string] | undefined {
  const named =
    isMapping(pin) && Object.entries(pin).find(([key, id]) => !PIN_OPTIONS.test(key) && typeof id === 'string');
  return named ? [named[0], named[1] as string] : undefined;
}

/** Nothing for a pin that is not wired, or that only ESPHome can work out. */
export function wireIn(pin: unknown, chip: Chip): Wire | undefined {
  const expander = expanderOf(pin);
  const number = Number(isMapping(pin) ? (pin.number ?? NaN) : NaN);
  return expander && Number.isInteger(number) ? { [expander[0]]: expander[1], number } : gpioIn(pin, chip);
}

/** A pin as ESPHome writes it, moved. Its mode and inversion stay with it, also while it is not wired. */
export function withWire(pin: unknown, wire: Wire | undefined): unknown {
  const stays = ([key]: [string, unknown]) =>
    key !== 'number' && PIN_OPTIONS.test(key) && (typeof wire !== 'object' || /^(mode|inverted)$/.test(key));
  const options = Object.fromEntries(Object.entries(isMapping(pin) ? pin : {}).filter(stays));
  if (Object.keys(options).length === 0) return wire;
  return { ...(typeof wire === 'number' ? { number: wire } : wire), ...options };
}

export function expanderModes(pin: ExpanderPin): string[] {
  const [key] = expanderOf(pin) ?? [];
  const kinds = [...esphomeFacts().components.values()];
  return kinds.find(({ expander }) => expander && expander.key === key)?.expander!.modes ?? [];
}

export const wireName = (chip: Chip, wire: Wire) =>
  typeof wire === 'number' ? pinName(chip, wire) : `P${wire.number}`;

export const isSameWire = (a: unknown, b: unknown) =>
  a === b ||
  (isExpanderPin(a) && isExpanderPin(b) && a.number === b.number && expanderOf(a)?.[1] === expanderOf(b)?.[1]);
