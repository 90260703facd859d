import { AppError } from '@shared/api/errors';
import { summaryOf } from '@shared/checks/check';
import { hasPassed } from '@shared/work-orders/progress';
import type { FeatureContext } from '../../feature';
import type { OrderBook } from './order-book';
import type { OrderDependencies } from './dependencies';

/** Runs the checks of a step's device as a job. Gives a function that finds a device's job. */
export function addCheckRoutes(context: FeatureContext, book: OrderBook, { checks, devices, jobs }: OrderDependencies) {
  const kind = jobs.define<{ order: string }>({
    name: 'order-check',
    interrupted: 'Wirebench stopped while the checks ran.',
  });
  const runningFor = (device?: string) => kind.running().find(({ job }) => job.device === device)?.job;

  context.route('POST workorders/:id/steps/:step/checks', ({ param, actor }) => {
    const order = book.requireUnclosed(param('id'));
    const step = book.requireStep(order, param('step'));
    const { device } = step;
    if (!device || !checks.hasBoardChecks(device))
      throw new AppError(409, 'no_checks', 'This step has no checks to run.');
    if (!hasPassed(book.stepProgress(order, step).evidence?.online))
      throw new AppError(409, 'not_online', `Flash ${device} and let it come online first.`);
    if (!devices.isConnected(device))
      throw new AppError(409, 'not_online', `${device} is not connected now. Wake it or switch it on.`);
    const earlier = runningFor(device);
    if (earlier) return earlier;

    const { simulated } = devices.stateOf(device);
    const details = { title: `Check ${device}`, device, simulated, data: { order: order.id } };
    const { job, ended } = kind.start(details, actor, async (run) => {
      const show = (question = "Running its definition's checks") => run.progress(question);
      show();
      const started = checks.runOnBoard(device, actor, show);
      run.signal.addEventListener('abort', () => started?.cancel());
      const outcome = await started?.ended;
      run.signal.throwIfAborted();
      return { state: outcome?.state === 'passed' ? 'succeeded' : 'failed', message: summaryOf(outcome) };
    });
    book.announce(order.id);
    void ended.then(() => book.announce(order.id));
    return job;
  });

  context.route('POST workorders/:id/steps/:step/checks/cancel', async ({ param }) => {
    const job = runningFor(book.requireStep(book.orders.require(param('id')), param('step')).device);
    if (job) await jobs.cancel(job.id);
  });

  return runningFor;
}
