import {
  EVENT_ID,
  eventsToAst,
  parseEvents,
  YAML11_SCHEMA,
  YAMLException,
  type Event,
  type MappingNode,
  type Node,
} from 'js-yaml';
import { AppError, messageOf, tooLarge } from '../../api/errors';
import { inMegabytes, limits } from '../../api/limits';
import { utf8Length } from '../param-kinds';
import { mappingOf, Tagged, toNode } from './writing';

/** The most nodes that aliases may add to a file. */
const ALIASED_NODES = 100_000;

export interface YamlFile {
  text: string;
  /** As written: aliases and `<<` keys are still there. */
  root: MappingNode;
  /** The whole of an included file that is no mapping. */
  fragment?: Node;
  events: Map<Node, Event>;
  /** The node that each alias stands for. */
  targets: Map<Node, Node>;
}

export const childrenOf = (node: Node): Node[] =>
  node.kind === 'mapping'
    ? node.items.flatMap(({ key, value }) => [key, value])
    : node.kind === 'sequence'
      ? node.items
      : [];

export const keyText = (key: Node) => (key.kind === 'scalar' ? key.value : '');

export const ownValue = (node: Node | undefined, name: string) =>
  node?.kind === 'mapping' ? node.items.find(({ key }) => keyText(key) === name)?.value : undefined;

/** The node at these keys as it is written, which may be under an anchor or in what `<<` brings. */
export function nodeAt(file: YamlFile, keys: (string | number)[]): Node | undefined {
  const target = (node?: Node) => node && (file.targets.get(node) ?? node);
  function inner(outer: Node | undefined, key: string | number): Node | undefined {
    const node = target(outer);
    if (node?.kind === 'sequence') return node.items[key as number];
    const merged = node?.kind === 'mapping' ? node.items.filter((pair) => keyText(pair.key) === '<<') : [];
    const sources = merged.flatMap(({ value }) => (value.kind === 'sequence' ? value.items : value));
    return ownValue(node, String(key)) ?? sources.map((source) => inner(source, key)).find(Boolean);
  }
  return target(keys.reduce(inner, file.fragment ?? file.root));
}

/** The line of the value at these keys, or of the alias or merge that brings it. */
export function lineAt({ text, root, fragment, events }: YamlFile, keys: (string | number)[]): number {
  let node = fragment ?? root;
  for (const key of keys) {
    const inner = typeof key === 'number' && node.kind === 'sequence' ? node.items[key] : ownValue(node, String(key));
    if (!inner) break;
    node = inner;
  }
  return text.slice(0, offsetOf(events.get(node))).split('\n').length;
}

/**
 * Reads one ESPHome file, whatever its tags. A mistake is an error with its line and column.
 * A fragment, as an include may be, need not be a mapping: it is then given as the one value of one.
 */
export function readYaml(text: string, { isFragment = false } = {}): YamlFile {
  if (text.length > limits.yamlBytes || utf8Length(text) > limits.yamlBytes) {
    throw tooLarge(`The YAML is larger than the limit of ${inMegabytes(limits.yamlBytes)}`);
  }
  try {
    return parse(text, isFragment);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = (error.mark?.line ?? 0) + 1;
    const column = (error.mark?.column ?? 0) + 1;
    const message = `YAML error at line ${line}, column ${column}: ${messageOf(error)}${pastingHint(text)}`;
    throw new AppError(400, 'invalid_yaml', message, { details: { line, column } });
  }
}

/** What a copy from a web page brings along, and the eye misses. */
function pastingHint(text: string): string {
  if (/^```/m.test(text)) return '. Take out the ``` lines, which are not YAML';
  const space = text.search(/^ *\u00A0|:\u00A0/m);
  return space < 0 ? '' : `. Line ${text.slice(0, space).split('\n').length} has a no-break space: type a plain one`;
}

function parse(text: string, isFragment: boolean): YamlFile {
  const all = parseEvents(text, { maxDepth: limits.jsonDepth });
  const nodeEvents = all.filter(({ type }) => type !== EVENT_ID.POP && type !== EVENT_ID.DOCUMENT).values();
  const events = new Map<Node, Event>();
  const targets = new Map<Node, Node>();
  const anchors = new Map<string, { node: Node; size: number }>();
  let aliased = 0;

  const fail = (node: Node, reason: string) => YAMLException.throwAt(text, offsetOf(events.get(node)), reason);

  function visit(node: Node): number {
    events.set(node, nodeEvents.next().value!);
    if (node.kind === 'alias') {
      const target =
        anchors.get(node.anchor) ??
        fail(node, 'no anchor ends before this alias. Text that starts with * needs quotes');
      aliased += target.size;
      if (aliased > ALIASED_NODES) fail(node, `aliases repeat more than the limit of ${ALIASED_NODES} values`);
      targets.set(node, target.node);
      return target.size;
    }
    const size = childrenOf(node).reduce((sum, child) => sum + visit(child), 1);
    if (node.kind === 'mapping') {
      const seen = new Set<string>();
      for (const { key } of node.items) {
        const name = keyText(key);
        if (name !== '<<' && name !== '' && seen.has(name)) fail(key, `the key "${name}" is there twice`);
        seen.add(name);
      }
    }
    if (node.anchor) anchors.set(node.anchor, { node, size });
    return size;
  }

  const documents = eventsToAst(all, { source: text, schema: YAML11_SCHEMA }).map(({ contents }) => contents);
  for (const contents of documents) if (contents) visit(contents);
  const [root, second] = documents.filter((node) => node && !(node.kind === 'scalar' && node.value === ''));
  if (second) fail(second, 'a second document starts here, and ESPHome reads only one');
  if (root && root.kind !== 'mapping' && !isFragment) fail(root, 'expected sections such as "esphome:" at the top');
  return {
    text,
    root: root?.kind === 'mapping' ? root : mappingOf(root ? [{ key: toNode('value'), value: root }] : []),
    fragment: root && root.kind !== 'mapping' ? root : undefined,
    events,
    targets,
  };
}

function offsetOf(event?: Event): number {
  if (event?.type === EVENT_ID.SCALAR) return Math.max(event.valueStart, 0);
  if (event?.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  return event && 'start' in event ? event.start : 0;
}

/** A copy without anchors, aliases or the `<<` keys that can be settled here: `<<: !include` stays. */
export function expanded(file: YamlFile, written: Node): Node {
  const node = file.targets.get(written) ?? written;
  if (node.kind === 'alias') return node;
  if (node.kind === 'scalar') return { ...node, anchor: undefined };
  if (node.kind === 'sequence') {
    return { ...node, anchor: undefined, items: node.items.map((item) => expanded(file, item)) };
  }
  const taken = new Set(node.items.map(({ key }) => keyText(key)));
  const items = node.items.flatMap((item) => {
    const [key, value] = [expanded(file, item.key), expanded(file, item.value)];
    if (keyText(key) !== '<<') return [{ key, value }];
    return (value.kind === 'sequence' ? value.items : [value]).flatMap((source) => {
      if (source.kind !== 'mapping' || source.tagged) return [{ key, value: source }];
      const added = source.items.filter((pair) => keyText(pair.key) === '<<' || !taken.has(keyText(pair.key)));
      for (const pair of added) taken.add(keyText(pair.key));
      return added;
    });
  });
  return { ...node, anchor: undefined, items };
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Tagged);

/** The value of an expanded node. Whatever has one of ESPHome's tags is a `Tagged`, but for literal text. */
export function plainValue(node: Node, substitute: (text: string) => unknown = (text) => text): unknown {
  if (node.kind === 'alias') return undefined;
  if (node.kind === 'scalar' && node.tag === '!literal') return node.value;
  if (node.tagged && !node.tag.startsWith('!!')) {
    const vars = ownValue(node, 'vars');
    return new Tagged(node.tag, keyText(ownValue(node, 'file') ?? node), vars && (plainValue(vars) as Tagged['vars']));
  }
  if (node.kind === 'sequence') return node.items.map((item) => plainValue(item, substitute));
  if (node.kind === 'mapping') {
    const pairs = node.items.map(({ key, value }) => [keyText(key), plainValue(value, substitute)] as const);
    const merged = pairs.flatMap(([key, value]) => (key === '<<' ? [value] : []));
    return Object.fromEntries(merged.length > 1 ? [...pairs, ['<<', merged]] : pairs);
  }
  // Unlike the standard, ESPHome's reader takes a lone y or n as text.
  const isTyped = /:(int|float|bool|null)$/.test(node.tag) && !/^[yn]$/i.test(node.value);
  if (!isTyped) return substitute(node.value);
  const { value } = YAML11_SCHEMA.resolveImplicitScalarTag(node.value);
  // Such as the 64 bits of a 1-Wire address, which a number would round.
  return node.tag.endsWith(':int') && !Number.isSafeInteger(value) ? node.value : value;
}
