import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { ChangeKind } from '@shared/broker/topics';
import { isUnderWay, jobEntity, type Job, type LogPage } from '@shared/jobs/job';
import { Redactor } from '@shared/secrets/redactor';
import { notify } from '../../events/notify';
import type { Services } from '../../feature';
import { logFolderOf } from '../../log';
import { readIfPresent, replaceFile } from '../../store/durable-files';
import type { Table } from '../../store/table';
import { LogBuffer } from './log-buffer';

export const jobFolderOf = (dataFolder: string) => join(logFolderOf(dataFolder), 'jobs');

/** Jobs and their logs, on disk and on the bus. A disk that refuses is logged, and stops no work. */
export class JobStore {
  /** Oldest first. Ahead of the table, which gets no mere progress. */
  readonly byId: Map<string, Job>;
  private readonly logFiles = new PQueue({ concurrency: 1 });
  private readonly folder: string;

  constructor(
    private readonly table: Table<Job>,
    private readonly services: Services,
  ) {
    this.folder = jobFolderOf(services.paths.data);
    const stored = [...table.values()].sort((a, b) => a.created.localeCompare(b.created));
    this.byId = new Map(stored.map((job) => [job.id, { ...job }]));
  }

  get redactor(): Redactor {
    return this.services.redactor;
  }

  add(job: Job): Promise<void> {
    const earlier = this.byId.get(job.id);
    // A resumed job keeps its place.
    if (earlier?.created !== job.created) this.byId.delete(job.id);
    this.byId.set(job.id, job);
    this.announce(job, earlier ? 'update' : 'create');
    return this.save(job);
  }

  save(job: Job): Promise<void> {
    return this.table.commit(() => ({ put: [{ ...job }] })).catch(this.warn);
  }

  announce(job: Job, change: ChangeKind = 'update'): void {
    notify(this.services, jobEntity.name, change, job.id, JSON.stringify(job));
  }

  /** Forgets all but the newest ended jobs of a kind. */
  async prune(kind: string, kept: number): Promise<void> {
    const old = [...this.byId.values()].filter((job) => job.kind === kind && !isUnderWay(job)).slice(0, -kept);
    if (old.length === 0) return;
    for (const job of old) {
      this.byId.delete(job.id);
      this.announce(job, 'delete');
    }
    const removals = old.map((job) => this.logFiles.add(() => rm(this.logFileOf(job.id), { force: true })));
    await Promise.all([...removals, this.table.commit(() => ({ drop: old.map(({ id }) => id) }))]).catch(this.warn);
  }

  saveLog(id: string, log: LogBuffer): Promise<void> {
    const write = async () => {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await replaceFile(this.logFileOf(id), JSON.stringify(log.from(0)));
    };
    return this.logFiles.add(write).catch(this.warn);
  }

  /** Logs are not backed up, so a job may have lost its own. */
  async readLog(id: string): Promise<LogBuffer> {
    try {
      const text = await this.logFiles.add(() => readIfPresent(this.logFileOf(id)));
      return new LogBuffer(text && (JSON.parse(String(text)) as LogPage));
    } catch (error) {
      this.warn(error);
      return new LogBuffer();
    }
  }

  readonly warn = (err: unknown) => this.services.log.warn({ err }, 'Could not keep a job');

  private logFileOf(id: string): string {
    return join(this.folder, `${encodeURIComponent(id)}.json`);
  }
}
