import { componentOf, typeFor } from '../catalogue';
import type { Chip } from '../chips';
import type { EsphomeComponent } from '../component';
import { entityNameAt, written, type Finish } from '../esphome/building';
import { typeOfEntry } from '../esphome/declared-ids';
import { isEntity } from '../esphome/facts';
import { isAutomation, isMapping, valueIn, withValueAt } from '../esphome/field';
import { asJson } from '../esphome/json-values';
import { isFileSection, type Params, type Part } from '../part';
import { withWire } from '../wires';
import { ListPatch, REMOVE, Replace } from '../yaml/patching';
import { Tagged } from '../yaml/writing';
import { gpioIn } from './source';

/** The others are about the file and the board, or they are rules. */
export const isPartSection = (section: string) =>
  /^[a-z]\w{0,90}$/.test(section) &&
  !isFileSection(section) &&
  !/^(esphome|esp32|esp8266|interval|script)$/.test(section);

const isRule = (key: string) => /^on_|^then$|_action$/.test(key);

/** An entry that none of our own components stands for, as one of ESPHome's parts. Its automations stay in the text. */
export function esphomePartOf(section: string, entry: Params, origin: string, chip: Chip): Part {
  const { platform: _platform, ...settings } = entry;
  const withoutRules = (group: Params): Params =>
    Object.fromEntries(
      Object.entries(group).flatMap(([key, value]) =>
        isRule(key) ? [] : [[key, isMapping(value) ? withoutRules(value) : value]],
      ),
    );
  const part = {
    type: typeFor({ type: typeOfEntry(section, entry) }),
    params: asJson(withoutRules(settings)) as Params,
    origin,
  };
  const params = (componentOf(part) as EsphomeComponent).found.reduce((all, { field, value, path }) => {
    if (value !== undefined && isAutomation(field) && path.every((step) => typeof step === 'string'))
      return withValueAt(all, path, undefined);
    const gpio = field.kind === 'pin' ? gpioIn(value, chip) : undefined;
    return gpio === undefined ? all : withValueAt(all, path, withWire(value, gpio));
  }, part.params);
  return { ...part, params };
}

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** What turns one value into the other and touches the least. Undefined if they are the same. */
export function patchBetween(before: unknown, after: unknown): unknown {
  if (isSame(before, after)) return undefined;
  if (after === undefined) return REMOVE;
  if (Array.isArray(before) && Array.isArray(after)) {
    const gone = before.findIndex((item, at) => !isSame(item, after[at]));
    if (isSame(before.toSpliced(gone, 1), after)) return new ListPatch(new Map([[gone, REMOVE]]));
    const edits = before
      .map((item, at) => [at, patchBetween(item, after[at])] as const)
      .filter(([, patch]) => patch !== undefined);
    return new ListPatch(new Map(edits), after.slice(before.length));
  }
  if (!isMapping(before) || !isMapping(after))
    return typeof after === 'object' && !(after instanceof Tagged) ? new Replace(after) : after;
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return Object.fromEntries(
    [...keys].map((key) => [key, patchBetween(before[key], after[key])]).filter(([, patch]) => patch !== undefined),
  );
}

/** What must change in the entry for it to match the part. A reading that is switched on gets a name. */
export function esphomePatch(part: Part, asRead: Part, chip: Chip, literals: Set<string>): Params | undefined {
  if (part.params === asRead.params) return undefined;
  const { field } = componentOf(part) as EsphomeComponent;
  const finish: Finish = (value, inner, path) => {
    const before = valueIn(asRead.params, path);
    // The file has a substitution there, such as one from a package, and it stays one.
    if (value instanceof Tagged && typeof before === 'string' && before.includes('$') && !literals.has(before))
      return value.text;
    return isMapping(value) && isEntity(inner, value) && before === undefined
      ? { name: entityNameAt(part, path), ...value }
      : value;
  };
  return patchBetween(written(field, asRead.params, chip, finish), written(field, part.params, chip, finish)) as
    | Params
    | undefined;
}
