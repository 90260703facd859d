import { z } from 'zod';
import type { Access } from '../../accounts/permissions';
import type { Entity, Fields } from '../../entities/entity';
import { allDataEntity, lectureEntity, smafyEntity } from '../../entities/telemetry';
import {
  exportQuerySchema,
  MOST_CHANGES,
  MOST_MARKS,
  timeRangeSchema,
  type Changes,
  type History,
  type LogLine,
  type Mark,
  type TelemetryUsage,
} from '../../telemetry/telemetry';
import { listQuerySchema, type Page } from '../list-query';
import { answer, defineRoutes, type Raw } from '../route-spec';

const historyRange = timeRangeSchema.extend({
  simulated: z.stringbool().optional().meta({ description: "By default, as the device's state says" }),
});
const rangedList = listQuerySchema.extend(timeRangeSchema.shape);

const access: Access = 'viewDevices';

// These answers are raw because a payload's numbers are written as they were sent.
const listRows = <F extends Fields, Query>({ plural }: Entity<F>, query: Query) => ({
  summary: `List ${plural}`,
  access,
  query,
  answer: answer<Page<F> | Raw>(),
});
const readRow = <F extends Fields>({ singular, schema }: Entity<F>) => ({
  summary: `Read one ${singular}`,
  access,
  documents: () => ({ data: schema }),
  answer: answer<F | Raw>(),
});

const download = (what: string) => ({
  summary: `Download ${what} as CSV or JSON`,
  access,
  query: exportQuerySchema,
  answer: answer<Raw>(),
});

export const telemetryRoutes = defineRoutes({
  'GET /api/v1/lectures': listRows(lectureEntity, rangedList),
  'GET /api/v1/lectures/:id': readRow(lectureEntity),
  'GET /api/v1/allData': listRows(allDataEntity, rangedList),
  'GET /api/v1/allData/:id': readRow(allDataEntity),
  'GET /api/v1/smafys': listRows(smafyEntity, listQuerySchema),
  'GET /api/v1/smafys/:id': readRow(smafyEntity),
  'GET telemetry/keepalives': download('keep-alives'),
  'GET telemetry/alldata': download('all data'),
  'GET telemetry/raw': download('raw data'),
  'GET telemetry/time-zone': {
    access: 'viewDevices',
    summary: "The time zone of the site of a download's devices, if they are all of one that has one",
    query: exportQuerySchema,
    answer: answer<{ timeZone?: string }>(),
  },
  'GET telemetry': { summary: 'How much history is kept', access: 'viewDevices', answer: answer<TelemetryUsage>() },
  'POST telemetry/confirm-clock': {
    summary: "Say that this computer's clock is right, so that history and events are aged by it",
  },
  'GET devices/:id/history': {
    summary: "A device's numeric readings, reduced for a chart. By default, the last day",
    access: 'viewDevices',
    query: historyRange.extend({
      points: z.coerce.number().int().min(1).max(2000).default(300),
    }),
    answer: answer<History>(),
  },
  'GET devices/:id/changes': {
    summary: `The latest ${MOST_CHANGES} changes of each of a device's states that are not numbers. By default, in the last day`,
    access: 'viewDevices',
    query: historyRange,
    answer: answer<Changes>(),
  },
  'GET devices/:id/marks': {
    summary: `A device's latest ${MOST_MARKS} updates and as many reboots, oldest first. By default, in the last day`,
    access: 'viewDevices',
    query: historyRange,
    answer: answer<Mark[]>(),
  },
  'GET devices/:id/log': {
    summary: "The latest lines of a device's log, oldest first",
    access: 'viewDevices',
    query: z.object({ lines: z.coerce.number().int().min(1).max(10_000).default(500) }),
    answer: answer<LogLine[]>(),
  },
});
