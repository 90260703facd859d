import { hostname } from 'node:os';
import PQueue from 'p-queue';
import { AppError, notFound } from '@shared/api/errors';
import { workEntryEntity, type WorkEntry, type WorkEntryFields } from '@shared/entities/work-entry';
import { workOrderEntity, type Step, type WorkOrder } from '@shared/entities/work-order';
import { getOrInsert } from '@shared/maps';
import { isOfStep, progressOf, tallyOf, type OrderTally } from '@shared/work-orders/progress';
import { announceChange } from '../../events/announce-changes';
import type { FeatureContext } from '../../feature';
import { SYSTEM, type Actor } from '../../store/record-source';

export type OrderBook = Awaited<ReturnType<typeof openOrderBook>>;

type EntryDetails = Pick<WorkEntryFields, 'type'> & Partial<WorkEntry>;

const TALLIED = ['state', 'stepsDone', 'simulated'] as const;

/** The orders, what was recorded for them, and how far each is. */
export async function openOrderBook(context: FeatureContext, hasChecks: (device: string) => boolean) {
  const entries = await context.collection(workEntryEntity);
  /** By order, and by order and step. */
  let index: Map<string, WorkEntry[]> | undefined;

  /** In the order in which this computer learnt of them, which no wrong clock can upset. */
  function entriesOf(order: string, step?: Step): WorkEntry[] {
    if (!index) {
      index = new Map();
      for (const entry of entries.all()) {
        for (const key of [entry.order, `${entry.order}/${entry.step}`]) getOrInsert(index, key, () => []).push(entry);
      }
    }
    if (!step) return index.get(order) ?? [];
    return (index.get(`${order}/${step.id}`) ?? []).filter((entry) => isOfStep(entry, step));
  }

  const stepProgress = ({ id }: WorkOrder, step: Step) =>
    progressOf(step, entriesOf(id, step), step.device !== undefined && hasChecks(step.device));
  const tally = (order: WorkOrder): OrderTally =>
    tallyOf(
      order,
      order.steps.map((step) => stepProgress(order, step)),
    );
  const orders = await context.collection(workOrderEntity, {
    computed: Object.fromEntries(TALLIED.map((key) => [key, (order: WorkOrder) => tally(order)[key]])),
  });

  const changed = new Set<string>();
  /** Tells open pages of a change in an order's progress, which is no write to the order. A burst is told once. */
  function announce(id: string): void {
    if (changed.has(id)) return;
    changed.add(id);
    setImmediate(() => {
      changed.delete(id);
      const order = orders.get(id);
      if (!order) return;
      const item = { ...orders.listed(order) };
      announceChange(context.services, orders.entity.name, item, { kind: 'update', item, actor: SYSTEM, quiet: true });
    });
  }
  context.onDispose(
    entries.onChange(({ item }) => {
      index = undefined;
      announce(item.order);
    }),
  );

  const turns = new PQueue({ concurrency: 1 });
  context.onDispose(() => turns.onIdle());

  return {
    orders,
    entries,
    entriesOf,
    stepProgress,
    tally,
    announce,
    /** For whatever reads an order and then writes. */
    inTurn: <T>(work: () => Promise<T>) => turns.add(work),

    requireUnclosed(id: string): WorkOrder {
      const order = orders.require(id);
      if (order.closed) throw new AppError(409, 'order_closed', 'This order is closed. Reopen it to record more.');
      return order;
    },

    requireStep({ steps }: WorkOrder, id: string): Step {
      const step = steps.find((each) => each.id === id);
      if (!step) throw notFound(`This order has no step "${id}". It may have been removed.`);
      return step;
    },

    record(order: WorkOrder, step: Step | undefined, details: EntryDetails, actor: Actor): Promise<WorkEntry> {
      const about = { order: order.id, step: step?.id, stepKind: step?.kind, stepText: step?.text };
      const stamp = { at: new Date().toISOString(), user: actor.user, computer: hostname().slice(0, 254) };
      return entries.create({ ...about, device: step?.device, ...stamp, ...details }, actor);
    },
  };
}
