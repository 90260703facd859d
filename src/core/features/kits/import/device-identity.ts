import { AppError } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import { isObjectKind, objectOfKind, type RecordKind } from '@shared/kits/kit';
import { withMovedLinks } from '../../../store/references';
import type { Contents } from '../format/contents';
import type { LedgerRow } from '../ledger';
import { listsFor, type List } from './lists';
import { LINEAGE_LENGTH, recordsByKind, type Manifest } from '../format/manifest';
import type { KitParts } from '../parts';

/*
 * A kit names devices, and either side may have renamed one since. Each computer's ledger knows which of its own
 * devices every name in a kit stood for, so a kit that both sides hold tells which two devices are the same.
 */

/** A kit from before there were uids named devices that now have that name for one. */
const uidIn = ({ uids, devices }: LedgerRow, name: string) =>
  devices.includes(name) ? (uids?.[devices.indexOf(name)] ?? name) : undefined;

/** By kit, what it called each device, where that was not its present name. `null`: that name was another's. */
export function formerNamesOf({ ledger, devices: { names } }: KitParts, present: string[]) {
  const former = new Map(present.map((name) => [name, {} as Record<string, string | null>]));
  for (const { id, devices, uids } of ledger.newestFirst().slice(0, LINEAGE_LENGTH)) {
    const now = devices.map((name, at) => names.nameOf(uids?.[at] ?? name));
    for (const [at, name] of devices.entries()) if (now[at] !== name && former.has(name)) former.get(name)![id] = null;
    for (const [at, name] of devices.entries())
      if (now[at] !== name && former.has(now[at]!)) former.get(now[at]!)![id] = name;
  }
  return (name: string) => (Object.keys(former.get(name)!).length > 0 ? former.get(name) : undefined);
}

function withNames(
  manifest: Manifest,
  names: Map<string, string>,
  listOf: (kind: Exclude<RecordKind, 'files'>) => List | undefined,
): Manifest {
  if ([...names].every(([from, to]) => from === to)) return manifest;
  const renamed = (name: string) => names.get(name) ?? name;
  const records = recordsByKind(manifest).map(([kind, held]) => {
    const schema = kind === 'files' ? undefined : listOf(kind)?.description.schema;
    const moved = held.map(({ id, created, fields }) =>
      kind === 'devices'
        ? { id: renamed(id), created, fields: { ...fields, name: renamed(id) } }
        : { id, created, fields: schema ? withMovedLinks(fields, schema, 'devices', renamed) : fields },
    );
    return [kind, moved];
  });
  const devices = manifest.devices.map((device) => ({ ...device, name: renamed(device.name) }));
  return { ...manifest, devices, records: Object.fromEntries(records) as Manifest['records'] };
}

/** A kit of the ledger, with the names that its devices have here now. */
export function withPresentNames(parts: KitParts, row: LedgerRow, manifest: Manifest): Manifest {
  const names = new Map(row.devices.map((name, at) => [name, parts.devices.names.nameOf(row.uids?.[at] ?? name)]));
  return withNames(manifest, names, (kind) =>
    isObjectKind(kind)
      ? parts.lowCode.objectKind.running().get(objectOfKind(kind))?.collection
      : parts.collectionOf(kind),
  );
}

/** A kit's device, and the one here that it is. */
export interface Match {
  inKit: string;
  /** The name under which it is merged. */
  here: string;
  /** Absent for one that has not been here before. */
  uid?: string;
  /** The other side renamed it, and this side did not. */
  takesKitsName: boolean;
}

const nameClash = (message: string) => new AppError(409, 'kit_name_clash', `${message} Nothing was changed.`);

/** A laptop knows only its kit's names, so it can give a new device one that the bench uses at another site. */
function isNamesake({ kind, records }: Manifest, here: Device): boolean {
  const theirs = records.devices.find(({ id }) => id === here.name)?.fields;
  return kind === 'return' && !!theirs?.site && theirs.site !== here.site && theirs.mqttPassword !== here.mqttPassword;
}

function matchOf(
  parts: KitParts,
  manifest: Manifest,
  shared: LedgerRow[],
  { name, formerly = {} }: Manifest['devices'][number],
): Match {
  const { devices, names } = parts.devices;
  const nameIn = ({ id }: LedgerRow) => (Object.hasOwn(formerly, id) ? formerly[id]! : name);
  const last = shared.find((row) => uidIn(row, nameIn(row)) !== undefined);
  const uid = last && uidIn(last, nameIn(last));
  if (last && names.isLive(uid!)) {
    const here = names.nameOf(uid!);
    return { inKit: name, here, uid, takesKitsName: here === nameIn(last) && here !== name };
  }
  const holder = devices.get(name);
  const isTaken =
    holder && (last || isNamesake(manifest, holder) || shared.some((row) => uidIn(row, name) === names.uidOf(name)));
  if (isTaken)
    throw nameClash(`The kit's ${name} is not the ${name} on this computer. Rename the one here, then import again.`);
  return { inKit: name, here: name, uid, takesKitsName: false };
}

/** The kit's contents with each device under the name that it has here. */
export function matchDevices(parts: KitParts, contents: Contents): { contents: Contents; matches: Match[] } {
  const { manifest } = contents;
  const shared = [manifest.id, ...manifest.lineage].flatMap((id) => parts.ledger.get(id) ?? []);
  const matches = manifest.devices.map((device) => matchOf(parts, manifest, shared, device));
  const taken = new Set<string>();
  for (const { inKit, here, takesKitsName } of matches) {
    const clash = taken.has(here) ? here : takesKitsName && parts.devices.devices.get(inKit) ? inKit : undefined;
    if (clash) throw nameClash(`Two devices would be named ${clash}. Rename the one here, then import again.`);
    taken.add(here);
  }
  const names = new Map(matches.map(({ inKit, here }) => [inKit, here]));
  return { matches, contents: { ...contents, manifest: withNames(manifest, names, listsFor(parts, manifest)) } };
}

/** By their names in the kit. One that is new here has its uid once it is stored. */
export const uidsOf = ({ devices: { names } }: KitParts, matches: Match[]) =>
  new Map(matches.map(({ inKit, here, uid }) => [inKit, uid ?? names.uidOf(here)]));
