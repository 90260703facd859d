import type PQueue from 'p-queue';
import type { Job, JobEnd } from '@shared/jobs/job';
import type { RunningJob } from './running-job';

export interface Outcome {
  /** By default `succeeded`. */
  state?: JobEnd;
  message: string;
  /** By default now. */
  ended?: string;
}

/** Fails by throwing. Once `run.signal` aborts it should throw soon, and the job is then cancelled. */
export type Work<Data> = (run: RunningJob<Data>) => Promise<Outcome>;

/** All that there is to a kind of job, but for the work that each job is started with. */
export interface JobKind<Data> {
  name: string;
  /** Where a job waits its turn. Without one it runs at once. */
  queue?(job: { data: Data }): PQueue | undefined;
  /** How many ended jobs are listed. */
  kept?: number;
  /** What to tell the user of one that was cut short. */
  interrupted: string;
  /** The work that finishes a job that Wirebench stopped in. Where that is not safe it throws, with the reason. */
  resume?(job: Job<Data>, awayMs: number): Work<Data>;
  /** After every end, also that of a job whose work never began or was lost in a crash. */
  onEnd?(job: Job<Data>): unknown;
}

export type NewJob<Data> = Pick<Job<Data>, 'title' | 'data'> &
  Partial<Pick<Job<Data>, 'id' | 'created' | 'device' | 'simulated' | 'parent'>>;
