import { COLLECTION_STYLE, type MappingNode, type Node, type SequenceNode } from 'js-yaml';
import { keyText, ownValue } from './reading';
import { listOf, mappingOf, toNode } from './writing';

const hasTag = (node: Node | undefined, tag: string) => node?.kind === 'scalar' && node.tag === tag;
const isEmpty = (node: Node) => node.kind === 'scalar' && node.tag.endsWith(':null');
const isMapping = (node: Node): node is MappingNode => node.kind === 'mapping' && !node.tagged;
const isList = (node: Node): node is SequenceNode => node.kind === 'sequence' && !node.tagged;
const itemsOf = (node: Node) => (isList(node) ? node.items : [node]);
const actionsIn = (node: Node) => (isEmpty(node) ? [] : itemsOf(node));

/**
 * Lays one expanded node over another. Mappings merge by key, lists grow, and an entry merges into the one with its
 * `id`, which may be a reading inside another entry. `!remove` as a value drops the key, and as an `id` the entry.
 */
export function mergeNodes(base: Node, over: Node, key = ''): Node {
  if (isEmpty(over)) return base;
  if (key.startsWith('on_') && !isEmpty(base)) return listOf([...automationsIn(base), ...automationsIn(over)]);
  // Such a key takes only one automation, so its actions are joined.
  if (key.endsWith('_action') && !isEmpty(base) && over.kind !== 'scalar')
    return listOf([base, over].flatMap(automationsIn).flatMap((each) => actionsIn(ownValue(each, 'then')!)));
  if (isMapping(base) && isMapping(over)) return mergeMappings(base, over);
  if (isList(base) && over.kind !== 'scalar') return mergeLists(base, itemsOf(over));
  if (isMapping(base) && isList(over)) return mergeLists(listOf([base]), over.items);
  return over;
}

/** A trigger takes actions, one automation or a list of them; only the last form can be joined. */
function automationsIn(node: Node): Node[] {
  if (itemsOf(node).every((item) => ownValue(item, 'then'))) return itemsOf(node);
  return [mappingOf([{ key: toNode('then'), value: node }])];
}

function mergeMappings(base: MappingNode, over: MappingNode): MappingNode {
  const pairs = new Map(base.items.map((pair, index) => [mapKey(pair.key, `base ${index}`), pair]));
  for (const [index, { key, value }] of over.items.entries()) {
    const name = mapKey(key, `over ${index}`);
    const under = pairs.get(name);
    if (hasTag(value, '!remove')) pairs.delete(name);
    else pairs.set(name, { key, value: under ? mergeNodes(under.value, value, name) : value });
  }
  return { ...base, style: COLLECTION_STYLE.BLOCK, items: [...pairs.values()] };
}

/** `<<` may be there many times. */
const mapKey = (key: Node, place: string) => (keyText(key) === '<<' ? `<< ${place}` : keyText(key));

function mergeLists(base: SequenceNode, added: Node[]): SequenceNode {
  const items: (Node | undefined)[] = [...base.items];
  const places = new Map(base.items.map((item, index) => [keyText(ownValue(item, 'id') ?? item), index]));
  for (const item of added) {
    const id = ownValue(item, 'id');
    const place = id && keyText(id) ? places.get(keyText(id)) : undefined;
    const under = place === undefined ? undefined : items[place];
    if (!isMapping(item) || !id || !keyText(id)) items.push(item);
    else if (under && hasTag(id, '!remove')) items[place!] = undefined;
    else {
      const over = { ...item, items: item.items.filter(({ value }) => value !== id) };
      const at = place ?? items.findIndex((entry) => entry && keysToId(entry, keyText(id)));
      const entry = items[at];
      if (entry && !hasTag(id, '!remove')) items[at] = mergedAt(entry, keysToId(entry, keyText(id))!, over);
      else items.push(item);
    }
  }
  return { ...base, items: items.filter((item) => item !== undefined) };
}

/** The keys from an entry down to the mapping with this id. Lists are not entered: an id in an action only refers. */
export function keysToId(node: Node, id: string): string[] | undefined {
  if (!isMapping(node)) return undefined;
  if (keyText(ownValue(node, 'id') ?? node) === id) return [];
  for (const { key, value } of node.items) {
    const keys = /^(then|on_\w+|\w+_action)$/.test(keyText(key)) ? undefined : keysToId(value, id);
    if (keys) return [keyText(key), ...keys];
  }
  return undefined;
}

const mergedAt = (entry: Node, keys: string[], over: Node) =>
  mergeNodes(
    entry,
    keys.reduceRight((value, key) => mappingOf([{ key: toNode(key), value }]), over),
  );
