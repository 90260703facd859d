import { z } from 'zod';
import type { Access } from '../accounts/permissions';
import { notificationTopic } from '../broker/topics';
import { defineEntity, type Fields, type ItemOf } from '../entities/entity';

export const JOB_ENDS = ['succeeded', 'failed', 'cancelled', 'interrupted'] as const;
export type JobEnd = (typeof JOB_ENDS)[number];

const searchable = z.string().meta({ search: true });

export const jobEntity = defineEntity({
  // With a hyphen, which no object's name has: a user may well have an object "jobs", with notifications of its own.
  name: 'background-jobs',
  singular: 'job',
  plural: 'jobs',
  access: { read: 'flashBoards' },
  schema: z.object({
    kind: searchable,
    title: searchable,
    state: z.enum(['queued', 'running', ...JOB_ENDS]).meta({ search: true }),
    message: searchable.meta({ hint: 'The step under way, or how it ended' }),
    percent: z.number().optional().meta({ hint: 'Of the step under way, where that is known' }),
    device: searchable.optional(),
    simulated: z.boolean().optional(),
    parent: z.string().optional().meta({ hint: 'The job that this one is a part of, and is cancelled with' }),
    user: searchable,
    from: z.string(),
    ended: z.iso.datetime().optional(),
    cancelling: z.boolean().optional(),
    resumed: z.number().optional().meta({ hint: 'How often it was taken up again after Wirebench stopped' }),
    data: z.record(z.string(), z.unknown()).meta({ hint: 'What its kind keeps. Never a secret' }),
  }),
});

export type Job<Data = Fields> = Omit<ItemOf<typeof jobEntity>, 'data'> & { data: Data };

const CANCELLED_BY = new Map<string, Access>([
  ...['build', 'flash', 'batch', 'check', 'update', 'rollout'].map((kind) => [kind, 'flashBoards'] as const),
  ['import', 'carryKits'],
]);

/** Those who may start such a job. */
export const cancellersOf = ({ kind }: { kind: string }) => CANCELLED_BY.get(kind) ?? 'admin';

/** A job for several devices lists them in its data. */
export const isJobFor = ({ device, data: { devices } }: Job, name: string) =>
  device === name || (Array.isArray(devices) && devices.includes(name));

export const isUnderWay = ({ state }: { state: string }) => state === 'queued' || state === 'running';

/** A stretch of a log. Ask from `next` to get what follows. */
export interface LogPage {
  lines: string[];
  next: number;
}

export const logQuerySchema = z.object({ from: z.coerce.number().int().min(0).default(0) });

/** Carries each job as it starts, moves on, logs and ends. */
export const JOBS_TOPIC = `notifications/${jobEntity.name}/#`;
export const jobTopic = (id: string) => notificationTopic(jobEntity.name, 'update', id);
