import { z } from 'zod';
import { CHIP_FAMILIES } from '../../definitions/chips';
import { deviceNameSchema } from '../../entities/device';
import { flashEntity, flashReportSchema, type FlashRecord } from '../../entities/flash';
import { macSchema, passportEntity } from '../../entities/passport';
import type { OtaUpdate } from '../../firmware/build';
import type { DecodedCrash } from '../../firmware/crash';
import { boardNamingSchema } from '../../flasher/board-naming';
import { jobIdSchema } from '../../jobs/report';
import { crudRoutes, readRoutes } from '../entity-routes';
import { answer, defineRoutes } from '../route-spec';

const deviceList = z.array(z.string()).min(1).max(1000);

export const flashingRoutes = defineRoutes({
  ...readRoutes(flashEntity),
  ...crudRoutes(passportEntity),
  'POST flashes/under-way': {
    summary: 'Say that a flash is still going. One that is not heard of again is logged as interrupted',
    access: 'flashBoards',
    body: flashReportSchema.omit({ result: true }).extend({ id: jobIdSchema }),
  },
  'POST flashes': {
    summary:
      'Log a flash by cable, and with `check` wait for the device on MQTT, and with `runChecks` then run its checks',
    access: 'flashBoards',
    body: flashReportSchema.extend({
      id: jobIdSchema.optional(),
      check: z.boolean().default(false),
      runChecks: z.boolean().default(false),
    }),
    answer: answer<FlashRecord>(),
  },
  'POST flashes/new-board': {
    summary: 'Create the device that a board is about to be flashed as, or take one of that name that has no board yet',
    access: 'flashBoards',
    body: boardNamingSchema.extend({
      mac: macSchema,
      chip: z.enum(CHIP_FAMILIES),
      batch: z.string().max(100).optional(),
      name: deviceNameSchema.optional(),
    }),
    answer: answer<{ device: string; created: boolean }>(),
  },
  'POST crashes/decode': {
    summary:
      'The last crash of a log by function and line. The log, or else the device or the port, tells the firmware',
    access: 'flashBoards',
    body: z.object({
      log: z.string().max(1_000_000),
      firmware: z.string().optional(),
      device: z.string().optional(),
      simulated: z.boolean().optional(),
      port: z.string().optional(),
      at: z.number().optional().meta({ description: 'When it crashed, in milliseconds since 1970' }),
    }),
    answer: answer<DecodedCrash>(),
  },
  'GET ota': {
    summary: "Each device's latest update over the air",
    access: 'flashBoards',
    answer: answer<OtaUpdate[]>(),
  },
  'POST ota': {
    summary: 'Update devices over the air, to their present configuration or to an earlier firmware',
    access: 'flashBoards',
    body: z.object({ devices: deviceList, firmware: z.string().optional() }),
    answer: answer<OtaUpdate[]>(),
  },
  'POST ota/cancel': {
    summary: 'Stop updates over the air',
    access: 'flashBoards',
    body: z.object({ devices: deviceList }),
    answer: answer<OtaUpdate[]>(),
  },
});
