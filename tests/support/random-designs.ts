import { ownComponents } from '../../src/shared/definitions/catalogue';
import { checkDesign } from '../../src/shared/definitions/checks/check-design';
import { CHIP_FAMILIES, chips } from '../../src/shared/definitions/chips';
import { describeComponent } from '../../src/shared/definitions/describe-component';
import { withPartAdded } from '../../src/shared/definitions/editing';
import { withParams } from '../../src/shared/definitions/wiring';
import { networked, part } from './designs';

export const errorsIn = (design) => checkDesign(design).filter(({ severity }) => severity === 'error');

/** A part with what its user must fill in, and its optional pins asked for. */
export function usablePart({ type, pins }, number = 0) {
  const params = Object.fromEntries(Object.keys(pins).map((pin) => [pin, undefined]));
  return part(type, type === 'ble_plant_sensor' ? { mac_address: `C4:7C:8D:6A:00:${10 + number}` } : params);
}

export const adding = (design, added) => ({ ...design, parts: withPartAdded(design, added) });

const described = new Map(
  ownComponents.map((component) => [component, describeComponent(component).params.properties]),
);

/** Random parts with random settings on random pins. Whatever our checks refuse is left out; nothing else is. */
export function randomDesign(seed, tries = 120) {
  let state = seed * 2654435761;
  const below = (limit) => Math.floor((((state = Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const pick = (options) => options[below(options.length)];
  const valueFor = (field) => {
    if (field.enum) return pick(field.enum);
    if (field.type === 'boolean') return below(2) === 0;
    if (field.items) return field.items.enum.filter(() => below(2) === 0);
    if (field.type === 'integer' || field.type === 'number')
      return pick([field.minimum ?? -2.5, field.maximum ?? 300, 50]);
    return field.pattern ? pick(['0s', '250ms', '1.5s', '7 min', '30d']) : undefined;
  };

  const chip = CHIP_FAMILIES[seed % CHIP_FAMILIES.length];
  let design = networked(chip, {
    sdk: chip !== 'ESP8266' && !chips[chip].isIdfOnly && seed % 3 === 0 ? 'esphome-arduino' : 'esphome',
  });
  for (let attempt = 0; attempt < tries; attempt++) {
    const component = pick(ownComponents);
    const { parts } = adding(design, usablePart(component, below(80)));
    const changes = Object.entries(described.get(component))
      .map(([name, field]) => [name, component.pins[name] ? below(49) : valueFor(field)])
      .filter(
        ([name, value]) => below(3) > 0 && value !== undefined && component.schema.shape[name].safeParse(value).success,
      );
    const candidate = { ...design, parts: parts.with(-1, withParams(parts.at(-1), Object.fromEntries(changes))) };
    if (errorsIn(candidate).length === 0) design = candidate;
  }
  return design;
}
