import { SourceMap } from 'node:module';
import type { Worker } from 'node:worker_threads';
import { AppError, codeOf, messageOf, tooLarge } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';
import type { LogLine } from '@shared/low-code/code-items';
import { parseJson } from '../http/parse-json';
import type { Actor } from '../store/record-source';
import { CodeError } from './code-error';
import type { Build } from './compiler';
import type { Failure, Frame, SandboxSetup } from './protocol';
import { MEMORY_MEGABYTES, type Workers } from './workers';

const SCRIPT_NAME = 'wirebench-user-code.js';
const OUT_OF_MEMORY = `It used more than ${MEMORY_MEGABYTES} MB of memory`;

/** What the `wirebench` module can ask of the core, by method name. */
export type HostCalls = Record<string, (...args: never[]) => unknown>;

export interface SandboxOptions {
  workers: Workers;
  runtimeCode: string;
  build: Build;
  filesFolder: string;
  /** Without them the file is only read for its settings. */
  hostCalls?(caller?: Actor): HostCalls;
  onLog?(line: LogLine): void;
  /** An error outside any call, such as in a timer. The thread goes on. */
  onUncaught?(error: AppError): void;
  /** The thread ended without being told to. */
  onDeath?(error: AppError): void;
}

/** One user file in a thread of its own. Whatever it does, stopping the thread ends it, with its timers and memory. */
export class Sandbox {
  private readonly worker: Worker;
  private readonly openCalls = new Map<number, { resolve(value: unknown): void; reject(error: unknown): void }>();
  private lastCallId = 0;
  private ended?: AppError;

  constructor(private readonly options: SandboxOptions) {
    const { workers, runtimeCode, build, filesFolder, hostCalls } = options;
    const setup: SandboxSetup = {
      code: build.code,
      scriptName: SCRIPT_NAME,
      filesFolder,
      memoryBytes: MEMORY_MEGABYTES * 2 ** 20,
      probing: !hostCalls,
    };
    this.worker = workers.run(runtimeCode, setup);
    this.worker.on('message', (frame: Frame) => this.ended || this.receive(frame));
    this.worker.on('error', (error) => {
      this.die(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? OUT_OF_MEMORY : messageOf(error));
    });
    this.worker.on('exit', (code) => this.die(`It called process.exit(${code})`));
  }

  get hasEnded(): boolean {
    return this.ended !== undefined;
  }

  get callsUnderWay(): number {
    return this.openCalls.size;
  }

  /** With a `caller`, what the code then asks of the core is checked against that caller's rights. */
  call<T>(method: string, args: unknown[] = [], timeLimitSeconds?: number, caller?: Actor): Promise<T> {
    if (this.ended) return Promise.reject(this.ended);
    const id = ++this.lastCallId;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<T>((resolve, reject) => {
      this.openCalls.set(id, { resolve, reject });
      if (timeLimitSeconds) {
        timer = setTimeout(
          () => reject(this.errorOf({ message: `It did not finish within ${timeLimitSeconds} s` }, 504)),
          timeLimitSeconds * 1000,
        );
      }
      this.send({ kind: 'call', id, method, json: JSON.stringify(args), caller });
    }).finally(() => {
      clearTimeout(timer);
      this.openCalls.delete(id);
    });
  }

  /** Calls that are under way fail with the reason. */
  stop(reason = new AppError(503, 'reloaded', 'This code was replaced or stopped while it ran. Try again.')): void {
    if (this.ended) return;
    this.ended = reason;
    for (const { reject } of this.openCalls.values()) reject(reason);
    // Not awaited: a thread that is blocked inside a system call ends only when that returns.
    void this.worker.terminate();
    this.worker.unref();
  }

  /** Ends the thread as a failure of the code. */
  die(message: string): void {
    if (this.ended) return;
    const error = this.errorOf({ message });
    this.stop(error);
    this.options.onDeath?.(error);
  }

  private send(frame: Frame): void {
    this.worker.postMessage(frame);
  }

  private receive(frame: Frame): void {
    if (frame.kind === 'log')
      return this.options.onLog?.({ at: new Date().toISOString(), level: frame.level, text: frame.text });
    if (frame.kind === 'uncaught') return this.options.onUncaught?.(this.errorOf(frame.failure));
    if (frame.kind === 'outOfMemory') return this.die(OUT_OF_MEMORY);
    if (frame.kind === 'call') return void this.answer(frame);
    const call = this.openCalls.get(frame.id);
    try {
      if (frame.failure) throw this.errorOf(frame.failure);
      call?.resolve(frame.json === undefined ? undefined : valueOf(frame.json));
    } catch (error) {
      call?.reject(error);
    }
  }

  private async answer({ id, method, json, caller }: Extract<Frame, { kind: 'call' }>): Promise<void> {
    try {
      const result = await this.options.hostCalls!(caller)[method]!(...(valueOf(json) as never[]));
      this.send({ kind: 'answer', id, json: JSON.stringify(result) });
    } catch (error) {
      const known = error instanceof AppError && {
        status: error.status,
        code: error.code,
        fieldErrors: error.extra.fieldErrors,
      };
      this.send({ kind: 'answer', id, failure: { message: messageOf(error), ...known } });
    }
  }

  private errorOf({ message, stack = '', status, code = 'refused', fieldErrors }: Failure, ownStatus = 500): AppError {
    const { path, sourceMap } = this.options.build;
    const [, line, column] = new RegExp(`${SCRIPT_NAME}:(\\d+):(\\d+)`).exec(stack) ?? [];
    const origin = line ? new SourceMap(JSON.parse(sourceMap)).findEntry(Number(line) - 1, Number(column) - 1) : {};
    const place = 'originalSource' in origin ? (origin as { originalSource: string; originalLine: number }) : undefined;
    const located = new CodeError(
      { message, path: place?.originalSource ?? path, line: place && place.originalLine + 1 },
      ownStatus,
    );
    // A refusal is an answer for the caller, who need not see where it was made.
    const isRefusal = Number.isInteger(status) && status! >= 400 && status! <= 599;
    return isRefusal
      ? Object.assign(new AppError(status!, code, message, { fieldErrors }), { cause: located })
      : located;
  }
}

function valueOf(json: string): unknown {
  if (json.length > limits.jsonBodyBytes)
    throw tooLarge(`User code may hand over at most ${inMegabytes(limits.jsonBodyBytes)} of JSON at once`);
  return parseJson(json, 'The value');
}

/** An error's message with its place in the user's file, for whoever wrote it. */
export const locatedMessage = (error: unknown) =>
  messageOf(error instanceof Error && error.cause instanceof CodeError ? error.cause : error);
