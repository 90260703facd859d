import { useParams } from 'react-router';
import type { NewEntry } from '@shared/api/routes/work-orders';
import { dateWriter } from '@shared/text/zoned-dates';
import { api } from '../../api/client';
import { notificationsOf, refresh, useApi } from '../../api/queries';

/** The order that the address names, kept live. */
export const useOrder = () =>
  useApi('GET workorders/:id/report', { params: { id: useParams().id }, live: notificationsOf('workorders') });

export const refreshOrders = () => refresh('workorders');

export const addEntry = (order: string, body: NewEntry) =>
  api('POST workorders/:id/entries', { params: { id: order }, body }).finally(refreshOrders);

/** The site's time zone, or else that of this computer. */
export const zoneOf = (timeZone?: string) => timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

export type TimeWriter = (at: string) => string;

export function timeWriter(timeZone?: string): TimeWriter {
  const write = dateWriter(zoneOf(timeZone));
  return (at) => write(Date.parse(at)).date.slice(0, 'YYYY-MM-DD HH:mm'.length);
}
