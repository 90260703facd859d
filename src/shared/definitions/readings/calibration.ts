import { isMapping, itemsIn } from '../esphome/field';

/** What the device reported, and what it should have. */
export interface CalibrationPoint {
  reading: number;
  actual: number;
}

interface Line {
  slope: number;
  offset: number;
}

const UNCHANGED: Line = { slope: 1, offset: 0 };

/** They choose, delay, smooth or round values, so a steady one comes out as it went in. */
const KEEPS_VALUE =
  /^(filter_out|quantile|median|skip_initial|min|max|\w+_average|delta|throttle\w*|heartbeat|timeout|debounce|round\w*|clamp)$/;

const entryOf = (filter: unknown): [name: string, value: unknown] =>
  (isMapping(filter) && Object.entries(filter)[0]) || [String(filter), undefined];

/** Not a number for a lambda or a substitution. */
const numberIn = (value: unknown) =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '') ? Number(value) : NaN;

/** Least squares, as ESPHome fits it. */
function fitted(value: unknown): Line | undefined {
  const { datapoints, method = 'least_squares' } = isMapping(value) ? value : { datapoints: value };
  const points = itemsIn(datapoints).map((point) =>
    (isMapping(point) ? [point.from, point.to] : String(point).split('->')).map(numberIn),
  );
  if (points.length > 2 && method !== 'least_squares') return undefined;
  const mean = (of: (x: number, y: number) => number) =>
    points.reduce((sum, [x = NaN, y = NaN]) => sum + of(x, y), 0) / points.length;
  const [meanX, meanY] = [mean((x) => x), mean((_, y) => y)];
  const slope = mean((x, y) => (x - meanX) * (y - meanY)) / mean((x) => (x - meanX) ** 2);
  return { slope, offset: meanY - slope * meanX };
}

function lineOfFilter(filter: unknown): Line | undefined {
  const [name, value] = entryOf(filter);
  if (name === 'offset') return { slope: 1, offset: numberIn(value) };
  if (name === 'multiply') return { slope: numberIn(value), offset: 0 };
  if (name === 'calibrate_linear') return fitted(value);
  const isUnchanging = (inner: unknown) => KEEPS_VALUE.test(entryOf(inner)[0]);
  return (name === 'or' ? itemsIn(value).every(isUnchanging) : isUnchanging(filter)) ? UNCHANGED : undefined;
}

/** What filters together do to a steady value, if that is a straight line which can be undone. */
export function lineOf(filters: unknown[]): Line | undefined {
  const line = filters.reduce<Line | undefined>((before, filter) => {
    const next = lineOfFilter(filter);
    return before && next && { slope: before.slope * next.slope, offset: before.offset * next.slope + next.offset };
  }, UNCHANGED);
  return line && line.slope !== 0 && Number.isFinite(line.slope + line.offset) ? line : undefined;
}

/** The value that went into these filters. */
function undone(value: number, filters: unknown[]): number {
  const { slope, offset } = lineOf(filters)!;
  // The firmware's floats hold no more.
  return Number(((value - offset) / slope).toPrecision(7));
}

/** A clamp that has cut a reading off has lost what it was. Readings are rounded, hence the margin. */
function isCutOff(reading: number, filters: unknown[]): boolean {
  return filters.some((filter, at) => {
    const [name, limits] = entryOf(filter);
    if (name !== 'clamp' || !isMapping(limits)) return false;
    const value = undone(reading, filters.slice(at + 1));
    const margin = Math.abs(value) * 1e-6;
    return value - margin <= numberIn(limits.min_value) || value + margin >= numberIn(limits.max_value);
  });
}

/** Where the calibration that a new one replaces is: the last, if what follows it can be undone. Else -1. */
export function replacedCalibration(filters: unknown[]): number {
  const at = filters.findLastIndex((filter) => entryOf(filter)[0] === 'calibrate_linear');
  return at >= 0 && lineOf(filters.slice(at)) ? at : -1;
}

/**
 * The filters by which a sensor reports `actual` where it now reports `reading`. An earlier calibration is replaced, and
 * otherwise the new one comes last, so that the others keep their units. `later` are filters that follow these.
 */
export function calibrated(
  filters: unknown[],
  later: unknown[],
  points: [CalibrationPoint, CalibrationPoint],
): { filters: unknown[] } | { refusal: string } {
  const [first, second] = points;
  if (first.reading === second.reading)
    return { refusal: 'Both readings are the same. Change what the sensor measures, and wait for its next report.' };
  if (first.actual === second.actual) return { refusal: 'The two true values must differ.' };
  if (!lineOf(later))
    return { refusal: 'The hand-written YAML adds a filter that cannot be undone. Move it among these filters.' };

  const replaced = replacedCalibration(filters);
  const at = replaced < 0 ? filters.length : replaced;
  const [passed, following] = [at, at + 1].map((from) => [...filters.slice(from), ...later]) as [unknown[], unknown[]];
  const cutOff = points.find(({ reading }) => isCutOff(reading, passed));
  if (cutOff)
    return {
      refusal: `${cutOff.reading} is at the limit of a clamp, which hides the real reading. Take a point within it.`,
    };
  const datapoints = points
    .map(({ reading, actual }) => ({ from: undone(reading, passed), to: undone(actual, following) }))
    .sort((a, b) => a.from - b.from)
    .map(({ from, to }) => `${from} -> ${to}`);
  return { filters: filters.toSpliced(at, 1, { calibrate_linear: { datapoints } }) };
}
