import { z } from 'zod';
import { CHIP_FAMILIES } from '../devices/configuration';
import { defineEntity, type ItemOf } from './entity';
import { macSchema } from './passport';

const text = z.string().max(2000);
const searchable = text.meta({ search: true });

/** What the flasher says of an attempt. */
export const flashReportSchema = z.object({
  result: z.enum(['written', 'failed', 'cancelled']).meta({ search: true }),
  device: searchable.optional(),
  firmware: text,
  mac: macSchema.optional().meta({ label: 'MAC', search: true }),
  chip: z.enum(CHIP_FAMILIES).optional(),
  port: searchable,
  simulated: z.boolean().default(false),
  error: text.optional(),
  seconds: z.number().min(0),
  bytesWritten: z.number().min(0).optional(),
  batch: searchable.optional(),
});
export type FlashReport = z.input<typeof flashReportSchema>;

export const flashEntity = defineEntity({
  name: 'flashes',
  singular: 'flash',
  plural: 'flashes',
  schema: flashReportSchema.extend({
    via: z.enum(['serial', 'ota']),
    user: searchable,
    firmwareName: searchable,
    check: z.enum(['waiting', 'passed', 'failed']).optional().meta({ hint: 'Whether the device then came up on MQTT' }),
    checkDetail: text.optional(),
  }),
});

export type FlashRecord = ItemOf<typeof flashEntity>;
