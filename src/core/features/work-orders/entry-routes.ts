import { AppError, badRequest, notFound } from '@shared/api/errors';
import type { NewEntry } from '@shared/api/routes/work-orders';
import type { Step, WorkOrder } from '@shared/entities/work-order';
import { MAX_PHOTO_BYTES, NO_PHOTO, photoTypeOf } from '@shared/work-orders/photos';
import { decidingEntries } from '@shared/work-orders/progress';
import type { FeatureContext } from '../../feature';
import { readUpTo } from '../../http/request-body';
import { RawReply } from '../../http/route';
import { readOnly } from '../../store/record-source';
import type { FileStore } from '../firmware';
import type { OrderBook } from './order-book';

/** What people record for an order: ticks, notes, readings, photos, and their own word on a step. */
export function addEntryRoutes(context: FeatureContext, book: OrderBook, photos: FileStore): void {
  const { entries } = book;
  // Served without its writes, so that no import of records can add to it either.
  context.serve(readOnly(entries));

  function placeOf(id: string, step?: string): [WorkOrder, Step | undefined] {
    const order = book.requireUnclosed(id);
    return [order, step === undefined ? undefined : book.requireStep(order, step)];
  }

  function detailsFor({ type }: NewEntry, order: WorkOrder, step: Step) {
    if ((type === 'tick' || type === 'reading') && step.kind !== type)
      throw badRequest(`This step takes no ${type}. To pass over what it asks for, mark it as done by hand.`);
    if ((type === 'tick' || type === 'byHand') && book.stepProgress(order, step).state !== 'open')
      throw new AppError(409, 'step_done', 'This step is done already.');
    if (type === 'reading') return { unit: step.unit };
    // By their ids and not by time, so that what another computer records meanwhile still counts.
    const standing = decidingEntries(step, book.entriesOf(order.id, step)).filter((entry) => entry.type !== 'notDone');
    return type === 'notDone' ? { withdraws: standing.map(({ id }) => id) } : {};
  }

  context.route('POST workorders/:id/entries', ({ param, body, actor }) =>
    book.inTurn(async () => {
      const [order, step] = placeOf(param('id'), body.step);
      return book.record(order, step, { ...body, ...(step && detailsFor(body, order, step)) }, actor);
    }),
  );

  context.route('POST workorders/:id/photos', async ({ param, query, stream, actor }) => {
    const bytes = await readUpTo(stream, MAX_PHOTO_BYTES, 'A photo');
    if (!photoTypeOf(bytes)) throw new AppError(415, 'not_an_image', `${NO_PHOTO}.`);
    return book.inTurn(async () => {
      const [order, step] = placeOf(param('id'), query.step);
      return book.record(order, step, { type: 'photo', photo: await photos.put(bytes) }, actor);
    });
  });

  context.route('GET workorders/:id/photos/:photo', async ({ param }) => {
    const isOwn = book.entriesOf(book.orders.require(param('id')).id).some(({ photo }) => photo === param('photo'));
    const bytes = isOwn ? await photos.find(param('photo')) : undefined;
    const type = bytes && photoTypeOf(bytes);
    if (!type) throw notFound('This photo is not on this computer, or is damaged.');
    return new RawReply(bytes, { 'content-type': type });
  });
}
