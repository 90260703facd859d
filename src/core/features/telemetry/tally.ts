import type { DataRow } from '@shared/entities/telemetry';
import { readKeepAlive } from '@shared/devices/keep-alive';
import { numberOf } from '@shared/links/payload';
import type { HistoryPoint } from '@shared/telemetry/telemetry';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { addressOf } from '@shared/links/mqtt-topics';

/** Any number of readings of one topic. Two tallies add up to that of all their readings, in either order. */
export interface Tally {
  count: number;
  /** Their mean time. */
  at: number;
  sum: number;
  min: number;
  max: number;
  /** The last reading, of a value that is only ever on or off. */
  lastState?: { at: number; mean: number };
}

/** A tally on disk, with times counted from an origin. A lone number is only its time and its value. */
export type PackedTally = [
  at: number,
  mean: number,
  count?: number,
  min?: number,
  max?: number,
  lastAt?: number,
  lastState?: number,
];

const MAX_SERIES = 200;

const isOnOff = (value: unknown) => value === 'ON' || value === 'OFF' || typeof value === 'boolean';

/** What a chart draws of a row, if anything. */
export function readingOf({ ts, data, encoding }: DataRow): [endpoint: string, Tally] | undefined {
  const { endpoint } = addressOf(data.topic);
  const value = endpoint === DEVICE_ENDPOINTS.keepalive ? readKeepAlive(data.value).volts : numberOf(data.value);
  if (value === undefined || encoding) return undefined;
  const lastState = isOnOff(data.value) ? { at: ts, mean: value } : undefined;
  return [endpoint, { count: 1, at: ts, sum: value, min: value, max: value, lastState }];
}

/** Summing would turn a constant 0.1 into 0.10000000000000002, and huge readings into no number at all. */
const meanOf = ({ sum, count, min, max }: Tally) => Math.min(max, Math.max(min, sum / count || 0));

export const pointOf = (tally: Tally): HistoryPoint => ({
  at: Math.round(tally.at),
  mean: meanOf(tally),
  min: tally.min,
  max: tally.max,
  ...(tally.lastState && { ...tally.lastState, onOff: true }),
});

export function pack(tally: Tally, origin: number): PackedTally {
  const { count, min, max, lastState } = tally;
  const at = Math.round(tally.at) - origin;
  const mean = Number(meanOf(tally).toPrecision(12));
  if (lastState) return [at, mean, count, min, max, lastState.at - origin, lastState.mean];
  return count === 1 ? [at, min] : [at, mean, count, min, max];
}

export function unpack(
  [at, mean, count = 1, min = mean, max = mean, lastAt, last]: PackedTally,
  origin: number,
): Tally {
  const lastState = lastAt === undefined ? undefined : { at: origin + lastAt, mean: last! };
  return { count, at: origin + at, sum: mean * count, min, max, lastState };
}

/** One device's tallies, by endpoint and by stretch of time. */
export class Tallies {
  readonly series = new Map<string, Map<number, Tally>>();
  size = 0;

  constructor(private readonly stretchOf: (at: number) => number) {}

  add(endpoint: string, more: Tally): void {
    if (!this.series.has(endpoint) && this.series.size < MAX_SERIES) this.series.set(endpoint, new Map());
    const stretches = this.series.get(endpoint);
    if (!stretches) return;
    const stretch = this.stretchOf(more.at);
    const tally = stretches.get(stretch);
    if (!tally) {
      this.size++;
      return void stretches.set(stretch, { ...more });
    }
    tally.count += more.count;
    tally.at += ((more.at - tally.at) * more.count) / tally.count;
    tally.sum += more.sum;
    tally.min = Math.min(tally.min, more.min);
    tally.max = Math.max(tally.max, more.max);
    if (more.lastState && more.lastState.at >= (tally.lastState?.at ?? -Infinity)) tally.lastState = more.lastState;
  }
}
