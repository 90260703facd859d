import { z } from 'zod';
import { defineEntity } from './entity';

const arrival = z.number().meta({ description: 'Arrival at Wirebench, in milliseconds since 1970' });
const binId = z.string().meta({ description: "The device's name", search: true });
const simulated = z.literal(true).optional().meta({ description: 'It came from a simulation' });
const fromUser = z.literal(true).optional().meta({ description: 'A user or a task published it, not the device' });

/** How a row keeps a payload exactly. */
const payloadFields = {
  raw: z
    .string()
    .optional()
    .meta({ description: 'The payload, where writing the value as JSON would not give it back' }),
  encoding: z.literal('base64').optional().meta({ description: 'The payload was not text' }),
};

export const lectureEntity = defineEntity({
  name: 'lectures',
  singular: 'lecture',
  plural: 'lectures',
  access: { read: 'viewDevices' },
  schema: z.object({ ts: arrival, binId, data: z.unknown(), ...payloadFields, simulated, fromUser }),
});

export const allDataEntity = defineEntity({
  name: 'allData',
  singular: 'data row',
  plural: 'data rows',
  schema: z.object({
    ts: arrival,
    binId,
    data: z.object({ topic: z.string(), value: z.unknown() }),
    ...payloadFields,
    simulated,
    fromUser,
  }),
});

export const smafyEntity = defineEntity({
  name: 'smafys',
  singular: 'smafy',
  plural: 'smafys',
  access: { read: 'viewDevices' },
  idField: 'binId',
  schema: z.object({
    binId,
    last_keep_allive_ts: arrival,
    last_keep_alive_data: z.unknown(),
    raw: payloadFields.raw,
    simulated,
  }),
});

export type Lecture = z.output<typeof lectureEntity.schema>;
export type DataRow = z.output<typeof allDataEntity.schema>;
export type Smafy = z.output<typeof smafyEntity.schema>;
