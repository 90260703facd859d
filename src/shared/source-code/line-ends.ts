import { diffArrays } from 'diff';

const LINE_END = /\r\n|\r|\n/g;
const DIFF_TIME_MS = 2000;

export const withPlainLineEnds = (text: string) => text.replace(LINE_END, '\n');

/** The code editor gives all lines one ending. Where the file had several kinds, this gives unchanged lines theirs back. */
export function keepLineEnds(original: string, edited: string): string {
  const oldEnds = original.match(LINE_END) ?? [];
  if (new Set(oldEnds).size === 0 || new Set([...oldEnds, ...(edited.match(LINE_END) ?? [])]).size === 1) return edited;
  const lines = edited.split(LINE_END);
  const ends = lines.slice(1).map(() => oldEnds[0]!);
  let [oldLine, newLine] = [0, 0];
  for (const { added, removed, count } of diffArrays(original.split(LINE_END), lines, { timeout: DIFF_TIME_MS }) ??
    []) {
    for (let step = 0; step < count; step++) {
      if (!removed && newLine < ends.length) ends[newLine] = oldEnds[added ? oldLine - 1 : oldLine] ?? oldEnds[0]!;
      if (!added) oldLine++;
      if (!removed) newLine++;
    }
  }
  return lines.map((line, at) => line + (ends[at] ?? '')).join('');
}
