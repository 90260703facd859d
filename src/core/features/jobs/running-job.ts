import type PQueue from 'p-queue';
import { AppError, messageOf } from '@shared/api/errors';
import type { Fields } from '@shared/entities/entity';
import type { Job, JobEnd } from '@shared/jobs/job';
import type { Actor } from '../../store/record-source';
import type { JobStore } from './job-store';
import { LogBuffer } from './log-buffer';

const PUSH_GAP_MS = 150;
const SAVE_LOG_GAP_MS = 1000;

export interface Outcome {
  /** By default `succeeded`. */
  state?: JobEnd;
  message: string;
  /** By default now. */
  ended?: string;
}

/** Fails by throwing. Once `run.signal` aborts it should throw soon, and the job is then cancelled. */
export type Work<Data> = (run: RunningJob<Data>) => Promise<Outcome>;

export interface JobHooks<Data> {
  /** Where a job waits its turn. Without one it runs at once. */
  queue?(job: { data: Data }): PQueue | undefined;
  /** After every end, also that of a job whose work never began or was lost in a crash. */
  onEnd?(job: Job<Data>): unknown;
}

export const actorOf = ({ user, from }: Pick<Job, 'user' | 'from'>): Actor => ({ user, from });

/** A job that this core is working on: what its work reports through, and what others wait for or cancel. */
export class RunningJob<Data = Fields> {
  private readonly aborting = new AbortController();
  readonly signal = this.aborting.signal;
  /** Resolves once the job would outlast a crash. */
  readonly stored: Promise<void>;
  /** Resolves when the job has ended in whatever way, or Wirebench stops. */
  readonly ended: Promise<Job<Data>>;
  /** Wirebench is stopping, and the job is left for the next start. */
  isSuspended = false;
  /** It has ended, and all that follows from that is stored. */
  isSettled = false;
  lines = new LogBuffer();
  /** Resolves once `lines` has what an earlier run of the job logged. */
  readonly hasLog: Promise<unknown>;
  /** What the work threw. */
  error?: unknown;
  private pushTimer?: NodeJS.Timeout;
  private logTimer?: NodeJS.Timeout;

  constructor(
    readonly job: Job<Data>,
    private readonly kind: JobHooks<Data>,
    work: Work<Data>,
    private readonly store: JobStore,
    private readonly onEnded: () => void,
  ) {
    const ranBefore = store.byId.has(job.id);
    this.hasLog = ranBefore ? store.readLog(job.id).then((lines) => (this.lines = lines)) : Promise.resolve();
    this.stored = store.add(job as Job);
    this.ended = this.inTurn(work)
      .then(
        (outcome) => this.end(outcome),
        (error: unknown) => this.endWith(error),
      )
      .finally(() => (this.isSettled = true));
  }

  get actor(): Actor {
    return actorOf(this.job);
  }

  progress(message: string, percent?: number): void {
    Object.assign(this.job, { message: this.store.redactor.values(message), percent });
    this.push();
  }

  /** Gives the line as it was kept. */
  readonly log = (line: string): string => {
    this.logTimer ??= setTimeout(() => void this.saveLog(), SAVE_LOG_GAP_MS);
    this.push();
    return this.lines.add(this.store.redactor.text(line));
  };

  /** A checkpoint: once it resolves, `resume` would find it. */
  save(data: Partial<Data>, details?: Partial<Pick<Job, 'title' | 'device' | 'simulated'>>): Promise<void> {
    Object.assign(this.job, details, { data: { ...this.job.data, ...data } });
    this.push();
    return this.store.save(this.job as Job);
  }

  /** Stored, so that a crash in the meantime does not bring the job back. */
  cancel(): void {
    if (this.signal.aborted || this.job.ended) return;
    this.job.cancelling = true;
    void this.save({});
    this.store.announce(this.job as Job);
    this.aborting.abort(new AppError(409, 'cancelled', 'Cancelled.'));
  }

  suspend(): void {
    this.isSuspended = !this.signal.aborted;
    this.aborting.abort(new AppError(503, 'stopping', 'Wirebench is stopping.'));
  }

  /** Runs a step when the queue has room. A cancelled step keeps its place until it has really stopped. */
  turnIn<T>(queue: PQueue, step: () => Promise<T>): Promise<T> {
    const waiting = new AbortController();
    const leave = () => waiting.abort(this.signal.reason);
    if (this.signal.aborted) leave();
    this.signal.addEventListener('abort', leave);
    const begin = () => {
      this.signal.removeEventListener('abort', leave);
      return step();
    };
    return queue.add(begin, { signal: waiting.signal });
  }

  private inTurn(work: Work<Data>): Promise<Outcome> {
    const begin = async () => {
      await Promise.all([this.stored, this.hasLog]);
      if (this.job.resumed) this.log('Wirebench stopped, and has taken this job up again.');
      if (this.job.state === 'queued') {
        Object.assign(this.job, { state: 'running', message: 'Starting' });
        void this.save({});
      }
      this.signal.throwIfAborted();
      return work(this);
    };
    const queue = this.kind.queue?.(this.job);
    return queue ? this.turnIn(queue, begin) : begin();
  }

  private async endWith(error: unknown): Promise<Job<Data>> {
    this.error = error;
    if (!this.signal.aborted) return this.end({ state: 'failed', message: messageOf(error) });
    if (!this.isSuspended) return this.end({ state: 'cancelled', message: 'Cancelled.' });
    clearTimeout(this.pushTimer);
    await Promise.all([this.saveLog(), this.store.save(this.job as Job)]);
    return this.job;
  }

  private async end({ state = 'succeeded', message, ended = new Date().toISOString() }: Outcome): Promise<Job<Data>> {
    Object.assign(this.job, { state, message: this.store.redactor.values(message), ended, percent: undefined });
    if (state !== 'interrupted') this.job.cancelling = undefined;
    clearTimeout(this.pushTimer);
    const written = Promise.all([this.saveLog(), this.store.save(this.job as Job)]);
    this.onEnded();
    await Promise.all([written, (async () => this.kind.onEnd?.(this.job))().catch(this.store.warn)]);
    // The job may have been started again by now.
    this.store.announce(this.store.byId.get(this.job.id) ?? (this.job as Job));
    return this.job;
  }

  private push(): void {
    if (this.job.ended) return;
    this.job._updated = new Date().toISOString();
    this.pushTimer ??= setTimeout(() => {
      this.pushTimer = undefined;
      this.store.announce(this.job as Job);
    }, PUSH_GAP_MS);
  }

  private async saveLog(): Promise<void> {
    if (!this.logTimer) return;
    clearTimeout(this.logTimer);
    this.logTimer = undefined;
    await this.store.saveLog(this.job.id, this.lines);
  }
}
