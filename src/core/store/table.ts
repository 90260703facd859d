import { Low } from 'lowdb';
import { JournalAdapter, type TableData } from './journal-adapter';
import { keyOf, type StoredRecord, type TableChange } from './table-format';
import type { WriteQueue } from './write-queue';

/** The table as it will be once the commits ahead of this one are stored. */
export interface Draft<R> {
  get(key: string): R | undefined;
  values(): Iterable<R>;
}

export interface Commit<R extends StoredRecord> extends TableChange<R> {
  /** Runs once the change is on disk, before any later commit is decided. */
  onStored?(): unknown;
}

export class DraftOverlay<R extends StoredRecord> implements Draft<R> {
  private readonly changed = new Map<string, R | undefined>();

  constructor(private readonly base: Draft<R>) {}

  get(key: string): R | undefined {
    return this.changed.has(key) ? this.changed.get(key) : this.base.get(key);
  }

  *values(): Iterable<R> {
    for (const record of this.base.values()) if (!this.changed.has(keyOf(record))) yield record;
    for (const record of this.changed.values()) if (record) yield record;
  }

  apply({ drop = [], put = [] }: TableChange<R>): void {
    for (const key of drop) this.changed.set(key, undefined);
    for (const record of put) this.changed.set(keyOf(record), record);
  }
}

interface Waiting<R extends StoredRecord> {
  decide(draft: Draft<R>): Commit<R> | Promise<Commit<R>>;
  resolve(): void;
  reject(error: unknown): void;
}

/** Records by key, on disk before they can be read. It knows no schema; most code wants a Collection. */
export class Table<R extends StoredRecord> implements Draft<R> {
  private waiting: Waiting<R>[] = [];

  private constructor(
    private readonly db: Low<TableData>,
    private readonly adapter: JournalAdapter,
    private readonly queue: WriteQueue,
  ) {}

  static async open<R extends StoredRecord>(
    folder: string,
    name: string,
    queue: WriteQueue,
    onError: (error: unknown) => void,
  ) {
    const adapter = new JournalAdapter(folder, name, onError);
    const db = new Low<TableData>(adapter, { records: new Map(), staged: [] });
    await db.read();
    return new Table<R>(db, adapter, queue);
  }

  get(key: string): R | undefined {
    return this.db.data.records.get(key) as R | undefined;
  }

  values(): Iterable<R> {
    return this.db.data.records.values() as Iterable<R>;
  }

  /** `decide` runs in its turn and may throw to refuse. It may pause, but never wait for a write. Commits that wait together share one sync. */
  commit(decide: Waiting<R>['decide']): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ decide, resolve, reject }) === 1) this.queue.add(() => this.storeWaiting());
    });
  }

  compact(): Promise<void> {
    return this.adapter.compact();
  }

  async close(): Promise<void> {
    await this.queue.idle();
    await this.adapter.close();
  }

  private async storeWaiting(): Promise<void> {
    const draft = new DraftOverlay(this);
    const accepted: [Waiting<R>, Commit<R>][] = [];
    const batch = this.waiting.splice(0);
    for (const waiting of batch) {
      try {
        const commit = await waiting.decide(draft);
        const { drop, put } = commit;
        if (drop?.length || put?.length) this.db.data.staged.push({ drop, put });
        if (waiting !== batch.at(-1)) draft.apply(commit);
        accepted.push([waiting, commit]);
      } catch (error) {
        waiting.reject(error);
      }
    }
    try {
      if (this.db.data.staged.length > 0) await this.db.write();
    } catch (error) {
      for (const [waiting] of accepted) waiting.reject(error);
      return;
    }
    for (const [waiting, commit] of accepted) {
      try {
        await commit.onStored?.();
        waiting.resolve();
      } catch (error) {
        waiting.reject(error);
      }
    }
  }
}
