import { z } from 'zod';
import { CHIP_FAMILIES } from '../definitions/chips';
import { defineEntity, type ItemOf } from './entity';

export const macSchema = z.string().regex(/^[\da-f]{2}(:[\da-f]{2}){5}$/, 'Must be like 24:0a:c4:12:34:56');

/** Ties a physical board to the device whose firmware it last got. */
export const passportEntity = defineEntity({
  name: 'passports',
  singular: 'board passport',
  plural: 'board passports',
  idField: 'mac',
  access: { read: 'flashBoards', write: 'flashBoards', delete: 'flashBoards' },
  schema: z.object({
    mac: macSchema.meta({ label: 'MAC', static: true, monospace: true, search: true }),
    device: z
      .string()
      .min(1)
      .meta({ belongsTo: 'devices', search: true, generateOptions: { url: '/adminapi/v1/devices?all=1' } }),
    chip: z.enum(CHIP_FAMILIES),
    /** The boards whose place it took, until a note on the device records that. */
    replaced: z.array(macSchema).optional().meta({ hidden: true }),
  }),
});

export type Passport = ItemOf<typeof passportEntity>;
