import { z } from 'zod';
import { watchedSchema } from '../entities/alert-rule';
import { deviceFilterSchema } from '../devices/device-filter';
import { timeRangeSchema, type HistoryPoint } from '../telemetry/telemetry';

const name = z.string().min(1).max(100);
const YEAR_SECONDS = 365 * 24 * 3600;

export const pastAlertsQuery = deviceFilterSchema.extend({
  ...timeRangeSchema.shape,
  device: name.optional(),
  limit: z.coerce.number().int().min(1).max(5000).default(200),
});

export const acknowledgementSchema = z.object({
  device: name,
  kind: name.meta({ description: "Its rule's name" }),
  simulated: z.boolean().optional().meta({ description: "Without it, the board's alert and its simulation's" }),
});

export const silenceSchema = z
  .object({
    device: name.optional(),
    rule: name.optional(),
    site: name.optional(),
    seconds: z.number().positive().max(YEAR_SECONDS),
  })
  .refine(({ device, rule, site }) => device ?? rule ?? site, 'Name a device, a rule or a site');

/** Keeps the alerts that meet all of its parts from being sent. */
export interface Silence extends Omit<z.output<typeof silenceSchema>, 'seconds'> {
  id: string;
  until: number;
  user: string;
}

export const replaySchema = z.object({
  rule: watchedSchema,
  from: z.number().min(0),
  to: z.number().min(0).optional(),
  device: name.optional().meta({ description: 'Whose chart to give. By default, the one that fires most' }),
});

/** Without `until`, it would still be firing. */
export interface Span {
  since: number;
  until?: number;
}

export interface ReplayResult {
  from: number;
  to: number;
  /** The devices that the rule covers, and how many of them were replayed before the limit on rows was reached. */
  covered: number;
  replayed: number;
  /** Those with history that the rule reads, most alerts first. */
  devices: { device: string; simulated: boolean; count: number }[];
  chart?: { device: string; points: HistoryPoint[]; spans: Span[] };
}

/** Something that a rule can watch, on at least one device. */
export interface ReadingChoice {
  endpoint: string;
  field?: string;
  title: string;
  unit?: string;
  isBinary: boolean;
}

export interface DeliveryView {
  id: string;
  notifier: string;
  title: string;
  /** `unknown` is a command or a task that was under way when Wirebench stopped. */
  state: 'waiting' | 'sending' | 'sent' | 'failed' | 'unknown' | 'skipped' | 'discarded';
  created: number;
  attempts: number;
  /** Why it waits, or how it ended. */
  reason?: string;
  nextAttempt?: number;
  ended?: number;
  mayRetry: boolean;
}
