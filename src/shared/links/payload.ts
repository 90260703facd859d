import { isNestedPast, parseSpelled, quoteLongIntegers } from '../text/json-text';
import { limits } from '../api/limits';

/** A payload as a JSON value, and what is needed besides to give back its exact bytes. */
export interface KeptPayload {
  value: unknown;
  raw?: string;
  encoding?: 'base64';
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function hasOnlyFiniteNumbers(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value !== 'object' || value === null || Object.values(value).every(hasOnlyFiniteNumbers);
}

/**
 * The JSON value of a text, or the text itself: `nan`, `ON` and broken JSON stay as they are. So do ids that only look
 * like numbers: more digits than a number holds, or hexadecimal such as `1234e123`.
 */
export function valueOfText(text: string): unknown {
  if (!/^\s*(?:[[{\d-]|true|false|null)/.test(text) || /^\d+e\d+$/i.test(text)) return text;
  if (text.length > limits.jsonDepth && isNestedPast(limits.jsonDepth, text)) return text;
  try {
    const value: unknown = JSON.parse(text);
    if (!hasOnlyFiniteNumbers(value)) return text;
    const quoted = quoteLongIntegers(text);
    return quoted === text ? value : JSON.parse(quoted);
  } catch {
    return text;
  }
}

/** The value for `exactJson` and `exactText` to write, with each number spelled as it was sent. */
export function spelledValueOf({ value, raw }: KeptPayload): unknown {
  if (raw === undefined) return value;
  return valueOfText(raw) === raw ? raw : parseSpelled(raw);
}

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** Up to 15 digits come back from a number as they were, and from 0.000001 on they do so without an exponent. */
const [MOST_DIGITS, SMALLEST] = [15, 1e-6];

/** The number, if it is spelled just as JavaScript would spell it. Most payloads are one, and this is far quicker than parsing. */
function plainNumberIn(bytes: Uint8Array): number | undefined {
  const [first, last] = [bytes[0] === MINUS ? 1 : 0, bytes.length - 1];
  if (last < first || bytes.length > MOST_DIGITS) return undefined;
  let [digits, scale] = [0, 0];
  for (let at = first; at <= last; at++) {
    const digit = bytes[at]! - ZERO;
    if (bytes[at] === POINT && scale === 0 && at > first && at < last) scale = 1;
    else if (digit < 0 || digit > 9 || (at > first && digits === 0 && scale === 0)) return undefined;
    else {
      digits = digits * 10 + digit;
      scale *= 10;
    }
  }
  const size = digits / (scale || 1);
  if ((scale > 0 && bytes[last] === ZERO) || (size < SMALLEST && last > 0)) return undefined;
  return first ? -size : size;
}

export function keepPayload(bytes: Uint8Array): KeptPayload {
  const number = plainNumberIn(bytes);
  if (number !== undefined) return { value: number };
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return { value: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')), encoding: 'base64' };
  }
  const value = valueOfText(text);
  return value === text || JSON.stringify(value) === text ? { value } : { value, raw: text };
}

/** The payload as it came, or its base64. */
export const textOfPayload = ({ value, raw }: KeptPayload): string =>
  raw ?? (typeof value === 'string' || Number.isFinite(value) ? String(value) : JSON.stringify(value));

/** What a chart draws for a value: a number, or 1 and 0 for on and off. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  if (value === 'ON' || value === 'OFF') return Number(value === 'ON');
  const parsed = typeof value === 'string' && value.trim() !== '' ? Number(value) : NaN;
  return Number.isFinite(parsed) ? parsed : undefined;
}
