import { randomUUID } from 'node:crypto';
import { AppError, notFound } from '@shared/api/errors';
import type { TaskRun } from '@shared/low-code/code-items';
import { Redactor } from '@shared/secrets/redactor';
import { hiddenBy } from '@shared/secrets/secret-fields';
import type { Services } from '../../../feature';
import { SYSTEM, type Actor } from '../../../store/record-source';
import type { Build } from '../../../user-code/compiler';
import { locatedMessage } from '../../../user-code/sandbox';
import { logLine, type Threads } from '../../../user-code/threads';
import type { ProbedRuns } from '../loop-probe';
import type { Cause, RunCauses } from './run-causes';
import type { RunHistory } from './run-history';

const MAX_RUNNING = 8;
const MAX_RUNNING_PER_TASK = 4;
const MAX_WAITING_PER_TASK = 200;
const MAX_LOG_LINES = 500;
const MAX_KEPT_LENGTH = 64 * 1024;

export interface RunRequest {
  task: string;
  build: Build;
  trigger: TaskRun['trigger'];
  actor: Actor;
  /** Whose rights its calls have, in place of an admin's. */
  caller?: Actor;
  input: { params: object; message?: object };
  /** The parameters for the history, with secrets masked. */
  shownParams: Record<string, unknown>;
  timeLimit: number;
  cause: Cause;
}

interface Active {
  run: TaskRun;
  request: RunRequest;
  cancel: AbortController;
  /** Present once it has its turn. */
  ended?: Promise<unknown>;
  settle(outcome: Promise<unknown>): void;
}

const cancelled = (message: string) => new AppError(409, 'cancelled', message);

/** Runs tasks, each in a thread of its own so that it can be ended at any moment. */
export class TaskRuns {
  private readonly active = new Map<string, Active>();
  private readonly heldTasks = new Set<string>();
  private readonly lastEnded = new Map<string, number>();
  private closed = false;

  constructor(
    private readonly services: Services,
    private readonly threads: Threads,
    private readonly causes: RunCauses,
    readonly history: RunHistory,
    private readonly onChange: (task: string) => void,
  ) {}

  /** A run that should have started goes into the history as failed. One that repeats the last does not, as they can flood. */
  refuse(task: string, trigger: TaskRun['trigger'], reason: string): void {
    const error = `Not started by its ${trigger}: ${reason}`;
    const run: TaskRun = {
      id: randomUUID(),
      task,
      trigger,
      user: SYSTEM.user,
      params: {},
      status: 'error',
      created: new Date().toISOString(),
      error,
      logs: [],
    };
    if (this.closed || this.history.repeats(run)) return;
    this.services.events.record(`tasks/error/${task}`, SYSTEM, { run: run.id, error });
    void this.history.keep({ ...run, number: this.history.countOf(task) }).then(() => this.onChange(task));
  }

  /** Ends all runs of a task, the waiting ones too. */
  async cancelAll(task: string, reason: string): Promise<void> {
    await Promise.all(this.activeOf(task).map(({ run }) => this.cancel(run.id, reason)));
  }

  /** What a `LoopProbe` needs of a task. */
  probed(task: string): ProbedRuns {
    return {
      idleMs: () => (this.runningOf(task) > 0 ? 0 : performance.now() - (this.lastEnded.get(task) ?? -Infinity)),
      hold: (isHeld) => {
        this.heldTasks[isHeld ? 'add' : 'delete'](task);
        this.startWaiting();
      },
      cancelWaiting: async (reason) => {
        const waiting = this.activeOf(task).filter(({ run }) => run.trigger === 'topic');
        await Promise.all(waiting.map(({ run }) => this.cancel(run.id, reason)));
        this.refuse(task, 'topic', reason);
      },
    };
  }

  runningOf(task: string): number {
    return this.activeOf(task).filter(({ run }) => run.status === 'running').length;
  }

  /** Oldest first, by their turns and not by a clock that may have been set back. */
  all(): TaskRun[] {
    const runs = [...this.history.table.values(), ...[...this.active.values()].map(({ run }) => run)];
    return [...new Map(runs.map((run) => [run.id, run])).values()];
  }

  read(id: string): TaskRun {
    const run = this.active.get(id)?.run ?? this.history.table.get(id);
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
      if (active.run.trigger === 'topic' && this.heldTasks.has(active.run.task)) continue;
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
    const number = this.history.nextNumber(task);
    const began = performance.now();
    run.status = 'running';
    const redactor = this.services.redactor.with(hiddenBy(request.shownParams, request.input.params));
    const tracing = this.causes.begin(task, request.cause);
    try {
      events.record(`tasks/run/${task}`, actor, { run: run.id, trigger });
      this.onChange(task);
      await this.history.store({ ...run, logs: [], number });
      const result = await this.runInThread(run, request, { ...tracing, redactor }, cancel.signal);
      Object.assign(run, { status: 'done', result: kept(result) });
      return result;
    } catch (error) {
      Object.assign(run, {
        status: cancel.signal.aborted ? 'cancelled' : 'error',
        error: redactor.text(locatedMessage(error)),
      });
      throw error;
    } finally {
      this.lastEnded.set(task, performance.now());
      run.durationMs = Math.round(performance.now() - began);
      events.record(`tasks/${run.error === undefined ? 'done' : 'error'}/${task}`, actor, {
        run: run.id,
        error: run.error,
      });
      await this.history.keep({ ...run, number });
      this.active.delete(run.id);
      this.onChange(task);
      this.startWaiting();
    }
  }

  private async runInThread(
    { logs }: TaskRun,
    { build, trigger, input, timeLimit, caller }: RunRequest,
    options: ReturnType<RunCauses['begin']> & { redactor: Redactor },
    signal: AbortSignal,
  ): Promise<unknown> {
    signal.throwIfAborted();
    const thread = await this.threads.start(build, {
      ...options,
      onLog(line) {
        if (logs.length < MAX_LOG_LINES) logs.push(line);
        else logs[MAX_LOG_LINES] ??= logLine('warn', `Only the first ${MAX_LOG_LINES} lines are kept.`);
      },
      onUncaught: (error) => thread.stop(error),
    });
    const stop = () => thread.stop(signal.reason as AppError | undefined);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    return thread.sandbox.call('run', [{ ...input, trigger }], timeLimit, caller).finally(stop);
  }
}

/** The history stays small; the caller of a run still gets the whole result. */
function kept<T>(value: T): T | { note: string } {
  return JSON.stringify(value ?? null).length <= MAX_KEPT_LENGTH ? value : { note: 'Too large to keep in the history' };
}
