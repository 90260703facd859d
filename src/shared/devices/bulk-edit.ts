import { z } from 'zod';
import { settingName, settingValue } from '../definitions/settings';
import { deviceTemplateSchema, MAX_DEVICES_AT_ONCE } from '../entities/device';

const { tags } = deviceTemplateSchema.shape;

const BY_NAME = { description: 'By name. The others stay, and null gives one its default back' };

/** What is not named stays as it is. `null` clears a value. */
export const deviceChangesSchema = z.strictObject({
  site: z.string().nullish(),
  location: z.string().nullish(),
  addTags: tags,
  removeTags: tags,
  otaEnabled: z.boolean().optional(),
  deviceDefinition: z.string().optional(),
  settings: z.record(settingName, settingValue.nullable()).optional().meta(BY_NAME),
  substitutions: z.record(z.string(), z.string().nullable()).optional().meta(BY_NAME),
});

export type DeviceChanges = z.output<typeof deviceChangesSchema>;

export const bulkEditSchema = z.object({
  devices: z.array(z.string()).min(1).max(MAX_DEVICES_AT_ONCE),
  changes: deviceChangesSchema,
});

export type BulkEdit = z.output<typeof bulkEditSchema>;

export interface EditedDevice {
  name: string;
  /** By dotted path, with secrets masked. A side without a value is empty. */
  values: { field: string; from?: unknown; to?: unknown }[];
  needsFirmware: boolean;
  /** Why it cannot be changed so. One such device holds back all. */
  error?: string;
}

export interface BulkEditPreview {
  /** Those that change or cannot. */
  devices: EditedDevice[];
  unchanged: number;
  /** Differs once any of the devices does, or what the edit would do to them. */
  fingerprint: string;
}
