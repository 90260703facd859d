import { componentOf, paramsOf } from './catalogue';
import { overrideOf } from './checks/pin-overrides';
import { pinFault, type PinFault } from './checks/pin-rules';
import { fixedPinUses, isSameLine, pinUses, type PinUse } from './checks/pin-uses';
import { gpioOf, portOf, type Design } from './design';
import { importedEntries } from './import/entries';
import { readSource } from './import/source';
import type { Params, Part } from './part';
import { pathOfPin } from './esphome/esphome-component';
import { valueIn, withValueAt } from './esphome/field';
import { expanderOptions } from './expanders';
import { isSameWire, withWire, type Wire } from './wires';

export interface PinOption {
  gpio: number;
  fault?: PinFault;
  /** Who has the pin, unless that is a bus which the part can join. */
  takenBy?: string;
  /** Lower is better. */
  cost: number;
}

/** Undefined values clear their parameters. */
export function withParams(part: Part, changes: Params): Part {
  const { esphome, pins } = componentOf(part);
  if (esphome) {
    const change = (params: Params, [key, value]: [string, unknown]) => {
      if (!Object.hasOwn(pins, key)) return withValueAt(params, [key], value);
      return withValueAt(params, pathOfPin(key), withWire(valueIn(params, pathOfPin(key)), value as Wire | undefined));
    };
    return { ...part, params: Object.entries(changes).reduce(change, part.params) };
  }
  const params = Object.entries({ ...part.params, ...changes }).filter(([, value]) => value !== undefined);
  return { ...part, params: Object.fromEntries(params) };
}

export const importedEntryOf = (design: Design, part: Part) =>
  part.origin && design.imported ? importedEntries(readSource(design.yaml), design.chip).get(part.origin) : undefined;

/** An imported part can change only what its own entry spells out, and no part a pin that hand-written YAML overrides. */
export function canEdit(design: Design, part: Part, param: string): boolean {
  const { pins } = componentOf(part);
  const wire = param in pins ? paramsOf(part, design.chip)[param] : undefined;
  if (pins[param]?.isOpaque && wire === undefined) return !part.origin;
  return importedEntryOf(design, part)?.fields?.has(param) ?? !(wire !== undefined && overrideOf(design, part, wire));
}

/** Every GPIO of the board, judged for one pin of a part. */
export function pinOptions(design: Design, part: Part, param: string, uses = pinUses(design)): PinOption[] {
  const { chip } = design;
  const need = componentOf(part).pins[param]!;
  const params = paramsOf(part, chip);
  const others = uses.filter((use) => use.part !== part || use.param !== param);
  const neighbour = uses.find((use) => use.part === part);
  const side = neighbour && portOf(design.board, neighbour.gpio)?.side;
  return design.board.ports.flatMap((port) => {
    const gpio = gpioOf(port);
    if (gpio === undefined) return [];
    const fault = pinFault(design, need, params, gpio);
    const users = others.filter((use) => use.gpio === gpio);
    const takenBy = users.find((use) => !isSameLine({ bus: need.bus, param }, use))?.owner;
    // Pins that can do what few others can are kept for the parts that need them.
    const cost =
      (fault ? (fault.rule === 'console' ? 200 : 100) : 0) +
      (port.description ? 20 : 0) +
      (side && side !== port.side ? 7 : 0) +
      (users.length > 0 ? 1000 : 0) +
      (gpio === chip.i2c.sda || gpio === chip.i2c.scl ? (gpio === chip.i2c[param as 'sda'] ? -8 : 8) : 0) +
      (need.bus && chip.busPins?.[param] === gpio ? -15 : 0) +
      (chip.adc1.includes(gpio) ? 4 : 0) +
      (chip.wake.includes(gpio) ? 1 : 0) -
      (chip.inputOnly.includes(gpio) ? 2 : 0);
    return { gpio, fault, takenBy, cost };
  });
}

export const isUsable = ({ fault, takenBy }: PinOption) => fault?.severity !== 'error' && !takenBy;

export const canWire = (design: Design, part: Part, param: string, wire: Wire) =>
  canEdit(design, part, param) &&
  (typeof wire === 'number'
    ? pinOptions(design, part, param).some((option) => option.gpio === wire && isUsable(option))
    : expanderOptions(design, part, param).some(({ pin, fault }) => isSameWire(pin, wire) && !fault));

/** The best pin that nothing is wired to. */
export function bestPin(design: Design, part: Part, param: string, uses?: PinUse[]): PinOption | undefined {
  const free = pinOptions(design, part, param, uses).filter((option) => isUsable(option) && option.cost < 900);
  return free.sort((a, b) => a.cost - b.cost)[0];
}

/** The parts with one wire moved. Moving a line of a shared bus to a free pin moves it for everything on that bus. */
export function rewired(design: Design, index: number, param: string, gpio: Wire | undefined): Part[] {
  const part = design.parts[index]!;
  const uses = pinUses(design);
  const line = { bus: componentOf(part).pins[param]!.bus, param };
  const joined = uses.find((use) => use.gpio === gpio && use.part !== part && isSameLine(line, use));
  if (joined) return design.parts.with(index, withParams(part, busPinsOf(part, joined, uses)));
  const before = uses.find((use) => use.part === part && use.param === param);
  const sharers = uses.filter((use) => gpio !== undefined && isSameLine(line, use) && use.busKey === before?.busKey);
  const moved = new Set([
    part,
    ...sharers.flatMap((use) => (use.part && (!use.part.origin || part.origin) ? use.part : [])),
  ]);
  return design.parts.map((each) => (moved.has(each) ? withParams(each, { [param]: gpio }) : each));
}

/** The lines of a member's bus, but for one of SPI's that the part has no use for. */
function busPinsOf(part: Part, member: PinUse, uses: PinUse[]): Params {
  const isUnused = (param: string) => member.bus === 'spi' && componentOf(part).pins[param]!.optional;
  const lines = uses.filter((use) => use.bus === member.bus && use.busKey === member.busKey && !isUnused(use.param));
  return Object.fromEntries(lines.map(({ param, gpio }) => [param, gpio]));
}

/**
 * Gives good free pins to the named pins of a part that is not among the design's parts.
 * It joins a bus that is there, unless `ownBus`. A pin for which nothing is left stays unwired.
 */
export function wired(design: Design, part: Part, params: string[], { ownBus = false } = {}): Part {
  const { pins } = componentOf(part);
  const uses = [...pinUses(design), ...fixedPinUses({ ...design, parts: [part] })];
  const changes: Params = Object.fromEntries(params.map((param) => [param, undefined]));
  const member = ownBus
    ? undefined
    : uses.find((use) => params.some((param) => isSameLine({ bus: pins[param]!.bus, param }, use)));
  if (member) Object.assign(changes, busPinsOf(part, member, uses));
  const take = (param: string, gpio: unknown) =>
    typeof gpio === 'number' && uses.push({ gpio, part, param, owner: param });
  for (const param of Object.keys(pins)) if (!params.includes(param)) take(param, paramsOf(part, design.chip)[param]);
  for (const param of params) {
    if (changes[param] !== undefined) continue;
    changes[param] = bestPin(design, part, param, uses)?.gpio;
    take(param, changes[param]);
  }
  return withParams(part, changes);
}

export const requiredPins = (part: Part) =>
  Object.entries(componentOf(part).pins).flatMap(([param, need]) => (need.optional ? [] : param));
