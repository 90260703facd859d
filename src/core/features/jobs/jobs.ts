import { randomUUID } from 'node:crypto';
import type PQueue from 'p-queue';
import { messageOf, notFound } from '@shared/api/errors';
import type { Fields } from '@shared/entities/entity';
import { isUnderWay, type Job, type LogPage } from '@shared/jobs/job';
import type { Actor } from '../../store/record-source';
import type { JobKind, NewJob } from './job-kind';
import type { JobStore } from './job-store';
import { RunningJob, type Work } from './running-job';

const KEPT_JOBS = 100;
/** A job that brings Wirebench down must not do so for ever. */
const MAX_RESUMES = 3;

/** The jobs of one kind, with its data's type. */
export interface JobsOfKind<Data> {
  /** With the id of an ended job, that job runs again and keeps its log. */
  start(job: NewJob<Data>, actor: Actor, work: Work<Data>): RunningJob<Data>;
  /** For work whose caller waits: gives its result, or throws what it threw. The caller's `signal` cancels it too. */
  run<T>(
    job: NewJob<Data> & { signal?: AbortSignal },
    actor: Actor,
    work: (run: RunningJob<Data>) => Promise<[T, message: string]>,
  ): Promise<T>;
  get(id: string): Job<Data> | undefined;
  /** Oldest first. */
  all(): Job<Data>[];
  running(): RunningJob<Data>[];
}

/** What long work is under way, and what became of the rest. */
export class Jobs {
  private readonly kinds = new Map<string, JobKind<Fields>>();
  private readonly live = new Map<string, RunningJob>();
  /** With those that have ended but are still being stored. */
  private readonly unsettled = new Map<RunningJob, Promise<unknown>>();
  private isStopping = false;

  constructor(private readonly store: JobStore) {}

  define<Data extends object>(kind: JobKind<Data>): JobsOfKind<Data> {
    this.kinds.set(kind.name, kind as unknown as JobKind<Fields>);
    const isOfKind = (job?: Job) => job?.kind === kind.name;
    const start: JobsOfKind<Data>['start'] = ({ id = randomUUID(), created, ...details }, { user, from }, work) => {
      const stamp = { id, created: created ?? new Date().toISOString(), _revision: 1 };
      return this.launch(
        { ...stamp, ...details, ...waiting(kind.queue?.(details)), kind: kind.name, user, from },
        kind,
        work,
      );
    };
    return {
      start,
      async run<T>(
        { signal, ...job }: NewJob<Data> & { signal?: AbortSignal },
        actor: Actor,
        work: (run: RunningJob<Data>) => Promise<[T, string]>,
      ) {
        signal?.throwIfAborted();
        let result: T;
        const run = start(job, actor, async (running) => {
          let message;
          [result, message] = await work(running);
          return { message };
        });
        const cancel = () => run.cancel();
        signal?.addEventListener('abort', cancel);
        const { state } = await run.ended;
        signal?.removeEventListener('abort', cancel);
        if (state !== 'succeeded') throw signal?.aborted ? signal.reason : run.error;
        return result!;
      },
      get: (id) => (isOfKind(this.get(id)) ? (this.get(id) as Job<Data>) : undefined),
      all: () => this.all().filter(isOfKind) as Job<Data>[],
      running: () => this.running().filter(({ job }) => isOfKind(job)) as unknown as RunningJob<Data>[],
    };
  }

  /** Oldest first. */
  all(): Job[] {
    return [...this.store.byId.values()];
  }

  get(id: string): Job | undefined {
    return this.store.byId.get(id);
  }

  require(id: string): Job {
    const job = this.get(id);
    if (!job) throw notFound(`There is no job "${id}"`);
    return job;
  }

  running(): RunningJob[] {
    return [...this.live.values()];
  }

  /** Those of a job's parts that it still has to wait for. */
  partsUnderWay(id: string): RunningJob[] {
    return [...this.unsettled.keys()].filter(({ job, isSettled }) => job.parent === id && !isSettled);
  }

  async untilEnded(id: string): Promise<Job> {
    return [...this.unsettled.keys()].findLast(({ job }) => job.id === id)?.ended ?? this.require(id);
  }

  async logOf(id: string, from = 0): Promise<LogPage> {
    const run = this.live.get(this.require(id).id);
    await run?.hasLog;
    return (run?.lines ?? (await this.store.readLog(id))).from(from);
  }

  /** With all its parts. Resolves when it has ended; one that has already is left as it is. */
  cancel(id: string): Promise<Job> {
    this.live.get(id)?.cancel();
    for (const { job } of this.partsUnderWay(id)) void this.cancel(job.id);
    return this.untilEnded(id);
  }

  /** Each job that the last core left unfinished is resumed, or else marked interrupted. */
  async takeUp(): Promise<void> {
    const left = this.all().filter((job) => isUnderWay(job) && !this.live.has(job.id));
    // A job that waits its turn is not written to, so the busiest one tells when Wirebench stopped.
    const stopped = left.reduce((latest, job) => Math.max(latest, Date.parse(job._updated ?? job.created)), 0);
    const endings = left.flatMap((job) => {
      const kind = this.kinds.get(job.kind) ?? { name: job.kind, interrupted: 'Wirebench stopped.' };
      let message = kind.interrupted;
      try {
        if (kind.resume && !job.cancelling) {
          const resumed = (job.resumed ?? 0) + 1;
          if (resumed > MAX_RESUMES) throw new Error(`It was already taken up again ${MAX_RESUMES} times.`);
          this.launch({ ...job, ...waiting(kind.queue?.(job)), resumed }, kind, kind.resume(job, Date.now() - stopped));
          return [];
        }
      } catch (error) {
        message += ` ${messageOf(error)}`;
      }
      const ended = job._updated ?? job.created;
      Object.assign(job, { state: 'interrupted', message, ended, percent: undefined });
      return { job, kind };
    });
    for (const { job, kind } of endings) {
      // First, so that a crash here loses nothing that `onEnd` does.
      await (async () => kind.onEnd?.(job))().catch(this.store.warn);
      await this.store.save(job);
    }
  }

  /** Stops all work, and leaves it for `takeUp`. */
  async suspend(): Promise<void> {
    this.isStopping = true;
    for (const run of this.running()) run.suspend();
    while (this.unsettled.size > 0) await Promise.all(this.unsettled.values());
  }

  private launch<Data>(job: Job<Data>, kind: JobKind<Data>, work: Work<Data>): RunningJob<Data> {
    if (this.live.has(job.id)) throw new Error(`The job ${job.id} is still under way`);
    const run = new RunningJob(job, kind, work, this.store, () => this.live.delete(job.id));
    const untyped = run as unknown as RunningJob;
    this.live.set(job.id, untyped);
    const settled = run.ended
      .then(() => this.store.prune(kind.name, kind.kept ?? KEPT_JOBS))
      .finally(() => this.unsettled.delete(untyped));
    this.unsettled.set(untyped, settled);
    if (this.isStopping) run.suspend();
    else if (job.parent && this.live.get(job.parent)?.job.cancelling) run.cancel();
    return run;
  }
}

const waiting = (queue?: PQueue) =>
  queue && queue.pending + queue.size >= queue.concurrency
    ? ({ state: 'queued', message: 'Waiting for its turn', percent: undefined } as const)
    : ({ state: 'running', message: 'Starting', percent: undefined } as const);
