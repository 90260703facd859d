import { Worker } from 'node:worker_threads';
import type { SandboxSetup } from './protocol';

export const MEMORY_MEGABYTES = 256;
/** A changed API is first read for its settings in one thread, and then run in another. */
const SPARES = 2;
const SPARES_KEPT_MS = 2000;

const WAIT_FOR_PROGRAM = `{
  const { parentPort, workerData } = require('node:worker_threads');
  parentPort.once('message', ({ program, setup }) => {
    Object.assign(workerData, setup);
    require('node:vm').runInThisContext(program);
  });
}`;

const newWorker = () =>
  new Worker(WAIT_FOR_PROGRAM, {
    eval: true,
    workerData: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MEGABYTES },
  });

/** Fresh threads. Starting one takes longer than compiling a file, so it can begin before the code is known. */
export class Workers {
  private readonly spares = new Set<Worker>();
  private expiry?: NodeJS.Timeout;

  startSpares(): void {
    while (this.spares.size < SPARES) {
      const spare = newWorker();
      this.spares.add(spare.on('error', () => this.spares.delete(spare)));
    }
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.stopSpares(), SPARES_KEPT_MS);
  }

  stopSpares(): void {
    clearTimeout(this.expiry);
    for (const spare of this.spares) void spare.terminate();
    this.spares.clear();
  }

  run(program: string, setup: SandboxSetup): Worker {
    const [worker = newWorker()] = this.spares;
    this.spares.delete(worker);
    // oxlint-disable-next-line unicorn/require-post-message-target-origin
    worker.postMessage({ program, setup });
    return worker;
  }
}
