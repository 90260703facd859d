import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { readHistory } from '@core/features/telemetry/history';
import { Rollups } from '@core/features/telemetry/rollups';
import { SegmentLog } from '@core/segments/segment-log';
import { scratchFolder } from '../support/scratch';

const [MINUTE, HOUR, DAY] = [60_000, 3600_000, 86_400_000];
const START = Date.UTC(2026, 0, 1);
const AIR = 'sensor/air/state';

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map(({ close }) => close())));

async function open(data = scratchFolder()) {
  const rows = await SegmentLog.open(join(data, 'rows'), { timeOf: (row) => row.ts, keyOf: (row) => row.binId });
  const log = { warn: ({ err }) => expect.unreachable(err.stack) };
  const rollups = new Rollups(rows, { paths: { data }, clock: { counted: () => START }, log });
  const chart = async (from, to, points, simulated = false) =>
    (await readHistory(rollups, { uid: 'barn', simulated, from, to, points }))[AIR] ?? [];
  const store = { data, rows, rollups, chart, close: () => rollups.close().then(() => rows.close()) };
  opened.push(store);
  return store;
}

const row = (ts, value, more) => ({ ts, binId: 'barn', data: { topic: `barn/${AIR}`, value }, ...more });
const addAll = (rows, all) => Promise.all(all.map((each) => rows.add(each)));
const hoursOf = (day, valueAt) =>
  Array.from({ length: 24 }, (_, at) => row(START + day * DAY + at * HOUR, valueAt(at)));

test('any range has the extremes and the mean of exactly its rows, however they came', async () => {
  const { rows, rollups, chart } = await open();
  const values = fc.sample(fc.integer({ min: -1e6, max: 1e6 }), { seed: 1, numRuns: 2400 });
  const all = values.map((value, at) => row(START + at * 7 * MINUTE + 17, value));
  await addAll(rows, [...all.slice(600, 1200), row(all[1200].ts, 9e9, { simulated: true })]);
  await addAll(rows, [row(all[1200].ts, 8e9, { binId: 'shed' }), ...all.slice(1500, 2000)]);
  await rollups.fold();
  // From a kit, after the clock was set back, and not yet summed up.
  await rows.adopt(all.slice(100, 600));
  await addAll(rows, all.slice(1200, 1500));
  await rollups.fold();
  await addAll(rows, all.slice(2000));
  await rows.adopt(all.slice(0, 100));

  const time = fc.integer({ min: START - DAY, max: START + 13 * DAY });
  await fc.assert(
    fc.asyncProperty(time, time, fc.constantFrom(1, 1, 7, 300), async (a, b, count) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const inRange = all.filter(({ ts }) => ts >= from && ts <= to).map(({ data }) => data.value);
      const points = await chart(from, to, count);
      expect(points.length).toBeLessThanOrEqual(count);
      expect(Math.min(...points.map(({ min }) => min))).toBe(Math.min(...inRange));
      expect(Math.max(...points.map(({ max }) => max))).toBe(Math.max(...inRange));
      if (count === 1 && inRange.length > 0)
        expect(points[0].mean).toBeCloseTo(inRange.reduce((sum, each) => sum + each) / inRange.length, 3);
    }),
    { seed: 2, numRuns: 120 },
  );
  expect(await chart(START, START + 365 * DAY, 300, true)).toMatchObject([{ at: all[1200].ts, max: 9e9 }]);
});

test('a batch that a crash cut short, or that a backup holds without its rows, counts once', async () => {
  const first = await open();
  await addAll(
    first.rows,
    hoursOf(0, () => 0),
  );
  await first.rollups.fold();
  cpSync(join(first.data, 'rows'), join(first.data, 'earlier'), { recursive: true });
  await addAll(
    first.rows,
    hoursOf(1, () => 30),
  );
  await first.rollups.fold();
  await first.close();
  const whole = async ({ chart }) => (await chart(START, START + 9 * DAY, 1))[0];

  const folder = join(first.data, 'telemetry/rollups/10m');
  const path = join(folder, readdirSync(folder)[0]);
  writeFileSync(path, readFileSync(path).subarray(0, -20));
  const second = await open(first.data);
  expect(await whole(second)).toMatchObject({ mean: 15 });
  await second.rollups.fold();
  expect(await whole(second)).toMatchObject({ mean: 15 });
  await second.close();

  rmSync(join(first.data, 'rows'), { recursive: true });
  cpSync(join(first.data, 'earlier'), join(first.data, 'rows'), { recursive: true });
  const third = await open(first.data);
  expect(await whole(third)).toMatchObject({ max: 0 });
  await addAll(
    third.rows,
    hoursOf(1, () => 10),
  );
  await third.rollups.fold();
  expect(await whole(third)).toMatchObject({ mean: 5, max: 10 });
});

test('rollups outlast rows that go for want of room, and go when they are too old', async () => {
  const { rows, rollups, chart } = await open();
  const padding = { raw: 'x'.repeat(2000) };
  for (let day = 0; day < 6; day++) {
    const hours = hoursOf(day, (hour) => (day === 0 && hour === 5 ? 99 : day));
    await addAll(
      rows,
      hours.map((each) => ({ ...each, ...padding })),
    );
  }
  await rollups.prune({ maxBytes: 120_000 });
  expect(await rows.count({ to: START + 2 * DAY })).toBe(0);
  expect(await chart(START, START + 365 * DAY, 1)).toMatchObject([{ min: 0, max: 99, mean: (15 * 24 + 99) / 144 }]);
  const spike = START + 5 * HOUR;
  expect(await chart(spike - MINUTE, spike + MINUTE, 300)).toEqual([{ at: spike, mean: 99, min: 99, max: 99 }]);
  expect(await chart(START, START + 6 * DAY, 2000)).toHaveLength(144);

  await rollups.prune({ maxAgeMs: DAY }, START + 9 * DAY);
  expect(await chart(START, START + 365 * DAY, 300)).toEqual([]);
  expect(await rollups.stats()).toMatchObject({ bytes: 0 });
});

test('a switch keeps its last state and that it was on', async () => {
  const { rows, rollups, chart } = await open();
  await addAll(
    rows,
    hoursOf(0, (hour) => (hour === 2 ? 'ON' : 'OFF')),
  );
  await rollups.fold();
  expect(await chart(START, START + 365 * DAY, 300)).toEqual([
    { at: START + 23 * HOUR, mean: 0, min: 0, max: 1, onOff: true },
  ]);
});
