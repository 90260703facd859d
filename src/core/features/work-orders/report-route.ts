import type { Step, WorkOrder } from '@shared/entities/work-order';
import { isOfStep, withdrawnIn, type StepView } from '@shared/work-orders/progress';
import type { FeatureContext } from '../../feature';
import { EvidenceWatch } from './evidence-watch';
import type { OrderBook } from './order-book';
import type { OrderDependencies } from './dependencies';

interface Parts extends OrderDependencies {
  watch: EvidenceWatch;
  checksRunningFor(device: string): { id: string } | undefined;
}

/** An order with all that has been done and seen for each step. */
export function addReportRoute(
  context: FeatureContext,
  book: OrderBook,
  { devices, sites, watch, checksRunningFor }: Parts,
): void {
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
}
