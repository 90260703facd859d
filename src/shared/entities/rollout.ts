import { z } from 'zod';
import { deviceFilterSchema } from '../devices/device-filter';
import { defineEntity, type ItemOf } from './entity';

export const MOST_IN_A_ROLLOUT = 1000;
const DAY_SECONDS = 24 * 3600;

/** `reverting` comes before `halted`, and `undoing` before `undone`. */
const ROLLOUT_STATES = ['running', 'paused', 'reverting', 'undoing', 'done', 'halted', 'undone'] as const;

/**
 * From `sending` on a device may have the new firmware, and each step is stored before it is taken. A `stranded` one
 * could not be put back, and an `untouched` one was never sent anything.
 */
const TARGET_STATES = [
  'waiting',
  'sending',
  'watching',
  'updated',
  'restoring',
  'restored',
  'stranded',
  'untouched',
] as const;

const firmwareSchema = z.object({
  version: z.string().optional(),
  buildId: z.string().optional(),
  /** Its record in the library or, for a twin, the name of its kept program. Absent for firmware that was not built here. */
  image: z.string().optional(),
});

const targetSchema = z.object({
  device: z.string().meta({ belongsTo: 'devices' }),
  simulated: z.boolean(),
  /** From 1. */
  wave: z.int(),
  state: z.enum(TARGET_STATES),
  message: z.string().optional(),
  /** How it failed its wave. */
  fault: z.string().optional(),
  /** What to do on site. */
  advice: z.string().optional(),
  from: firmwareSchema.optional(),
  to: firmwareSchema,
  /** While it is held awake: the seconds of sleep that it is to get back. */
  sleepSeconds: z.number().optional(),
});

const pacing = {
  waves: z
    .array(z.int().min(1))
    .max(50)
    .default([1])
    .meta({ hint: 'The sizes of the first waves. The rest follow in one' }),
  healthySeconds: z.number().min(0).max(DAY_SECONDS).default(300),
  timeoutSeconds: z.number().min(1).max(DAY_SECONDS).default(300),
};

export const rolloutChoiceSchema = deviceFilterSchema.extend({
  definition: z.string().max(64).optional().meta({ description: 'Only the devices of this definition' }),
  devices: z.array(z.string()).min(1).max(MOST_IN_A_ROLLOUT).optional().meta({ description: 'These, in this order' }),
  waves: pacing.waves,
});

export const newRolloutSchema = rolloutChoiceSchema.extend(pacing);

export const rolloutEntity = defineEntity({
  name: 'rollouts',
  singular: 'rollout',
  plural: 'rollouts',
  access: { read: 'viewDevices' },
  schema: z.object({
    title: z.string().meta({ search: true }),
    state: z.enum(ROLLOUT_STATES).meta({ search: true }),
    message: z.string().meta({ search: true }),
    user: z.string().meta({ search: true }),
    devices: z.array(z.string()).meta({ search: true, belongsTo: 'devices' }),
    ...pacing,
    /** It stops once the devices that were sent something have passed or failed. */
    isPausing: z.boolean().optional(),
    checks: z.array(
      z.object({
        definition: z.string(),
        state: z.enum(['waiting', 'passed', 'failed', 'skipped']),
        message: z.string().optional(),
      }),
    ),
    targets: z.array(targetSchema),
  }),
});

export type RolloutFields = z.output<typeof rolloutEntity.schema>;
export type Rollout = ItemOf<typeof rolloutEntity>;
export type RolloutTarget = z.output<typeof targetSchema>;
export type RolloutFirmware = z.output<typeof firmwareSchema>;
export type RolloutChoice = z.output<typeof rolloutChoiceSchema>;
