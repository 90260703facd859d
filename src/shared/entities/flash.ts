import { z } from 'zod';
import { CHIP_FAMILIES } from '../definitions/chips';
import { defineEntity, type ItemOf } from './entity';
import { macSchema } from './passport';

const text = z.string().max(2000);
const searchable = text.meta({ search: true });

/** What the flasher says of an attempt. */
export const flashReportSchema = z.object({
  result: z.enum(['written', 'failed', 'cancelled', 'erased']).meta({ search: true }),
  device: searchable.optional().meta({ belongsTo: 'devices' }),
  /** Empty where there was none: the build failed, or the board was only erased. */
  firmware: text.default(''),
  mac: macSchema.optional().meta({ label: 'MAC', search: true }),
  chip: z.enum(CHIP_FAMILIES).optional(),
  port: searchable,
  simulated: z.boolean().default(false),
  error: text.optional(),
  warnings: text.optional(),
  seconds: z.number().min(0),
  bytesWritten: z.number().min(0).optional(),
  batch: searchable.optional(),
});
export type FlashReport = z.input<typeof flashReportSchema>;

/** What a flasher says of its job while it runs. The job's id is also that of its entry in the log. */
export const flashJobSchema = flashReportSchema.omit({ result: true }).extend({
  action: z.enum(['flash', 'erase', 'back-up']).default('flash'),
  seconds: z.number().min(0).optional(),
  /** The name of the command line's file, which the library does not know. */
  file: text.optional(),
  /** Whether it ends as an entry in the log of flashes. */
  logged: z.boolean().default(true),
});
export type FlashJobData = z.output<typeof flashJobSchema>;

export const flashEntity = defineEntity({
  name: 'flashes',
  singular: 'flash',
  plural: 'flashes',
  access: { read: 'flashBoards' },
  schema: flashReportSchema.extend({
    via: z.enum(['serial', 'ota']),
    attempt: z.number().optional().meta({ hint: 'Which try at this board it was, in its batch' }),
    user: searchable,
    firmwareName: searchable,
    check: z.enum(['waiting', 'passed', 'failed']).optional().meta({ hint: 'Whether the device then came up on MQTT' }),
    checkDetail: text.optional(),
  }),
});

export type FlashRecord = ItemOf<typeof flashEntity>;
