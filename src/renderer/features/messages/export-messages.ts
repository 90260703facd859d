import { csvCell } from '@shared/text/csv-cell';
import type { LiveMessage } from '@shared/broker/bus-socket';
import { dateWriter } from '@shared/text/zoned-dates';
import { saveFile } from '../../api/client';
import { arrivalOf } from './message-feed';

const csvLine = (cells: unknown[]) =>
  `${cells.map((cell) => `"${csvCell(cell).replaceAll('"', '""')}"`).join(',')}\r\n`;

export function exportMessages(
  messages: LiveMessage[],
  format: 'csv' | 'json',
  isSimulated: (message: LiveMessage) => boolean,
): void {
  if (messages.length === 0) throw new Error('No data found');
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const timeOf = dateWriter(time_zone);
  const rows = messages.map((message) => {
    const { topic, payload, encoding = null, retained } = message;
    const ts = arrivalOf(message) ?? null;
    const { date = null, iso_time = null } = ts === null ? {} : timeOf(ts);
    return { date, time_zone, ts, topic, payload, simulated: isSimulated(message), iso_time, retained, encoding };
  });
  const parts =
    format === 'json'
      ? [JSON.stringify(rows, null, 2)]
      : ['\ufeff', csvLine(Object.keys(rows[0]!)), ...rows.map((row) => csvLine(Object.values(row)))];
  saveFile(`messages.${format}`, new Blob(parts));
}
