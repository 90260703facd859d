import { flashJobSchema, type FlashJobData, type FlashRecord, type FlashReport } from '@shared/entities/flash';
import { isUnderWay, type Job } from '@shared/jobs/job';
import { capitalise } from '@shared/text/capitalise';
import type { Actor } from '../../store/record-source';
import { actorOf, type ReportedJobs } from '../jobs';
import type { Batches } from './batches';

interface FlashLog {
  has(id: string): boolean;
  add(report: FlashReport & { id: string }, actor: Actor): Promise<unknown>;
}

const INTERRUPTED =
  'Interrupted: the app or the page closed during the flash. The board may be partly written, so flash it again.';

export const wasGivenUp = (entry?: { error?: string }) => entry?.error === INTERRUPTED;

function titleOf({ action, device, file, port }: FlashJobData): string {
  if (action === 'flash') return `Flash ${device ?? file ?? 'the board'} on ${port}`;
  return `${action === 'erase' ? 'Erase' : 'Back up'} the board on ${port}`;
}

const interruptedEntry = ({ id, created, ended, data }: Job<FlashJobData>): FlashReport & { id: string } => {
  const { action: _action, file: _file, logged: _logged, ...report } = data;
  const seconds = data.seconds ?? Math.max(0, Date.parse(ended!) - Date.parse(created)) / 1000;
  return { ...report, id, seconds, result: 'failed', error: INTERRUPTED };
};

/** Work on a board by cable, which runs where the port is. It is never resumed: another board may be there by then. */
export function defineFlashJobs(reported: ReportedJobs, batches: Batches, flashLog: FlashLog) {
  const jobs = reported.define<FlashJobData>({
    name: 'flash',
    kept: 1000,
    data: flashJobSchema,
    interrupted: 'The app, the page or the command closed before it had ended. A flash may be partly written.',
    describe: (data) => ({ title: titleOf(data), device: data.device, simulated: data.simulated }),
    parentOf: ({ batch }, actor, created) => (batch ? batches.join(batch, actor, created) : undefined),
    async onData(id, { mac, logged }) {
      // A board takes one flash at a time, and the one that died must be logged before its retry.
      for (const { job } of mac && logged ? jobs.running() : [])
        if (job.id !== id && job.data.logged && job.data.mac === mac) await reported.giveUp(job.id);
    },
    async onEnd(job) {
      if (job.state === 'interrupted' && job.data.logged && !flashLog.has(job.id))
        await flashLog.add(interruptedEntry(job), actorOf(job));
    },
  });

  return {
    async stillUnderWay({ id, ...data }: Omit<FlashReport, 'result'> & { id: string }, actor: Actor): Promise<void> {
      if (flashLog.has(id)) return;
      await reported.hear({ id, kind: 'flash', state: 'running', message: '', lines: [], data }, actor);
    },

    /** A flasher's entry in the log is its last word. */
    async endAs({ id, result, error }: FlashRecord, actor: Actor): Promise<void> {
      const job = jobs.get(id);
      if (!job) return;
      const state = result === 'written' || result === 'erased' ? 'succeeded' : result;
      const message = error ?? ((isUnderWay(job) && state === 'succeeded' && job.message) || `${capitalise(result)}.`);
      await reported.hear({ id, kind: 'flash', state, message, lines: [], data: job.data }, actor);
    },
  };
}
