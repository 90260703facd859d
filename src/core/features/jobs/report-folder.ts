import { existsSync, mkdirSync, watch } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import { codeOf } from '@shared/api/errors';
import { GIVE_UP_MS, jobReportSchema, type SendReport } from '@shared/jobs/report';
import type { FeatureContext } from '../../feature';
import { renameWithRetries } from '../../store/durable-files';
import { jobFolderOf } from './job-store';
import type { ReportedJobs } from './reported-jobs';

// A command has no sign-in, and must not hold the data folder, which the app or another command may want at any
// time. So it leaves its reports as files, which a core reads at once or at its next start.

const REPORT = '.report';
const CANCEL = '.cancel';
const LITTER_MS = 24 * 3600_000;
const COMMAND_LINE = { user: 'system', from: 'cli' };

const reportFolderOf = (dataFolder: string) => join(jobFolderOf(dataFolder), 'reports');
const fileSchema = z.object({ created: z.iso.datetime(), sent: z.iso.datetime(), report: jobReportSchema });

/** The command's side, for one job. Its files sort by when their jobs began. */
export function reportThroughFolder(dataFolder: string): SendReport {
  const folder = reportFolderOf(dataFolder);
  const created = new Date().toISOString();
  return async (report) => {
    const base = join(folder, `${Date.parse(created)}-${report.id}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(`${base}.tmp`, JSON.stringify({ created, sent: new Date().toISOString(), report }));
    await renameWithRetries(`${base}.tmp`, base + REPORT);
    return { cancel: existsSync(base + CANCEL) };
  };
}

/** The core's side. Gives the function that stops it. */
export function readReportFolder({ services: { paths, log } }: FeatureContext, reported: ReportedJobs) {
  const folder = reportFolderOf(paths.data);
  const reading = new PQueue({ concurrency: 1 });
  const warn = (err: unknown) => log.warn({ err }, "Could not read a command's report of its job");
  let isStopped = false;

  async function take(base: string): Promise<void> {
    // Moved aside first, so that a report which is written meanwhile is not removed unread.
    const taken = `${base}.taken`;
    await renameWithRetries(base + REPORT, taken).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
    try {
      const { report, ...times } = fileSchema.parse(JSON.parse(await readFile(taken, 'utf8')));
      const hasVanished = report.state === 'running' && Date.now() - Date.parse(times.sent) > GIVE_UP_MS;
      const state = hasVanished ? 'interrupted' : report.state;
      const { cancel } = await reported.hear({ ...report, state }, COMMAND_LINE, times);
      if (state !== 'running') await rm(base + CANCEL, { force: true });
      else if (cancel) await writeFile(base + CANCEL, '');
    } finally {
      await rm(taken, { force: true });
    }
  }

  async function takeAll(): Promise<void> {
    const names = await readdir(folder);
    // What a command that was killed left behind.
    const isLitter = (name: string) => /\.(tmp|cancel)$/.test(name) && parseInt(name) < Date.now() - LITTER_MS;
    for (const name of names.filter(isLitter)) await rm(join(folder, name), { force: true });
    const bases = names.flatMap((name) => /^(.+)\.(?:report|taken)$/.exec(name)?.[1] ?? []);
    for (const base of new Set(bases.sort())) if (!isStopped) await take(join(folder, base)).catch(warn);
  }
  const look = () => void (reading.size === 0 && !isStopped && reading.add(takeAll).catch(warn));

  let watcher: ReturnType<typeof watch> | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    watcher = watch(folder, { persistent: false }, look).on('error', warn);
  } catch (error) {
    warn(error);
  }
  look();
  return () => {
    isStopped = true;
    watcher?.close();
    return reading.onIdle();
  };
}
