import { csvCell } from '@shared/csv-cell';
import type { LiveMessage } from '@shared/bus-socket';
import { valueOfText } from '@shared/fleet/payload';
import { saveFile } from '../../api/client';
import { formatDate } from '../../ui/format';

const COLUMNS = ['date', 'time_zone', 'ts', 'topic', 'payload', 'simulated'] as const;

const csvLine = (cells: readonly unknown[]) =>
  `${cells.map((cell) => `"${csvCell(cell).replaceAll('"', '""')}"`).join(',')}\r\n`;

export function exportMessages(
  messages: LiveMessage[],
  format: 'csv' | 'json',
  isSimulated: (topic: string) => boolean,
): void {
  if (messages.length === 0) throw new Error('No data found');
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const rows = messages.map(({ at, topic, payload }) => ({
    date: formatDate(at),
    time_zone,
    ts: at,
    topic,
    // A negative number would otherwise be escaped as a formula.
    payload:
      format === 'csv' && typeof valueOfText(payload) === 'number' && String(Number(payload)) === payload
        ? Number(payload)
        : payload,
    simulated: isSimulated(topic),
  }));
  const parts =
    format === 'json'
      ? [JSON.stringify(rows, null, 2)]
      : ['\ufeff', csvLine(COLUMNS), ...rows.map((row) => csvLine(COLUMNS.map((column) => row[column])))];
  saveFile(`messages.${format}`, new Blob(parts));
}
