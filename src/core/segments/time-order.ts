import type { Line, Segment } from './segment';
import type { RowRange, SegmentIndex } from './segment-index';

export interface ScanOptions extends RowRange {
  newestFirst?: boolean;
  /** Rows that came from elsewhere, or after the clock was set back, take their place by time and not by arrival. */
  byTime?: boolean;
  /** Rows to pass over, which are never read. */
  skip?: number;
  limit?: number;
}

interface Source<Row> {
  segment: Segment<Row>;
  index: SegmentIndex;
}

const ROWS_AT_ONCE = 1000;

export const followEachOther = <Row>(segments: Segment<Row>[]) =>
  segments.every(({ summary }, at) => at === 0 || segments[at - 1]!.summary.lastTime <= summary.firstTime);

/** Merges segments whose times overlap. Time is cut wherever one starts, so that few are looked at together. */
export async function* linesByTime<Row>(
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
