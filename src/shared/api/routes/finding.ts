import type { Device } from '../../entities/device';
import { foundAdoptionSchema, type Findings } from '../../finding/found-boards';
import { answer, defineRoutes } from '../route-spec';

export const findingRoutes = defineRoutes({
  'POST fleet/find': {
    summary: 'Look for ESPHome boards by mDNS and on the broker. It takes a few seconds',
    answer: answer<Findings>(),
  },
  'POST fleet/find/adopt': {
    summary: 'Adopt a board that was found, over its native API or on the broker',
    body: foundAdoptionSchema,
    answer: answer<Device>(),
  },
});
