import type { History } from '@shared/telemetry/telemetry';
import type { DeviceRange, Rollup, RollupLevel } from './rollup-level';
import { FINEST_MS, type Rollups } from './rollups';
import { pointOf, readingOf, Tallies, unpack } from './tally';

export interface HistoryRequest extends DeviceRange {
  points: number;
}

/** A device's numeric topics over a time range, each reduced to at most `points` stretches that keep their extremes. */
export async function readHistory(rollups: Rollups, request: HistoryRequest): Promise<History> {
  const { rows } = rollups;
  const { uid, simulated, to, points } = request;
  const isLong = (from: number) => (to - from) / points >= FINEST_MS;
  // Without rollups, as on a full disk, the rows still give the chart.
  const levels = isLong(request.from) || rows.firstId > 1 ? await rollups.levels().catch(() => []) : [];
  // A batch may be added meanwhile.
  const lastIds = levels.map(({ lastId }) => lastId);
  const coarsest = await levels[0]?.read(request, lastIds[0]!);

  // The stretches start at the first reading, so that a short history in a long range keeps its detail.
  let from = request.from;
  let start: number | undefined;
  if (coarsest) {
    let first = coarsest.reduce((least, { since }) => Math.min(least, since), to);
    for await (const [oldest] of rows.rows({ key: uid, from, to, afterId: lastIds[0], byTime: true })) {
      first = Math.min(first, oldest!.ts);
      break;
    }
    from = Math.max(from, first);
    if (isLong(from) || coarsest.some(({ firstId }) => firstId < rows.firstId)) start = from;
  }
  const tallies = new Tallies((at) => {
    start ??= at;
    return Math.max(0, Math.floor(((at - start) * points) / (to - start + 1)));
  });

  async function addRows(from: number, to: number, afterId: number): Promise<void> {
    for await (const batch of rows.rows({ key: uid, from, to, afterId, byTime: true })) {
      for (const row of batch) {
        const reading = (row.simulated ?? false) === simulated && readingOf(row);
        if (reading) tallies.add(...reading);
      }
    }
  }

  function addRollup({ ts, series }: Rollup, from: number, to: number): void {
    for (const [endpoint, stretches] of series)
      for (const each of stretches)
        if (ts + each[0] >= from && ts + each[0] <= to) tallies.add(endpoint, unpack(each, ts));
  }

  /** Adds the readings of a range that came after an id, from this level where it is fine enough and else from finer ones. */
  async function add(depth: number, from: number, until: number, afterId: number): Promise<void> {
    if (from > until) return;
    const level: RollupLevel | undefined = levels[depth];
    if (!level) return addRows(from, until, afterId);
    const [{ stretchMs }, lastId, finer] = [level, lastIds[depth]!, levels[depth + 1] ?? rows];
    const inner = [
      Math.ceil(from / stretchMs) * stretchMs,
      Math.floor((until + 1) / stretchMs) * stretchMs - 1,
    ] as const;
    const fits = start !== undefined && stretchMs <= (to - start) / points && inner[0] < inner[1];
    if (afterId >= lastId || (!fits && finer.firstId <= afterId + 1)) return add(depth + 1, from, until, afterId);

    const found = depth === 0 ? coarsest! : await level.read({ uid, simulated, from, to: until }, lastId);
    const counted = afterId;
    for (const rollup of found.filter((each) => each.lastId > counted)) {
      if (rollup.firstId < finer.firstId) {
        // The size limit has taken its details, so it stands in for them at any zoom.
        addRollup(rollup, from, until);
        afterId = Math.max(afterId, rollup.lastId);
      } else if (fits) addRollup(rollup, ...inner);
    }
    if (!fits) return add(depth + 1, from, until, afterId);
    await add(depth + 1, from, inner[0] - 1, afterId);
    await add(depth + 1, ...inner, lastId);
    await add(depth + 1, inner[1] + 1, until, afterId);
  }

  await add(0, from, to, 0);
  return Object.fromEntries(
    Array.from(tallies.series, ([endpoint, stretches]) => [
      endpoint,
      Array.from(stretches.values(), pointOf).sort((a, b) => a.at - b.at),
    ]),
  );
}
