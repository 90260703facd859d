import { utf8Length } from '../param-kinds';
import type { EndpointFinder } from '../part-builder';
import { isRecord } from '../yaml/reading';
import type { ImportedEntry } from './entries';
import { endpointUnder } from '../../links/mqtt-topics';

/** How ESPHome turns an entity's name into a topic level: byte by byte. */
const objectId = (name: string) =>
  name.replace(/[^\w-]/gu, (character) => '_'.repeat(utf8Length(character))).toLowerCase();

/**
 * Imported entities keep the topics that their file gives them. Those outside `prefix` are beyond a device's reach.
 * This serves where there is no profile, which otherwise has the last word.
 */
export function endpointFinder(
  { section, entry }: Pick<ImportedEntry, 'section' | 'entry'>,
  prefix: string,
  newName?: string,
): EndpointFinder {
  return (domain, key) => {
    const entity = key ? entry[key] : entry;
    if (domain !== section || !isRecord(entity) || entity.internal === true) return undefined;
    const name = key ? entity.name : (newName ?? entity.name);
    if (typeof name !== 'string' || name === '' || name.includes('$')) return undefined;
    const endpoint = (kind: string) => {
      const topic = entity[`${kind}_topic`];
      if (topic === undefined) return `${domain}/${objectId(name)}/${kind}`;
      return typeof topic === 'string' ? endpointUnder(prefix, topic) : undefined;
    };
    return { state: endpoint('state'), command: endpoint('command') };
  };
}
