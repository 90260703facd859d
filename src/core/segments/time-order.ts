import type { Line, Segment } from './segment';
import type { RowRange, SegmentIndex } from './segment-index';

export interface ScanOptions extends RowRange {
  newestFirst?: boolean;
  /** Rows take their place by time and not by arrival, which matters for those that came from elsewhere. */
  byTime?: boolean;
  /** The same, but rows from after the clock was set back still follow those from before. */
  asHappened?: boolean;
  /** Rows to pass over, which are never read. */
  skip?: number;
  limit?: number;
}

interface Source<Row> {
  segment: Segment<Row>;
  index: SegmentIndex;
}

const ROWS_AT_ONCE = 1000;

const followEachOther = <Row>(segments: Segment<Row>[]) =>
  segments.every(({ summary }, at) => at === 0 || segments[at - 1]!.summary.lastTime <= summary.firstTime);

export async function countIn<Row>(segments: Segment<Row>[], range: RowRange, lastId = Infinity): Promise<number> {
  let count = 0;
  for (const segment of segments) {
    const end = Math.max(0, lastId + 1 - segment.firstId);
    count += segment.within(range)
      ? Math.min(segment.summary.count, end)
      : (await segment.loadIndex()).select(range).filter((position) => position < end).length;
  }
  return count;
}

/** The rows of groups of segments, one group after another. */
export async function* linesOfGroups<Row>(
  groups: Segment<Row>[][],
  { skip = 0, limit = Infinity, ...scan }: ScanOptions,
): AsyncGenerator<Line[]> {
  for (const [at, segments] of (scan.newestFirst ? groups.toReversed() : groups).entries()) {
    const isMerged = (scan.byTime || scan.asHappened) && !followEachOther(segments);
    for await (const lines of (isMerged ? linesByTime : linesByArrival)(segments, { ...scan, skip, limit })) {
      limit -= lines.length;
      yield lines;
    }
    if (skip > 0 && at < groups.length - 1) skip = Math.max(0, skip - (await countIn(segments, scan)));
  }
}

async function* linesByArrival<Row>(
  segments: Segment<Row>[],
  { newestFirst, skip = 0, limit = Infinity, ...range }: ScanOptions,
): AsyncGenerator<Line[]> {
  for (const segment of newestFirst ? segments.toReversed() : segments) {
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

/** Merges segments whose times overlap. Time is cut wherever one starts, so that few are looked at together. */
async function* linesByTime<Row>(
  segments: Segment<Row>[],
  { newestFirst, skip = 0, limit = Infinity, from = -Infinity, to = Infinity, key }: ScanOptions,
): AsyncGenerator<Line[]> {
  const starts = [...new Set(segments.map(({ summary }) => summary.firstTime))].sort((a, b) => a - b);
  const stretches = starts.map((start, at) => ({ start, next: starts[at + 1] ?? Infinity }));
  for (const { start, next } of newestFirst ? stretches.reverse() : stretches) {
    if (limit <= 0) return;
    const range = { key, from: Math.max(from, start), to: Math.min(to, next) };
    const places: { source: Source<Row>; position: number; time: number }[] = [];
    for (const segment of segments.filter((each) => each.overlaps(range) && each.summary.firstTime < next)) {
      const source = { segment, index: await segment.loadIndex() };
      for (const position of source.index.select(range)) {
        const time = source.index.timeAt(position);
        if (time < next) places.push({ source, position, time });
      }
    }
    places.sort((a, b) => a.time - b.time);
    const wanted = (newestFirst ? places.reverse() : places).slice(skip, skip + limit);
    skip = Math.max(0, skip - places.length);
    limit -= wanted.length;
    for (let at = 0; at < wanted.length; at += ROWS_AT_ONCE) yield await read(wanted.slice(at, at + ROWS_AT_ONCE));
  }
}

async function read<Row>(places: { source: Source<Row>; position: number }[]): Promise<Line[]> {
  const byId = new Map<number, Line>();
  for (const source of new Set(places.map((place) => place.source))) {
    const positions = places.flatMap((place) => (place.source === source ? place.position : []));
    positions.sort((a, b) => a - b);
    for await (const lines of source.segment.lines(source.index, positions)) {
      for (const line of lines) byId.set(line.id, line);
    }
  }
  return places.map(({ source, position }) => byId.get(source.segment.firstId + position)!);
}
