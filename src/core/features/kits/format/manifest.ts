import { z } from 'zod';
import type { Fields, Item } from '@shared/entities/entity';
import { sha256Schema } from '@shared/entities/firmware';
import { kindOfObject, KIT_KINDS, RECORD_KINDS, type BuiltInKind, type RecordKind } from '@shared/kits/kit';
import { limits } from '@shared/api/limits';
import { networkSchema } from '@shared/firmware/stamp/stamp';
import { storedProfileSchema } from '@shared/profile/profile';
import type { Collection } from '../../../store/collection';

export const LINEAGE_LENGTH = 100;

const text = z.string().max(254);
const addressSchema = z.object({ host: z.string().regex(/^[\w.:[\]-]{1,253}$/), port: z.int().min(0).max(65_535) });

const recordSchema = z.object({
  id: z.string().min(1).max(4096),
  created: z.iso.datetime(),
  fields: z.record(z.string(), z.unknown()),
});

const recordsSchema = z.array(recordSchema);

/** The first release knows none of these, and refuses a kit that names one. So a kit names them only if it has some. */
const LATER_KINDS = ['sites', 'workorders', 'work-entries'];

/** The fields of a `files` record, whose id is its path under the files root. */
export const fileFieldsSchema = z.strictObject({
  sha256: sha256Schema,
  size: z
    .int()
    .min(0)
    .max(8 * limits.uploadBytes),
});

export const manifestSchema = z.object({
  id: z.uuid(),
  kind: z.enum(KIT_KINDS),
  created: z.iso.datetime(),
  user: text,
  computer: text,
  /** The version of Wirebench that made it. */
  app: text,
  /** The kits that its maker had made or imported, newest first. Those that both sides hold give a merge's base. */
  lineage: z.array(z.uuid()).max(LINEAGE_LENGTH),
  devices: z.array(
    z.object({
      name: text,
      /** By kit, what that one called it, where that differs. `null`: there this name was another device's. */
      formerly: z.record(z.uuid(), text.nullable()).optional(),
      /** The field kit in which it left its bench. */
      origin: z.uuid(),
      /** The address that its configuration is made with. */
      broker: addressSchema,
      earlierBroker: addressSchema.optional(),
      /** Where its firmware looks, which differs from `broker` if its definition names one. */
      expects: z.object({ host: text, port: addressSchema.shape.port }).optional(),
      /** What its board uses now, for an update to fall back to. */
      network: networkSchema.optional(),
      /** The id of the build of its present configuration, or of the image that is stamped for it. */
      firmware: text.optional(),
    }),
  ),
  /** The objects whose records it holds, each after those that it links to. Their keys are data, not their code. */
  objects: z
    .array(z.object({ name: text, keys: z.unknown() }))
    .max(1000)
    .optional(),
  profiles: z.array(storedProfileSchema).optional(),
  records: z
    .object(
      Object.fromEntries(
        RECORD_KINDS.map((kind) => [kind, LATER_KINDS.includes(kind) ? recordsSchema.default([]) : recordsSchema]),
      ) as Record<BuiltInKind, typeof recordsSchema>,
    )
    .catchall(recordsSchema),
});

export type Manifest = z.output<typeof manifestSchema>;
export type KitRecord = z.output<typeof recordSchema>;

export function manifestText(manifest: Manifest): string {
  const named = Object.entries(manifest.records).filter(
    ([kind, held]) => held.length > 0 || !LATER_KINDS.includes(kind),
  );
  return JSON.stringify({ ...manifest, records: Object.fromEntries(named) });
}

/** These belong to the device that they name. */
export const DEVICE_RECORDS: BuiltInKind[] = ['firmwares', 'passports', 'flashes', 'devicenotes'];

/** The field by which each kind names the one before it. */
export const REFERENCES = [
  ['devices', 'deviceDefinition', 'devicedefinitions'],
  ['devicedefinitions', 'board', 'deviceboards'],
  ['deviceboards', 'core', 'devicecores'],
] as const;

/** A record without the store's stamps, and as JSON would give it back. */
export function fieldsOf(list: Pick<Collection, 'description'> & Partial<Collection>, stored: object): Fields {
  const [{ description }, item] = [list, list.whole?.(stored as Item) ?? stored];
  const names = Object.keys(description.schema.properties ?? {});
  const fields = Object.fromEntries(names.map((name) => [name, (item as Fields)[name]]));
  // An id is stored as text, also where its key takes a number.
  if (description.schema.properties?.id?.type === 'number') fields.id = Number(fields.id);
  return JSON.parse(JSON.stringify(fields)) as Fields;
}

export const keyOf = (kind: RecordKind, id: string) => `${kind}/${id}`;

/** Each kind that the kit holds, with its records, after those that it refers to. */
export const recordsByKind = ({ records, objects = [] }: Manifest) =>
  [...RECORD_KINDS, ...objects.map(({ name }) => kindOfObject(name))].map(
    (kind) => [kind, records[kind] ?? []] as const,
  );

export const recordsByKey = (manifest: Manifest) =>
  new Map(
    recordsByKind(manifest).flatMap(([kind, records]) =>
      records.map((record) => [keyOf(kind, record.id), record] as const),
    ),
  );

function startOf(note: string): string {
  const [start] = /^.{0,40}/u.exec(note)!;
  return start === note ? note : `${start}…`;
}

/** What a record is called in a preview. */
export function recordLabel(kind: RecordKind, id: string, fields: Fields = {}): string {
  if (kind === 'firmwares') return `${fields.name} ${fields.configurationVersion ?? fields.version}`.trim();
  if (kind === 'flashes') return `${fields.device ?? fields.firmwareName} (${fields.result})`;
  if (kind === 'passports') return `${id} (${fields.device})`;
  if (kind === 'devicenotes') return `${fields.device} "${startOf(String(fields.text))}"`;
  if (kind === 'workorders') return String(fields.title);
  if (kind === 'work-entries') return `${fields.type}${fields.device ? ` of ${fields.device}` : ''}`;
  return kind === 'resources' ? String(fields.name) : id;
}
