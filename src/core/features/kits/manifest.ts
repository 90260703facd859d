import { z } from 'zod';
import type { Fields } from '@shared/entities/entity';
import { sha256Schema } from '@shared/entities/firmware';
import { KIT_KINDS, RECORD_KINDS, type RecordKind } from '@shared/kits/kit';
import { limits } from '@shared/limits';
import type { Collection } from '../../store/collection';

export const LINEAGE_LENGTH = 100;

const text = z.string().max(254);
const addressSchema = z.object({ host: z.string().regex(/^[\w.:[\]-]{1,253}$/), port: z.int().min(0).max(65_535) });

const recordSchema = z.object({
  id: z.string().min(1).max(4096),
  created: z.iso.datetime(),
  fields: z.record(z.string(), z.unknown()),
});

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
  /** The kits that its maker had made or imported, newest first. The first that both sides hold is a merge's base. */
  lineage: z.array(z.uuid()).max(LINEAGE_LENGTH),
  devices: z.array(
    z.object({
      name: text,
      /** The field kit in which it left its bench. */
      origin: z.uuid(),
      /** The address that its configuration is made with. */
      broker: addressSchema,
      earlierBroker: addressSchema.optional(),
      /** Where its firmware looks, which differs from `broker` if its definition names one. */
      expects: z.object({ host: text, port: addressSchema.shape.port }).optional(),
      /** The id of the build of its present configuration. */
      firmware: text.optional(),
    }),
  ),
  records: z.record(z.enum(RECORD_KINDS), z.array(recordSchema)),
});

export type Manifest = z.output<typeof manifestSchema>;
export type KitRecord = z.output<typeof recordSchema>;

/** These belong to the device that they name. */
export const DEVICE_RECORDS: RecordKind[] = ['firmwares', 'passports', 'flashes', 'devicenotes'];

/** The field by which each kind names the one before it. */
export const REFERENCES = [
  ['devices', 'deviceDefinition', 'devicedefinitions'],
  ['devicedefinitions', 'board', 'deviceboards'],
  ['deviceboards', 'core', 'devicecores'],
] as const;

/** A record without the store's stamps, and as JSON would give it back. */
export function fieldsOf({ description }: Collection, item: object): Fields {
  const names = Object.keys(description.schema.properties ?? {});
  return JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, (item as Fields)[name]])))) as Fields;
}

export const keyOf = (kind: RecordKind, id: string) => `${kind}/${id}`;

export const recordsByKey = ({ records }: Manifest) =>
  new Map(RECORD_KINDS.flatMap((kind) => records[kind].map((record) => [keyOf(kind, record.id), record] as const)));

function startOf(note: string): string {
  const [start] = /^.{0,40}/u.exec(note)!;
  return start === note ? note : `${start}…`;
}

/** What a record is called in a preview. */
export function recordLabel(kind: RecordKind, id: string, fields: Fields = {}): string {
  if (kind === 'firmwares') return `${fields.name} ${fields.configurationVersion}`;
  if (kind === 'flashes') return `${fields.device ?? fields.firmwareName} (${fields.result})`;
  if (kind === 'passports') return `${id} (${fields.device})`;
  if (kind === 'devicenotes') return `${fields.device} "${startOf(String(fields.text))}"`;
  return kind === 'resources' ? String(fields.name) : id;
}
