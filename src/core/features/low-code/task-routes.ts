import { z } from 'zod';
import { listQuerySchema } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../feature';
import type { TaskRuns } from './task-runs';
import type { Tasks } from './tasks';

const RUNS = '/adminapi/v1/taskruns';

export function addTaskRoutes(context: FeatureContext, tasks: Tasks, runs: TaskRuns): void {
  context.route({
    method: 'POST',
    path: '/adminapi/v1/tasks/:id/run',
    summary: 'Start a task with the body as its parameters; with wait=1, answer when it has ended',
    query: z.object({ wait: z.stringbool().default(false) }),
    async handle({ param, query, body, actor }) {
      const { run, outcome } = tasks.run(param('id'), body, actor);
      if (query.wait) await outcome.catch(() => {});
      return run;
    },
  });
  context.route({
    method: 'GET',
    path: RUNS,
    summary: 'List runs of tasks, without their logs',
    query: listQuerySchema,
    handle: ({ query }) =>
      queryItems(
        runs.all().map(({ logs: _logs, ...run }) => run),
        query,
        ['task', 'status', 'error'],
      ),
  });
  context.route({
    method: 'GET',
    path: `${RUNS}/:id`,
    summary: 'One run, with its log',
    handle: ({ param }) => runs.read(param('id')),
  });
  context.route({
    method: 'POST',
    path: `${RUNS}/:id/cancel`,
    summary: 'End a run now',
    handle: ({ param }) => runs.cancel(param('id')).then(() => runs.read(param('id'))),
  });
}
