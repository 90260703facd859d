import { sameValue } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';

export interface MergedEdits {
  /** Both edits in one, with ours where they clash. */
  merged: Fields;
  /** Fields that only they changed. */
  taken: string[];
  /** Fields that both changed, to different values. */
  clashes: string[];
}

/** Merges two edits of one record, field by field. */
export function mergeEdits(names: string[], base: Fields, ours: Fields, theirs: Fields): MergedEdits {
  const result: MergedEdits = { merged: { ...theirs }, taken: [], clashes: [] };
  for (const name of names) {
    const theyChanged = !sameValue(theirs[name], base[name]);
    if (sameValue(ours[name], base[name])) {
      if (theyChanged) result.taken.push(name);
    } else {
      result.merged[name] = ours[name];
      if (theyChanged && !sameValue(ours[name], theirs[name])) result.clashes.push(name);
    }
  }
  return result;
}
