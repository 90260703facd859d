import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import type { z } from 'zod';
import { csvCell } from '@shared/csv-cell';
import { isPlainObject } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import type { DataRow, Lecture } from '@shared/entities/telemetry';
import { AppError } from '@shared/errors';
import { textOfPayload } from '@shared/fleet/payload';
import type { ExportKind, exportQuerySchema } from '@shared/fleet/telemetry';
import { downloadReply, type RawReply } from '../../http/route';
import type { SegmentLog } from '../../segments/segment-log';
import type { TelemetryLogs } from './logs';
import { dateWriter } from './zoned-dates';

type ExportQuery = z.output<typeof exportQuerySchema>;

const CSV_OPTIONS = { record_delimiter: 'windows', quoted_match: /^\s|\s$|[\r\n;\t]/ } as const;

function keepAliveColumns({ data, raw, encoding }: Lecture): Fields {
  const { date, voltage, contributions, fw_version } = isPlainObject(data) ? data : ({} as Fields);
  return {
    device_date: date,
    voltage,
    contributions,
    fw_version,
    payload: textOfPayload({ value: data, raw }),
    encoding,
  };
}

const valueColumns = ({ data: { topic, value }, encoding }: DataRow): Fields => ({ topic, value, encoding });

const rawColumns = ({ ts, data: { topic, value }, raw, encoding }: DataRow): Fields => ({
  ts,
  topic,
  payload: textOfPayload({ value, raw }),
  encoding,
});

async function* csvText(batches: AsyncIterable<Fields[]>): AsyncGenerator<string> {
  let started = false;
  for await (const records of batches) {
    // The byte-order mark tells Excel that this is UTF-8.
    if (!started) yield `\ufeff${stringify([Object.keys(records[0]!)], CSV_OPTIONS)}`;
    started = true;
    yield stringify(
      records.map((record) => Object.values(record).map(csvCell)),
      CSV_OPTIONS,
    );
  }
}

async function* jsonText(batches: AsyncIterable<Fields[]>): AsyncGenerator<string> {
  let opening = '[\n';
  for await (const records of batches) {
    yield opening + records.map((record) => JSON.stringify(record)).join(',\n');
    opening = ',\n';
  }
  yield '\n]\n';
}

async function exportLog<Row extends Lecture | DataRow>(
  log: SegmentLog<Row>,
  columnsOf: (row: Row) => Fields,
  name: string,
  { device, format, timeZone, from, to }: ExportQuery,
  machineOf: (device: string) => string,
): Promise<RawReply> {
  const range = { key: device, from, to };
  const total = await log.count(range);
  if (total === 0) throw new AppError(404, 'no_data', 'No data found');
  const dateOf = dateWriter(timeZone);

  async function* batches(): AsyncGenerator<Fields[]> {
    let written = 0;
    for await (const rows of log.rows({ ...range, byTime: true, limit: total })) {
      written += rows.length;
      yield rows.map((row) => ({
        date: dateOf(row.ts),
        time_zone: timeZone,
        device: row.binId,
        machine: machineOf(row.binId),
        ...columnsOf(row),
        simulated: row.simulated ?? false,
      }));
    }
    // Failing breaks the connection, so that a short file is never taken for a whole one.
    if (written < total) throw new Error(`Only ${written} of ${total} rows could be read`);
  }

  const text = format === 'csv' ? csvText(batches()) : jsonText(batches());
  const type = format === 'csv' ? 'text/csv; charset=utf-8' : 'application/json; charset=utf-8';
  const reply = downloadReply(
    `${device ?? 'fleet'}-${name}.${format}`,
    Readable.from(text, { objectMode: false }),
    type,
  );
  reply.headers['x-total-count'] = String(total);
  return reply;
}

/** Streams every row in the range, oldest first. */
export function exportTelemetry(
  logs: TelemetryLogs,
  kind: ExportKind,
  query: ExportQuery,
  machineOf: (device: string) => string,
): Promise<RawReply> {
  if (kind === 'keepalives') return exportLog(logs.lectures, keepAliveColumns, kind, query, machineOf);
  return exportLog(logs.allData, kind === 'raw' ? rawColumns : valueColumns, kind, query, machineOf);
}
