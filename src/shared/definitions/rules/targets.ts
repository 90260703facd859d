import { assemblyOf } from '../assemble';
import type { Design } from '../design';
import { typeOfEntry } from '../esphome/declared-ids';
import { classOf, esphomeFacts } from '../esphome/facts';
import { groupOf, isMapping, settingsIn, type Field } from '../esphome/field';
import { Places } from '../import/places';
import type { Params } from '../part';
import { Tagged } from '../yaml/writing';
import { entriesInFiles } from './find-rules';
import { inside, type At, type Owner } from './rule';
import { rulesOf } from './source';

/** Something in a definition that a rule can start on or act on. Unlike a declared id, it may have no id yet. */
export interface Target extends Omit<Owner, 'at' | 'isExtension'> {
  /** Absent for what a part or the board generates. */
  at?: At;
  /** It is a whole section, such as `wifi`. */
  isSection: boolean;
  class?: string;
  group: Field;
  value: Params;
}

/** For a platform that ESPHome does not have: what every entity of its kind can do. */
function anyEntity(section: string): Field | undefined {
  const { components, classes } = esphomeFacts();
  const field = components.get(`${section}.template`)?.field;
  if (!field) return undefined;
  const base = classes[classOf(field) ?? '']?.find((name) => name.replace(/_?::.*/, '') === section);
  const triggers = groupOf(field, {}).keys!.filter(({ key }) => key.startsWith('on_'));
  return { kind: 'group', key: '', keys: [{ kind: 'id', key: 'id', class: base }, ...triggers] };
}

function targetsInEntry(section: string, given: Params, at: At | undefined, isListed: boolean): Target[] {
  // Old files name their chip here.
  const entry = section === 'esphome' ? { ...given, platform: undefined } : given;
  const facts = esphomeFacts().components.get(typeOfEntry(section, entry));
  const field = facts?.field ?? anyEntity(section);
  if (!field) return [];
  const text = (value: unknown) => (['string', 'number'].includes(typeof value) ? String(value) : undefined);
  return settingsIn(field, entry).flatMap(({ field: inner, value, path }) => {
    if (!isMapping(value) || (inner.kind !== 'group' && inner.kind !== 'variants')) return [];
    const platform = text(entry.platform);
    return {
      section,
      id: value.id instanceof Tagged ? value.id.text : text(value.id),
      name: text(value.name),
      platform: path.length > 0 ? `${platform ?? ''} ${path.join(' ')}` : platform,
      at: at && inside(at, ...path),
      isSection: path.length === 0 && !isListed && !platform,
      // ESPHome declares a script's id only after its schema has read it.
      class: section === 'script' ? 'script::Script' : classOf(inner, value),
      group: groupOf(inner, value),
      value,
    };
  });
}

const known = new WeakMap<Design, { facts: unknown; targets: Target[] }>();

export function targetsIn(design: Design): Target[] {
  if (known.get(design)?.facts === esphomeFacts()) return known.get(design)!.targets;
  const { sections } = assemblyOf(design);
  const generated = Object.entries({ ...(!design.imported && { esphome: {}, logger: {} }), ...sections })
    .flatMap(([section, entries]) =>
      [entries].flat().flatMap((entry) => targetsInEntry(section, entry, undefined, Array.isArray(entries))),
    )
    .filter(({ id, isSection }) => id !== undefined || isSection);
  const written = entriesInFiles(new Places(rulesOf(design).files)).flatMap(({ section, place }) => {
    const entry = place.value ?? {};
    return isMapping(entry) ? targetsInEntry(section, entry, inside(place), typeof place.keys.at(-1) === 'number') : [];
  });
  // What only adds to another is not a second one.
  const isExtension = ({ value }: Target) => Number(value.id instanceof Tagged);
  const all = [...generated, ...written.toSorted((a, b) => isExtension(a) - isExtension(b))];
  const first = new Map(
    all.toReversed().map((each) => [each.isSection ? `${each.section}:` : (each.id ?? each), each]),
  );
  const kept = new Set(first.values());
  const targets = all.filter((each) => kept.has(each));
  known.set(design, { facts: esphomeFacts(), targets });
  return targets;
}
