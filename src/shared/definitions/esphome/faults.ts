import { registryEntry } from './facts';
import {
  ANY,
  groupOf,
  isAutomation,
  isMapping,
  isTagged,
  itemsIn,
  keyIn,
  optionFor,
  type Field,
  type Path,
} from './field';
import { tagsIn } from './json-values';

export interface Fault {
  path: Path;
  message: string;
  /** Something is still to be given, which keeps a design from being built but not from being saved. */
  isMissing?: true;
}

const TRUTH = /^(true|false|yes|no|on|off|enable|disable)$/i;
const DURATION =
  /^([-+]?\d*\.?\d+\s*(ns|[uµ]s|ms|s|sec|min|h|d|(nano|micro|milli)?seconds|minutes|hours|days)|\d+:\d+(:\d+)?|never)$/;
const PREFIXES: Record<string, number> = { G: 1e9, M: 1e6, k: 1e3, c: 1e-2, m: 1e-3, u: 1e-6, µ: 1e-6, n: 1e-9 };

/** The amount in a text such as `50kHz`, in its unit without the prefix. */
export function amountIn(value: unknown, unit = ''): number {
  const [, amount, rest = ''] = /^([-+]?\d*\.?\d+)\s*(.*)$/.exec(String(value)) ?? [];
  return Number(amount) * (rest.length > unit.length ? (PREFIXES[rest[0]!] ?? 1) : 1);
}

/** What a field takes, in words: `0 to 255`. */
export function rangeOf({ min, max, unit, hex, kind }: Field): string | undefined {
  if (kind === 'text' || kind === 'list' || (max ?? 0) >= 2 ** 31)
    return min && kind !== 'text' ? `At least ${min}` : undefined;
  const shown = (bound: number) => (hex ? `0x${bound.toString(16).toUpperCase()}` : `${bound}${unit ?? ''}`);
  if (min !== undefined && max !== undefined) return `${shown(min)} to ${shown(max)}`;
  if (min !== undefined) return `At least ${shown(min)}`;
  return max === undefined ? undefined : `At most ${shown(max)}`;
}

function scalarFault(field: Field, value: unknown): string | undefined {
  const { kind, min = -Infinity, max = Infinity, options = [] } = field;
  const outside = (amount: number) =>
    amount < min || amount > max ? `Must be ${rangeOf(field)?.replace('At', 'at') ?? `at most ${max}`}` : undefined;
  if (kind === 'duration' && isMapping(value)) return undefined;
  if (typeof value === 'object') return 'Must be a single value';
  const text = String(value).trim();
  switch (kind) {
    case 'boolean':
      return TRUTH.test(text) ? undefined : 'Must be true or false';
    case 'integer':
      return text !== '' && Number.isInteger(Number(text)) ? outside(Number(text)) : 'Must be a whole number';
    case 'number':
      return text !== '' && !Number.isNaN(Number(text))
        ? outside(Number(text))
        : /^nan$/i.test(text)
          ? undefined
          : 'Must be a number';
    case 'quantity':
      if (!/^[-+]?\d*\.?\d+\s*\D*$/.test(text)) return `Must be a number with a dot, and its unit: 1.5${field.unit}`;
      return outside(amountIn(text, field.unit));
    case 'duration':
      return DURATION.test(text) ? undefined : 'Must be a number and a unit, such as 500ms, 10s, 5min or 1h';
    case 'choice':
      if (optionFor(options, value) !== undefined) return undefined;
      return options.length > 12 ? 'Is not one of the choices' : `Must be one of ${options.join(', ')}`;
    case 'id':
    case 'ref':
      return /^[a-z_]\w*$/i.test(text) ? undefined : 'An id has letters, digits and _, and starts with a letter';
    default:
      return text.length > max ? `Must be at most ${max} characters long` : undefined;
  }
}

function groupFaults(group: Field, value: Record<string, unknown>, path: Path): Fault[] {
  const has = (key: string) => value[key] !== undefined;
  const listed = (keys: string[]) => keys.join(', ').replaceAll('_', ' ');
  const unknown = group.loose ? [] : Object.keys(value).filter((key) => !keyIn(group, key));
  // A pin has a check of its own, and an id is made up.
  const wanted = group.keys!.filter(
    ({ required, key, kind }) => required && !has(key) && kind !== 'pin' && kind !== 'id',
  );
  return [
    ...unknown.map((key) => ({ path: [...path, key], message: 'ESPHome has no such setting here' })),
    ...wanted.map(({ key }): Fault => ({ path: [...path, key], message: 'It has no default', isMissing: true })),
    ...[...(group.exactlyOne ?? []), ...(group.someOf ?? [])]
      .filter((keys) => !keys.some(has))
      .map((keys): Fault => ({ path, message: `It needs one of ${listed(keys)}`, isMissing: true })),
    ...[...(group.exactlyOne ?? []), ...(group.atMostOne ?? [])]
      .filter((keys) => keys.filter(has).length > 1)
      .map((keys): Fault => ({ path, message: `It takes only one of ${listed(keys.filter(has))}`, isMissing: true })),
    ...Object.keys(value).flatMap((key) => faultsIn(keyIn(group, key) ?? ANY, value[key], [...path, key])),
  ];
}

const tagFault = (tag: string) => (/^!(lambda|secret)$/.test(tag) ? undefined : `${tag} belongs in the YAML`);

/** The tags that a part cannot write, also where no schema looks. */
export const tagFaults = (value: unknown): Fault[] =>
  tagsIn(value).flatMap(({ tag, path }) => (tagFault(tag) ? { path, message: tagFault(tag)! } : []));

/** What ESPHome is sure to refuse in a value. It has the last word on the rest. */
export function faultsIn(field: Field, value: unknown, path: Path = []): Fault[] {
  const fault = (message?: string) => (message ? [{ path, message }] : []);
  if (value == null || field.kind === 'any' || field.kind === 'pin' || isAutomation(field)) return [];
  if (field.shorthand && !isMapping(value))
    return faultsIn(keyIn(groupOf(field, {}), field.shorthand) ?? ANY, value, path);
  if (isTagged(value)) {
    if (value.tag !== '!lambda') return fault(tagFault(value.tag));
    return fault(field.templatable || field.loose || field.kind === 'lambda' ? undefined : 'It cannot be a lambda');
  }
  if (typeof value === 'string' && field.kind !== 'text' && /\$[{\w]/.test(value)) return [];
  if (field.kind === 'list')
    return itemsIn(value).flatMap((item, index): Fault[] =>
      item === null && !/^(pin|ref|any|group|variants)$/.test(field.item!.kind)
        ? [{ path: [...path, index], message: 'Fill it in, or remove it', isMissing: true }]
        : faultsIn(field.item!, item, Array.isArray(value) ? [...path, index] : path),
    );
  if (field.kind === 'entry') {
    const [key = String(value), inner] = isMapping(value) ? (Object.entries(value)[0] ?? []) : [];
    const entry = registryEntry(field.registry!, key);
    return entry === ANY ? fault(`ESPHome has no "${key}" here`) : faultsIn(entry, inner, [...path, key]);
  }
  if (field.kind !== 'group' && field.kind !== 'variants') return field.loose ? [] : fault(scalarFault(field, value));
  if (isMapping(value)) return groupFaults(groupOf(field, value), value, path);
  return fault(field.loose ? undefined : 'Must be a mapping of settings');
}
