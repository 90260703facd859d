import { SegmentLog, type Retention } from '../../segments/segment-log';
import type { PackedTally } from './tally';

export const DAY_MS = 24 * 3600_000;
export const dayOf = (time: number) => Math.floor(time / DAY_MS) * DAY_MS;

/** Rows of All data that follow each other, are of one day, and were summed up together. */
export interface Batch {
  /** The start of the day, in UTC. */
  ts: number;
  firstId: number;
  lastId: number;
}

/** What one batch holds of one device. */
export interface Rollup extends Batch {
  binId: string;
  simulated?: true;
  /** The time of its first reading. */
  since: number;
  series: [endpoint: string, PackedTally[]][];
}

/** Follows a batch's rollups. Until it is on disk they do not count, and after a crash they are made again. */
interface BatchEnd extends Batch {
  binId: typeof NO_DEVICE;
  /** When this batch took the last row that there was. */
  caughtUpAt?: number;
}

export interface DeviceRange {
  uid: string;
  /** The simulation's readings, or the real board's. One line through both would be true of neither. */
  simulated: boolean;
  from: number;
  to: number;
}

const NO_DEVICE = '';
const ROLLUPS_AT_ONCE = 50;
/** A year's chart opens a dozen files, not one for each day. */
const SEGMENT_SPAN_MS = 31 * DAY_MS;

/** The rollups of one resolution. They are only appended, so rows from a kit or a wrong clock are just another batch. */
export class RollupLevel {
  /** It has summed up the rows from `firstId` to `lastId`, and has not lost them to retention. */
  firstId = 1;
  lastId = 0;
  caughtUpAt?: number;

  private constructor(
    readonly stretchMs: number,
    readonly log: SegmentLog<Rollup | BatchEnd>,
  ) {}

  static async open(folder: string, stretchMs: number, lastRowId: number, countedTime: () => number) {
    const log = await SegmentLog.open<Rollup | BatchEnd>(folder, {
      timeOf: ({ ts }) => ts,
      keyOf: ({ binId }) => binId,
      segmentSpanMs: SEGMENT_SPAN_MS,
      countedTime,
    });
    const level = new RollupLevel(stretchMs, log);
    await level.findLast(lastRowId);
    await level.findFirst();
    return level;
  }

  async add(batch: Batch, rollups: Rollup[], caughtUpAt?: number): Promise<void> {
    // In parts, since one write is never split between files.
    for (let at = 0; at < rollups.length; at += ROLLUPS_AT_ONCE)
      await Promise.all(rollups.slice(at, at + ROLLUPS_AT_ONCE).map((rollup) => this.log.add(rollup)));
    await this.log.add({ ...batch, binId: NO_DEVICE, caughtUpAt });
    [this.lastId, this.caughtUpAt] = [batch.lastId, caughtUpAt];
  }

  /** Those of the days that the range touches, up to the batch that ends at `lastId`. */
  async read({ uid, simulated, from, to }: DeviceRange, lastId: number): Promise<Rollup[]> {
    const byDay = new Map<number, Rollup[]>();
    for await (const rows of this.log.rows({ key: uid, from: dayOf(from), to })) {
      for (const row of rows as Rollup[]) {
        if ((row.simulated ?? false) !== simulated || row.lastId > lastId) continue;
        // One that was made again replaces what a crash left of the first try.
        const earlier = (byDay.get(row.ts) ?? []).filter((each) => each.lastId < row.firstId);
        byDay.set(row.ts, [...earlier, row]);
      }
    }
    return [...byDay.values()].flat();
  }

  async prune({ maxAgeMs = Infinity, maxBytes }: Retention, now?: number): Promise<void> {
    const { firstId } = this.log;
    // A rollup is stamped with the start of its day.
    await this.log.prune({ maxAgeMs: maxAgeMs + DAY_MS, maxBytes }, now);
    if (this.log.firstId !== firstId) await this.findFirst();
  }

  private async findFirst(): Promise<void> {
    if (this.log.firstId === 1) return;
    // The oldest batch that is left may have lost its beginning.
    this.firstId = ((await this.log.read(this.log.firstId)) ?? this).lastId + 1;
  }

  /** A backup that was taken during a batch may have its rollups and not all of its rows, whose ids are then used again. */
  private async findLast(lastRowId: number): Promise<void> {
    let newest: BatchEnd | undefined;
    let whole: BatchEnd | undefined;
    for await (const rows of this.log.rows({ key: NO_DEVICE, newestFirst: true })) {
      newest ??= rows[0] as BatchEnd;
      whole = (rows as BatchEnd[]).find(({ lastId }) => lastId <= lastRowId);
      if (whole) break;
    }
    [this.lastId, this.caughtUpAt] = [whole?.lastId ?? 0, whole?.caughtUpAt];
    if (newest !== whole) await this.add({ ts: newest!.ts, firstId: this.lastId + 1, lastId: this.lastId }, []);
  }
}
