import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editDefinition } from '@shared/source-code/edit-definition';
import { definitionIn, literalValue } from '@shared/source-code/literals';
import { parseSource } from '@shared/source-code/parse-source';

const valueIn = (text) => literalValue(definitionIn(parseSource(text, 'a.ts')));
const edit = (text, after) => editDefinition(text, 'a.ts', valueIn(text), after);

test.each([
  ['export default f({ a: 1 });', { a: 1, b: "it's" }, "export default f({ a: 1, b: 'it\\'s' });"],
  ['export default f({ a: 1, b: 2 });', { b: 2 }, 'export default f({ b: 2 });'],
  [
    'export default f({\r\n\ta: "x" // why\r\n});',
    { a: 'x', b: [] },
    'export default f({\r\n\ta: "x", // why\r\n\tb: [],\r\n});',
  ],
  [
    'const d = { a: [1, /* two */ 2] } as const;\nexport default d;',
    { a: [3] },
    'const d = { a: /* two */ [3] } as const;\nexport default d;',
  ],
  [
    'export default f({ k: {\n  // first\n  a: 1,\n  // second\n  b: 2,\n} });',
    { k: { b: 2, a: 1 } },
    'export default f({ k: {\n  // second\n  b: 2,\n  // first\n  a: 1,\n} });',
  ],
])('%j changes only where it must', (text, after, expected) => expect(edit(text, after)).toBe(expected));

test('a setting that comes from a spread is not overwritten', () => {
  expect(() => editDefinition('export default f({\n...shared });', 'a.ts', { a: 1 }, { a: 2 })).toThrow(
    'Line 2: "a" is set by hand-written code',
  );
});

test('any change gives a file that means the new value and keeps every comment', () => {
  const name = fc.constantFrom('a', 'b', 'two words', 'é', 'class');
  const plain = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.string({ unit: fc.constantFrom(...'\'"\\\n\u2028`$/*') }),
    fc.integer(),
    fc.boolean(),
  );
  const { settings } = fc.letrec((self) => ({
    settings: fc.dictionary(
      name,
      fc.oneof({ maxDepth: 3 }, plain, fc.array(plain, { maxLength: 2 }), self('settings')),
      { noNullPrototype: true },
    ),
  }));
  fc.assert(
    fc.property(settings, settings, fc.boolean(), (before, after, crlf) => {
      let count = 0;
      const commented = JSON.stringify(before, null, 2).replace(
        /\n/g,
        () => ['\n', ` // c${count}.\n`, ` /* c${count}. */\n`][count++ % 3],
      );
      const text = `// head\nexport default define(${commented});\n`.replaceAll('\n', crlf ? '\r\n' : '\n');
      const edited = editDefinition(text, 'a.ts', before, after);
      const commentsIn = (source) =>
        parseSource(source, 'a.ts')
          .comments.map(({ value }) => value)
          .sort();
      expect(valueIn(edited)).toEqual(after);
      expect(commentsIn(edited)).toEqual(commentsIn(text));
      expect(editDefinition(text, 'a.ts', before, before)).toBe(text);
      if (crlf) expect(edited).not.toMatch(/[^\r]\n/);
    }),
    { seed: 6, numRuns: 300 },
  );
});
