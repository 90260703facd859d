import { z } from 'zod';
import type { BrokerAddress } from '../broker/broker-status';
import { deviceFilterSchema } from '../devices/device-filter';

export const KIT_EXTENSION = '.wbkit';
export const MIN_PASSPHRASE_LENGTH = 8;

/** A field kit goes out with devices. A return kit brings them back, with their telemetry. */
export const KIT_KINDS = ['field', 'return'] as const;
export type KitKind = (typeof KIT_KINDS)[number];

/** What a kit holds, each kind after those that it refers to. All but `files` are names of collections. */
const RECORD_LABELS = {
  devicecores: ['Core', 'Cores'],
  deviceboards: ['Board', 'Boards'],
  devicedefinitions: ['Definition', 'Definitions'],
  sites: ['Site', 'Sites'],
  devices: ['Device', 'Devices'],
  firmwares: ['Firmware', 'Firmware'],
  passports: ['Board passport', 'Board passports'],
  flashes: ['Flash', 'Flash log'],
  devicenotes: ['Note', 'Notes'],
  workorders: ['Work order', 'Work orders'],
  'work-entries': ['Work entry', 'Work entries'],
  resources: ['Resource', 'Resources'],
  files: ['File', 'Files'],
} as const;
export type BuiltInKind = keyof typeof RECORD_LABELS;
export const RECORD_KINDS = Object.keys(RECORD_LABELS) as BuiltInKind[];

/** The records of one of the user's objects. */
export type ObjectKind = `object.${string}`;
export type RecordKind = BuiltInKind | ObjectKind;

export const kindOfObject = (name: string): ObjectKind => `object.${name}`;
export const isObjectKind = (kind: string): kind is ObjectKind => kind.startsWith('object.');
export const objectOfKind = (kind: ObjectKind) => kind.slice('object.'.length);

export const labelsOfKind = (kind: RecordKind): readonly [one: string, many: string] =>
  isObjectKind(kind) ? [`Record of ${objectOfKind(kind)}`, `Records of ${objectOfKind(kind)}`] : RECORD_LABELS[kind];

/** What belongs to none of a kit's devices, and goes along only when it is chosen. */
export const EXTRA_KINDS = ['definitions', 'firmware', 'objects'] as const;
export type ExtraKind = (typeof EXTRA_KINDS)[number];

const extra = (description: string) => z.array(z.string()).optional().meta({ description });

export const selectionSchema = z.object({
  devices: z.array(z.string()).min(1).optional().meta({ description: 'Without it, every device' }),
  ...deviceFilterSchema.shape,
  kind: z.enum(KIT_KINDS).optional().meta({ description: 'By default "return" if one of the devices came in a kit' }),
  resources: z.array(z.string()).optional().meta({
    description: 'Ids. By default those of their sites or tagged for them; for all devices or a return kit, every one',
  }),
  definitions: extra(
    'Names of definitions that none of the devices uses. In a return kit, by default those that came in a kit',
  ),
  firmware: extra("Ids or names of imported firmware and of boards' backups"),
  objects: extra('Names of objects whose records go along. In a return kit, by default those that came in a kit'),
  everything: z
    .boolean()
    .optional()
    .meta({ description: 'Every resource, definition, imported firmware, backup and object, unless named' }),
});
export type Selection = z.output<typeof selectionSchema>;

export const exportRequestSchema = selectionSchema.extend({
  passphrase: z.string().min(MIN_PASSPHRASE_LENGTH, `At least ${MIN_PASSPHRASE_LENGTH} characters`).optional(),
  since: z.iso.datetime({ offset: true }).optional().meta({ description: 'Leaves out older telemetry' }),
});
export type ExportRequest = z.output<typeof exportRequestSchema>;

/** `moved` firmware is current but for the broker's address. `invalid` is a definition that cannot be built. */
export type FirmwareState = 'ready' | 'moved' | 'outdated' | 'unbuilt' | 'damaged' | 'invalid';

export const isFlashable = (state: FirmwareState) => state === 'ready' || state === 'moved';
export const needsBuild = (state: FirmwareState) => state !== 'ready' && state !== 'invalid';

export interface DeviceReadiness {
  device: string;
  definition: string;
  state: FirmwareState;
  /** What is missing or stale. */
  problem?: string;
  /** The build that is under way. */
  build?: string;
  current?: { id: string; version: string };
  previous?: { id: string; version: string };
  /** Where its firmware looks for the broker; absent without MQTT. */
  expects?: BrokerAddress;
}

export interface ResourceReadiness {
  id: string;
  name: string;
  included: boolean;
  /** Why it will not open offline. */
  problem?: string;
}

export interface Extra {
  id: string;
  name: string;
  included: boolean;
}

export interface Readiness {
  kind: KitKind;
  ready: boolean;
  devices: DeviceReadiness[];
  resources: ResourceReadiness[];
  extras: Record<ExtraKind, Extra[]>;
  /** The work orders that go along. */
  orders: { id: string; title: string }[];
  /** A line for each kind of thing that this computer has and the kit will not. */
  staysBehind: string[];
}

/** A kit that was made or imported here. */
export interface KitEntry {
  id: string;
  kind: KitKind;
  direction: 'exported' | 'imported';
  /** When it was made or imported here, and by whom. */
  at: string;
  user: string;
  computer: string;
  devices: string[];
  encrypted: boolean;
  bytes: number;
}

export interface ExpectedAddress extends BrokerAddress {
  devices: string[];
  /** Only their previous firmware looks here. */
  earlier: boolean;
  /** This computer answers to the host. */
  held: boolean;
  /** The site that names it, so it may be a broker that stands there. */
  site?: string;
}

/** The devices that came in kits, and whether they can reach this computer. */
export interface FieldStatus {
  devices: DeviceReadiness[];
  addresses: ExpectedAddress[];
  platform: string;
  /** The network interface that boards most likely reach. */
  networkInterface?: string;
}

export const SIDES = ['here', 'kit'] as const;
export type Side = (typeof SIDES)[number];

/** One value that differs. A side without a value lacks it or has deleted it. */
export interface Difference {
  kind: RecordKind;
  record: string;
  /** Empty for the whole record. */
  path: string[];
  here?: unknown;
  kit?: unknown;
}

export interface Conflict extends Difference {
  /** Changes with either value, so that a choice never applies to what was not shown. */
  id: string;
  /** What both started from. Absent if they have no common past, or both added it. */
  base?: unknown;
}

export const choicesSchema = z.object({
  choices: z.record(z.string(), z.enum(SIDES)).default({}).meta({ description: 'By the id of each conflict' }),
  prefer: z.enum(SIDES).optional().meta({ description: 'For conflicts without a choice' }),
});
export type Choices = z.output<typeof choicesSchema>;

export interface KindChanges {
  kind: RecordKind;
  added: string[];
  updated: string[];
  removed: string[];
  unchanged: number;
}

/** What an import would do, or did. */
export interface KitPreview {
  kit: { id: string; kind: KitKind; created: string; user: string; computer: string; encrypted: boolean };
  devices: string[];
  changesNothing: boolean;
  records: KindChanges[];
  /** Objects that are not here yet, and are made from the keys in the kit. */
  newObjects: string[];
  /** Its work orders, each with the number of entries that are new here. */
  orders: { id: string; title: string; entries: number; isDeleted: boolean }[];
  /** The first of the values that the kit replaces without a conflict. */
  edits: Difference[];
  conflicts: Conflict[];
  telemetryRows: number;
  /** The addresses that the devices will expect here. Empty when they come home. */
  addresses: BrokerAddress[];
  warnings: string[];
}

export interface KitUpload {
  id: string;
  encrypted: boolean;
}
