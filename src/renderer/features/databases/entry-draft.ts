import type { Fields } from '@shared/entities/entity';
import { isPlainObject } from '@shared/values';
import type { Conflict } from '../../form/conflict-panel';
import { mergeFields } from '@shared/records/merge';

export interface StoredEntry {
  value: unknown;
  /** 0 while there is none. */
  revision: number;
}

export interface EntryDraft {
  text: string;
  /** What was stored when the typing began. */
  base: StoredEntry;
  conflict?: Conflict & { isWhole: boolean };
}

const BOOKKEEPING = ['_revision', '_updated', '_labels'];

export const entryText = (value: unknown) => JSON.stringify(value, null, 2) as string | undefined;

/** Objects are merged member by member. Any other value is one field, which is either ours or theirs. */
export const asMembers = (value: unknown, isWhole: boolean): Fields =>
  isWhole || !isPlainObject(value) ? { value } : value;
export const fromMembers = (members: Fields, isWhole: boolean): unknown => (isWhole ? members.value : members);

/** The draft after someone else saved first. Without a `conflict`, nothing that they changed needs a look. */
export function rebased({ base }: EntryDraft, value: unknown, current: StoredEntry): EntryDraft {
  const isWhole = ![value, current.value, base.value ?? {}].every(isPlainObject);
  const [ours, theirs] = [asMembers(value, isWhole), asMembers(current.value, isWhole)];
  const before = asMembers(base.value ?? (isWhole ? undefined : {}), isWhole);
  const { merged, clashes, ...changes } = mergeFields(
    Object.keys({ ...before, ...ours, ...theirs }),
    before,
    ours,
    theirs,
  );
  const taken = changes.taken.filter((name) => !BOOKKEEPING.includes(name));
  const conflict = taken.length + clashes.length > 0 ? { ours, theirs, taken, clashes, isWhole } : undefined;
  return { text: entryText(fromMembers(merged, isWhole))!, base: current, conflict };
}
