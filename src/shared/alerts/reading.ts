import { isPlainObject } from '../entities/description';
import { numberOf, textOfPayload, type KeptPayload } from '../fleet/payload';
import type { Rule } from './rule-set';

export interface Reading {
  text: string;
  number: number | undefined;
}

/** Of a longer payload, only the start is compared and kept. */
const LONGEST_TEXT = 1000;

/** Nothing where the payload is binary or lacks the key. Of a list of samples, the last counts. */
export function readingOf(payload: KeptPayload, field?: string): Reading | undefined {
  const { value, encoding } = payload;
  if (encoding) return undefined;
  if (!field) return { text: textOfPayload(payload).slice(0, LONGEST_TEXT), number: numberOf(value) };
  const held: unknown = isPlainObject(value) && Object.hasOwn(value, field) ? [value[field]].flat().at(-1) : undefined;
  return held == null
    ? undefined
    : { text: textOfPayload({ value: held }).slice(0, LONGEST_TEXT), number: numberOf(held) };
}

/** What ESPHome sends for a sensor that has failed. */
export const isNan = ({ text, number }: Reading) => number === undefined && /^-?nan$/i.test(text);

/** `1.0` is `1`, and other texts must match exactly. */
export const isSame = ({ text, number }: Reading, other: string) =>
  text === other || (number !== undefined && number === numberOf(other));

/** Whether the reading meets a rule on a limit or on being equal. Undefined if it does not tell. */
export function meetsRule(rule: Rule, reading: Reading, isFiring: boolean): boolean | undefined {
  if (rule.condition === 'equal') return isSame(reading, rule.equals) || (isNan(reading) ? undefined : false);
  const { number } = reading;
  if (number === undefined) return undefined;
  const margin = isFiring ? rule.hysteresis : 0;
  const isAbove = number > rule.above - margin;
  const isBelow = number < rule.below + margin;
  return rule.above < rule.below ? isAbove && isBelow : isAbove || isBelow;
}
