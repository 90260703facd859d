import { componentOf, typeFor } from '../catalogue';
import type { Chip } from '../chips';
import type { EsphomeComponent } from '../component';
import { entityNameAt, written, type Finish } from '../esphome/building';
import { typeOfEntry } from '../esphome/declared-ids';
import { isEntity } from '../esphome/facts';
import { isMapping, valueIn } from '../esphome/field';
import { asJson } from '../esphome/json-values';
import { isFileSection, type Params, type Part } from '../part';
import { withWire } from '../wires';
import { difference } from '../yaml/difference';
import { Tagged } from '../yaml/writing';
import { gpioIn, isPinKey } from './source';

/** The others are about the file and the board, or they are rules. */
export const isPartSection = (section: string) =>
  /^[a-z]\w{0,90}$/.test(section) &&
  !isFileSection(section) &&
  !/^(esphome|esp32|esp8266|interval|script)$/.test(section);

function settingsOf(group: Params, chip: Chip): Params {
  const settings = Object.entries(group).filter(([key]) => !/^on_|^then$|_action$/.test(key));
  return Object.fromEntries(
    settings.map(([key, value]) => {
      const gpio = isPinKey(key) ? gpioIn(value, chip) : undefined;
      return [key, gpio !== undefined ? withWire(value, gpio) : isMapping(value) ? settingsOf(value, chip) : value];
    }),
  );
}

/**
 * An entry that none of our own components stands for, as one of ESPHome's parts. Its automations stay in the text.
 * The catalogue has no say: a stored part must read the same with another, or the difference would pass for an edit.
 */
export function esphomePartOf(section: string, entry: Params, origin: string, chip: Chip): Part {
  const { platform: _platform, ...settings } = entry;
  return {
    type: typeFor({ type: typeOfEntry(section, entry) }),
    params: asJson(settingsOf(settings, chip)) as Params,
    origin,
  };
}

/** What must change in the entry for it to match the part. A reading that is switched on gets a name. */
export function esphomePatch(part: Part, asRead: Part, raw: unknown, chip: Chip, literals: Set<string>): unknown {
  if (part.params === asRead.params) return undefined;
  const { field } = componentOf(part) as EsphomeComponent;
  const finish: Finish = (value, inner, path) => {
    const before = valueIn(asRead.params, path);
    // The file has a substitution there, such as one from a package, and it stays one.
    if (value instanceof Tagged && typeof before === 'string' && before.includes('$') && !literals.has(before))
      return value.text;
    if (!isMapping(value)) return value;
    if (before === undefined) return isEntity(inner, value) ? { name: entityNameAt(part, path), ...value } : value;
    // With a key that stays, a group never looks empty, and so is not replaced with its automations.
    return inner.kind !== 'pin' && isMapping(before) && path.every((step) => typeof step === 'string')
      ? { ...value, '': 0 }
      : value;
  };
  return difference(written(field, asRead.params, chip, finish), written(field, part.params, chip, finish), raw);
}
