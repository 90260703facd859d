import { valueOfText } from '../links/payload';
import { isPlainObject } from '../values';

const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`;
const RANGE = new RegExp(String.raw`^(${NUMBER})? *\.\. *(${NUMBER})?$`, 'i');
const ONE_NUMBER = new RegExp(`^${NUMBER}$`, 'i');

function fits(expected: unknown, actual: unknown): boolean {
  if (typeof expected === 'object' && expected !== null) {
    if (!isPlainObject(actual) && !Array.isArray(actual)) return false;
    return Object.entries(expected).every(
      ([key, inner]) => Object.hasOwn(actual, key) && fits(inner, actual[key as never]),
    );
  }
  if (typeof actual === 'object' && actual !== null) return expected === '*';
  const [wanted, text] = [String(expected), String(actual)];
  if (wanted === '*') return text !== '' && text !== 'nan';
  const [range, least = -Infinity, most = Infinity] = RANGE.exec(wanted) ?? [];
  if (!ONE_NUMBER.test(text)) return wanted.toLowerCase() === text.toLowerCase();
  if (range) return Number(text) >= Number(least) && Number(text) <= Number(most);
  // ESPHome's numbers are single-precision floats, printed to six decimals.
  return (
    ONE_NUMBER.test(wanted) && (text.includes('.') ? Math.fround(+wanted) === Math.fround(+text) : +wanted === +text)
  );
}

/**
 * Whether a payload is what a step expects: a word in any letter case, a number, a range such as `3.5..4.2`, `*` for
 * any reading, or JSON whose members the payload has, each by these same rules.
 */
export function meets(expected: string, payload: string): boolean {
  const wanted = /^\s*[[{]/.test(expected) ? valueOfText(expected) : expected;
  return fits(wanted, typeof wanted === 'string' ? payload : valueOfText(payload));
}
