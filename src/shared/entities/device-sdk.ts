import { z } from 'zod';
import { defineEntity } from './entity';

export const deviceSdk = defineEntity({
  name: 'devicesdks',
  singular: 'device SDK',
  plural: 'device SDKs',
  schema: z.object({
    name: z.string().trim().min(1).max(64).meta({
      search: true,
      hint: 'An SDK with "arduino" in its name builds ESP32 firmware on Arduino; any other, on ESP-IDF',
    }),
  }),
});
