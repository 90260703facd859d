/** Something that messages wait for. Those that share a sync to disk share one of these. */
interface Wait {
  work: Promise<unknown>;
  isDone: boolean;
  error?: unknown;
}

interface Queued {
  wait?: Wait;
  next(error?: unknown): void;
}

/** Keeps one connection's messages in order, though some wait to be stored and others need not. */
export class MessageOrder {
  private queue: Queued[] = [];
  private first = 0;
  private latest?: Wait;

  /** Calls `next` once `work` has settled and every earlier message has gone on. */
  after(work: Promise<unknown> | undefined, next: Queued['next']): void {
    if (!work && this.queue.length === 0) return next();
    this.queue.push({ wait: work && this.waitFor(work), next });
  }

  private waitFor(work: Promise<unknown>): Wait {
    if (this.latest?.work === work && !this.latest.isDone) return this.latest;
    const wait: Wait = (this.latest = { work, isDone: false });
    work.then(
      () => this.settle(wait),
      (error) => this.settle(wait, error),
    );
    return wait;
  }

  private settle(wait: Wait, error?: unknown): void {
    wait.isDone = true;
    wait.error = error;
    for (
      let queued = this.queue[this.first];
      queued && queued.wait?.isDone !== false;
      queued = this.queue[this.first]
    ) {
      this.first++;
      queued.next(queued.wait?.error);
    }
    if (this.first * 2 < this.queue.length) return;
    this.queue = this.queue.slice(this.first);
    this.first = 0;
  }
}
