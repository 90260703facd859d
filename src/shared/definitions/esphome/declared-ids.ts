import { entriesIn } from '../import/source';
import type { Params } from '../part';
import { esphomeFacts, isA } from './facts';
import { isMapping, settingsIn, valueIn, type Path } from './field';

/** Something in a configuration that a reference can name. */
export interface DeclaredId {
  id: string;
  class: string;
  /** Its entity's name, if it has one. */
  name?: string;
  /** Of the entry that declares it: `sensor.dht`. */
  type: string;
  /** From the top of the configuration to the group that has the id. An entry always has an index. */
  path: Path;
}

export const typeOfEntry = (section: string, { platform }: Params) =>
  typeof platform === 'string' ? `${section}.${platform}` : section;

/** The ids that the sections of a configuration spell out. */
export function declaredIds(config: Params): DeclaredId[] {
  const { components } = esphomeFacts();
  return Object.entries(config).flatMap(([section, entries]) =>
    entriesIn(entries).flatMap((entry, index) => {
      const facts = isMapping(entry) && components.get(typeOfEntry(section, entry));
      if (!facts) return [];
      return settingsIn(facts.field, entry).flatMap(({ field, value, path }) => {
        if (field.kind !== 'id' || typeof value !== 'string') return [];
        const name = valueIn(entry, [...path.slice(0, -1), 'name']);
        return {
          id: value,
          class: field.class!,
          name: typeof name === 'string' && field.key === 'id' ? name : undefined,
          type: facts.type,
          path: [section, index, ...path.slice(0, -1)],
        };
      });
    }),
  );
}

export const idsOfClass = <Id extends DeclaredId>(ids: Id[], wanted: string | undefined) =>
  ids.filter((id) => isA(id.class, wanted));
