import { AppError } from '@shared/api/errors';
import type { LogLine } from '@shared/low-code/code-items';
import { Redactor } from '@shared/secrets/redactor';
import type { Services } from '../feature';
import type { Actor } from '../store/record-source';
import type { Build, Compiler } from './compiler';
import { hostCallsFor, type UserMessage } from './host-calls';
import { locatedMessage, Sandbox, type SandboxOptions } from './sandbox';
import { Workers } from './workers';

const LOAD_LIMIT_SECONDS = 10;
const MAX_WAITING_MESSAGES = 5000;

export interface Thread {
  sandbox: Sandbox;
  stop(reason?: AppError): void;
}

type ThreadOptions = Pick<SandboxOptions, 'onUncaught' | 'onDeath'> & {
  actor: Actor;
  /** For its log, if it is given secrets that are not stored. */
  redactor?: Redactor;
  onLog(line: LogLine): void;
  onPublish?(topic: string, text: string): void;
};

export const logLine = (level: LogLine['level'], text: string): LogLine => ({
  at: new Date().toISOString(),
  level,
  text,
});

/** Starts user files in threads. */
export class Threads {
  readonly workers = new Workers();

  constructor(
    private readonly services: Services,
    private readonly compiler: Compiler,
  ) {}

  /** Runs a file's top level, cut off from the core, for the settings in its default export. */
  async probe(build: Build): Promise<{ settings: unknown; leftRunning: boolean }> {
    const sandbox = new Sandbox({
      workers: this.workers,
      runtimeCode: await this.compiler.runtimeCode(),
      build,
      filesFolder: this.compiler.filesFolder,
    });
    return sandbox
      .call<{ settings: unknown; leftRunning: boolean }>('describe', [], LOAD_LIMIT_SECONDS)
      .finally(() => sandbox.stop());
  }

  async start(build: Build, options: ThreadOptions): Promise<Thread> {
    const { actor, onPublish, onUncaught, onDeath, redactor = this.services.redactor } = options;
    const onLog = (line: LogLine) => options.onLog({ ...line, text: redactor.text(line.text) });
    const runtimeCode = await this.compiler.runtimeCode();
    let overflowing = false;
    function deliver(handlerId: number, message: UserMessage) {
      const full = sandbox.callsUnderWay >= MAX_WAITING_MESSAGES;
      if (full && !overflowing)
        onLog(logLine('warn', 'Messages come faster than they are handled, so some are skipped.'));
      overflowing = full || (overflowing && sandbox.callsUnderWay > 0);
      if (full) return;
      sandbox.call('deliver', [handlerId, message]).catch((error: unknown) => {
        if (!(error instanceof AppError && error.code === 'reloaded')) onLog(logLine('error', locatedMessage(error)));
      });
    }
    const host = hostCallsFor(this.services, actor, deliver, onPublish);
    const sandbox: Sandbox = new Sandbox({
      workers: this.workers,
      runtimeCode,
      build,
      filesFolder: this.compiler.filesFolder,
      hostCalls: host.callsFor,
      onLog,
      onUncaught,
      onDeath(error) {
        host.close();
        onDeath?.(error);
      },
    });
    return {
      sandbox,
      stop(reason) {
        host.close();
        sandbox.stop(reason);
      },
    };
  }
}
