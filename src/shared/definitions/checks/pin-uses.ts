import { componentOf, isKnownType, paramsOf } from '../catalogue';
import type { PinNeed } from '../pin-need';
import type { Design } from '../design';
import { importedEntries } from '../import/entries';
import { gpioIn, isPinKey, namingChip, readSource } from '../import/source';
import { nameOf, type Part } from '../part';
import { isRecord } from '../yaml/reading';
import { overrideOf, pinOverrides } from './pin-overrides';

/** A wire to a pin of the board, from a part or from hand-written YAML. */
export interface PinUse {
  gpio: number;
  part?: Part;
  param: string;
  bus?: PinNeed['bus'];
  /** The same for all who are on one bus. */
  busKey?: string;
  /** Who uses it, for messages. */
  owner: string;
}

export function partPinUses(design: Design, part: Part): PinUse[] {
  const params = paramsOf(part, design.chip);
  const needs = Object.entries(componentOf(part).pins);
  // Not every part on an SPI bus has all of its lines.
  const busKey = needs
    .flatMap(([param, { bus }]) => (bus && !/^m(osi|iso)_pin$/.test(param) ? String(params[param]) : []))
    .join();
  return needs.flatMap(([param, { bus, label }]) => {
    const gpio = overrideOf(design, part, params[param])?.to ?? params[param];
    return typeof gpio !== 'number' ? [] : { gpio, part, param, bus, busKey, owner: `${nameOf(part)} (${label})` };
  });
}

/** The GPIO that the firmware uses for one pin of a part. */
export const gpioOfPin = (design: Design, part: Part, param: string) =>
  partPinUses(design, part).find((use) => use.param === param)?.gpio;

function handWrittenPinUses(design: Design): PinUse[] {
  const { yaml, imported } = design;
  if (!yaml.trim()) return [];
  const source = readSource(yaml);
  const chip = namingChip(source, design.chip);
  const ofParts = new Set<unknown>(
    imported
      ? [...importedEntries(source, chip).values()].flatMap(({ entry, part }) => (isKnownType(part.type) ? entry : []))
      : [],
  );
  const uses: PinUse[] = [];
  function visit(value: unknown, section: string): void {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, section));
    if (!isRecord(value) || ofParts.has(value)) return;
    for (const [param, inner] of Object.entries(value)) {
      if (pinOverrides(design).some(({ entry, key }) => entry === value && key === param)) continue;
      const gpio = isPinKey(param) ? gpioIn(inner, chip) : undefined;
      const bus =
        section === 'i2c' && imported
          ? { bus: 'i2c' as const, busKey: `${gpioIn(value.sda, chip)},${gpioIn(value.scl, chip)}` }
          : {};
      if (gpio === undefined) visit(inner, section);
      else uses.push({ gpio, param, ...bus, owner: `"${section}" in the YAML` });
    }
  }
  for (const [section, value] of Object.entries(source.config)) {
    if (section !== 'substitutions' && !section.startsWith('.')) visit(value, section);
  }
  // One use for each pin is enough to know that it is taken, however long the file.
  return [...new Map(uses.map((use) => [use.gpio, use])).values()];
}

/** An ESP32 has its lines to an Ethernet PHY on these pins, whatever the part says. */
const RMII_PINS = { TXD0: 19, TX_EN: 21, TXD1: 22, RXD0: 25, RXD1: 26, CRS_DV: 27 };

export const fixedPinUses = ({ chip, parts }: Design): PinUse[] =>
  chip.family === 'ESP32' && parts.some((part) => part.type === 'ethernet' && componentOf(part).pins.mdc_pin)
    ? Object.entries(RMII_PINS).map(([line, gpio]) => ({ gpio, param: line, owner: `Ethernet (${line})` }))
    : [];

export const pinUses = (design: Design) => [
  ...fixedPinUses(design),
  ...handWrittenPinUses(design),
  // An imported file had its pins first.
  ...design.parts
    .toSorted((a, b) => Number(!a.origin) - Number(!b.origin))
    .flatMap((part) => partPinUses(design, part)),
];

/** Whether both play the same role on a kind of bus that parts can share. A UART has one device. */
export const isSameLine = (a: Pick<PinUse, 'bus' | 'param'>, b: PinUse) =>
  a.bus !== undefined && a.bus !== 'uart' && a.bus === b.bus && a.param === b.param;
