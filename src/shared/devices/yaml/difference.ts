import { ListPatch, REMOVE, Replace } from './patching';
import { isRecord } from './reading';

/** The least that turns one value into another, so that what is the same keeps its comments, quotes and tags. */
export function difference(before: unknown, after: unknown): unknown {
  const isSame = (a: unknown, b: unknown) => difference(a, b) === undefined;
  if (after === undefined) return before === undefined ? undefined : REMOVE;
  if (isRecord(before) && isRecord(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
    const changes = keys.map((key) => [key, difference(before[key], after[key])]).filter(([, change]) => change);
    if (changes.length === 0) return undefined;
    if (Object.values(after).some((value) => value !== undefined)) return Object.fromEntries(changes);
  } else if (Array.isArray(before) && Array.isArray(after) && before.length * after.length > 0) {
    const first = before.findIndex((item, at) => !isSame(item, after[at]));
    if (first >= 0 && before.toSpliced(first, 1).every((item, at) => isSame(item, after[at])))
      if (after.length < before.length) return new ListPatch(new Map([[first, REMOVE]]));
    const edits = before.map((item, at) => [at, difference(item, after[at])] as const).filter(([, change]) => change);
    const added = after.slice(before.length);
    return edits.length + added.length > 0 ? new ListPatch(new Map(edits), added) : undefined;
  } else if (
    Object.is(before, after) ||
    (typeof after === 'object' && JSON.stringify(before) === JSON.stringify(after))
  )
    return undefined;
  return new Replace(after);
}
