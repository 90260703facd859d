import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, fitContext, fitMessages } from '@shared/assistant/budget';

const SEEDED = { seed: 8, numRuns: 200 };

test('the context never passes its budget, and all that is missing is counted', () => {
  const entry = fc.record({
    text: fc.string({ unit: fc.constantFrom('a', '\n', '😀'), maxLength: 400, size: 'max' }),
    keep: fc.constantFrom('start', 'end'),
  });
  fc.assert(
    fc.property(fc.array(entry), fc.nat(1500), (given, budget) => {
      const entries = given.map((each, at) => ({ ...each, id: String(at) }));
      const { context, leftOut } = fitContext(entries, budget);
      expect(context.map(({ text }) => text).join('').length).toBeLessThanOrEqual(budget);
      for (const { id, text } of entries) {
        const sent = context.find((each) => each.id === id)?.text.replace(/\n\[\d+ .*\]$|^\[\d+ .*\]\n/, '') ?? '';
        expect(sent.length + (leftOut.find((each) => each.id === id)?.characters ?? 0)).toBe(text.length);
        expect(sent.isWellFormed()).toBe(true);
      }
      if (entries.map(({ text }) => text).join('').length <= budget) expect(leftOut).toEqual([]);
    }),
    SEEDED,
  );
});

test('a log keeps its end, and a conversation its latest turns', () => {
  expect(cut(`${'old line\n'.repeat(20)}the error`, 45, 'end').text).toBe(
    '[171 characters left out]\nold line\nthe error',
  );
  const messages = ['user', 'assistant', 'user', 'assistant', 'user'].map((role) => ({ role, content: 'abc' }));
  expect(fitMessages(messages, 12)).toEqual(messages.slice(2));
});
