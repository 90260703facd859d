import type { z } from 'zod';
import { AppError, invalidFields } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import type { Fields } from '@shared/entities/entity';
import { unlessAborted } from '@shared/waiting';
import { isUnderWay } from '@shared/jobs/job';
import { GIVE_UP_MS, type JobReport } from '@shared/jobs/report';
import { sameValue } from '@shared/values';
import type { Actor } from '../../store/record-source';
import type { JobKind, NewJob } from './job-kind';
import type { Jobs, JobsOfKind } from './jobs';
import type { Outcome, RunningJob } from './running-job';

/** A kind whose work runs elsewhere: in a page, in the desktop's main process or in a command. */
export interface ReportedKind<Data> extends Omit<JobKind<Data>, 'queue' | 'resume'> {
  data: z.ZodType<Data>;
  describe(data: Data): Pick<NewJob<Data>, 'title' | 'device' | 'simulated'>;
  /** Asked once, as the job starts. */
  parentOf?(data: Data, actor: Actor, created?: string): string | undefined;
  /** Hears the data of a new job, and each change of it. */
  onData?(id: string, data: Data): Promise<void>;
}

interface Runner {
  run: RunningJob;
  silence: NodeJS.Timeout;
  end(outcome: Outcome): void;
}

/** Jobs that run outside the core. A runner that dies cannot say so, so one that falls silent is given up. */
export class ReportedJobs {
  private readonly kinds = new Map<string, { kind: ReportedKind<Fields>; jobs: JobsOfKind<Fields> }>();
  private readonly runners = new Map<string, Runner>();

  constructor(private readonly jobs: Jobs) {}

  define<Data extends Fields>(kind: ReportedKind<Data>): JobsOfKind<Data> {
    const jobs = this.jobs.define(kind);
    this.kinds.set(kind.name, { kind, jobs } as never);
    return jobs;
  }

  /** `times` are the runner's own, for a report that waited while no core ran. */
  async hear(report: JobReport, actor: Actor, times: { created?: string; sent?: string } = {}) {
    const { id, state, message, percent, lines } = report;
    const { kind, jobs } = this.kindOf(report);
    const data = validate(kind.data, report.data);
    const known = this.jobs.get(id);
    // A runner that was given up on may only have been slow, or the core was away. No other end can be undone.
    if (known && !isUnderWay(known) && (known.state !== 'interrupted' || state === 'interrupted'))
      return { cancel: known.state === 'cancelled' };

    const isNew = !this.runners.has(id);
    if (isNew) {
      const created = known?.created ?? times.created;
      const job = { id, created, data, ...kind.describe(data), parent: kind.parentOf?.(data, actor, created) };
      this.follow((work) => jobs.start(job, actor, work));
      if (known?.cancelling) void this.jobs.cancel(id);
    }
    const { run, silence } = this.runners.get(id)!;
    silence.refresh();
    const hasNewData = !sameValue(run.job.data, data);
    await Promise.all([run.stored, run.hasLog, hasNewData && run.save(data, kind.describe(data))]);
    if (isNew || hasNewData) await kind.onData?.(id, data);
    if (run.job.ended) return { cancel: run.job.state === 'cancelled' };
    for (const line of lines.slice(run.lines.length)) run.log(line);
    if (state === 'running') run.progress(message, percent);
    else
      await this.end(id, { state, message: state === 'interrupted' ? kind.interrupted : message, ended: times.sent });
    return { cancel: run.job.cancelling === true };
  }

  /** Ends a job for its runner, if it is still under way. */
  async end(id: string, outcome: Outcome): Promise<void> {
    const runner = this.runners.get(id);
    this.runners.delete(id);
    runner?.end(outcome);
    await runner?.run.ended;
  }

  giveUp(id: string): Promise<void> {
    const job = this.jobs.require(id);
    return this.end(id, { state: 'interrupted', message: this.kindOf(job).kind.interrupted, ended: job._updated });
  }

  /** No runner can answer once the core stops, so none is waited for. */
  async close(): Promise<void> {
    for (const [id, { run }] of this.runners) if (run.job.cancelling) await this.giveUp(id);
  }

  private kindOf({ id, kind }: { id: string; kind: string }) {
    const found = this.kinds.get(kind);
    if (!found) throw invalidFields({ kind: [`Must be one of: ${[...this.kinds.keys()].join(', ')}`] });
    if ((this.jobs.get(id)?.kind ?? kind) !== kind)
      throw new AppError(409, 'duplicate_id', `A job of another kind has the id "${id}".`);
    return found;
  }

  private follow(start: (work: () => Promise<Outcome>) => RunningJob): void {
    let end!: Runner['end'];
    const outcome = new Promise<Outcome>((resolve) => (end = resolve));
    // A cancel only asks: the job goes on until its runner says that it has stopped.
    const run = start(() =>
      unlessAborted(outcome, run.signal).catch((error: unknown) => (run.isSuspended ? Promise.reject(error) : outcome)),
    );
    const { id } = run.job;
    const silence = setTimeout(() => this.giveUp(id), GIVE_UP_MS);
    void run.ended.then(() => {
      clearTimeout(silence);
      if (this.runners.get(id)?.run === run) this.runners.delete(id);
    });
    this.runners.set(id, { run, silence, end });
  }
}
