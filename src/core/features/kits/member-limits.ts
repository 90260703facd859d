import { adminFieldsOf } from '@shared/accounts/admin-fields';
import { AppError } from '@shared/api/errors';
import { isPlainObject, sameValue } from '@shared/entities/description';
import { SECRET_MASK, type Fields } from '@shared/entities/entity';
import { LOCAL_RESOURCE_PREFIX } from '@shared/entities/resource';
import { joinPath } from '@shared/files/files';
import {
  isObjectKind,
  objectOfKind,
  someNames,
  type Conflict,
  type Difference,
  type KitPreview,
  type RecordKind,
} from '@shared/kits/kit';
import { memberView } from '../../auth/member-view';
import type { Ancestry } from './ancestry';
import { recordTitle } from './contents';
import type { ListOf } from './lists';
import type { Outcome } from './merge-records';
import type { KitParts } from './parts';

const DESIGNS: RecordKind[] = ['devicecores', 'deviceboards', 'devicedefinitions'];

/** A resource opens its file to those who carry kits, so theirs may not name one that is here and that none names yet. */
async function opensFile(parts: KitParts, { kind, result }: Outcome, changes: Outcome[]): Promise<boolean> {
  const url = kind === 'resources' ? String(result?.url) : '';
  if (!url.startsWith(LOCAL_RESOURCE_PREFIX) || parts.resources.all().some((each) => each.url === url)) return false;
  const path = joinPath(url.slice(LOCAL_RESOURCE_PREFIX.length));
  if (changes.some((change) => change.kind === 'files' && change.id === path)) return false;
  return parts.files.tree.locate(path).then(
    () => true,
    () => false,
  );
}

/**
 * Someone who is no admin may bring designs, and bring them up to date, but a kit is no way for them to edit what was
 * made here. Gives a refusal if this import would.
 */
export async function memberRefusal(parts: KitParts, listOf: ListOf, { atHome }: Ancestry, changes: Outcome[]) {
  const isFilled = (object: string) => (parts.lowCode.objectKind.running().get(object)?.collection?.size ?? 0) > 0;
  const closed: string[] = [];
  for (const change of changes) {
    const { kind, id, here, result, conflicts } = change;
    const adminFields = kind === 'files' ? [] : adminFieldsOf(listOf(kind).description.schema);
    const isGuarded = (field?: string) => kind === 'files' || DESIGNS.includes(kind) || adminFields.includes(field!);
    const edited = Object.keys({ ...here, ...result }).filter((field) => !sameValue(here?.[field], result?.[field]));
    const isContested = (field: string) =>
      (atHome && kind !== 'files') || conflicts.some(({ path }) => (path[0] ?? field) === field);
    const isClosed = isObjectKind(kind)
      ? isFilled(objectOfKind(kind)) && !parts.ledger.hasCarried(objectOfKind(kind))
      : (here && edited.some((field) => isGuarded(field) && isContested(field))) ||
        (await opensFile(parts, change, changes));
    if (isClosed) closed.push(`the ${recordTitle(kind, id)}`);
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
