import { isPlainObject, sameValue } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';

export interface MergedEdits {
  /** Both edits in one, with ours where they clash. */
  merged: Fields;
  /** Fields whose changes by them are in `merged`. */
  taken: string[];
  /** Fields that both changed, to different values. */
  clashes: string[];
}

/** Two edits of one object as one, unless they changed the same member. */
function mergeMembers(base: unknown, ours: unknown, theirs: unknown): Fields | undefined {
  if (!isPlainObject(base) || !isPlainObject(ours) || !isPlainObject(theirs)) return undefined;
  const { merged, clashes } = mergeEdits(Object.keys({ ...base, ...ours, ...theirs }), base, ours, theirs);
  if (clashes.length > 0) return undefined;
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined));
}

/** Merges two edits of one record, field by field, and within a field that is an object member by member. */
export function mergeEdits(names: string[], base: Fields, ours: Fields, theirs: Fields): MergedEdits {
  const result: MergedEdits = { merged: { ...theirs }, taken: [], clashes: [] };
  for (const name of names) {
    const theyChanged = !sameValue(theirs[name], base[name]);
    if (sameValue(ours[name], base[name])) {
      if (theyChanged) result.taken.push(name);
    } else if (!theyChanged || sameValue(ours[name], theirs[name])) {
      result.merged[name] = ours[name];
    } else {
      const both = mergeMembers(base[name], ours[name], theirs[name]);
      result.merged[name] = both ?? ours[name];
      (both ? result.taken : result.clashes).push(name);
    }
  }
  return result;
}
