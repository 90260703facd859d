import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clashLineIn, mergeText } from '@shared/text/merge-text';

const RUNS = { seed: 17, numRuns: 300 };
const base = Array.from({ length: 12 }, (_, at) => `key${at}: ${at}`);
/** Lines replaced, removed or added, within a stretch. */
const edit = (side, from, to) =>
  fc
    .dictionary(fc.integer({ min: from, max: to }).map(String), fc.integer({ min: 0, max: 2 }), { maxKeys: 3 })
    .map((counts) =>
      base.map((line, at) =>
        at in counts ? Array.from({ length: counts[at] }, (_, n) => `${side}${at}_${n}: x`) : [line],
      ),
    );
const textOf = (lines, end = '\n') => lines.flat().join(end) + end;

test("edits of different stretches are both made, in the folder's line endings", () => {
  fc.assert(
    fc.property(edit('a', 0, 4), edit('b', 6, 11), fc.constantFrom('\n', '\r\n'), (ours, theirs, end) => {
      const merged = mergeText(textOf(base, end), textOf(ours, end), textOf(theirs, end));
      expect(merged).toEqual({ text: textOf([...ours.slice(0, 6), ...theirs.slice(6)], end), clashes: false });
    }),
    RUNS,
  );
});

test('no new line of either side is ever lost, and a clash is always marked', () => {
  fc.assert(
    fc.property(edit('a', 0, 11), edit('b', 0, 11), (ours, theirs) => {
      const { text, clashes } = mergeText(textOf(base), textOf(ours), textOf(theirs));
      for (const line of [...ours, ...theirs].flat().filter((each) => !base.includes(each)))
        expect(text).toContain(`${line}\n`);
      expect(clashLineIn(text) > 0).toBe(clashes);
    }),
    RUNS,
  );
});
