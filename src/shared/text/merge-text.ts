import { diff3Merge } from 'node-diff3';
import { keepLineEnds, withPlainLineEnds } from '../source-code/line-ends';

/** The merge takes time by the square of this. Edits that span more count as one clash. */
const MOST_LINES = 5000;
const MARKS = ['<<<<<<< Yours', '=======', '>>>>>>> In the folder'] as const;

/** The first line that marks a clash, or 0. */
export const clashLineIn = (text: string) =>
  text.split('\n').findIndex((line) => line.startsWith(MARKS[0]) || line.startsWith(MARKS[2])) + 1;

/** Two edits of one text in one. Where both changed the same or neighbouring lines, it has both, between marks as git's. */
export function mergeText(base: string, ours: string, theirs: string): { text: string; clashes: boolean } {
  if (theirs === base || theirs === ours) return { text: ours, clashes: false };
  if (ours === base) return { text: theirs, clashes: false };
  const sides = [ours, base, theirs].map((text) => withPlainLineEnds(text).split('\n'));
  const first = sides[0]!;
  const shortest = Math.min(...sides.map(({ length }) => length));
  let [head, tail] = [0, 0];
  while (head < shortest && sides.every((lines) => lines[head] === first[head])) head++;
  while (head + tail < shortest && sides.every((lines) => lines.at(-1 - tail) === first.at(-1 - tail))) tail++;
  const [a = [], o = [], b = []] = sides.map((lines) => lines.slice(head, lines.length - tail));
  const regions =
    Math.max(a.length, o.length, b.length) > MOST_LINES ? [{ ok: undefined, conflict: { a, b } }] : diff3Merge(a, o, b);
  const merged = regions.flatMap(
    ({ ok, conflict }) => ok ?? [MARKS[0], ...conflict.a, MARKS[1], ...conflict.b, MARKS[2]],
  );
  const text = [...first.slice(0, head), ...merged, ...first.slice(first.length - tail)].join('\n');
  return { text: keepLineEnds(theirs, text), clashes: regions.some(({ conflict }) => conflict) };
}
