import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

/** Files are stored and fetched by their SHA-256. */
export const sha256Schema = z.string().regex(/^[\da-f]{64}$/, 'Must be a SHA-256 in lower-case hex');

export const firmwareName = z.string().trim().min(1).max(200);
export const serialTypeSchema = z.enum(['cdc', 'uart']).optional();

export const firmwareEntity = defineEntity({
  name: 'firmwares',
  singular: 'firmware',
  plural: 'firmware',
  access: { read: 'flashBoards' },
  schema: z.object({
    name: firmwareName.meta({ search: true }),
    version: z.string().meta({ hint: 'For a build, the ESPHome that made it', search: true }),
    source: z.enum(['build', 'image', 'import', 'backup', 'sample']).meta({ search: true }),
    device: z
      .string()
      .optional()
      .meta({ belongsTo: 'devices', hint: 'The device whose identity it holds', search: true }),
    definition: z.string().optional().meta({ hint: 'For a shared image, whose it is', search: true }),
    stampedFrom: z.string().optional().meta({ hint: 'The version of the image that was stamped to make it' }),
    configurationVersion: z.string().optional().meta({ hint: 'What it reports over MQTT', search: true }),
    buildId: z.string().optional().meta({ label: 'Build', hint: 'Tells it from other builds of its configuration' }),
    builds: z.array(
      z.object({
        chipFamily: z.string(),
        serialType: serialTypeSchema,
        parts: z.array(z.object({ path: z.string(), offset: z.number(), size: z.number(), sha256: sha256Schema })),
      }),
    ),
    size: z.number(),
    hash: sha256Schema.meta({ hint: "The SHA-256 of its one part, or of its parts' hashes", search: true }),
    elf: sha256Schema
      .optional()
      .meta({ label: 'ELF', hint: 'Its SHA-256, of which an ESP32 prints the start when it crashes' }),
    attachments: z.object({ ota: sha256Schema, yaml: sha256Schema, log: sha256Schema }).optional(),
  }),
});

export type FirmwareFields = z.output<typeof firmwareEntity.schema>;
export type Firmware = ItemOf<typeof firmwareEntity>;

export const chipsOf = ({ builds }: { builds: { chipFamily: string }[] }) => [
  ...new Set(builds.map(({ chipFamily }) => chipFamily)),
];

export const firmwareLabel = ({ name, version, configurationVersion }: Firmware) =>
  `${name} ${configurationVersion ?? version}`.trim();
