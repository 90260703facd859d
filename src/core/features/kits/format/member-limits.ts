import { adminFieldsOf } from '@shared/accounts/admin-fields';
import { AppError } from '@shared/api/errors';
import { SECRET_MASK, type Fields } from '@shared/entities/entity';
import { LOCAL_RESOURCE_PREFIX } from '@shared/entities/resource';
import { joinPath } from '@shared/files/files';
import {
  isObjectKind,
  objectOfKind,
  type Conflict,
  type Difference,
  type KitPreview,
  type RecordKind,
} from '@shared/kits/kit';
import { someNames } from '@shared/text/name-lists';
import { isPlainObject, sameValue } from '@shared/values';
import { memberView } from '../../../auth/member-view';
import type { Ancestry } from '../import/ancestry';
import { recordTitle } from './contents';
import type { ListOf } from '../import/lists';
import { keyOf } from './manifest';
import { isChange, type Outcome } from '../import/merge-records';
import type { KitParts } from '../parts';
import type { Starters } from '../starters';

/** Only admins edit these. Of other kinds, only their own fields are theirs. */
const ADMINS_KINDS: RecordKind[] = ['devicecores', 'deviceboards', 'devicedefinitions', 'files'];

/** The top-level fields that a change sets, and that only an admin could set here by hand. */
function guardedEdits(listOf: ListOf, { kind, here, result }: Outcome): string[] {
  const edited = Object.keys({ ...here, ...result }).filter((field) => !sameValue(here?.[field], result?.[field]));
  if (kind === 'files' || ADMINS_KINDS.includes(kind)) return edited;
  const guarded = adminFieldsOf(listOf(kind).description.schema);
  return edited.filter((field) => guarded.includes(field));
}

/** For the ledger: the records whose guarded fields are a kit's from now on, and no work of this computer's admins. */
export function broughtBy(listOf: ListOf, starters: Starters, { atHome }: Ancestry, changes: Outcome[]): string[] {
  const isBrought = (change: Outcome) =>
    (change.here && starters.isUntouched(change.kind, change.id, change.here)) ||
    guardedEdits(listOf, change).length > 0;
  return atHome ? [] : changes.filter(isBrought).map(({ kind, id }) => keyOf(kind, id));
}

/** A resource opens its file to others, so theirs may not name one that is here, unless they have it already. */
async function opensFile(parts: KitParts, { kind, result }: Outcome, all: Outcome[]): Promise<boolean> {
  const url = kind === 'resources' ? String(result?.url) : '';
  if (!url.startsWith(LOCAL_RESOURCE_PREFIX) || parts.resources.all().some((each) => each.url === url)) return false;
  const path = joinPath(url.slice(LOCAL_RESOURCE_PREFIX.length));
  if (all.some((each) => each.kind === 'files' && each.id === path && sameValue(each.result, each.kit))) return false;
  return parts.files.tree.locate(path).then(
    () => true,
    () => false,
  );
}

/**
 * Someone who is no admin may bring designs, and bring those up to date, but a kit is no way for them to edit what was
 * made here. Gives a refusal if this import would.
 */
export async function memberRefusal(parts: KitParts, listOf: ListOf, starters: Starters, all: Outcome[]) {
  const { ledger, lowCode } = parts;
  const brought = new Set(ledger.newestFirst().flatMap((row) => row.brought ?? []));
  function isClosed(change: Outcome): boolean {
    const { kind, id, here, conflicts } = change;
    if (isObjectKind(kind)) {
      const object = objectOfKind(kind);
      return Boolean(lowCode.objectKind.running().get(object)?.collection?.size) && !ledger.hasCarried(object);
    }
    if (!here || starters.isUntouched(kind, id, here)) return false;
    const wasEditedHere = (field: string) => conflicts.some(({ path }) => (path[0] ?? field) === field);
    return guardedEdits(listOf, change).some((field) => !brought.has(keyOf(kind, id)) || wasEditedHere(field));
  }
  const closed: string[] = [];
  for (const change of all.filter(isChange)) {
    if (isClosed(change) || (await opensFile(parts, change, all)))
      closed.push(`the ${recordTitle(change.kind, change.id)}`);
  }
  if (closed.length === 0) return undefined;
  const message = `Only an admin may let a kit change ${someNames(closed)}. Where there is a choice, keep what is here; otherwise ask an admin to import it.`;
  return new AppError(403, 'forbidden', message);
}

/** The preview without a password, and without the fields that are for admins. */
export function memberPreview(listOf: ListOf, preview: KitPreview): KitPreview {
  function shown({ kind, path }: Difference, value: unknown): unknown {
    if (value === undefined || kind === 'files') return value;
    const record = path.reduceRight((inner, key) => ({ [key]: inner }), value) as Fields;
    const view = memberView(listOf(kind).entity)(record);
    return path.reduce<unknown>((outer, key) => (isPlainObject(outer) ? outer[key] : undefined), view) ?? SECRET_MASK;
  }
  const masked = <D extends Difference & Pick<Conflict, 'base'>>(each: D): D => ({
    ...each,
    here: shown(each, each.here),
    kit: shown(each, each.kit),
    base: shown(each, each.base),
  });
  return { ...preview, edits: preview.edits.map(masked), conflicts: preview.conflicts.map(masked) };
}
