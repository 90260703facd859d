import { flashJobSchema, type FlashRecord } from '@shared/entities/flash';
import { tallyOf, verdictsOf, type EndedAttempt } from '@shared/flasher/batch-tally';
import type { Job } from '@shared/jobs/job';
import { sha256Of } from '../../sha256';
import type { Actor } from '../../store/record-source';
import type { Jobs, JobsOfKind, Outcome, RunningJob } from '../jobs';

interface BatchData {
  batch: string;
}

const RESULTS = { succeeded: 'written', cancelled: 'cancelled' } as const;

/** A batch is a job for as long as one of its boards is worked on, and again when the next is plugged in. */
export class Batches {
  private readonly batches: JobsOfKind<BatchData>;
  private readonly onNewPart = new Map<string, () => void>();

  constructor(
    private readonly jobs: Jobs,
    private readonly flashLog: { all(): FlashRecord[] },
  ) {
    this.batches = jobs.define({ name: 'batch', interrupted: 'Wirebench stopped while boards were being flashed.' });
  }

  /** Gives the id of the batch's job, for a part that is started at once. */
  join(batch: string, actor: Actor, created?: string): string {
    const id = `batch-${sha256Of(batch).slice(0, 16)}`;
    if (!this.batches.running().some(({ job }) => job.id === id))
      this.batches.start({ id, created, title: `Batch ${batch}`, data: { batch } }, actor, (run) => this.follow(run));
    this.onNewPart.get(id)?.();
    return id;
  }

  private async follow(run: RunningJob<BatchData>): Promise<Outcome> {
    const { id } = run.job;
    const partsUnderWay = () => this.jobs.partsUnderWay(id);
    for (let parts = partsUnderWay(); parts.length > 0 && !run.isSuspended; parts = partsUnderWay()) {
      const flashing = parts.filter(({ job }) => job.kind === 'flash').length;
      const attempts = this.attemptsOf(run.job);
      const done = verdictsOf(attempts).filter((verdict) => verdict !== 'checking').length;
      const message = [flashing > 0 && `${flashing} under way`, tallyOf(attempts)].filter(Boolean).join(', ');
      run.progress(message, (100 * done) / (done + parts.length));
      const newPart = new Promise<void>((resolve) => this.onNewPart.set(id, resolve));
      await Promise.race([newPart, ...parts.map(({ ended }) => ended)]);
    }
    this.onNewPart.delete(id);
    if (run.isSuspended) run.signal.throwIfAborted();

    const attempts = this.attemptsOf(run.job);
    const verdicts = verdictsOf(attempts);
    const ends = this.partsOf(id).sort((a, b) => a.ended!.localeCompare(b.ended!));
    const last = ends.at(-1);
    const isCancelled = run.signal.aborted || verdicts.every((verdict) => verdict === 'cancelled');
    const failure = last?.state === 'interrupted' ? 'interrupted' : 'failed';
    const state = isCancelled ? 'cancelled' : verdicts.includes('failed') ? failure : 'succeeded';
    return { state, message: tallyOf(attempts), ended: last?.ended };
  }

  private partsOf(id: string): Job[] {
    return this.jobs.all().filter(({ parent, ended }) => parent === id && ended);
  }

  /** Newest first. The command line's flashes are in no log, so their jobs speak for them. */
  private attemptsOf({ id, data: { batch } }: Job<BatchData>): EndedAttempt[] {
    const logged = this.flashLog.all().filter((flash) => flash.batch === batch);
    const ids = new Set(logged.map((flash) => flash.id));
    const others = this.partsOf(id)
      .filter((job) => job.kind === 'flash' && !ids.has(job.id))
      .map(({ state, data }) => ({
        ...flashJobSchema.parse(data),
        result: state === 'succeeded' || state === 'cancelled' ? RESULTS[state] : ('failed' as const),
      }));
    return [...logged, ...others].reverse();
  }
}
