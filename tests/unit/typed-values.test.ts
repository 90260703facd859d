import fc from 'fast-check';
import { expect, test } from 'vitest';
import { typedJson, typedNumber } from '../../src/shared/text/typed-values';

test.each([
  ['2e3', 2000],
  ['1,5', 1.5],
  ['1.234', 1.234],
  ['0,125', 0.125],
  ['1.234,5', 1234.5],
  ['1 000', 1000],
  [' −.5 ', -0.5],
  ['1.10', 1.1],
])('"%s" is %d', (text, value) => expect(typedNumber(text)).toEqual({ value }));

test.each(['1,234', '3a0', '5k', '0x10', '1-2', '1e999', '12345678901234567891', '-'])('"%s" is refused', (text) =>
  expect(typedNumber(text)).toHaveProperty('refusal'),
);

test('any number reads back as it is shown, alone and in JSON', () =>
  fc.assert(
    fc.property(fc.double({ noNaN: true, min: -1e15, max: 1e15 }), fc.string(), (number, text) => {
      expect(typedNumber(String(number))).toEqual({ value: number + 0 });
      expect(typedJson(JSON.stringify([text, number]))).toEqual([text, number + 0]);
    }),
    { seed: 1 },
  ));

test('JSON with a number that would be rounded is refused, and the same digits in text are not', () => {
  expect(() => typedJson('{"id": 12345678901234567891}')).toThrow('Put it in quotes');
  expect(typedJson('["\\"12345678901234567891"]')).toEqual(['"12345678901234567891']);
});
