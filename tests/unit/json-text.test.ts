import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parseLongJson } from '@core/http/parse-json';
import { spelledValueOf, valueOfText } from '@shared/links/payload';
import { exactJson } from '@shared/text/json-text';

const outcomeOf = async (parse) => {
  try {
    return { value: await parse() };
  } catch {
    return 'refused';
  }
};

test('long JSON is read in pieces just as it is in one go, whole or damaged', async () => {
  const texts = fc
    .tuple(fc.jsonValue({ stringUnit: fc.constantFrom(...'a,:"\\[]{} é') }), fc.nat(2))
    .map(([value, indent]) => JSON.stringify([value, { value }], null, indent));
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...',:"\\[]{} 1')), { freq: 3 });
  await fc.assert(
    fc.asyncProperty(texts, damage, fc.integer({ min: 1, max: 40 }), async (whole, change, pieceLength) => {
      const at = change ? change[0] % whole.length : 0;
      const text = change ? whole.slice(0, at) + change[2] + whole.slice(at + change[1]) : whole;
      expect(await outcomeOf(() => parseLongJson(text, 'It', { pieceLength }))).toEqual(
        await outcomeOf(() => JSON.parse(text)),
      );
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test.each([1, 50, 65_536])('the limits on nesting and keys hold in pieces of %i', async (pieceLength) => {
  const parse = (text) => parseLongJson(text, 'It', { pieceLength });
  const nested = (levels) => '[{"a":'.repeat(levels / 2) + '1' + '}]'.repeat(levels / 2);
  expect(await parse(nested(64))).toEqual(JSON.parse(nested(64)));
  await expect(parse(`[${nested(64)}]`)).rejects.toThrow('at most 64 levels');
  await expect(parse('[{"a":1,"__proto__":{"b":[1,2,3]}}]')).rejects.toThrow('__proto__');
});

test('megabytes of brackets never reach the parser', async () => {
  const parser = vi.spyOn(JSON, 'parse');
  await expect(parseLongJson('['.repeat(10_000_000), 'It')).rejects.toThrow('at most 64 levels');
  expect(valueOfText('['.repeat(1_000_000))).toHaveLength(1_000_000);
  expect(parser).not.toHaveBeenCalled();
  parser.mockRestore();
});

test('each number of a payload is written back as it was spelled', () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,14})(\.\d{1,20})?([eE][+-]\d)?$/);
  const text = fc.string().map((each) => JSON.stringify(each));
  fc.assert(
    fc.property(fc.array(fc.oneof(number, text)), (members) => {
      const raw = `{"a":[${members.join(',')}]}`;
      expect(exactJson(spelledValueOf({ value: valueOfText(raw), raw }))).toBe(raw);
    }),
    { seed: 7, numRuns: 300 },
  );
});
