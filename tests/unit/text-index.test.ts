import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextIndex } from '@core/store/text-index';

test('it finds what a scan finds, across blocks and after a change', () => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom(...'abé'), minLength, maxLength: 4 });
  const texts = fc.array(text(0), { minLength: 300, maxLength: 600 });
  fc.assert(
    fc.property(texts, fc.array(text(1), { minLength: 1, maxLength: 3 }), fc.nat(299), (drawn, words, changed) => {
      const all = [...drawn];
      const index = new TextIndex((position) => all[position] ?? '');
      for (const replacement of [words.join(''), '']) {
        const found = [];
        index.find(words, all.length, (position) => found.push(position));
        expect(found).toEqual(all.flatMap((each, at) => (words.every((word) => each.includes(word)) ? [at] : [])));
        all[changed] = replacement;
        index.invalidate(changed);
      }
    }),
    { seed: 5 },
  );
});
