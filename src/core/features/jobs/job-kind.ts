import type { Job } from '@shared/jobs/job';
import type { JobHooks, Work } from './running-job';

/** All that there is to a kind of job, but for the work that each job is started with. */
export interface JobKind<Data> extends JobHooks<Data> {
  name: string;
  /** How many ended jobs are listed. */
  kept?: number;
  /** What to tell the user of one that was cut short. */
  interrupted: string;
  /** The work that finishes a job that Wirebench stopped in. Where that is not safe it throws, with the reason. */
  resume?(job: Job<Data>, awayMs: number): Work<Data>;
}

export type NewJob<Data> = Pick<Job<Data>, 'title' | 'data'> &
  Partial<Pick<Job<Data>, 'id' | 'created' | 'device' | 'simulated' | 'parent'>>;
