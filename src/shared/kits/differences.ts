import { childrenOf, isLayout } from '../records/merge';
import { sameValue } from '../values';

/** The smallest values that differ. */
export function differences(
  here: unknown,
  kit: unknown,
  path: string[] = [],
): { path: string[]; here: unknown; kit: unknown }[] {
  if (sameValue(here, kit) || isLayout(path)) return [];
  const [ours, theirs] = [childrenOf(here, path), childrenOf(kit, path)];
  if (!ours || !theirs) return [{ path, here, kit }];
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) =>
    differences(ours.get(key), theirs.get(key), [...path, key]),
  );
}
