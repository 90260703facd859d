import { join } from 'node:path';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import { SYSTEM } from '../../store/record-source';
import { FileStore } from '../firmware';
import { addEntryRoutes } from './entry-routes';
import { EvidenceWatch } from './evidence-watch';
import { openOrderBook, type OrderBook } from './order-book';
import { serveOrders } from './order-writing';
import type { OrderDependencies } from './dependencies';
import { addReportRoute } from './report-route';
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
  const { checks, devices } = others;
  const { paths, listening } = context.services;
  // A device that is gone must not seem to have needed none.
  const book = await openOrderBook(context, (name) => !devices.devices.get(name) || checks.hasBoardChecks(name));
  const photos = new FileStore(join(paths.data, 'photos'));
  if (listening) await unlessDiskFull(removeLeftovers(book, photos));
  const watch = new EvidenceWatch(context, book, others);
  serveOrders(context, book, others);
  addEntryRoutes(context, book, photos);
  const checksRunningFor = addCheckRoutes(context, book, others);

  addReportRoute(context, book, { ...others, watch, checksRunningFor });

  const { orders, entriesOf, tally } = book;
  return { orders, entriesOf, tally, photos, duringImport: watch.duringImport.bind(watch) };
}
