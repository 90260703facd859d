import { z } from 'zod';
import { MAX_ENTRY_TEXT, workEntryEntity, type WorkEntry } from '../../entities/work-entry';
import { workOrderEntity, type Step } from '../../entities/work-order';
import type { Job } from '../../jobs/job';
import type { ListedOrder, OrderView } from '../../work-orders/progress';
import { crudRoutes, readRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';

const step = z.string().min(1, 'Required');
const remark = z.string().trim().max(MAX_ENTRY_TEXT);
const text = remark.min(1, 'Required');

/** What a person can record. Evidence is not among it. */
const newEntrySchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('tick'), step }),
  z.strictObject({ type: z.literal('note'), step: step.optional(), text }),
  z.strictObject({ type: z.literal('reading'), step, value: z.number(), text: remark.optional() }),
  z.strictObject({ type: z.literal('byHand'), step, text }),
  z.strictObject({ type: z.literal('notDone'), step, text }),
]);
export type NewEntry = z.output<typeof newEntrySchema>;

export const workOrderRoutes = defineRoutes({
  ...crudRoutes(workOrderEntity, answer<ListedOrder>()),
  ...readRoutes(workEntryEntity),
  'GET workorders/:id/report': {
    summary: "Each of an order's steps with its state, its evidence and all that was recorded for it",
    access: 'viewDevices',
    answer: answer<OrderView>(),
  },
  'POST workorders/:id/entries': {
    summary: 'Tick a step, add a note or a reading, or mark a step as done by hand or not done, with the reason',
    access: 'doWorkOrders',
    body: newEntrySchema,
    answer: answer<WorkEntry>(),
  },
  'POST workorders/:id/photos': {
    summary: 'Add a JPEG, PNG or WebP photo to a step, or to the whole visit',
    access: 'doWorkOrders',
    upload: true,
    query: z.object({ step: step.optional() }),
    answer: answer<WorkEntry>(),
  },
  'GET workorders/:id/photos/:photo': {
    summary: "One of an order's photos",
    access: 'viewDevices',
    answer: answer<Raw>(),
  },
  'POST workorders/:id/steps': {
    summary: 'Add a step to install a spare device',
    access: 'doWorkOrders',
    body: z.object({ device: z.string().min(1, 'Required'), text: z.string().trim().max(500).optional() }),
    answer: answer<Step>(),
  },
  'POST workorders/:id/steps/:step/delete': {
    summary: "Take a spare's step out again",
    access: 'doWorkOrders',
    answer: answer<Raw>(),
  },
  'POST workorders/:id/steps/:step/checks': {
    summary: "Start running the checks of a step's device",
    access: 'doWorkOrders',
    answer: answer<Job>(),
  },
  'POST workorders/:id/steps/:step/checks/cancel': { summary: 'Stop running them', access: 'doWorkOrders' },
});
