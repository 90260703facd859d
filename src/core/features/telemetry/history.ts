import type { DataRow } from '@shared/entities/telemetry';
import { readKeepAlive } from '@shared/fleet/keep-alive';
import { numberOf } from '@shared/fleet/payload';
import type { History } from '@shared/fleet/telemetry';
import type { SegmentLog } from '../../segments/segment-log';

export interface HistoryRequest {
  device: string;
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
}

const MAX_SERIES = 200;

/** A device's numeric topics over a time range, each reduced to at most `points` stretches that keep their extremes. */
export async function readHistory(
  log: SegmentLog<DataRow>,
  { device, from, to, points, simulated }: HistoryRequest,
): Promise<History> {
  // The stretches start at the first reading, so that a short history in a long range keeps its detail.
  let start: number | undefined;
  const series = new Map<string, Map<number, Bucket>>();
  for await (const rows of log.rows({ key: device, from, to, byTime: true })) {
    for (const { ts, data, encoding } of rows.filter((row) => (row.simulated ?? false) === simulated)) {
      const endpoint = data.topic.slice(device.length + 1);
      const value = endpoint === 'keepalive' ? readKeepAlive(data.value).volts : numberOf(data.value);
      if (value === undefined || encoding || (series.size === MAX_SERIES && !series.has(endpoint))) continue;
      const buckets = series.get(endpoint) ?? new Map<number, Bucket>();
      start ??= ts;
      const position = Math.floor(((ts - start) * points) / (to - start + 1));
      const bucket = buckets.get(position) ?? { count: 0, timeSum: 0, sum: 0, min: value, max: value };
      series.set(endpoint, buckets.set(position, bucket));
      bucket.count++;
      bucket.timeSum += ts - from;
      bucket.sum += value;
      bucket.min = Math.min(bucket.min, value);
      bucket.max = Math.max(bucket.max, value);
    }
  }
  const pointOf = ({ count, timeSum, sum, min, max }: Bucket) => ({
    at: from + Math.round(timeSum / count),
    mean: sum / count,
    min,
    max,
  });
  return Object.fromEntries(
    [...series].map(([endpoint, buckets]) => [
      endpoint,
      [...buckets.values()].map(pointOf).sort((a, b) => a.at - b.at),
    ]),
  );
}
