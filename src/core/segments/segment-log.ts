import { mkdir, open, readdir, type FileHandle } from 'node:fs/promises';
import { unlessDiskFull } from '../store/disk-space';
import { syncFolder } from '../store/durable-files';
import { Eras, SET_BACK_MS } from './eras';
import { thinToShares } from './fair-shares';
import { Segment, type Line } from './segment';
import { SegmentIndex, type RowRange, type RowShape } from './segment-index';
import { countIn, linesOfGroups, type ScanOptions } from './time-order';

export type { RowRange };

export interface SegmentLogOptions<Row> extends RowShape<Row> {
  segmentBytes?: number;
  segmentSpanMs?: number;
  /** The keys share the size limit, so that one cannot push out the others' rows. Ids are then not stable. */
  isShared?: boolean;
  /** The time as it was counted, for when the clock is set back. */
  countedTime?(): number;
}

interface LogScan extends ScanOptions {
  /** Only the rows that came after this one. Not for use with `skip` or `limit`. */
  afterId?: number;
}

export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
}

export interface LogStats {
  rows: number;
  bytes: number;
  /** The time of the oldest row. */
  since?: number;
}

interface Rows {
  times: number[];
  keys: string[];
  lines: string[];
}

interface Group extends Rows {
  /** Resolves with the id of the group's first row. */
  stored: Promise<number>;
}

const SEGMENT_BYTES = 2 * 1024 * 1024;
/** Retention removes whole segments, so a quiet log must still start new ones. */
const SEGMENT_SPAN_MS = 24 * 3600_000;

/** An append-only log of JSON rows on disk. Only the newest segment's index is held in memory. Ids count from 1. */
export class SegmentLog<Row extends object> {
  private file?: FileHandle;
  private waiting?: Group;
  private writes: Promise<unknown> = Promise.resolve();
  private pruning?: Promise<void>;
  private readers = 0;
  /** Of the row that arrived last. */
  private lastTime = -Infinity;
  private closed = false;

  private constructor(
    private readonly folder: string,
    private readonly options: SegmentLogOptions<Row>,
    private segments: Segment<Row>[],
    private readonly eras: Eras,
  ) {}

  static async open<Row extends object>(folder: string, options: SegmentLogOptions<Row>): Promise<SegmentLog<Row>> {
    await mkdir(folder, { recursive: true });
    const names = await readdir(folder);
    const segments = Segment.listed(folder, names, options);
    for (const segment of segments.slice(0, -1)) {
      if (segment.isSealed) continue;
      await segment.scan();
      await unlessDiskFull(segment.seal());
    }
    const log = new SegmentLog(folder, options, segments, new Eras(folder, names));
    const newest = segments.at(-1);
    if (!newest) await log.startSegment(1);
    else if (newest.isSealed) await log.startSegment(newest.firstId + Math.max(newest.summary.count, 1));
    else await newest.scan();
    log.lastTime = segments.findLast(({ summary }) => summary.count > 0)?.summary.lastTime ?? -Infinity;
    return log;
  }

  private get active(): Segment<Row> {
    return this.segments.at(-1)!;
  }

  /** Retention has removed every row before this id. */
  get firstId(): number {
    return this.segments[0]!.firstId;
  }

  /** The id of the newest row, or 0. */
  get lastId(): number {
    return this.active.firstId + this.active.summary.count - 1;
  }

  /** Resolves with the row's id once it is on disk. */
  append(row: Row): Promise<number> {
    const stored = this.add(row);
    const position = (this.waiting?.lines.length ?? 1) - 1;
    return stored.then((firstId) => firstId + position);
  }

  /** Rows that arrive during a sync share the next one, and its promise, which gives the id of the first of them. */
  add(row: Row): Promise<number> {
    return this.addJson(JSON.stringify(row), this.options.timeOf(row), this.options.keyOf?.(row) ?? '');
  }

  /** As `add`, for a caller that can write its row faster than `JSON.stringify`. */
  addJson(json: string, time: number, key: string): Promise<number> {
    if (this.closed) return Promise.reject(new Error('The log is closed'));
    if (time < (this.waiting?.times.at(-1) ?? time) - SET_BACK_MS) this.waiting = undefined;
    const group = (this.waiting ??= this.startGroup());
    group.lines.push(json);
    group.times.push(time);
    group.keys.push(key);
    return group.stored;
  }

  /** Stores rows of an earlier time, given oldest first, in a segment of their own, which keeps each segment in order. */
  adopt(rows: Row[]): Promise<void> {
    const { timeOf, keyOf = () => '' } = this.options;
    const lines = rows.map((row) => JSON.stringify(row));
    return this.inTurn(async () => {
      if (this.closed) throw new Error('The log is closed');
      if (this.active.summary.count > 0) await this.roll();
      await this.write({ times: rows.map(timeOf), keys: rows.map(keyOf), lines });
      await this.roll();
    });
  }

  /** Resolves once every row appended so far can be read. */
  async flush(): Promise<void> {
    await this.writes;
  }

  async read(id: number): Promise<Row | undefined> {
    const [line] = await this.linesOf([id]);
    return line && JSON.parse(line.text);
  }

  /** The rows with these ids that still exist, oldest first. */
  async linesOf(ids: number[]): Promise<Line[]> {
    const sorted = ids.toSorted((a, b) => a - b);
    const found: Line[][] = [];
    for await (const segments of this.pinned({})) {
      for (const segment of segments) {
        const positions = sorted
          .map((id) => id - segment.firstId)
          .filter((at) => at >= 0 && at < segment.summary.count);
        if (positions.length === 0) continue;
        for await (const lines of segment.lines(await segment.loadIndex(), positions)) found.push(lines);
      }
    }
    return found.flat();
  }

  async count(range: RowRange = {}, lastId?: number): Promise<number> {
    let count = 0;
    for await (const segments of this.pinned(range)) count = await countIn(segments, range, lastId);
    return count;
  }

  /** The rows in the range as unparsed text, in order of arrival, in batches of bounded size. */
  async *lines({ afterId = 0, ...scan }: LogScan = {}): AsyncGenerator<Line[]> {
    for await (const all of this.pinned(scan)) {
      const segments = all.filter(({ firstId, summary }) => firstId + summary.count - 1 > afterId);
      for await (const lines of linesOfGroups(scan.asHappened ? this.eras.group(segments) : [segments], scan)) {
        const later = afterId > 0 ? lines.filter(({ id }) => id > afterId) : lines;
        if (later.length > 0) yield later;
      }
    }
  }

  async *rows(options?: LogScan): AsyncGenerator<Row[]> {
    for await (const lines of this.lines(options)) yield lines.map(({ text }): Row => JSON.parse(text));
  }

  stats(): LogStats {
    const summaries = this.segments.map((segment) => segment.summary).filter(({ count }) => count > 0);
    return {
      rows: summaries.reduce((sum, { count }) => sum + count, 0),
      bytes: summaries.reduce((sum, { bytes }) => sum + bytes, 0),
      since: summaries.length > 0 ? Math.min(...summaries.map(({ firstTime }) => firstTime)) : undefined,
    };
  }

  /** Removes the oldest whole segments that are past either limit. It leaves them for next time while one is being read. */
  prune({ maxAgeMs = Infinity, maxBytes = Infinity }: Retention, now = Date.now()): Promise<void> {
    return this.inTurn(async () => {
      if (this.closed) return;
      const expired = (segment: Segment<Row>) => this.eras.agesFrom(segment) < now - maxAgeMs;
      if (this.active.summary.count > 0 && expired(this.active)) await unlessDiskFull(this.roll());
      if (this.readers > 0) return;
      const { isShared, segmentBytes = SEGMENT_BYTES } = this.options;
      let { bytes } = this.stats();
      const doomed = this.segments.slice(0, -1).filter((segment) => {
        const goes = (bytes > maxBytes && !isShared) || expired(segment);
        if (goes) bytes -= segment.summary.bytes;
        return goes;
      });
      const remove = async (segments: Segment<Row>[]) => {
        this.segments = this.segments.filter((segment) => !segments.includes(segment));
        for (const segment of segments) await segment.remove();
      };
      const mayJoin = (first: Segment<Row>, previous: Segment<Row>, next: Segment<Row>) =>
        this.eras.numberOf(first) === this.eras.numberOf(next) &&
        previous.summary.lastTime <= next.summary.firstTime &&
        next.summary.lastTime - first.summary.firstTime <= SEGMENT_SPAN_MS;
      const pruning = remove(doomed).then(async () => {
        if (isShared && bytes > maxBytes)
          await thinToShares({ segments: this.segments, maxBytes, segmentBytes, mayJoin, remove });
        await this.eras.dropBefore(this.segments[0]!.firstId);
      });
      await (this.pruning = pruning.finally(() => (this.pruning = undefined)));
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.inTurn(() => this.closeFile());
  }

  /** Gives the segments of the range, once. Retention leaves them alone until the loop over it ends. */
  private async *pinned(range: RowRange): AsyncGenerator<Segment<Row>[]> {
    while (this.pruning) await this.pruning.catch(() => {});
    this.readers++;
    try {
      yield this.segments.filter((segment) => segment.overlaps(range));
    } finally {
      this.readers--;
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.writes.then(work);
    this.writes = result.catch(() => {});
    return result;
  }

  private startGroup(): Group {
    const group: Group = {
      times: [],
      keys: [],
      lines: [],
      stored: this.inTurn(async () => {
        // What else this turn of the event loop brings can share the sync.
        await new Promise(setImmediate);
        if (this.waiting === group) this.waiting = undefined;
        await this.noteTimes(group.times);
        return this.write(group);
      }),
    };
    return group;
  }

  /** A clock that was set back starts a new segment, so that each stays in order of time. */
  private async noteTimes(times: number[]): Promise<void> {
    if (times[0]! < this.lastTime - SET_BACK_MS) {
      if (this.active.summary.count > 0) await this.roll();
      const notBefore = Math.min(this.lastTime, this.options.countedTime?.() ?? times[0]!);
      await this.eras.begin(this.lastId + 1, times[0]!, notBefore);
    }
    this.lastTime = times.at(-1)!;
  }

  private async write({ times, keys, lines }: Rows): Promise<number> {
    const { segmentBytes = SEGMENT_BYTES, segmentSpanMs = SEGMENT_SPAN_MS } = this.options;
    const { count, bytes, firstTime } = this.active.summary;
    const spansTooLong = Math.abs(times[0]! - firstTime) > segmentSpanMs;
    if (this.active.isSealed || (count > 0 && (bytes >= segmentBytes || spansTooLong))) await this.roll();
    const index = this.active.index!;
    const text = [...lines, ''].join('\n');
    const content = Buffer.from(text);
    try {
      const file = (this.file ??= await this.openForAppend());
      await file.appendFile(content);
      await file.datasync();
    } catch (error) {
      await this.closeFile();
      throw error;
    }
    const firstId = this.lastId + 1;
    const lengthOf = content.length === text.length ? (line: string) => line.length : Buffer.byteLength;
    lines.forEach((line, at) => index.add(times[at]!, keys[at]!, index.bytes, index.bytes + lengthOf(line) + 1));
    return firstId;
  }

  /** First cuts off whatever a crash or a failed write left after the last whole row. */
  private async openForAppend(): Promise<FileHandle> {
    const { path, summary } = this.active;
    const forRepair = await open(path, 'r+');
    await forRepair.truncate(summary.bytes).finally(() => forRepair.close());
    return open(path, 'a');
  }

  private async closeFile(): Promise<void> {
    const { file } = this;
    this.file = undefined;
    await file?.close();
  }

  private async roll(): Promise<void> {
    await this.closeFile();
    if (!this.active.isSealed) await this.active.seal();
    await this.startSegment(this.lastId + 1);
  }

  private async startSegment(firstId: number): Promise<void> {
    const segment = new Segment(this.folder, firstId, this.options);
    await (await open(segment.path, 'a')).close();
    await syncFolder(this.folder);
    segment.index = new SegmentIndex();
    this.segments.push(segment);
  }
}
