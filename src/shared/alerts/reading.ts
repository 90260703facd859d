import { numberOf, textOfPayload, valueOfText, type KeptPayload } from '../links/payload';
import { isPlainObject } from '../values';

/** A number that needs no text to spell it has none, which spares the usual reading a conversion. */
export interface Reading {
  text: string | undefined;
  number: number | undefined;
}

export const textOf = ({ text, number }: Reading) => text ?? String(number);

/** Of a longer payload, only the start is compared and kept. */
const LONGEST_TEXT = 1000;

/** Nothing where the payload is binary or lacks the key. Of a list of samples, the last counts. */
export function readingOf(payload: KeptPayload, field?: string): Reading | undefined {
  const { value, encoding } = payload;
  if (encoding) return undefined;
  if (!field && typeof value === 'number') return { text: payload.raw?.slice(0, LONGEST_TEXT), number: value };
  if (!field) return { text: textOfPayload(payload).slice(0, LONGEST_TEXT), number: numberOf(value) };
  const held: unknown = isPlainObject(value) && Object.hasOwn(value, field) ? [value[field]].flat().at(-1) : undefined;
  return held == null
    ? undefined
    : { text: textOfPayload({ value: held }).slice(0, LONGEST_TEXT), number: numberOf(held) };
}

/** What ESPHome sends for a sensor that has failed. */
export const isNan = ({ text, number }: Reading) => number === undefined && /^-?nan$/i.test(text!);

/** `1.0` is `1`, and other texts must match exactly. */
export const isSame = (a: Reading, b: Reading) => (a.number === undefined ? a.text === b.text : a.number === b.number);

export const readingOfText = (text: string): Reading => ({ text, number: numberOf(valueOfText(text)) });
