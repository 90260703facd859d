import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

export const eventEntity = defineEntity({
  name: 'events',
  singular: 'event',
  plural: 'events',
  schema: z.object({
    path: z.string().min(1).meta({ monospace: true }),
    from: z.string(),
    user: z.string().default('me'),
    payload: z.record(z.string(), z.unknown()).default({}).meta({ size: 2 }),
    created: z.string().meta({ format: 'date-time' }),
  }),
});

export type Event = ItemOf<typeof eventEntity>;
