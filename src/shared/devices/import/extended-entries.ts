import type { Assembly } from '../assembly';
import { keysToId, mergeNodes } from '../yaml/merging';
import { ListPatch, patchYaml, REMOVE, Written } from '../yaml/patching';
import { childrenOf, expanded, keyText, ownValue } from '../yaml/reading';
import { listOf, toNode } from '../yaml/writing';
import { readSource } from './source';

/**
 * A rule on a part that was added to an imported file is in an entry with `id: !extend`. This puts the part's own entry
 * there, merged as hand-written YAML is, and takes it out of `sections`. ESPHome would extend only a whole entry, and
 * would join a list of actions to a list of automations.
 */
export function withExtendedEntries(yaml: string, sections: Assembly['sections']): string {
  if (!yaml.includes('!extend')) return yaml;
  const { file } = readSource(yaml);
  const patches = Object.entries(sections).flatMap(([section, ours]) => {
    const written = ownValue(file.root, section);
    if (!written || !Array.isArray(ours)) return [];
    const whole = expanded(file, written);
    const entries = whole.kind === 'sequence' ? whole.items : [whole];
    const edits = new Map<number, unknown>();
    sections[section] = ours.filter((entry) => {
      const node = toNode(entry);
      const extending = entries.filter((each) => {
        const id = ownValue(each, 'id');
        return id?.kind === 'scalar' && id.tag === '!extend' && keysToId(node, keyText(id));
      });
      if (extending.length === 0) return true;
      const [merged] = childrenOf(mergeNodes(listOf([node]), listOf(extending)));
      for (const each of extending)
        edits.set(entries.indexOf(each), each === extending[0] ? new Written(merged!) : REMOVE);
      return false;
    });
    return edits.size > 0 ? [[section, new ListPatch(edits)]] : [];
  });
  return patchYaml(file, Object.fromEntries(patches));
}
