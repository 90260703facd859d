import { z } from 'zod';
import { deviceFilterSchema } from '../devices/device-filter';
import { isTimeZone } from '../text/zoned-dates';
import { limits } from '../api/limits';

const instant = z
  .string()
  .transform((text, context) => {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    // An unescaped + in a query arrives as a space.
    const iso = text.replace(/ (\d\d:\d\d)$/, '+$1');
    if (z.iso.datetime({ offset: true }).safeParse(iso).success) return Date.parse(iso);
    const message = 'Must be milliseconds since 1970, or a time with its zone such as 2026-03-01T08:00:00Z';
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  })
  .optional();

export const timeRangeSchema = z.object({ from: instant, to: instant });

export const EXPORT_KINDS = ['keepalives', 'alldata', 'raw'] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

export const exportQuerySchema = timeRangeSchema
  .extend({
    device: z.string().optional().meta({ description: 'Without it, every device' }),
    ...deviceFilterSchema.shape,
    deviceSearch: z
      .string()
      .max(limits.searchLength)
      .optional()
      .meta({ description: 'Only the devices that this search of their list finds' }),
    search: z
      .string()
      .max(limits.searchLength)
      .default('')
      .meta({ description: 'Only the rows that this search of their list finds' }),
    format: z.enum(['csv', 'json']).default('csv'),
    timeZone: z
      .string()
      .refine(isTimeZone, 'Must be a time zone such as UTC or Europe/Madrid')
      .optional()
      .meta({ description: "By default that of the devices' site, if they are of one, else UTC" }),
  })
  .refine(({ from = 0, to = Infinity }) => from <= to, { path: ['to'], error: 'The range ends before it starts' });

/** The readings that fell in one stretch of a chart. `at` is their mean time. */
export interface HistoryPoint {
  at: number;
  mean: number;
  min: number;
  max: number;
  /** A switch is never half on, so `mean` and `at` are those of its last reading. */
  onOff?: true;
}

/** By endpoint. The battery's voltage is under `keepalive`. */
export type History = Record<string, HistoryPoint[]>;

/** Something that happened to a device, which its charts show beside the readings. */
export interface Mark {
  kind: 'update' | 'reboot';
  at: number;
  text: string;
}

/** Of each kind, in one answer. */
export const MOST_MARKS = 500;

export interface LogLine {
  ts: number;
  binId: string;
  text: string;
  simulated?: true;
}

export interface TelemetryUsage {
  keepDays: number;
  keepMegabytes: number;
  /** The clock is so far from the time that Wirebench has counted that retention does not follow it. */
  clockAheadDays?: number;
  logs: { name: string; rows: number; bytes: number; since?: number }[];
  rollups: { rows: number; bytes: number; since?: number };
}

export const MOST_CHANGES = 100;

/** Payloads by endpoint. */
export type Changes = Record<string, { at: number; text: string }[]>;
