import { badRequest, notFound } from '../api/errors';
import { typedNumber } from '../text/typed-values';
import type { InputValue, TwinInput } from './twin';

const LONGEST_TEXT = 255;

/** A sensor's state is a 32-bit float, in which a larger number would turn into infinity. */
function floatOf(text: string): number | undefined {
  const reading = typedNumber(text);
  return 'value' in reading && Number.isFinite(Math.fround(reading.value)) ? reading.value : undefined;
}

/** For each kind of input: what it takes, and how to read that. */
const KINDS: Record<TwinInput['kind'], [string, (text: string) => InputValue | undefined]> = {
  binary: [
    'ON or OFF',
    (text) => (/^(on|true|1)$/i.test(text) ? true : /^(off|false|0)$/i.test(text) ? false : undefined),
  ],
  number: [
    'a number such as 3.7, within ±3.4e38, or nan for a failed reading',
    (text) => (/^(nan|null)$/i.test(text) ? null : floatOf(text)),
  ],
  text: [`text of up to ${LONGEST_TEXT} characters`, (text) => (text.length <= LONGEST_TEXT ? text : undefined)],
  tag: [
    "a tag's id such as 74-10-37-94, or nothing to take the tag away",
    (text) =>
      /^([\da-f]{2}[-: ]?){0,10}$/i.test(text) ? (text.toUpperCase().match(/\w\w/g) ?? []).join('-') : undefined,
  ],
  clock: [
    "a time of day such as 23:30, or nothing for this computer's",
    (text) => (/^(([01]?\d|2[0-3])(:[0-5]\d){1,2})?$/.test(text) ? text : undefined),
  ],
};

/** The value as the input at this endpoint takes it. Throws, and says what would do, if there is no such reading. */
export function inputValueOf(inputs: Pick<TwinInput, 'endpoint' | 'kind'>[], endpoint: string, given: InputValue) {
  const input = inputs.find((each) => each.endpoint === endpoint);
  if (!input) {
    const known = inputs.map((each) => each.endpoint).join(', ') || 'none';
    throw notFound(`There is no input at "${endpoint}". There are: ${known}`);
  }
  const [takes, read] = KINDS[input.kind];
  const text = String(given ?? (input.kind === 'number' ? 'nan' : ''));
  const value = read(input.kind === 'text' ? text : text.trim());
  if (value === undefined) throw badRequest(`${endpoint} takes ${takes}.`);
  return value;
}

/** As ESPHome would publish it. */
export const textOfInput = (value: InputValue) =>
  typeof value === 'boolean' ? (value ? 'ON' : 'OFF') : String(value ?? 'nan');
