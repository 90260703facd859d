import { signIn, startTestCore } from '../support/core';
import { uidOf } from '../support/mqtt';
import { serve } from '../support/serve';
import { inTurns, median } from './figures';

const DAY_MS = 24 * 3600_000;
const GAP_MS = 10_000;
const ROWS = (365 * DAY_MS) / GAP_MS;
/** Rows wait for up to 12 hours to be summed up, and this is the worst of that. */
const NEW_ROWS = DAY_MS / 2 / GAP_MS;
const SPIKE = 99;

export async function measure(report) {
  const now = Date.now();
  const core = await startTestCore();
  const { logs, rollups } = core.features.telemetry;
  const binId = uidOf(core, 'demo');
  async function store(first, end) {
    for (let row = first; row < end; row++) {
      const value = row === 1_234_567 ? SPIKE : Number((20 + 5 * Math.sin(row / 1375)).toFixed(2));
      const data = { topic: 'demo/sensor/air/state', value };
      const stored = logs.allData.add({ ts: now - (ROWS - row) * GAP_MS, binId, data });
      if (row % 1000 === 999 || row === end - 1) await stored;
    }
  }
  await store(0, ROWS - NEW_ROWS);
  const began = performance.now();
  await rollups.fold();
  const seconds = (performance.now() - began) / 1000;
  await store(ROWS - NEW_ROWS, ROWS);
  const share = (await rollups.stats()).bytes / logs.allData.stats().bytes;
  await core.close();

  const server = await serve(core.dataFolder);
  try {
    const api = await signIn(server.url);
    const chartOf = (days) => async () => {
      const start = performance.now();
      const { data } = await api.get(`devices/demo/history?from=${now - days * DAY_MS}&to=${now}`);
      const took = performance.now() - start;
      const points = data['sensor/air/state'];
      if (points.length < 295) throw new Error(`${days} days have ${points.length} points`);
      if (days === 365 && !points.some(({ max }) => max === SPIKE)) throw new Error('The spike is lost');
      return took;
    };
    // The dearest ranges are those just too short for the next level.
    const ranges = [1, 365, 2, 7, 30, 74];
    const [day, year, ...others] = (await inTurns(31, ranges.map(chartOf))).map(median);
    report("A year's chart against a day's", year / day, {
      unit: 'x',
      atMost: 2,
      detail: `${year.toFixed(1)} and ${day.toFixed(1)} ms`,
    });
    for (const [at, took] of others.entries())
      report(`${ranges[at + 2]} days against a day`, took / day, { unit: 'x', detail: `${took.toFixed(1)} ms` });
    report('Size of the rollups against the rows', share, { unit: 'x', detail: `made in ${seconds.toFixed(1)} s` });
  } finally {
    await server.stop();
  }
}
