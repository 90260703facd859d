import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '@shared/api/errors';
import { unlessDiskFull } from '../store/disk-space';
import { replaceFile } from '../store/durable-files';
import { SegmentIndex, type RowRange, type RowShape } from './segment-index';

/** A stored row as its JSON text, with its number in the log. */
export interface Line {
  id: number;
  text: string;
}

export interface Summary {
  count: number;
  bytes: number;
  firstTime: number;
  lastTime: number;
}

/** Rows that lie this close together are fetched in one read, up to the batch size. */
const READ_GAP_BYTES = 16 * 1024;
const BATCH_BYTES = 128 * 1024;
const READS_AT_ONCE = 32;

const INDEX_NAME = /^(\d+)_(\d+)_(\d+)_(-?\d+)_(-?\d+)\.index$/;
const SEGMENT_NAME = /^(\d+)\.jsonl$/;

/**
 * One JSON Lines file, named after the id of its first row. A full one has an index beside it, whose name holds its
 * summary, so that opening a log takes one directory listing however long it is.
 */
export class Segment<Row> {
  readonly path: string;
  /** Held only while the segment is being written, or lacks an index file. */
  index?: SegmentIndex;
  private sealed?: Summary;
  private readonly stem: string;

  constructor(
    folder: string,
    readonly firstId: number,
    private readonly shape: RowShape<Row>,
  ) {
    this.stem = join(folder, String(firstId).padStart(12, '0'));
    this.path = `${this.stem}.jsonl`;
  }

  /** The segments that a directory listing holds, oldest first. */
  static listed<Row>(folder: string, names: string[], shape: RowShape<Row>): Segment<Row>[] {
    const summaries = new Map<number, Summary>();
    for (const name of names) {
      const [firstId, count = 0, bytes = 0, firstTime = 0, lastTime = 0] =
        INDEX_NAME.exec(name)?.slice(1).map(Number) ?? [];
      if (firstId) summaries.set(firstId, { count, bytes, firstTime, lastTime });
    }
    return names
      .filter((name) => SEGMENT_NAME.test(name))
      .sort()
      .map((name) => {
        const segment = new Segment(folder, Number.parseInt(name, 10), shape);
        segment.sealed = summaries.get(segment.firstId);
        return segment;
      });
  }

  get summary(): Summary {
    return this.index ?? this.sealed!;
  }

  get isSealed(): boolean {
    return this.sealed !== undefined;
  }

  private indexPath({ count, bytes, firstTime, lastTime }: Summary): string {
    return `${[this.stem, count, bytes, firstTime, lastTime].join('_')}.index`;
  }

  /** Indexes the rows that are in the file, so that it can be written to or sealed. */
  async scan(): Promise<void> {
    this.index = await SegmentIndex.build(this.path, this.shape);
    if (this.sealed) await rm(this.indexPath(this.sealed), { force: true });
    this.sealed = undefined;
  }

  async seal(): Promise<void> {
    const index = this.index!;
    const summary = {
      count: index.count,
      bytes: index.bytes,
      firstTime: index.count > 0 ? Math.floor(index.firstTime) : 0,
      lastTime: index.count > 0 ? Math.ceil(index.lastTime) : 0,
    };
    await replaceFile(this.indexPath(summary), index.encode());
    this.sealed = summary;
    this.index = undefined;
  }

  /** Replaces its rows. Nobody may be reading them. */
  async rewrite(text: string): Promise<void> {
    // In this order, a crash never leaves an index that is not true of the file.
    await this.scan();
    await replaceFile(this.path, text);
    await this.scan();
    await unlessDiskFull(this.seal());
  }

  async remove(): Promise<void> {
    if (this.sealed) await rm(this.indexPath(this.sealed), { force: true, maxRetries: 5 });
    await rm(this.path, { force: true, maxRetries: 5 });
  }

  overlaps({ from = -Infinity, to = Infinity }: RowRange): boolean {
    const { count, firstTime, lastTime } = this.summary;
    return count > 0 && lastTime >= from && firstTime <= to;
  }

  /** Whether every row falls in the range, which then needs no index. */
  within({ from = -Infinity, to = Infinity, key }: RowRange): boolean {
    return key === undefined && this.summary.firstTime >= from && this.summary.lastTime <= to;
  }

  async loadIndex(): Promise<SegmentIndex> {
    if (this.index) return this.index;
    try {
      return await SegmentIndex.load(this.indexPath(this.sealed!));
    } catch (error) {
      if (codeOf(error) === 'EMFILE') throw error;
      return SegmentIndex.build(this.path, this.shape);
    }
  }

  /** The rows at these positions, which are in rising order, in batches of bounded size. */
  async *lines(index: SegmentIndex, positions: number[], newestFirst = false): AsyncGenerator<Line[]> {
    if (positions.length === 0) return;
    const runs = runsOf(index, positions);
    if (newestFirst) runs.reverse();
    const file = await open(this.path, 'r');
    const readRun = async ({ start, end, members }: Run) => {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
      if (bytesRead < end - start) throw new Error(`${this.path} is shorter than its index says`);
      const lines = members.map((position) => {
        const from = index.startOf(position) - start;
        return { id: this.firstId + position, text: buffer.toString('utf8', from, buffer.indexOf(0x0a, from)) };
      });
      return newestFirst ? lines.reverse() : lines;
    };
    try {
      for (let next = 0; next < runs.length;) {
        const reads = [];
        for (let bytes = 0; next < runs.length && bytes < BATCH_BYTES && reads.length < READS_AT_ONCE; next++) {
          bytes += runs[next]!.end - runs[next]!.start;
          reads.push(readRun(runs[next]!));
        }
        yield (await Promise.all(reads)).flat();
      }
    } finally {
      await file.close();
    }
  }
}

interface Run {
  start: number;
  end: number;
  members: number[];
}

function runsOf(index: SegmentIndex, positions: number[]): Run[] {
  const runs: Run[] = [];
  for (const position of positions) {
    const [start, end] = [index.startOf(position), index.startOf(position + 1)];
    const run = runs.at(-1);
    if (run && start - run.end <= READ_GAP_BYTES && end - run.start <= BATCH_BYTES) {
      run.end = end;
      run.members.push(position);
    } else runs.push({ start, end, members: [position] });
  }
  return runs;
}
