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

export function keepPayload(bytes: Uint8Array): KeptPayload {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return { value: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')), encoding: 'base64' };
  }
  // Most are a plain number. From 16 digits on, one may be an id.
  const number = text.length < 16 ? Number(text) : NaN;
  if (Number.isFinite(number) && String(number) === text) return { value: number };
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
