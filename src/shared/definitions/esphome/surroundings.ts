import { getOrInsert } from '../../maps';
import { assemblyOf } from '../assemble';
import type { Design } from '../design';
import { entriesIn, readSource } from '../import/source';
import type { Params, Part } from '../part';
import { busOf } from './buses';
import { declaredIds, typeOfEntry, type DeclaredId } from './declared-ids';
import { classOf, esphomeFacts, isA } from './facts';
import { groupOf, isMapping } from './field';

/** What a design's configuration holds, for a part to refer to or depend on. */
export interface Surroundings {
  ids: (DeclaredId & { part?: Part })[];
  /** Sections and platforms, with those that ESPHome loads along with them. */
  types: Set<string>;
  /** Packages and includes may hold more. */
  isPartlyUnseen: boolean;
  /** Whether an entry is of the class, though it may have no id. */
  hasClass(wanted: string | undefined): boolean;
}

const known = new WeakMap<Design, Surroundings>();

export const surroundingsOf = (design: Design) => getOrInsert(known, design, () => survey(design));

function survey(design: Design): Surroundings {
  const { sections, claims } = assemblyOf(design);
  const { config } = readSource(design.yaml);
  const { components } = esphomeFacts();
  const owners = new Map(claims.flatMap(({ kind, key, part }) => (kind === 'entity' ? [[key, part]] : [])));
  const byOrigin = new Map(design.parts.map((part) => [part.origin, part]));
  const entries = [sections, config].flatMap((each: Params) =>
    Object.entries(each).flatMap(([section, value]) =>
      entriesIn(value).map((entry) => ({ section, entry: isMapping(entry) ? entry : {} })),
    ),
  );

  const present = new Map(entries.map(({ section, entry }) => [typeOfEntry(section, entry), entry]));
  const types = new Set(['esphome', 'logger', design.chip.variant ? 'esp32' : 'esp8266', ...present.keys()]);
  // The set grows as it is read.
  for (const type of types) {
    types.add(type.split('.')[0]!);
    for (const loaded of components.get(type)?.loads ?? []) types.add(loaded);
  }
  const classes = [...types].flatMap((type) => {
    const facts = components.get(type);
    // One that is loaded by itself but needs a bus must still be added.
    if (!present.has(type) && facts && busOf(groupOf(facts.field, facts.starter))) return [];
    return (facts && classOf(facts.field, present.get(type) ?? facts.starter)) ?? [];
  });
  return {
    ids: [
      ...declaredIds(sections).map((id) => ({ ...id, part: owners.get(id.id) })),
      ...declaredIds(config).map((id) => ({ ...id, part: byOrigin.get(id.path.slice(0, 2).join('.')) })),
    ],
    types,
    isPartlyUnseen: /^(packages|<<):|!include/m.test(design.yaml),
    hasClass: (wanted) => classes.some((each) => isA(each, wanted)),
  };
}
