import { isDiskFull } from '../store/disk-space';
import type { Segment } from './segment';

/** Thinning reads every index, so it goes this far below the limit and is not soon needed again. */
const FILL = 0.9;

/** By how many bytes each key is over its share. What the small ones leave unused is shared among the large. */
function excessOf(usage: Map<string, number>, room: number): Map<string, number> {
  const excess = new Map<string, number>();
  const ascending = [...usage].sort(([, a], [, b]) => a - b);
  for (const [at, [key, bytes]] of ascending.entries()) {
    const share = room / (ascending.length - at);
    if (bytes > share) excess.set(key, bytes - share);
    room -= Math.min(bytes, share);
  }
  return excess;
}

interface Remains<Row> {
  segments: Segment<Row>[];
  text: string;
  isChanged: boolean;
}

export interface Thinning<Row> {
  /** Oldest first. The last is being written to, and stays as it is. */
  segments: Segment<Row>[];
  maxBytes: number;
  segmentBytes: number;
  /** Whether a later segment's rows may join the file of an earlier one. */
  mayJoin(first: Segment<Row>, previous: Segment<Row>, next: Segment<Row>): boolean;
  /** Takes these out of the log. */
  remove(segments: Segment<Row>[]): Promise<void>;
}

/**
 * Brings a log under its size by taking the oldest rows of the keys that use more than their share. What is left of
 * neighbouring segments is joined in one, so rows change their ids. A crash may leave some twice, but loses none.
 */
export async function thinToShares<Row>({ segments, maxBytes, segmentBytes, mayJoin, remove }: Thinning<Row>) {
  const usage = new Map<string, number>();
  for (const segment of segments) {
    for (const [key, bytes] of (await segment.loadIndex()).bytesByKey()) usage.set(key, (usage.get(key) ?? 0) + bytes);
  }
  const excess = excessOf(usage, FILL * maxBytes);

  async function store({ segments: [first, ...others], text, isChanged }: Remains<Row>): Promise<void> {
    if (!first || !isChanged) return;
    try {
      if (text !== '') await first.rewrite(text);
      await remove(text === '' ? [first, ...others] : others);
    } catch (error) {
      // With no room to write them again, these rows must make it.
      if (!isDiskFull(error)) throw error;
      await remove([first, ...others]);
    }
  }

  let remains: Remains<Row> = { segments: [], text: '', isChanged: false };
  for (const segment of segments.slice(0, -1)) {
    if (excess.size === 0) break;
    const index = await segment.loadIndex();
    const over = [...index.bytesByKey()].filter(([key]) => excess.has(key));
    for (const [key, bytes] of over) if (excess.set(key, excess.get(key)! - bytes).get(key)! <= 0) excess.delete(key);
    const keptBytes = over.reduce((left, [, bytes]) => left - bytes, index.bytes);
    const [first] = remains.segments;
    const joins =
      first && remains.text.length + keptBytes <= segmentBytes && mayJoin(first, remains.segments.at(-1)!, segment);
    if (!joins || remains.text === '') {
      await store(remains);
      remains = { segments: [], text: '', isChanged: false };
    }
    if (over.length === 0 && keptBytes > segmentBytes / 2 && remains.segments.length === 0) continue;
    for await (const lines of segment.lines(index, index.without(over.map(([key]) => key)))) {
      for (const { text } of lines) remains.text += `${text}\n`;
    }
    remains.isChanged ||= remains.segments.length > 0 || over.length > 0;
    remains.segments.push(segment);
  }
  await store(remains);
}
