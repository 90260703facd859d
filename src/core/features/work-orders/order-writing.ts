import { AppError, invalidFields } from '@shared/api/errors';
import type { Fields } from '@shared/entities/entity';
import { isDeviceStep, newStepId, type Step, type WorkOrder } from '@shared/entities/work-order';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import { asFields } from '../../store/record-shape';
import type { Actor } from '../../store/record-source';
import type { OrderBook } from './order-book';
import type { OrderDependencies } from './dependencies';

/** The routes that change an order itself. A kit writes past them, since it may hold only some of an order's devices. */
export function serveOrders(context: FeatureContext, book: OrderBook, { devices, flashing, sites }: OrderDependencies) {
  const { orders } = book;

  function requireDevice(name: string, field: string): void {
    if (!devices.devices.get(name)) throw invalidFields({ [field]: [`There is no device "${name}"`] });
  }

  /** With only the fields of its kind, and those that the core sets. */
  function completed({ id, kind, device, text, unit, min, max }: Step, at: number, previous?: WorkOrder): Step {
    const step = { id: id || newStepId(), kind, text: text || undefined };
    if (!isDeviceStep(step)) return kind === 'reading' ? { ...step, unit: unit || undefined, min, max } : step;
    const before = previous?.steps.find((each) => each.id === id && each.kind === kind && each.device === device);
    if (before) return { ...before, ...step };
    requireDevice(device!, `steps.${at}.device`);
    return { ...step, device, boards: kind === 'replace' ? flashing.boardsOf(device!) : undefined };
  }

  function checked(input: unknown, previous?: WorkOrder): Fields {
    const patch = asFields(input);
    if (previous) orders.shape.checkRevision(patch, previous);
    const { site, steps } = orders.shape.validFields(patch, previous);
    if (site !== previous?.site && !sites.get(site)) throw invalidFields({ site: [`There is no site "${site}"`] });
    return { ...patch, steps: steps.map((step, at) => completed(step, at, previous)) };
  }

  context.serve({
    entity: orders.entity,
    list: orders.list.bind(orders),
    read: orders.read.bind(orders),
    remove: orders.remove.bind(orders),
    removeMany: orders.removeMany.bind(orders),
    // An order under the id of a deleted one would take over its entries.
    create: (input, actor) => orders.create({ ...checked(input), id: undefined, author: actor.user }, actor),
    update: (id, patch, actor) => book.inTurn(() => orders.update(id, checked(patch, orders.require(id)), actor)),
  });

  const changeSteps = (id: string, actor: Actor, change: (order: WorkOrder) => Step[]) =>
    book.inTurn(() => orders.update(id, { steps: change(book.requireUnclosed(id)) }, actor));

  context.route('POST workorders/:id/steps', async ({ param, body: { device, text }, actor }) => {
    const step: Step = { id: newStepId(), kind: 'install', device, text: text || undefined, addedBy: actor.user };
    await changeSteps(param('id'), actor, ({ steps }) => {
      requireDevice(device, 'device');
      if (steps.some((each) => each.kind === 'install' && each.device === device))
        throw new AppError(409, 'duplicate_step', `This order already has a step to install ${device}.`);
      return [...steps, step];
    });
    return step;
  });

  context.route('POST workorders/:id/steps/:step/delete', async ({ param, actor }) => {
    await changeSteps(param('id'), actor, (order) => {
      const step = book.requireStep(order, param('step'));
      if (!step.addedBy)
        throw new AppError(409, 'ordered_step', 'This step is part of the order. Mark it as not done instead.');
      return order.steps.filter((each) => each !== step);
    });
    return deletedReply();
  });
}
