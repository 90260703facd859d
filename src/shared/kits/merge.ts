import { isPlainObject, sameValue } from '../entities/description';

export interface Clash {
  path: string[];
  base: unknown;
  here: unknown;
  kit: unknown;
}

type Children = Map<string, unknown>;

const PARTS = 'config.components';
/** Half of one tunnel and half of another would open neither. */
const INDIVISIBLE = 'wgConfig';

function partsByName(parts: unknown[]): Children | undefined {
  const named = new Map(parts.map((part) => [isPlainObject(part) ? String(part.name ?? part.type) : '', part]));
  return named.size === parts.length ? named : undefined;
}

/** An object's fields, or a definition's parts by name. Any other list or value is merged as a whole. */
function childrenOf(value: unknown, path: string[]): Children | undefined {
  const place = path.join('.');
  if (Array.isArray(value)) return place === PARTS ? partsByName(value) : undefined;
  return isPlainObject(value) && place !== INDIVISIBLE ? new Map(Object.entries(value)) : undefined;
}

/** Where the editor draws a part is not worth a question. */
const isLayout = (path: string[]) =>
  path.length === 4 && path.slice(0, 2).join('.') === PARTS && path[3] === 'position';

/** Merges two edits of one value. `undefined` is absence. `settle` gives the value wherever both changed it differently. */
export function mergeValues(
  clash: Omit<Clash, 'path'>,
  settle: (clash: Clash) => unknown,
  path: string[] = [],
): unknown {
  const { base, here, kit } = clash;
  if (sameValue(here, kit) || sameValue(kit, base)) return here;
  if (sameValue(here, base)) return kit;
  if (isLayout(path)) return here;
  const [ours, theirs] = [childrenOf(here, path), childrenOf(kit, path)];
  // Two parts that were added under one name may be different things, so they are not mixed.
  const isNewPart = path.length === 3 && path.slice(0, 2).join('.') === PARTS;
  const before = base === undefined && !isNewPart ? (new Map() as Children) : childrenOf(base, path);
  if (!ours || !theirs || !before || Array.isArray(here) !== Array.isArray(kit)) return settle({ path, ...clash });

  const merged = [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) => {
    const child = { base: before.get(key), here: ours.get(key), kit: theirs.get(key) };
    const value = mergeValues(child, settle, [...path, key]);
    return value === undefined ? [] : [[key, value] as const];
  });
  const result = Array.isArray(here) ? merged.map(([, value]) => value) : Object.fromEntries(merged);
  // The order of keys reaches the YAML, and so the firmware's version.
  return [kit, here].find((side) => sameValue(side, result)) ?? result;
}

/** The smallest values that differ. */
export function differences(here: unknown, kit: unknown, path: string[] = []): Omit<Clash, 'base'>[] {
  if (sameValue(here, kit) || isLayout(path)) return [];
  const [ours, theirs] = [childrenOf(here, path), childrenOf(kit, path)];
  if (!ours || !theirs) return [{ path, here, kit }];
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) =>
    differences(ours.get(key), theirs.get(key), [...path, key]),
  );
}
