import { z } from 'zod';
import { CHIP_FAMILIES } from '../definitions/chips';
import { defineEntity } from './entity';

const schema = z.object({
  name: z.string().trim().min(1).max(64).meta({ search: true, static: true }),
  sdks: z
    .array(z.string())
    .default([])
    .meta({ label: 'SDKs', search: true, generateOptions: { url: '/adminapi/v1/devicesdks?all=1', field: 'name' } }),
  config: z
    .record(z.string(), z.string())
    .default({})
    .meta({ keyName: 'setting', hint: `Set "chip" to one of ${CHIP_FAMILIES.join(', ')}` }),
});

export type DeviceCore = z.output<typeof schema>;

export const deviceCore = defineEntity({
  name: 'devicecores',
  singular: 'device core',
  plural: 'device cores',
  idField: 'name',
  schema,
});
