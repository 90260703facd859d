import { messageOf } from '../api/errors';
import { quoteLongIntegers } from './json-text';
import { parseNumber } from './number-text';

/** The number that typed text means, or why it means none. A dot is always the decimal mark; a comma is where it can only be. */
export function typedNumber(text: string): { value: number } | { refusal: string } {
  const read = (mark: '.' | ',') => parseNumber(text, mark);
  try {
    const value = read('.');
    if (text.includes(',') && read(',') !== value)
      return { refusal: `This could be ${value} or ${read(',')}. Write it without the comma` };
    return { value };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

/** Like `JSON.parse`, but a whole number that would be rounded is refused. */
export function typedJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${messageOf(error)}`);
  }
  if (quoteLongIntegers(text) !== text)
    throw new RangeError('A number here has more digits than one can hold. Put it in quotes');
  return value;
}
