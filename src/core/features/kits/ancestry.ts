import type { Fields } from '@shared/entities/entity';
import { RECORD_KINDS, type RecordKind } from '@shared/kits/kit';
import type { Ledger } from './ledger';
import { keyOf, recordsByKey, type KitRecord, type Manifest } from './manifest';

/** How a kit relates to those that were made or imported here. */
export interface Ancestry {
  /** It returns devices that left from here. */
  atHome: boolean;
  /** The devices that it lends to this computer. One that left from here is never on loan here. */
  lent: Manifest['devices'];
  /** It was made here. */
  isOwn: boolean;
  /** The record as both sides last had it. */
  baseOf(kind: RecordKind, id: string): Fields | undefined;
  /** A later kit of the same maker has already brought this device. */
  isSuperseded(device: string): boolean;
  /** Passports and notes of its devices that the other side has deleted. */
  deleted: { kind: RecordKind; record: KitRecord }[];
  /** Devices that left from here with the others, and are not in this kit. */
  stayedAway: string[];
}

const DELETABLE: RecordKind[] = ['passports', 'devicenotes'];

export async function ancestryOf(ledger: Ledger, manifest: Manifest): Promise<Ancestry> {
  const theirs = recordsByKey(manifest);
  const bases = new Map<string, Fields>();
  const superseded = new Set<string>();

  // What this kit or a later one has brought is merged already. As its own base, it changes nothing.
  const later = ledger.newestFirst().filter((row) => row.direction === 'imported' && row.lineage.includes(manifest.id));
  for (const { id } of later) {
    const seen = await ledger.manifestOf(id);
    for (const key of seen ? recordsByKey(seen).keys() : []) superseded.add(key);
  }
  const known = ledger.get(manifest.id);
  for (const kind of RECORD_KINDS) {
    for (const { id, fields } of manifest.records[kind]) {
      const owner = DELETABLE.includes(kind) ? keyOf('devices', String(fields.device)) : '';
      if (known || superseded.has(keyOf(kind, id)) || superseded.has(owner)) bases.set(keyOf(kind, id), fields);
    }
  }

  const deleted: Ancestry['deleted'] = [];
  for (const id of known ? [] : manifest.lineage) {
    const common = await ledger.manifestOf(id);
    if (!common) continue;
    const isBaseOf = (device: unknown) =>
      theirs.has(keyOf('devices', String(device))) && !bases.has(keyOf('devices', String(device)));
    for (const kind of DELETABLE) {
      for (const record of common.records[kind]) {
        if (isBaseOf(record.fields.device) && !theirs.has(keyOf(kind, record.id))) deleted.push({ kind, record });
      }
    }
    for (const [key, { fields }] of recordsByKey(common))
      if (theirs.has(key) && !bases.has(key)) bases.set(key, fields);
  }

  const sentFromHere = [...new Set([...manifest.devices.map(({ origin }) => origin), ...manifest.lineage])].flatMap(
    (id) => {
      const row = ledger.get(id);
      return row?.direction === 'exported' && row.kind === 'field' ? row : [];
    },
  );
  const atHome = manifest.kind === 'return' && sentFromHere.length > 0;
  const isOwn = known?.direction === 'exported';
  const isSuperseded = (device: string) => superseded.has(keyOf('devices', device));
  const isForeign = ({ name, origin }: Manifest['devices'][number]) =>
    ledger.get(origin)?.direction !== 'exported' && !isSuperseded(name);
  return {
    atHome,
    isOwn,
    lent: atHome || isOwn ? [] : manifest.devices.filter(isForeign),
    baseOf: (kind, id) => bases.get(keyOf(kind, id)),
    isSuperseded,
    deleted,
    stayedAway: atHome ? sentFromHere[0]!.devices.filter((name) => !theirs.has(keyOf('devices', name))) : [],
  };
}
