import { join } from 'node:path';
import type { DataRow } from '@shared/entities/telemetry';
import type { Services } from '../../feature';
import { pacer } from '../../pacer';
import type { LogStats, Retention, SegmentLog } from '../../segments/segment-log';
import { dayOf, RollupLevel, type Batch, type Rollup } from './rollup-level';
import { pack, readingOf, Tallies } from './tally';

const HOUR_MS = 3600_000;
export const FINEST_MS = HOUR_MS / 6;
/** Coarsest first. Each stretch is a whole number of the next, and a day of each. */
const LEVELS = [
  { name: '6h', stretchMs: 6 * HOUR_MS },
  { name: '10m', stretchMs: FINEST_MS },
];
/** Charts read newer rows themselves. More batches a day would make a year's chart read more rollups. */
const FOLD_EVERY_MS = 12 * HOUR_MS;
/** Bounds the memory that a batch takes, and the work that a stop loses. */
const MOST_TALLIES = 50_000;

/** A real board or its simulation, in the batch that is being made. */
interface Side extends Pick<Rollup, 'binId' | 'simulated' | 'since'> {
  tallies: Tallies;
}

const stretchesOf = (ms: number) => new Tallies((at) => Math.floor(at / ms));

function rollupOf({ tallies: finest, ...side }: Side, batch: Batch, stretchMs: number): Rollup {
  const tallies = stretchesOf(stretchMs);
  for (const [endpoint, stretches] of finest.series) for (const each of stretches.values()) tallies.add(endpoint, each);
  const series: Rollup['series'] = Array.from(tallies.series, ([endpoint, stretches]) => [
    endpoint,
    Array.from(stretches.values(), (tally) => pack(tally, batch.ts)),
  ]);
  return { ...batch, ...side, series };
}

/**
 * Sums up All data for long charts. It reads the log some hours behind, so storing a message costs nothing more, and
 * rows from an earlier version or a kit need no path of their own.
 */
export class Rollups {
  private opening?: Promise<RollupLevel[]>;
  private folding?: Promise<void>;
  private isClosed = false;

  constructor(
    readonly rows: SegmentLog<DataRow>,
    private readonly services: Pick<Services, 'paths' | 'clock' | 'log'>,
  ) {}

  /** They are opened on first use, and so add nothing to the start. */
  levels(): Promise<RollupLevel[]> {
    const { paths, clock } = this.services;
    const open = ({ name, stretchMs }: (typeof LEVELS)[number]) =>
      RollupLevel.open(join(paths.data, 'telemetry', 'rollups', name), stretchMs, this.rows.lastId, () =>
        clock.counted(),
      );
    return (this.opening ??= Promise.all(LEVELS.map(open)).catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  /** Sums up the rows that are new. If that fails, charts read those rows themselves. */
  fold(): Promise<void> {
    return (this.folding ??= this.foldAll()
      .catch((err: unknown) => this.services.log.warn({ err }, 'Could not sum up the history for long charts'))
      .finally(() => (this.folding = undefined)));
  }

  async foldIfDue(): Promise<void> {
    const isDue = ({ caughtUpAt = 0 }: RollupLevel) => Math.abs(Date.now() - caughtUpAt) >= FOLD_EVERY_MS;
    if ((await this.levels().catch(() => [])).some(isDue)) await this.fold();
  }

  /** Prunes the rows too. Those that go for want of room are summed up first, so that long charts keep them. */
  async prune(limits: Retention, now?: number): Promise<void> {
    const levels = await this.levels().catch(() => []);
    const { rows, bytes } = this.rows.stats();
    const newBytes = (bytes / rows) * (this.rows.lastId - Math.min(...levels.map(({ lastId }) => lastId)));
    await (newBytes > (limits.maxBytes ?? Infinity) / 2 ? this.fold() : this.folding);
    await this.rows.prune(limits, now);
    const maxBytes = (limits.maxBytes ?? Infinity) / LEVELS.length;
    for (const level of levels) await level.prune({ ...limits, maxBytes }, now);
  }

  async stats(): Promise<LogStats> {
    const all = (await this.levels().catch(() => [])).map(({ log }) => log.stats());
    const total = (of: 'rows' | 'bytes') => all.reduce((sum, each) => sum + each[of], 0);
    return { rows: total('rows'), bytes: total('bytes'), since: all[0]?.since };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.folding;
    for (const { log } of (await this.opening?.catch(() => [])) ?? []) await log.close();
  }

  private async foldAll(): Promise<void> {
    if (this.isClosed) return;
    const levels = await this.levels();
    const [{ lastId }, pause] = [this.rows, pacer()];
    const sides = new Map<string, Side>();
    let afterId = Math.min(...levels.map((level) => level.lastId));
    let day: number | undefined;
    let size = 0;

    async function store(upTo: number): Promise<void> {
      const batch = { ts: day ?? dayOf(Date.now()), firstId: afterId + 1, lastId: upTo };
      for (const level of levels) {
        const rollups: Rollup[] = [];
        for (const side of sides.values()) {
          rollups.push(rollupOf(side, batch, level.stretchMs));
          await pause();
        }
        await level.add(batch, rollups, upTo === lastId ? Date.now() : undefined);
      }
      sides.clear();
      [afterId, size] = [upTo, 0];
    }

    if (afterId >= lastId) return;
    for await (const lines of this.rows.lines({ afterId })) {
      if (this.isClosed) return;
      for (const { id, text } of lines) {
        if (id > lastId) return store(lastId);
        const row: DataRow = JSON.parse(text);
        const { ts, binId, simulated } = row;
        if (size >= MOST_TALLIES || dayOf(ts) !== (day ?? dayOf(ts))) await store(id - 1);
        day = dayOf(ts);
        const reading = readingOf(row);
        if (!reading) continue;
        const key = simulated ? `${binId} simulated` : binId;
        let side = sides.get(key);
        if (!side) sides.set(key, (side = { binId, simulated, since: ts, tallies: stretchesOf(FINEST_MS) }));
        side.since = Math.min(side.since, ts);
        size -= side.tallies.size;
        side.tallies.add(...reading);
        size += side.tallies.size;
      }
      await pause();
    }
    await store(lastId);
  }
}
