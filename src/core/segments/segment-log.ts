import { mkdir, open, readdir, type FileHandle } from 'node:fs/promises';
import { syncFolder } from '../store/durable-files';
import { Segment, type Line } from './segment';
import { SegmentIndex, type RowRange, type RowShape } from './segment-index';
import { followEachOther, linesByTime, type ScanOptions } from './time-order';

export type { RowRange };

export interface SegmentLogOptions<Row> extends RowShape<Row> {
  segmentBytes?: number;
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
  private readers = 0;
  private closed = false;

  private constructor(
    private readonly folder: string,
    private readonly options: SegmentLogOptions<Row>,
    private segments: Segment<Row>[],
  ) {}

  static async open<Row extends object>(folder: string, options: SegmentLogOptions<Row>): Promise<SegmentLog<Row>> {
    await mkdir(folder, { recursive: true });
    const segments = Segment.listed(folder, await readdir(folder), options);
    for (const segment of segments.slice(0, -1)) {
      if (segment.isSealed) continue;
      await segment.scan();
      await segment.seal();
    }
    const log = new SegmentLog(folder, options, segments);
    const newest = segments.at(-1);
    if (!newest) await log.startSegment(1);
    else if (newest.isSealed) await log.startSegment(newest.firstId + Math.max(newest.summary.count, 1));
    else await newest.scan();
    return log;
  }

  private get active(): Segment<Row> {
    return this.segments.at(-1)!;
  }

  /** The id of the newest row, or 0. */
  get lastId(): number {
    return this.active.firstId + this.active.summary.count - 1;
  }

  /** Resolves with the row's id once it is on disk. */
  append(row: Row): Promise<number> {
    const position = this.waiting?.lines.length ?? 0;
    return this.add(row).then((firstId) => firstId + position);
  }

  /** Rows that arrive during a sync share the next one, and its promise, which gives the id of the first of them. */
  add(row: Row): Promise<number> {
    if (this.closed) return Promise.reject(new Error('The log is closed'));
    const line = `${JSON.stringify(row)}\n`;
    const group = (this.waiting ??= this.startGroup());
    group.lines.push(line);
    group.times.push(this.options.timeOf(row));
    group.keys.push(this.options.keyOf?.(row) ?? '');
    return group.stored;
  }

  /** Stores rows of an earlier time, given oldest first, in a segment of their own, which keeps each segment in order. */
  adopt(rows: Row[]): Promise<void> {
    const { timeOf, keyOf = () => '' } = this.options;
    const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
    return this.inTurn(async () => {
      if (this.closed) throw new Error('The log is closed');
      if (this.active.summary.count > 0) await this.roll();
      await this.write({ times: rows.map(timeOf), keys: rows.map(keyOf), lines });
      await this.roll();
    });
  }

  /** Resolves once every row appended so far can be read. */
  async settled(): Promise<void> {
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
    for await (const segment of this.pinned({})) {
      const positions = sorted.map((id) => id - segment.firstId).filter((at) => at >= 0 && at < segment.summary.count);
      if (positions.length === 0) continue;
      for await (const lines of segment.lines(await segment.loadIndex(), positions)) found.push(lines);
    }
    return found.flat();
  }

  async count(range: RowRange = {}, lastId = Infinity): Promise<number> {
    let count = 0;
    for await (const segment of this.pinned(range)) {
      const end = Math.max(0, lastId + 1 - segment.firstId);
      count += segment.within(range)
        ? Math.min(segment.summary.count, end)
        : (await segment.loadIndex()).select(range).filter((position) => position < end).length;
    }
    return count;
  }

  /** The rows in the range as unparsed text, in order of arrival, in batches of bounded size. */
  async *lines({ byTime, newestFirst, skip = 0, limit = Infinity, ...range }: ScanOptions = {}): AsyncGenerator<
    Line[]
  > {
    const segments = byTime ? this.segments.filter((segment) => segment.overlaps(range)) : [];
    if (!followEachOther(segments))
      return yield* this.reading(linesByTime(segments, { newestFirst, skip, limit, ...range }));
    for await (const segment of this.pinned(range, newestFirst)) {
      if (limit <= 0) return;
      if (segment.within(range) && segment.summary.count <= skip) {
        skip -= segment.summary.count;
        continue;
      }
      const index = await segment.loadIndex();
      const matches = index.select(range);
      const positions = newestFirst
        ? matches.slice(Math.max(0, matches.length - skip - limit), Math.max(0, matches.length - skip))
        : matches.slice(skip, skip + limit);
      skip = Math.max(0, skip - matches.length);
      limit -= positions.length;
      yield* segment.lines(index, positions, newestFirst);
    }
  }

  async *rows(options?: ScanOptions): AsyncGenerator<Row[]> {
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
      const expired = (segment: Segment<Row>) => segment.summary.lastTime < now - maxAgeMs;
      if (this.active.summary.count > 0 && expired(this.active)) await this.roll();
      if (this.readers > 0) return;
      let { bytes } = this.stats();
      const doomed = this.segments.slice(0, -1).filter((segment) => {
        const goes = bytes > maxBytes || expired(segment);
        if (goes) bytes -= segment.summary.bytes;
        return goes;
      });
      this.segments = this.segments.filter((segment) => !doomed.includes(segment));
      for (const segment of doomed) await segment.remove();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.inTurn(() => this.closeFile());
  }

  private pinned(range: RowRange, newestFirst = false): AsyncGenerator<Segment<Row>> {
    const segments = this.segments.filter((segment) => segment.overlaps(range));
    return this.reading(newestFirst ? segments.reverse() : segments);
  }

  /** Retention removes nothing while these are gone through. */
  private async *reading<T>(items: Iterable<T> | AsyncIterable<T>): AsyncGenerator<T> {
    this.readers++;
    try {
      yield* items;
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
        this.waiting = undefined;
        return this.write(group);
      }),
    };
    return group;
  }

  private async write({ times, keys, lines }: Rows): Promise<number> {
    const { segmentBytes = SEGMENT_BYTES } = this.options;
    const { count, bytes, firstTime } = this.active.summary;
    const spansTooLong = Math.abs(times[0]! - firstTime) > SEGMENT_SPAN_MS;
    if (this.active.isSealed || (count > 0 && (bytes >= segmentBytes || spansTooLong))) await this.roll();
    const index = this.active.index!;
    try {
      const file = (this.file ??= await this.openForAppend());
      await file.appendFile(lines.join(''));
      await file.datasync();
    } catch (error) {
      await this.closeFile();
      throw error;
    }
    const firstId = this.lastId + 1;
    for (const [position, line] of lines.entries()) {
      index.add(times[position]!, keys[position]!, index.bytes, index.bytes + Buffer.byteLength(line));
    }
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
