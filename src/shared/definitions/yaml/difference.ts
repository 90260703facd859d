import { ListPatch, REMOVE, Replace } from './patching';
import { isRecord } from './reading';

const isSame = (a: unknown, b: unknown) => difference(a, b) === undefined;

const sharesNoKey = (a: unknown, b: unknown) =>
  isRecord(a) && isRecord(b) && Object.keys(a).every((key) => !Object.hasOwn(b, key));

/** The items to take out of a list, if that is all that was done to it. */
function removals(before: unknown[], after: unknown[]): ListPatch | undefined {
  let kept = 0;
  const gone = [...before.keys()].filter((at) => !(kept < after.length && isSame(before[at], after[kept]) && ++kept));
  return kept === after.length && gone.length > 0 ? new ListPatch(new Map(gone.map((at) => [at, REMOVE]))) : undefined;
}

/**
 * The least that turns one value into another, so that what is the same keeps its comments, quotes and tags. `raw` is
 * `before` with its substitutions as they are written, which an item of a list takes along when it moves.
 */
export function difference(before: unknown, after: unknown, raw?: unknown): unknown {
  const rawAt = (key: string | number) => (raw as Record<string, unknown> | null | undefined)?.[key];
  if (after === undefined) return before === undefined ? undefined : REMOVE;
  if (isRecord(before) && isRecord(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
    const changes = keys
      .map((key) => [key, difference(before[key], after[key], rawAt(key))])
      .filter(([, change]) => change);
    if (changes.length === 0) return undefined;
    if (Object.values(after).some((value) => value !== undefined)) return Object.fromEntries(changes);
  } else if (Array.isArray(before) && Array.isArray(after) && before.length * after.length > 0) {
    const shortened = after.length < before.length && removals(before, after);
    if (shortened) return shortened;
    const hasSubstitution = (at: number) =>
      JSON.stringify(rawAt(at))?.includes('$') && !/"tag":"!(?!lambda|secret)/.test(JSON.stringify(before[at]));
    const asWritten = (item: unknown) => rawAt(before.findIndex((old, at) => hasSubstitution(at) && isSame(old, item)));
    const changeAt = (at: number) => {
      const change = difference(before[at], after[at], rawAt(at));
      const moved = change && (asWritten(after[at]) ?? (sharesNoKey(before[at], after[at]) && after[at]));
      return moved ? new Replace(moved) : change;
    };
    const edits = before.map((_, at) => [at, changeAt(at)] as const).filter(([, change]) => change);
    const added = after.slice(before.length).map((item) => asWritten(item) ?? item);
    return edits.length + added.length > 0 ? new ListPatch(new Map(edits), added) : undefined;
  } else if (
    Object.is(before, after) ||
    (typeof after === 'object' && JSON.stringify(before) === JSON.stringify(after))
  )
    return undefined;
  return new Replace(after);
}
