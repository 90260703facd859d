import { randomUUID } from 'node:crypto';
import { AppError, notFound } from '@shared/errors';
import type { TaskRun } from '@shared/low-code/code-items';
import type { Services } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { Table } from '../../store/table';
import type { Build } from '../../user-code/compiler';
import { locatedMessage } from '../../user-code/sandbox';
import { logLine, type Threads } from '../../user-code/threads';

const MAX_RUNNING = 8;
const MAX_RUNNING_PER_TASK = 4;
const MAX_WAITING_PER_TASK = 200;
const RUNS_KEPT_PER_TASK = 100;
const MAX_LOG_LINES = 500;
const MAX_KEPT_LENGTH = 64 * 1024;

export interface RunRequest {
  task: string;
  build: Build;
  trigger: TaskRun['trigger'];
  actor: Actor;
  input: { params: object; message?: object };
  /** The parameters for the history, with secrets masked. */
  shownParams: Record<string, unknown>;
  timeLimit: number;
}

interface Active {
  run: TaskRun;
  request: RunRequest;
  cancel: AbortController;
  /** Present once it has its turn. */
  ended?: Promise<unknown>;
  settle(outcome: Promise<unknown>): void;
}

/** A run's number counts the task's executions, so the count outlasts the history. */
export type StoredRun = TaskRun & { number: number };

const cancelled = (message: string) => new AppError(409, 'cancelled', message);

/** Runs tasks, each in a thread of its own so that it can be ended at any moment, and keeps their history. */
export class TaskRuns {
  private readonly active = new Map<string, Active>();
  private readonly counts = new Map<string, number>();
  private closed = false;

  private constructor(
    private readonly services: Services,
    private readonly threads: Threads,
    private readonly table: Table<StoredRun>,
    private readonly onChange: (task: string) => void,
  ) {
    for (const { task, number } of table.values()) this.counts.set(task, Math.max(number, this.countOf(task)));
  }

  static async open(services: Services, threads: Threads, onChange: (task: string) => void): Promise<TaskRuns> {
    const table = await services.store.table<StoredRun>('tasks.runs');
    const interrupted = [...table.values()].filter(({ status }) => status === 'running');
    await table.commit(() => ({
      put: interrupted.map((run) => ({ ...run, status: 'error' as const, error: 'Wirebench stopped during this run' })),
    }));
    return new TaskRuns(services, threads, table, onChange);
  }

  countOf(task: string): number {
    return this.counts.get(task) ?? 0;
  }

  runningOf(task: string): number {
    return this.activeOf(task).filter(({ run }) => run.status === 'running').length;
  }

  /** Oldest first. */
  all(): TaskRun[] {
    return [
      ...[...this.table.values()].filter(({ id }) => !this.active.has(id)),
      ...[...this.active.values()].map(({ run }) => run),
    ].sort((a, b) => a.created.localeCompare(b.created));
  }

  read(id: string): TaskRun {
    const run = this.active.get(id)?.run ?? this.table.get(id);
    if (!run) throw notFound(`There is no run "${id}"`);
    return run;
  }

  /** `outcome` is the task's result, or its failure. */
  start(request: RunRequest): { run: TaskRun; outcome: Promise<unknown> } {
    const { task, trigger, actor, shownParams } = request;
    if (this.closed || this.activeOf(task).length >= MAX_WAITING_PER_TASK) {
      throw new AppError(
        429,
        'too_many_runs',
        `${MAX_WAITING_PER_TASK} runs of "${task}" are waiting already. Try again later.`,
      );
    }
    const run: TaskRun = {
      id: randomUUID(),
      task,
      trigger,
      user: actor.user,
      params: kept(shownParams),
      status: 'waiting',
      created: new Date().toISOString(),
      logs: [],
    };
    const outcome = new Promise<unknown>((settle) =>
      this.active.set(run.id, { run, request, cancel: new AbortController(), settle }),
    );
    outcome.catch(() => {});
    this.startWaiting();
    return { run, outcome };
  }

  async cancel(id: string, reason = 'The run was cancelled'): Promise<void> {
    const active = this.active.get(id);
    if (!active) throw new AppError(409, 'not_running', `This run has ended already (${this.read(id).status}).`);
    active.cancel.abort(cancelled(reason));
    if (!active.ended) this.begin(active);
    await active.ended;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.active.keys()].map((id) => this.cancel(id, 'Wirebench stopped during this run')));
  }

  private activeOf(task: string): Active[] {
    return [...this.active.values()].filter(({ run }) => run.task === task);
  }

  private startWaiting(): void {
    const running = [...this.active.values()].filter(({ ended }) => ended).map(({ run }) => run.task);
    for (const active of this.active.values()) {
      if (this.closed || running.length >= MAX_RUNNING) return;
      if (active.ended || running.filter((task) => task === active.run.task).length >= MAX_RUNNING_PER_TASK) continue;
      running.push(active.run.task);
      this.begin(active);
    }
  }

  private begin(active: Active): void {
    const outcome = this.execute(active);
    active.ended = outcome.catch(() => {});
    active.settle(outcome);
  }

  private async execute({ run, request, cancel }: Active): Promise<unknown> {
    const { task, actor, trigger } = request;
    const { events } = this.services;
    const number = this.countOf(task) + 1;
    const began = performance.now();
    this.counts.set(task, number);
    run.status = 'running';
    try {
      events.record(`tasks/run/${task}`, actor, { run: run.id, trigger });
      this.onChange(task);
      await this.store({ ...run, logs: [], number });
      const result = await this.runInThread(run, request, cancel.signal);
      Object.assign(run, { status: 'done', result: kept(result) });
      return result;
    } catch (error) {
      Object.assign(run, { status: cancel.signal.aborted ? 'cancelled' : 'error', error: locatedMessage(error) });
      throw error;
    } finally {
      run.durationMs = Math.round(performance.now() - began);
      events.record(`tasks/${run.error === undefined ? 'done' : 'error'}/${task}`, actor, {
        run: run.id,
        error: run.error,
      });
      await this.store({ ...run, number }).catch((err: unknown) =>
        this.services.log.error({ err }, `Could not keep a run of ${task}`),
      );
      this.active.delete(run.id);
      this.onChange(task);
      this.startWaiting();
    }
  }

  private async runInThread(
    { logs }: TaskRun,
    { task, build, trigger, input, timeLimit }: RunRequest,
    signal: AbortSignal,
  ): Promise<unknown> {
    signal.throwIfAborted();
    const thread = await this.threads.start(build, {
      actor: { user: `task:${task}`, from: 'code' },
      onLog(line) {
        if (logs.length < MAX_LOG_LINES) logs.push(line);
        else logs[MAX_LOG_LINES] ??= logLine('warn', `Only the first ${MAX_LOG_LINES} lines are kept.`);
      },
      onUncaught: (error) => thread.stop(error),
    });
    const stop = () => thread.stop(signal.reason as AppError | undefined);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    return thread.sandbox.call('run', [{ ...input, trigger }], timeLimit).finally(stop);
  }

  private store(run: StoredRun): Promise<void> {
    return this.table.commit((draft) => ({
      drop: [...draft.values()].flatMap(({ id, task, number }) =>
        task === run.task && number <= run.number - RUNS_KEPT_PER_TASK ? [id] : [],
      ),
      put: [run],
    }));
  }
}

/** The history stays small; the caller of a run still gets the whole result. */
function kept<T>(value: T): T | { note: string } {
  return JSON.stringify(value ?? null).length <= MAX_KEPT_LENGTH ? value : { note: 'Too large to keep in the history' };
}
