import { z } from 'zod';

const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, sec: 1, min: 60, h: 3600, d: 86_400 };
const DURATION = /^(\d{1,9}(?:\.\d{1,3})?) ?(ms|s|sec|min|h|d)$/;

/** The seconds in an ESPHome duration such as `5min`; NaN for anything else. */
export function secondsIn(text: unknown): number {
  const [, amount, unit = ''] = DURATION.exec(String(text)) ?? [];
  return Number(amount) * (SECONDS_IN[unit] ?? NaN);
}

const isWholeMilliseconds = (text: string) => !/\.\d+ ?ms$/.test(text);

export const duration = (fallback: string, meta: z.GlobalMeta, shortest = 0) =>
  z
    .string()
    .trim()
    .regex(DURATION, { error: 'Must be a number and a unit, such as 500ms, 10s, 5min or 1h', abort: true })
    .refine(isWholeMilliseconds, 'Must be whole milliseconds')
    .refine((text) => secondsIn(text) >= shortest, `Must be at least ${shortest}s`)
    .refine((text) => secondsIn(text) <= 30 * 86_400, 'Must be at most 30d')
    .default(fallback)
    .meta(meta);

export const updateInterval = (fallback = '60s') =>
  duration(fallback, { label: 'Update interval', hint: 'Such as 500ms, 10s or 5min' }, 0.01);

/** A count of seconds, which may also be written as a duration. */
export const seconds = (fallback: number, least: number, meta: z.GlobalMeta) =>
  z
    .preprocess(
      (value) => (typeof value === 'string' && DURATION.test(value) ? secondsIn(value) : value),
      z
        .int()
        .min(least)
        .refine((value) => value <= 604_800, 'Must be at most 604800, which is a week'),
    )
    .default(fallback)
    .meta(meta);

export const choice = <const Options extends readonly [string, ...string[]]>(
  options: Options,
  meta: z.GlobalMeta,
  fallback: Options[number] = options[0],
) =>
  z
    .enum(options)
    .default(fallback as never)
    .meta(meta);

export const flag = (fallback: boolean, meta: z.GlobalMeta) => z.boolean().default(fallback).meta(meta);

/** A whole number to be typed: its upper bound is a refinement, as a form draws two plain bounds as a slider. */
export const count = (fallback: number, least: number, most: number, meta: z.GlobalMeta) =>
  z
    .int()
    .min(least)
    .refine((value) => value <= most, `Must be at most ${most}`)
    .default(fallback)
    .meta(meta);

export const hexAddress = (address: number) => `0x${address.toString(16).toUpperCase().padStart(2, '0')}`;

/** One of the addresses that the chip can be strapped to, the first by default. A number is accepted too. */
export const i2cAddress = (first: number, ...others: number[]) =>
  z
    .preprocess(
      (value) => (/^(\d+|0x[\da-f]+)$/i.test(String(value)) ? hexAddress(Number(value)) : value),
      z.enum([hexAddress(first), ...others.map(hexAddress)]),
    )
    .default(hexAddress(first))
    .meta({ label: 'I2C address' });

export const utf8Length = (text: string) => new TextEncoder().encode(text).length;

/** Text for the firmware, which counts bytes and not characters. */
export const firmwareText = (maxBytes: number) =>
  z
    .string()
    .refine((text) => !/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(text), 'Must not hold line breaks or control characters')
    .refine((text) => utf8Length(text) <= maxBytes, `Must be at most ${maxBytes} bytes long`);

export const restoreMode = () =>
  choice(
    [
      'ALWAYS_OFF',
      'ALWAYS_ON',
      'RESTORE_DEFAULT_OFF',
      'RESTORE_DEFAULT_ON',
      'RESTORE_INVERTED_DEFAULT_OFF',
      'RESTORE_INVERTED_DEFAULT_ON',
    ],
    { label: 'Restore mode', hint: 'Its state after a restart' },
  );

export const wifiPassword = firmwareText(64).refine(
  (text) => text === '' || [...text].length >= 8,
  'A Wi-Fi password has at least 8 characters. Leave it empty for an open network.',
);
