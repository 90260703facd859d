import type { Fields } from '../entities/entity';
import { isPlainObject, sameValue } from '../values';

/** A value as it was, and as each of two editors left it. `undefined` is absence. */
export interface Sides {
  base: unknown;
  ours: unknown;
  theirs: unknown;
}

export interface Clash extends Sides {
  path: string[];
}

type Children = Map<string, unknown>;

const PARTS = 'config.components';
const STEPS = 'steps';
/** Half of one tunnel and half of another would open neither. */
const INDIVISIBLE = 'wgConfig';

function partsByName(parts: unknown[]): Children | undefined {
  const named = new Map(parts.map((part) => [isPlainObject(part) ? String(part.name ?? part.type) : '', part]));
  return named.size === parts.length ? named : undefined;
}

function stepsById(steps: unknown[]): Children | undefined {
  const known = new Map(steps.flatMap((step) => (isPlainObject(step) && step.id ? [[String(step.id), step]] : [])));
  return known.size === steps.length ? known : undefined;
}

/** An object's fields, a definition's parts by name, or a work order's steps by id. Any other list or value is merged as a whole. */
export function childrenOf(value: unknown, path: string[]): Children | undefined {
  const place = path.join('.');
  if (Array.isArray(value))
    return place === PARTS ? partsByName(value) : place === STEPS ? stepsById(value) : undefined;
  return isPlainObject(value) && place !== INDIVISIBLE ? new Map(Object.entries(value)) : undefined;
}

/** Where the editor draws a part is not worth a question. */
export const isLayout = (path: string[]) =>
  path.length === 4 && path.slice(0, 2).join('.') === PARTS && path[3] === 'position';

/** The three-way merge of forms and kits. `settle` gives the value wherever both changed it differently. */
export function mergeValues(sides: Sides, settle: (clash: Clash) => unknown, path: string[] = []): unknown {
  const { base, ours, theirs } = sides;
  if (sameValue(ours, theirs) || sameValue(theirs, base)) return ours;
  if (sameValue(ours, base)) return theirs;
  if (isLayout(path)) return ours;
  const [own, other] = [childrenOf(ours, path), childrenOf(theirs, path)];
  // Two parts that were added under one name may be different things, so they are not mixed.
  const isNewPart = path.length === 3 && path.slice(0, 2).join('.') === PARTS;
  const before = base === undefined && !isNewPart ? (new Map() as Children) : childrenOf(base, path);
  if (!own || !other || !before || Array.isArray(ours) !== Array.isArray(theirs)) return settle({ path, ...sides });

  // Steps are done in their order, so theirs says how they run unless ours has moved some.
  const theirsLeads = path.join('.') === STEPS && `${[...own.keys()]}`.startsWith(`${[...before.keys()]}`);
  const keys = theirsLeads ? [...other.keys(), ...own.keys()] : [...own.keys(), ...other.keys()];
  const merged = [...new Set(keys)].flatMap((key) => {
    const child = { base: before.get(key), ours: own.get(key), theirs: other.get(key) };
    const value = mergeValues(child, settle, [...path, key]);
    return value === undefined ? [] : [[key, value] as const];
  });
  const result = Array.isArray(ours) ? merged.map(([, value]) => value) : Object.fromEntries(merged);
  // The order of keys reaches the YAML, and so the firmware's version.
  return [theirs, ours].find((side) => sameValue(side, result)) ?? result;
}

export interface MergedFields {
  /** Both edits in one, with ours where they clash. */
  merged: Fields;
  /** Fields whose changes by them are in `merged`. */
  taken: string[];
  /** Fields within which both changed one value differently. */
  clashes: string[];
}

/** For a form, which asks about whole fields. Those that are not named are theirs. */
export function mergeFields(names: string[], base: Fields, ours: Fields, theirs: Fields): MergedFields {
  const result: MergedFields = { merged: { ...theirs }, taken: [], clashes: [] };
  for (const name of names) {
    let clashes = false;
    const sides = { base: base[name], ours: ours[name], theirs: theirs[name] };
    const value = mergeValues(sides, () => (clashes = true), [name]);
    result.merged[name] = clashes ? ours[name] : value;
    if (clashes) result.clashes.push(name);
    else if (!sameValue(value, ours[name])) result.taken.push(name);
  }
  return result;
}
