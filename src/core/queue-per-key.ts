import PQueue from 'p-queue';

/** Work under one key takes turns. A key is forgotten when it has none left. */
export class QueuePerKey {
  private readonly queues = new Map<string, PQueue>();

  /** Those with work under way. */
  keys(): Iterable<string> {
    return this.queues.keys();
  }

  add<T>(key: string, work: () => Promise<T>): Promise<T> {
    let queue = this.queues.get(key);
    if (!queue) {
      queue = new PQueue({ concurrency: 1 }).on('idle', () => this.queues.delete(key));
      this.queues.set(key, queue);
    }
    return queue.add(work);
  }
}
