import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import type { z } from 'zod';
import { csvCell } from '@shared/text/csv-cell';
import type { Entity, Fields } from '@shared/entities/entity';
import { allDataEntity, lectureEntity, type DataRow, type Lecture } from '@shared/entities/telemetry';
import { AppError } from '@shared/api/errors';
import { spelledValueOf, textOfPayload } from '@shared/links/payload';
import type { ExportKind, exportQuerySchema } from '@shared/telemetry/telemetry';
import { dateWriter } from '@shared/text/zoned-dates';
import { exactJson, exactText, spellingOr } from '@shared/text/json-text';
import { isPlainObject } from '@shared/values';
import { downloadReply, type RawReply } from '../../http/route';
import type { SegmentLog } from '../../segments/segment-log';
import { sourceOf } from './list-routes';
import type { TelemetryLogs } from './logs';
import type { DevicesFeature } from '../devices';

type ExportQuery = z.output<typeof exportQuerySchema>;

export interface ExportedDevices {
  names: DevicesFeature['names'];
  hiddenEndpoints: string[];
  machineOf(device: string): string;
  /** The names of those that the query narrows the download to, if it does, and the time zone of their site. */
  scopeOf(query: ExportQuery): { found?: Set<string>; timeZone?: string };
}

const CSV_OPTIONS = { record_delimiter: 'windows', quoted_match: /^\s|\s$|[\r\n;\t]/ } as const;

function keepAliveColumns({ data, raw, encoding }: Lecture): Fields {
  const sent = spelledValueOf({ value: data, raw });
  const { date, voltage, contributions, fw_version } = isPlainObject(sent) ? sent : ({} as Fields);
  return {
    device_date: spellingOr(date),
    voltage: spellingOr(voltage),
    contributions: spellingOr(contributions),
    fw_version: spellingOr(fw_version),
    payload: textOfPayload({ value: data, raw }),
    encoding,
  };
}

/** A number that a reader would change, such as 1.10, is given as text. */
const valueColumns = ({ data: { topic, value }, raw, encoding }: DataRow): Fields => ({
  topic,
  value: spellingOr(spelledValueOf({ value, raw })),
  encoding,
});

const valueTextColumns = ({ data: { topic, value }, raw, encoding }: DataRow): Fields => ({
  topic,
  value: textOfPayload({ value, raw }),
  encoding,
});

const rawColumns = ({ ts, data: { topic, value }, raw, encoding }: DataRow): Fields => ({
  ts,
  topic,
  payload: textOfPayload({ value, raw }),
  encoding,
});

const cellOf = (value: unknown) => csvCell(typeof value === 'object' ? exactText(value) : value);

async function* csvText(batches: AsyncIterable<Fields[]>): AsyncGenerator<string> {
  let started = false;
  for await (const records of batches) {
    // The byte-order mark tells Excel that this is UTF-8.
    if (!started) yield `\ufeff${stringify([Object.keys(records[0]!)], CSV_OPTIONS)}`;
    started = true;
    yield stringify(
      records.map((record) => Object.values(record).map(cellOf)),
      CSV_OPTIONS,
    );
  }
}

async function* jsonText(batches: AsyncIterable<Fields[]>): AsyncGenerator<string> {
  let opening = '[\n';
  for await (const records of batches) {
    yield opening + records.map(exactJson).join(',\n');
    opening = ',\n';
  }
  yield '\n]\n';
}

async function exportLog<Row extends Lecture | DataRow>(
  entity: Entity,
  log: SegmentLog<Row>,
  columnsOf: (row: Row) => Fields,
  name: string,
  query: ExportQuery,
  devices: ExportedDevices,
): Promise<RawReply> {
  const { device, search, format, from, to } = query;
  const { found, timeZone: ofSite } = devices.scopeOf(query);
  const timeZone = query.timeZone ?? ofSite ?? 'UTC';
  const { range, test } = sourceOf(entity, log, devices.names, devices.hiddenEndpoints).plan(search, {
    key: device && devices.names.uidOf(device),
    from,
    to,
  });
  // Rows that arrive during the download are left out.
  const { lastId } = log;

  async function* matchingRows(): AsyncGenerator<Row[]> {
    for await (const lines of log.lines({ ...range, asHappened: true })) {
      const rows = lines
        .filter((line) => line.id <= lastId && (!test || test(line)))
        .map(({ text }): Row => JSON.parse(text));
      yield found ? rows.filter(({ binId }) => found.has(devices.names.nameOf(binId))) : rows;
    }
  }

  let total = 0;
  if (test || found) for await (const rows of matchingRows()) total += rows.length;
  else total = await log.count(range, lastId);
  if (total === 0) throw new AppError(404, 'no_data', 'No data found');
  const timeOf = dateWriter(timeZone);

  function recordOf(row: Row): Fields {
    const { date, iso_time } = timeOf(row.ts);
    const name = devices.names.nameOf(row.binId);
    return {
      date,
      time_zone: timeZone,
      device: name,
      machine: devices.machineOf(name),
      ...columnsOf(row),
      simulated: row.simulated ?? false,
      iso_time,
    };
  }

  async function* batches(): AsyncGenerator<Fields[]> {
    let written = 0;
    for await (const rows of matchingRows()) {
      written += rows.length;
      if (rows.length > 0) yield rows.map(recordOf);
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
  devices: ExportedDevices,
): Promise<RawReply> {
  if (kind === 'keepalives') return exportLog(lectureEntity, logs.lectures, keepAliveColumns, kind, query, devices);
  const columns = kind === 'raw' ? rawColumns : query.format === 'csv' ? valueTextColumns : valueColumns;
  return exportLog(allDataEntity, logs.allData, columns, kind, query, devices);
}
