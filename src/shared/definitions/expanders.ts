import { getOrInsert } from '../maps';
import { componentOf, paramsOf } from './catalogue';
import type { PinNeed } from './pin-need';
import type { Design } from './design';
import { nameOf, type Part } from './part';
import { idOf } from './part-builder';
import { expanderOf, isExpanderPin, isSameWire, type ExpanderPin } from './wires';

/** A part's pin that is wired to an expander. */
export interface ExpanderUse {
  part: Part;
  param: string;
  pin: ExpanderPin;
  /** Absent if no part has the id that the pin names. */
  expander?: Part;
}

/** Where the number of pins is not in the range that their schema gives. */
function countOf({ type, params }: Part): number {
  if (type === 'pcf8574') return params.pcf8575 ? 16 : 8;
  if (type === 'pca9554') return Number(params.pin_count ?? 8);
  if (/^mcp23.08$/.test(type)) return 8;
  return type.startsWith('sn74hc') ? 8 * Number(params.sr_count ?? 1) : Infinity;
}

const idOfExpander = (part: Part) => part.params.id ?? (part.origin ? undefined : idOf(part));

/** The pins that a part offers to others. One of an imported file offers them only if it has an id. */
export function pinsOfferedBy(part: Part): ExpanderPin[] {
  const offer = componentOf(part).esphome?.expander;
  const id = offer && idOfExpander(part);
  if (!offer || typeof id !== 'string') return [];
  return offer.pins.filter((number) => number < countOf(part)).map((number) => ({ [offer.key]: id, number }));
}

const known = new WeakMap<Design, ExpanderUse[]>();

export function expanderUses(design: Design): ExpanderUse[] {
  const { parts, chip } = design;
  const usesOf = (part: Part) =>
    Object.keys(componentOf(part).pins).flatMap((param) => {
      const pin = paramsOf(part, chip)[param];
      if (!isExpanderPin(pin)) return [];
      const [key, id] = expanderOf(pin) ?? [];
      const expander = parts.find(
        (other) => componentOf(other).esphome?.expander?.key === key && idOfExpander(other) === id,
      );
      return { part, param, pin, expander };
    });
  return getOrInsert(known, design, () => parts.flatMap(usesOf));
}

function unfitFor(need: PinNeed, expander: Part): string | undefined {
  const { modes } = componentOf(expander).esphome!.expander!;
  if (!need.expandable) return 'is too slow for this: it needs a pin of the board';
  if (need.use !== 'input' && !modes.includes('output')) return 'is input only';
  return need.use !== 'output' && !modes.includes('input') ? 'is output only' : undefined;
}

/** Why a pin of a part cannot go to this pin of an expander, if so. */
export function expanderFault(design: Design, part: Part, param: string, expander: Part, pin: ExpanderPin) {
  const name = `P${pin.number} of ${nameOf(expander)}`;
  const need = componentOf(part).pins[param]!;
  if (expander === part) return 'An expander cannot be wired to itself.';
  if (!pinsOfferedBy(expander).some(({ number }) => number === pin.number))
    return `${nameOf(expander)} has no P${pin.number}.`;
  const unfit = unfitFor(need, expander);
  if (unfit) return `${name} ${unfit}.`;
  const first = expanderUses(design).find((use) => isSameWire(use.pin, pin));
  const isTaken = first && !need.mayShare && (first.part !== part || first.param !== param);
  return isTaken ? `${name} is already used by ${nameOf(first.part)}.` : undefined;
}

/** Every expander's pins, judged for one pin of a part. */
export const expanderOptions = (design: Design, part: Part, param: string) =>
  componentOf(part).pins[param]!.expandable
    ? design.parts.flatMap((expander) =>
        pinsOfferedBy(expander).map((pin) => ({
          expander,
          pin,
          fault: expanderFault(design, part, param, expander, pin),
        })),
      )
    : [];
