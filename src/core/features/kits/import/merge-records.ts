import { existsSync } from 'node:fs';
import type { Fields } from '@shared/entities/entity';
import type { Choices, Conflict, RecordKind } from '@shared/kits/kit';
import { mergeValues, type Clash } from '@shared/records/merge';
import { isPlainObject, sameValue } from '@shared/values';
import { sha256Of } from '../../../sha256';
import type { Ancestry } from './ancestry';
import { carriedFile, digestOfFile } from '../carried/files';
import { isUnsettled } from './common-past';
import { checking, recordTitle } from '../format/contents';
import type { ListOf } from './lists';
import {
  fieldsOf,
  keyOf,
  recordLabel,
  recordsByKind,
  REFERENCES,
  type KitRecord,
  type Manifest,
} from '../format/manifest';
import type { KitParts } from '../parts';
import { loadStarters, type Starters } from '../starters';

/** What becomes of one record. A side without fields does not have it. */
export interface Outcome {
  kind: RecordKind;
  id: string;
  created: string;
  here?: Fields;
  kit?: Fields;
  result?: Fields;
  /** Of the record here, so that an edit during the import is not overwritten. */
  revision?: number;
  conflicts: Conflict[];
  /** The kit would change it, but it is a linked folder's, which a kit never writes into. */
  isWithheld?: boolean;
}

interface Merging {
  listOf: ListOf;
  ancestry: Ancestry;
  starters: Starters;
  choices: Choices;
}

/** Records of what happened. They are added, and never rewritten. */
const FACTS: RecordKind[] = ['firmwares', 'flashes', 'work-entries'];
/** In the field, all else is needed for the work, and comes back even if it was deleted. */
const STAYS_DELETED: RecordKind[] = ['passports', 'devicenotes'];

async function heldHere({ files }: KitParts, listOf: ListOf, kind: RecordKind, id: string) {
  if (kind === 'files') {
    const file = await checking(`the ${recordTitle(kind, id)}`, () => carriedFile(files.tree.root, id));
    return existsSync(file) ? { here: await digestOfFile(file) } : {};
  }
  const item = listOf(kind).get(id);
  return item ? { here: fieldsOf(listOf(kind), item), revision: item._revision } : {};
}

/** An imported file and its parts say the same thing twice, and a file's hash has no halves. */
const isIndivisible = (kind: RecordKind, fields?: Fields) =>
  kind === 'files' || (isPlainObject(fields?.config) && kind === 'devicedefinitions' && 'imported' in fields.config);

function resultOf({ listOf, ancestry, starters, choices }: Merging, outcome: Outcome): Fields | undefined {
  const { kind, id, here, kit } = outcome;
  const { atHome } = ancestry;
  let base = ancestry.baseOf(kind, id) ?? (atHome ? starters.get(kind, id) : undefined);
  if (!here && !atHome && !STAYS_DELETED.includes(kind)) return kit;
  if (FACTS.includes(kind)) return here ?? (base ? undefined : kit);
  if (!base && here && starters.isUntouched(kind, id, here)) base = here;

  function settle({ path, base: before, ours, theirs }: Clash): unknown {
    const named = JSON.stringify([kind, id, path, ours, theirs]);
    const conflict = sha256Of(named).slice(0, 16);
    outcome.conflicts.push({
      path,
      base: isUnsettled(before) ? undefined : before,
      here: ours,
      kit: theirs,
      id: conflict,
      kind,
      record: recordLabel(kind, id, here ?? kit),
    });
    return (choices.choices[conflict] ?? choices.prefer) === 'here' ? ours : theirs;
  }
  const sides = { base, ours: here, theirs: kit };
  if (sameValue(here, kit) || sameValue(kit, base)) return here;
  if (sameValue(here, base)) return kit;

  /** Two valid edits can add up to an invalid record. */
  const mixes = () =>
    kind !== 'files' &&
    (['ours', 'theirs'] as const).every(
      (side) => listOf(kind).entity.schema.safeParse(mergeValues(sides, (clash) => clash[side])).success,
    );
  const byField = base && here && !isIndivisible(kind, here) && !isIndivisible(kind, kit) && mixes();
  return (byField ? mergeValues(sides, settle) : settle({ path: [], ...sides })) as Fields | undefined;
}

/** Decides every record of the kit, by kind and id. A conflict without a choice goes to the kit for now. */
export async function mergeRecords(
  parts: KitParts,
  listOf: ListOf,
  manifest: Manifest,
  ancestry: Ancestry,
  choices: Choices,
) {
  const merging = { listOf, ancestry, choices, starters: await loadStarters(parts) };
  const outcomes = new Map<string, Outcome>();
  async function begin(kind: RecordKind, { id, created }: KitRecord, kit?: Fields): Promise<Outcome> {
    const outcome = { kind, id, created, kit, conflicts: [], ...(await heldHere(parts, listOf, kind, id)) };
    outcomes.set(keyOf(kind, id), outcome);
    return outcome;
  }

  for (const [kind, records] of recordsByKind(manifest)) {
    for (const record of records) {
      const outcome = await begin(kind, record, record.fields);
      const owner = outcomes.get(keyOf('devices', String(record.fields.device)));
      const isOrphan =
        ((kind === 'firmwares' && record.fields.source === 'build') || kind === 'passports') && !owner?.result;
      outcome.result = isOrphan ? outcome.here : resultOf(merging, outcome);
      if (kind === 'devicedefinitions' && parts.definitions.definitions.get(record.id)?.linked)
        Object.assign(outcome, { isWithheld: isChange(outcome), result: outcome.here, conflicts: [] });
    }
  }
  for (const { kind, record } of ancestry.deleted) {
    const outcome = await begin(kind, record);
    outcome.result = sameValue(outcome.here, record.fields) ? undefined : outcome.here;
  }
  // What was deleted here comes back if something that arrives is made from it.
  for (const [kind, field, target] of [...REFERENCES, ['devices', 'site', 'sites'] as const]) {
    for (const { id } of manifest.records[kind]) {
      const needed = outcomes.get(keyOf(target, String(outcomes.get(keyOf(kind, id))!.result?.[field] ?? '')));
      if (needed && !needed.result) Object.assign(needed, { result: needed.kit, conflicts: [] });
    }
  }
  return outcomes;
}

export const isChange = ({ here, result }: Outcome) => !sameValue(here, result);
