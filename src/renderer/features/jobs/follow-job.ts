import { unlessAborted } from '@shared/waiting';
import { isUnderWay, JOBS_TOPIC, jobTopic, type Job } from '@shared/jobs/job';
import { api } from '../../api/client';
import { subscribeToTopic, useTopic } from '../../api/live-bus';

export const cancelJob = (id: string) => api('POST jobs/:id/cancel', { params: { id } });

/** Yields at once, and again whenever the job may have changed since. A slow reader skips the changes between. */
export async function* changesOf(id: string, signal: AbortSignal): AsyncGenerator<void, never> {
  let wake = () => {};
  const unsubscribe = subscribeToTopic(jobTopic(id), () => wake());
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      yield;
      await unlessAborted(changed, signal);
    }
  } finally {
    unsubscribe();
  }
}

export async function untilJobEnds(id: string, signal: AbortSignal): Promise<void> {
  for await (const _ of changesOf(id, signal))
    if (!isUnderWay(await api('GET jobs/:id', { params: { id }, signal }))) return;
}

/** Hears jobs of one kind as they start, move on and end. It is called with none when some may have been missed. */
export function useJobChanges(kind: string, listener: (jobs: Job[]) => void): void {
  useTopic(JOBS_TOPIC, (messages, skipped) => {
    const jobs = messages.map(({ payload }) => JSON.parse(payload) as Job).filter((job) => job.kind === kind);
    if (jobs.length > 0) listener(jobs);
    if (messages.length === 0 || skipped > 0) listener([]);
  });
}
