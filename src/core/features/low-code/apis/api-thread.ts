import type { Actor } from '../../../store/record-source';
import { problemOf } from '../../../user-code/code-error';
import type { Build } from '../../../user-code/compiler';
import { locatedMessage } from '../../../user-code/sandbox';
import { logLine, type Thread, type Threads } from '../../../user-code/threads';
import type { Reporter } from '../code-kind';

const CALL_LIMIT_SECONDS = 30;
const STALL_LIMIT_SECONDS = 5;
const PING_MS = 1000;
const MAX_DEATHS = 3;
const DEATH_WINDOW_MS = 60_000;

/** An API's thread. One that stalls or exits is started again, until it has done so too often. */
export class ApiThread {
  private thread: Promise<Thread>;
  private deaths: number[] = [];
  private stopped = false;

  constructor(
    private readonly threads: Threads,
    private readonly build: Build,
    private readonly actor: Actor,
    private readonly reporter: Reporter,
  ) {
    this.thread = this.start();
  }

  async call<T>(method: string, args: unknown[], caller?: Actor): Promise<T> {
    return (await this.thread).sandbox.call<T>(method, args, CALL_LIMIT_SECONDS, caller);
  }

  /** Resolves once `setup` has begun, and what it subscribed to at once is heard. */
  async begun(): Promise<void> {
    await (await this.thread).sandbox.call('ping').catch(() => {});
  }

  async stop(): Promise<void> {
    this.stopped = true;
    (await this.thread.catch(() => undefined))?.stop();
  }

  private async start(): Promise<Thread> {
    const { log, fail } = this.reporter;
    const logError = (error: unknown) => log(logLine('error', locatedMessage(error)));
    const thread = await this.threads.start(this.build, {
      actor: this.actor,
      onLog: log,
      onUncaught: logError,
      onDeath: (error) => {
        logError(error);
        this.deaths = [...this.deaths.filter((at) => at > Date.now() - DEATH_WINDOW_MS), Date.now()];
        const problem = problemOf(error, this.build.path);
        if (this.deaths.length >= MAX_DEATHS)
          fail({
            ...problem,
            message: `${problem.message}, and was stopped for failing again and again. Save the file to start it`,
          });
        else if (!this.stopped) this.thread = this.start();
      },
    });
    thread.sandbox.call('setup').catch((error: unknown) => {
      if (thread.sandbox.hasEnded) return;
      logError(error);
      fail(problemOf(error instanceof Error ? (error.cause ?? error) : error, this.build.path));
    });
    this.watch(thread);
    return thread;
  }

  /** Counts unanswered checks and not elapsed time, so that a computer that slept is not taken for a stalled thread. */
  private watch({ sandbox }: Thread): void {
    let unanswered = 0;
    const timer = setInterval(() => {
      if (sandbox.hasEnded) return clearInterval(timer);
      if (unanswered++ === 0)
        sandbox.call('ping').then(
          () => (unanswered = 0),
          () => {},
        );
      else if (unanswered > STALL_LIMIT_SECONDS)
        sandbox.die(`It kept its thread busy for over ${STALL_LIMIT_SECONDS} s`);
    }, PING_MS).unref();
  }
}
