import { join } from 'node:path';
import type { Step, WorkOrder } from '@shared/entities/work-order';
import { isOfStep, withdrawnIn, type StepView } from '@shared/work-orders/progress';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import { SYSTEM } from '../../store/record-source';
import { FileStore } from '../firmware';
import { addEntryRoutes } from './entry-routes';
import { EvidenceWatch } from './evidence-watch';
import { openOrderBook, type OrderBook } from './order-book';
import { serveOrders } from './order-writing';
import type { OrderDependencies } from './parts';
import { addCheckRoutes } from './step-checks';

export type WorkOrders = Awaited<ReturnType<typeof startWorkOrders>>;

/** An order in the trash keeps its entries and photos. They go once it is erased. */
async function removeLeftovers({ orders, entries }: OrderBook, photos: FileStore): Promise<void> {
  const kept = new Set([...orders.all(), ...orders.trash()].map(({ id }) => id));
  const left = entries.all().flatMap(({ id, order }) => (kept.has(order) ? [] : id));
  if (left.length > 0) {
    await entries.removeMany(left, SYSTEM);
    await entries.purge(entries.trash().map(({ _deleted }) => _deleted!.key));
  }
  await photos.removeAllBut(new Set(entries.all().flatMap(({ photo }) => photo ?? [])));
}

/** Work orders: what is to be done at a site, and the evidence that it was. */
export async function startWorkOrders(context: FeatureContext, others: OrderDependencies) {
  const { checks, devices, sites } = others;
  const { paths, listening } = context.services;
  // A device that is gone must not seem to have needed none.
  const book = await openOrderBook(context, (name) => !devices.devices.get(name) || checks.hasBoardChecks(name));
  const photos = new FileStore(join(paths.data, 'photos'));
  if (listening) await unlessDiskFull(removeLeftovers(book, photos));
  const watch = new EvidenceWatch(context, book, others);
  serveOrders(context, book, others);
  addEntryRoutes(context, book, photos);
  const checksRunningFor = addCheckRoutes(context, book, others);

  function viewOf(order: WorkOrder, step: Step): StepView {
    const device = devices.devices.get(step.device ?? '');
    const reports = device && watch.sightings.of(device.name).sightings.find(({ version }) => version)?.version;
    return {
      ...step,
      ...book.stepProgress(order, step),
      entries: book.entriesOf(order.id, step),
      here: device && {
        site: device.site,
        location: device.location,
        otaEnabled: device.otaEnabled,
        wrongVersion: devices.deployments.isCurrent(device, reports) ? undefined : reports,
      },
      checking: device && checksRunningFor(device.name)?.id,
    };
  }

  context.route('GET workorders/:id/report', ({ param }) => {
    const order = book.orders.require(param('id'));
    const entries = book.entriesOf(order.id);
    return {
      order: { ...order, ...book.tally(order) },
      timeZone: sites.get(order.site)?.timeZone || undefined,
      steps: order.steps.map((step) => viewOf(order, step)),
      general: entries.filter(({ step }) => step === undefined),
      former: entries.filter((entry) => entry.step !== undefined && !order.steps.some((step) => isOfStep(entry, step))),
      withdrawn: withdrawnIn(entries),
    };
  });

  const { orders, entriesOf, tally } = book;
  return { orders, entriesOf, tally, photos, duringImport: watch.duringImport.bind(watch) };
}
