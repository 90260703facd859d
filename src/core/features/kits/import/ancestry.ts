import type { Fields } from '@shared/entities/entity';
import type { RecordKind } from '@shared/kits/kit';
import { sameValue } from '@shared/values';
import { pacer } from '../../../pacer';
import { CommonPast, type Versions } from './common-past';
import type { KitLedger } from '../ledger';
import { keyOf, LINEAGE_LENGTH, recordsByKey, recordsByKind, type KitRecord, type Manifest } from '../format/manifest';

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

/** Each record's versions in the kits that are held here. Notes and passports that the kit lacks are among them. */
async function historyOf(ledger: KitLedger, theirs: Map<string, KitRecord>) {
  const history = new Map([...theirs.keys()].map((key) => [key, new Map() as Versions]));
  const deletable = new Map<string, { kind: RecordKind; record: KitRecord }>();
  const devicesIn = new Map<string, Set<unknown>>();
  const lineages = new Map<string, string[]>();
  for (const { id } of ledger.newestFirst().slice(0, LINEAGE_LENGTH)) {
    const held = await ledger.manifestOf(id);
    if (!held) continue;
    lineages.set(id, held.lineage);
    devicesIn.set(id, new Set(held.records.devices.map((record) => record.id)));
    for (const [kind, records] of recordsByKind(held)) {
      for (const record of records) {
        const key = keyOf(kind, record.id);
        if (
          DELETABLE.includes(kind) &&
          !deletable.has(key) &&
          theirs.has(keyOf('devices', String(record.fields.device)))
        ) {
          deletable.set(key, { kind, record });
          history.set(key, history.get(key) ?? new Map());
        }
        const versions = history.get(key);
        // Most records are the same in every kit, and are held once.
        const [newest] = versions?.values() ?? [];
        versions?.set(id, sameValue(newest, record.fields) ? newest : record.fields);
      }
    }
  }
  // A kit that has the device and lacks its note or passport says that there is none.
  for (const [key, { record }] of deletable) {
    const versions = history.get(key)!;
    for (const [id, devices] of devicesIn)
      if (devices.has(record.fields.device) && !versions.has(id)) versions.set(id, undefined);
  }
  return { history, deletable, past: new CommonPast(lineages) };
}

export async function ancestryOf(ledger: KitLedger, manifest: Manifest): Promise<Ancestry> {
  const theirs = recordsByKey(manifest);
  const bases = new Map<string, Fields | undefined>();
  const superseded = new Set<string>();

  // What this kit or a later one has brought is merged already. As its own base, it changes nothing.
  const later = ledger.newestFirst().filter((row) => row.direction === 'imported' && row.lineage.includes(manifest.id));
  for (const { id } of later) {
    const seen = await ledger.manifestOf(id);
    for (const key of seen ? recordsByKey(seen).keys() : []) superseded.add(key);
  }
  const known = ledger.get(manifest.id);
  const isMerged = (kind: RecordKind, { id, fields }: KitRecord) =>
    known ||
    superseded.has(keyOf(kind, id)) ||
    (DELETABLE.includes(kind) && superseded.has(keyOf('devices', String(fields.device))));

  const { history, deletable, past } = await historyOf(ledger, known ? new Map() : theirs);
  const baseIn = (key: string) =>
    past.baseOf(history.get(key)!, manifest.lineage, theirs.get(key)?.fields) as Fields | undefined;
  const pause = pacer();
  for (const [kind, records] of recordsByKind(manifest)) {
    for (const record of records) {
      const key = keyOf(kind, record.id);
      bases.set(key, isMerged(kind, record) ? record.fields : baseIn(key));
      await pause();
    }
  }
  const deleted = [...deletable].flatMap(([key, { kind, record }]) => {
    const fields = theirs.has(key) || isMerged(kind, record) ? undefined : baseIn(key);
    return fields ? { kind, record: { ...record, fields } } : [];
  });

  const sentFromHere = [...new Set([...manifest.devices.map(({ origin }) => origin), ...manifest.lineage])].flatMap(
    (id) => {
      const row = ledger.get(id);
      return row?.direction === 'exported' && row.kind === 'field' ? row : [];
    },
  );
  const atHome = manifest.kind === 'return' && sentFromHere.length > 0;
  const sent = atHome ? await ledger.manifestOf(sentFromHere[0]!.id) : undefined;
  const wentOut = sent?.devices.map(({ name }) => name) ?? (atHome ? sentFromHere[0]!.devices : []);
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
    stayedAway: wentOut.filter((name) => !theirs.has(keyOf('devices', name))),
  };
}
