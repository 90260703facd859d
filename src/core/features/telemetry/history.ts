import type { DataRow } from '@shared/entities/telemetry';
import { readKeepAlive } from '@shared/fleet/keep-alive';
import { numberOf } from '@shared/fleet/payload';
import type { History, HistoryPoint } from '@shared/fleet/telemetry';
import { addressOf } from '@shared/links/mqtt-topics';
import type { SegmentLog } from '../../segments/segment-log';

export interface HistoryRequest {
  uid: string;
  from: number;
  to: number;
  points: number;
  /** The simulation's readings, or the real board's. One line through both would be true of neither. */
  simulated: boolean;
}

interface Bucket {
  count: number;
  timeSum: number;
  sum: number;
  min: number;
  max: number;
  /** The last reading, of a value that is only ever on or off. */
  lastState?: { at: number; mean: number };
}

const MAX_SERIES = 200;

const isOnOff = (value: unknown) => value === 'ON' || value === 'OFF' || typeof value === 'boolean';

/** A device's numeric topics over a time range, each reduced to at most `points` stretches that keep their extremes. */
export async function readHistory(
  log: SegmentLog<DataRow>,
  { uid, from, to, points, simulated }: HistoryRequest,
): Promise<History> {
  // The stretches start at the first reading, so that a short history in a long range keeps its detail.
  let start: number | undefined;
  const series = new Map<string, Map<number, Bucket>>();
  for await (const rows of log.rows({ key: uid, from, to, byTime: true })) {
    for (const { ts, data, encoding } of rows.filter((row) => (row.simulated ?? false) === simulated)) {
      const { endpoint } = addressOf(data.topic);
      const value = endpoint === 'keepalive' ? readKeepAlive(data.value).volts : numberOf(data.value);
      if (value === undefined || encoding || (series.size === MAX_SERIES && !series.has(endpoint))) continue;
      const buckets = series.get(endpoint) ?? new Map<number, Bucket>();
      start ??= ts;
      const position = Math.floor(((ts - start) * points) / (to - start + 1));
      const bucket: Bucket = buckets.get(position) ?? { count: 0, timeSum: 0, sum: 0, min: value, max: value };
      series.set(endpoint, buckets.set(position, bucket));
      if (isOnOff(data.value)) bucket.lastState = { at: ts, mean: value };
      bucket.count++;
      bucket.timeSum += ts - from;
      bucket.sum += value;
      bucket.min = Math.min(bucket.min, value);
      bucket.max = Math.max(bucket.max, value);
    }
  }
  const pointOf = ({ count, timeSum, sum, min, max, lastState }: Bucket): HistoryPoint => ({
    at: from + Math.round(timeSum / count),
    // Summing would turn a constant 0.1 into 0.10000000000000002.
    mean: Math.min(max, Math.max(min, sum / count)),
    min,
    max,
    ...(lastState && { ...lastState, onOff: true }),
  });
  return Object.fromEntries(
    [...series].map(([endpoint, buckets]) => [
      endpoint,
      [...buckets.values()].map(pointOf).sort((a, b) => a.at - b.at),
    ]),
  );
}
