import { jobEntity, logQuerySchema, type Job, type LogPage } from '../../jobs/job';
import { jobReportSchema } from '../../jobs/report';
import { readRoutes } from '../entity-routes';
import { answer, defineRoutes } from '../route-spec';

export const jobRoutes = defineRoutes({
  ...readRoutes({ ...jobEntity, name: 'jobs' as const }),
  'GET jobs/under-way': {
    summary: 'The jobs that are queued or running, oldest first',
    access: 'flashBoards',
    answer: answer<Job[]>(),
  },
  'GET jobs/:id/log': {
    summary: "A job's log from a line on",
    access: 'flashBoards',
    query: logQuerySchema,
    answer: answer<LogPage>(),
  },
  'POST jobs/:id/cancel': {
    summary: 'Stop a job and its parts. One that is slow to stop is answered with `cancelling`',
    access: 'flashBoards',
    answer: answer<Job>(),
  },
  'POST jobs/reports': {
    summary: 'Tell of a job that runs outside the core, and learn whether it should stop',
    access: 'flashBoards',
    body: jobReportSchema,
    answer: answer<{ cancel: boolean }>(),
  },
});
