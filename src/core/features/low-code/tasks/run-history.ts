import { randomUUID } from 'node:crypto';
import type { TaskRun } from '@shared/low-code/code-items';
import type { Services } from '../../../feature';
import type { Table } from '../../../store/table';
import type { NamedData } from '../code-kind';

const RUNS_KEPT_PER_TASK = 100;

/** A run's number counts the task's executions, so the count outlasts the history. */
type StoredRun = TaskRun & { number: number };

/** The stored runs of all tasks. */
export class RunHistory {
  private readonly counts = new Map<string, number>();
  /** By task: the run that was asked for last, of those that are done or failed. */
  private readonly latest = new Map<string, TaskRun>();

  private constructor(
    private readonly services: Services,
    readonly table: Table<StoredRun>,
  ) {
    this.count([...table.values()]);
  }

  static async open(services: Services): Promise<RunHistory> {
    const table = await services.store.table<StoredRun>('tasks.runs');
    const interrupted = [...table.values()].filter(({ status }) => status === 'running');
    await table.commit(() => ({
      put: interrupted.map((run) => ({ ...run, status: 'error' as const, error: 'Wirebench stopped during this run' })),
    }));
    return new RunHistory(services, table);
  }

  readonly data: NamedData = {
    keyOf: (task) => task,
    rowsOf: async (task) => [...this.table.values()].filter((run) => run.task === task),
    add: async (task, rows) => {
      // Under new ids, so that clearing the name that they had leaves them.
      const put = (rows as StoredRun[]).map((run) => ({ ...run, task, id: run.task === task ? run.id : randomUUID() }));
      await this.table.commit(() => ({ put }));
      this.count(put);
    },
    clear: async (task) => {
      await this.table.commit((draft) => ({
        drop: [...draft.values()].flatMap((run) => (run.task === task ? [run.id] : [])),
      }));
      this.counts.delete(task);
      this.latest.delete(task);
    },
  };

  countOf(task: string): number {
    return this.counts.get(task) ?? 0;
  }

  nextNumber(task: string): number {
    this.counts.set(task, this.countOf(task) + 1);
    return this.countOf(task);
  }

  /** Why the task's latest run failed or was not started. */
  lastErrorOf(task: string): string | undefined {
    return this.latest.get(task)?.error;
  }

  /** Whether the run only repeats the task's last error. That one then counts as the latest again. */
  repeats(run: TaskRun): boolean {
    if (this.lastErrorOf(run.task) !== run.error) return false;
    this.latest.set(run.task, run);
    return true;
  }

  /** For a run that has ended, which stands even if it cannot be stored. */
  keep(run: StoredRun): Promise<void> {
    this.count([run]);
    return this.store(run).catch((err: unknown) =>
      this.services.log.error({ err }, `Could not keep a run of ${run.task}`),
    );
  }

  store(run: StoredRun): Promise<void> {
    return this.table.commit((draft) => ({
      drop: [...draft.values()].flatMap(({ id, task, number }) =>
        task === run.task && number <= run.number - RUNS_KEPT_PER_TASK ? [id] : [],
      ),
      put: [run],
    }));
  }

  private count(runs: StoredRun[]): void {
    for (const run of runs) {
      this.counts.set(run.task, Math.max(run.number, this.countOf(run.task)));
      const { created = '', error } = this.latest.get(run.task) ?? {};
      const isLater = run.created > created || (run.created === created && error === undefined);
      if (isLater && run.status !== 'cancelled') this.latest.set(run.task, run);
    }
  }
}
