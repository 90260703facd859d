import { z } from 'zod';
import { defineEntity } from './entity';

export const publicationSchema = z.object({
  topic: z
    .string()
    .min(1, 'Required')
    .max(1000)
    .regex(/^[^+#]*$/, 'Must not hold + or #')
    .meta({ search: true, monospace: true }),
  payload: z.string().default('').meta({ multiline: true, monospace: true }),
  qos: z.literal([0, 1]).default(0).meta({ label: 'QoS' }),
  retain: z.boolean().default(false),
});

/** A message that the Messages page offers to publish again. */
export const savedCommandEntity = defineEntity({
  name: 'savedcommands',
  singular: 'saved command',
  plural: 'saved commands',
  idField: 'name',
  schema: z.object({ name: z.string().trim().min(1).max(100).meta({ search: true }), ...publicationSchema.shape }),
});

export type Publication = z.output<typeof publicationSchema>;
