import { getOrInsert } from '../../maps';
import type { Params } from '../part';
import { isRecord } from '../yaml/reading';

type FieldKind =
  | 'boolean'
  | 'integer'
  | 'number'
  /** A number with its unit, such as `50kHz` or `80%`. */
  | 'quantity'
  | 'duration'
  | 'text'
  | 'choice'
  | 'lambda'
  | 'file'
  | 'pin'
  /** Declares an id, where `ref` names one. */
  | 'id'
  | 'ref'
  | 'group'
  /** One of several groups, chosen by the key `by`. */
  | 'variants'
  | 'list'
  /** A mapping of one key, from a registry: a filter or an effect. */
  | 'entry'
  /** An automation: its `keys` are `then` and what else it takes. */
  | 'trigger'
  | 'actions'
  | 'conditions'
  /** ESPHome's schema does not say. */
  | 'any';

export type Scalar = string | number | boolean;

/** One setting of ESPHome's, as `resources/esphome/wirebench_catalogue` found it. */
export interface Field {
  kind: FieldKind;
  /** Its name in the group, variants or registry that holds it. */
  key: string;
  required?: true;
  default?: Scalar;
  /** ESPHome makes up such an id, and finds such a reference by its class. */
  generated?: true;
  advanced?: true;
  secret?: true;
  /** It may be a lambda. */
  templatable?: true;
  /** It may take more than is said here, so only ESPHome can refuse a value. */
  loose?: true;
  /** Of a number, or of the length of a text or list. */
  min?: number;
  max?: number;
  unit?: string;
  hex?: true;
  example?: Scalar;
  options?: Scalar[];
  /** The C++ class that an id declares or a reference needs. */
  class?: string;

  use?: 'input' | 'output' | 'both';
  pullsUp?: true;
  /** A pin of the chip, never of an expander. */
  internal?: true;
  /** A pin that is only a number, with no mode. */
  bare?: true;
  /** The only GPIOs that it takes, by ESPHome's name for the chip. */
  gpios?: Record<string, number[]>;

  keys?: Field[];
  exactlyOne?: string[][];
  someOf?: string[][];
  atMostOne?: string[][];
  /** The key that a lone value stands for: `switch.turn_on: pump` is its `id`. */
  shorthand?: string;
  /** A trigger that takes one automation. */
  single?: true;
  item?: Field;
  by?: string;
  fallback?: string;
  variants?: Field[];
  registry?: string;
}

export const ANY: Field = { kind: 'any', key: '' };

export const isAutomation = (field: Field): boolean =>
  ['trigger', 'actions', 'conditions'].includes(field.kind) || (!!field.item && isAutomation(field.item));

/** A value under one of ESPHome's tags, as it is in JSON. */
export const isTagged = (value: unknown): value is { tag: string; text: string } =>
  typeof value === 'object' && value !== null && 'tag' in value && 'text' in value && String(value.tag).startsWith('!');

export const isMapping = (value: unknown): value is Params => isRecord(value) && !isTagged(value);

/** ESPHome is lenient about letter case and separators in a choice. */
const spelling = (value: unknown) => String(value).toLowerCase().replace(/[ -]/g, '_');

export const optionFor = (options: Scalar[] = [], value: unknown) =>
  options.find((option) => spelling(option) === spelling(value) || option === Number(value));

const groups = new WeakMap<Field, Field>();

/** The group that a value is of. Of variants that is the chosen one, with the choice as its first key. */
export function groupOf(field: Field, value: unknown): Field {
  if (!field.variants) return field;
  const options = field.variants.map(({ key }) => key);
  const chosen = optionFor(options, (isMapping(value) ? value[field.by!] : undefined) ?? field.fallback);
  const variant = field.variants.find(({ key }) => key === chosen);
  const choice: Field = { kind: 'choice', key: field.by!, options, default: field.fallback };
  if (!field.fallback) choice.required = true;
  if (!variant) return { kind: 'group', key: field.key, loose: true, keys: [choice] };
  const inner = groupOf(variant, value);
  const known = groups.get(inner);
  if (known?.keys![0]!.options!.join() === options.join()) return known;
  const keys = [choice, ...(inner.keys ?? []).filter(({ key }) => key !== field.by)];
  return groups.set(inner, { ...inner, kind: 'group', loose: inner.loose ?? field.loose, keys }).get(inner)!;
}

const byKey = new WeakMap<Field[], Map<string, Field>>();

export function keyIn({ keys }: Field, key: string): Field | undefined {
  if (!keys) return undefined;
  return getOrInsert(byKey, keys, () => new Map(keys.map((field) => [field.key, field]))).get(key);
}

/** ESPHome takes one item where it takes a list. */
export const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** The keys and indexes that lead to a value. */
export type Path = (string | number)[];

export interface Setting {
  path: Path;
  field: Field;
  /** Undefined for a pin or a reference that its group could have. */
  value: unknown;
}

/** Every setting of a value, outermost first, and the pins and references that its groups leave out. It stops at automations. */
export function settingsIn(field: Field, value: unknown, path: Path = [], found: Setting[] = []): Setting[] {
  found.push({ path, field, value });
  if (field.kind === 'list' && Array.isArray(value))
    value.forEach((item, index) => settingsIn(field.item!, item, [...path, index], found));
  else if (field.kind === 'list' && value != null) settingsIn(field.item!, value, path, found);
  else if ((field.kind === 'group' || field.kind === 'variants') && isMapping(value))
    for (const inner of groupOf(field, value).keys!)
      if (inner.key in value || inner.kind === 'pin' || inner.kind === 'ref')
        settingsIn(inner, value[inner.key], [...path, inner.key], found);
  return found;
}

export const valueIn = (value: unknown, path: Path): unknown =>
  path.reduce((outer, key) => (typeof outer === 'object' ? (outer as Params | null)?.[key] : undefined), value);

/** A copy with one value changed. Undefined takes a key away, and leaves an item of a list empty. */
export function withValueAt<T>(outer: T, [key, ...rest]: Path, value: unknown): T {
  if (key === undefined) return value as T;
  const inner = withValueAt(valueIn(outer, [key]), rest, value);
  if (Array.isArray(outer)) return outer.with(Number(key), inner ?? null) as T;
  const mapping: Params = isMapping(outer) ? outer : {};
  const { [key]: _before, ...others } = mapping;
  return (inner === undefined ? others : { ...mapping, [key]: inner }) as T;
}
