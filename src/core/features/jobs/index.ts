import { setTimeout as sleep } from 'node:timers/promises';
import { describeEntity } from '@shared/entities/describe';
import { searchFieldsOf } from '@shared/entities/description';
import { cancellersOf, jobEntity, type Job } from '@shared/jobs/job';
import { queryItems } from '@shared/records/search';
import { requireAccess } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import { JobStore } from './job-store';
import { Jobs } from './jobs';
import { readReportFolder } from './report-folder';
import { ReportedJobs } from './reported-jobs';

export type { JobsOfKind } from './jobs';
export { LogBuffer } from './log-buffer';
export { reportThroughFolder } from './report-folder';
export { actorOf, type Outcome, type RunningJob } from './running-job';
export type { Jobs, ReportedJobs };

/** Long enough for a runner outside the core to hear of it, and to answer. */
const CANCEL_WAIT_MS = 3000;

/** The one list of long work. Other features define their kinds on it. */
export async function startJobs(context: FeatureContext) {
  const { services } = context;
  const jobs = new Jobs(new JobStore(await services.store.table<Job>('jobs'), services));
  const reported = new ReportedJobs(jobs);
  const searchFields = searchFieldsOf(describeEntity(jobEntity));

  // Not through `serve`, which would take the name "jobs" from an object of the user's.
  context.route('GET jobs', ({ query }) => queryItems(jobs.all(), query, searchFields));
  context.route('GET jobs/under-way', () => jobs.running().map(({ job }) => job));
  context.route('GET jobs/:id', ({ param }) => jobs.require(param('id')));
  context.route('GET jobs/:id/log', ({ param, query }) => jobs.logOf(param('id'), query.from));
  context.route('POST jobs/:id/cancel', async ({ param, actor, user }) => {
    const job = jobs.require(param('id'));
    requireAccess(cancellersOf(job), user);
    if (!job.ended) services.events.record(`jobs/cancel/${job.id}`, actor, { title: job.title });
    return Promise.race([jobs.cancel(job.id), sleep(CANCEL_WAIT_MS, job, { ref: false })]);
  });
  context.route('POST jobs/reports', ({ body, actor }) => reported.hear(body, actor));

  /** Started after every other feature, so that each kind is known, and work stops before what it stands on. */
  async function runJobs(last: FeatureContext): Promise<void> {
    last.onDispose(() => reported.close().then(() => jobs.suspend()));
    // A command that only works on the data leaves unfinished jobs to the app.
    if (!services.listening) return;
    await jobs.takeUp();
    last.onDispose(readReportFolder(last, reported));
  }

  return { jobs, reported, runJobs };
}
