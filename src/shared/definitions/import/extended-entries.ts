import type { Assembly } from '../assembly';
import { keysToId, mergeNodes } from '../yaml/merging';
import { REMOVE, Written } from '../yaml/patching';
import { childrenOf, expanded, nodeAt } from '../yaml/reading';
import { listOf, Tagged, toNode } from '../yaml/writing';
import { Places, type Edit, type Files } from './places';
import { valueAt } from './source';

/**
 * A rule on a part that was added to an imported file is in an entry with `id: !extend`. This puts the part's own entry
 * there, merged as hand-written YAML is, and takes it out of `sections`. ESPHome would extend only a whole entry, and
 * would join a list of actions to a list of automations.
 */
export function withExtendedEntries(files: Files, sections: Assembly['sections']): Files {
  const places = new Places(files);
  const edits: Edit[] = [];
  for (const [section, ours] of Object.entries(sections)) {
    const extensions = places.entriesOf(section).flatMap((place) => {
      const id = valueAt(place.value, 'id');
      return id instanceof Tagged && id.tag === '!extend' ? { place, id: id.text } : [];
    });
    if (extensions.length === 0 || !Array.isArray(ours)) continue;
    sections[section] = ours.filter((entry) => {
      const node = toNode(entry);
      const own = extensions.filter(({ id }) => keysToId(node, id)).map(({ place }) => place);
      const written = own.map(({ path, keys }) => expanded(places.fileAt(path), nodeAt(places.fileAt(path), keys)!));
      const [merged] = childrenOf(mergeNodes(listOf([node]), listOf(written)));
      edits.push(...own.map((place, index): Edit => [place, index === 0 ? new Written(merged!) : REMOVE]));
      return own.length === 0;
    });
    if (sections[section].length === 0) delete sections[section];
  }
  return places.edited(edits);
}
