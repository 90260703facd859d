import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { badRequest } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import type { Fields } from '@shared/entities/entity';
import { devicesOfOrder, type WorkOrder } from '@shared/entities/work-order';
import type { KitKind, KitPreview } from '@shared/kits/kit';
import { MAX_PHOTO_BYTES, NO_PHOTO, photoTypeOf } from '@shared/work-orders/photos';
import { lineOf } from '../export/extras';
import { orderMark } from '../ledger';
import { keyOf, type Manifest } from '../format/manifest';
import type { KitParts } from '../parts';

/** The orders of a kit's devices and their sites, and lines for what stays behind. */
export function ordersFor({ workOrders, ledger }: KitParts, kind: KitKind, devices: Device[], isWholeFleet: boolean) {
  const names = new Set(devices.map(({ name }) => name));
  const sites = new Set(devices.map(({ site }) => site));
  const isOfKit = (order: WorkOrder) =>
    isWholeFleet || sites.has(order.site) || devicesOfOrder(order).some((name) => names.has(name));
  const isOpen = (order: WorkOrder) => workOrders.tally(order).state === 'open';
  const kits = ledger.newestFirst();

  /** One that has ended travels until the other side has it so. Or every kit would hold every photo ever taken. */
  function isNews(order: WorkOrder): boolean {
    const mark = orderMark(order.closed, workOrders.entriesOf(order.id).length);
    const held = kits.filter(({ orders }) => orders?.[order.id]);
    if (kind === 'field') return isOpen(order) || (held.length > 0 && held[0]!.orders![order.id] !== mark);
    return (
      !order.closed || !held.some(({ direction, orders }) => direction === 'imported' && orders![order.id] === mark)
    );
  }

  const all = workOrders.orders.all();
  const orders = all.filter((order) => isOfKit(order) && isNews(order));
  const left = all.filter((order) => !orders.includes(order) && isOpen(order));
  const staysBehind = [
    ...lineOf(
      'Work orders',
      left.map(({ title }) => title),
    ),
    ...orders.filter(isOpen).flatMap((order) =>
      lineOf(
        `Devices that the order "${order.title}" needs`,
        devicesOfOrder(order).filter((name) => !names.has(name)),
      ),
    ),
  ];
  return { orders, staysBehind };
}

const photosIn = (records: Manifest['records']) =>
  new Set(records['work-entries'].flatMap(({ fields: { photo } }) => (typeof photo === 'string' ? photo : [])));

/** One that was lost here does not hold the rest back. */
export async function copyPhotos({ workOrders }: KitParts, records: Manifest['records'], folder: string) {
  for (const hash of photosIn(records)) {
    const bytes = await workOrders.photos.find(hash);
    if (bytes) await writeFile(join(folder, hash), bytes);
  }
}

export async function checkPhoto(folder: string, hash: string, checkFile: (hash: string, most: number) => unknown) {
  if (!existsSync(join(folder, hash))) return;
  await checkFile(hash, MAX_PHOTO_BYTES);
  if (!photoTypeOf(await readFile(join(folder, hash)))) throw badRequest(NO_PHOTO);
}

export async function storePhotos({ workOrders }: KitParts, { records }: Manifest, folder: string) {
  for (const hash of photosIn(records)) {
    if (existsSync(join(folder, hash))) await workOrders.photos.put(await readFile(join(folder, hash)));
  }
}

export function ordersInPreview(
  { records }: Manifest,
  outcomes: Map<string, { here?: Fields; result?: Fields }>,
): KitPreview['orders'] {
  return records.workorders.map(({ id, fields }) => {
    const { result } = outcomes.get(keyOf('workorders', id))!;
    const arriving = records['work-entries'].flatMap((entry) => {
      const outcome = outcomes.get(keyOf('work-entries', entry.id))!;
      return entry.fields.order === id && !outcome.here && outcome.result ? entry : [];
    });
    const title = String((result ?? fields).title);
    return { id, title, entries: arriving.length, isDeleted: !result };
  });
}
