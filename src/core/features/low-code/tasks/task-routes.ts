import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../../feature';
import type { TaskRuns } from './task-runs';
import type { Tasks } from './tasks';

export function addTaskRoutes(context: FeatureContext, tasks: Tasks, runs: TaskRuns): void {
  context.route('POST tasks/:id/run', async ({ param, query, body, actor }) => {
    const { run, outcome } = tasks.run(param('id'), body, actor);
    if (query.wait) await outcome.catch(() => {});
    return run;
  });
  context.route('GET taskruns', ({ query }) =>
    queryItems(
      runs.all().map(({ logs: _logs, ...run }) => run),
      query,
      ['task', 'status', 'error'],
    ),
  );
  context.route('GET taskruns/:id', ({ param }) => runs.read(param('id')));
  context.route('POST taskruns/:id/cancel', ({ param }) => runs.cancel(param('id')).then(() => runs.read(param('id'))));
}
