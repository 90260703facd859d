import type { Logger } from 'pino';
import { isDiskFull } from '../../store/disk-space';
import type { Table } from '../../store/table';

interface Row {
  id: string;
}

/** The rows of one kind, which are read from memory. They are replaced, never changed. */
export interface Rows<R extends Row> {
  readonly all: ReadonlyMap<string, R>;
  put(row: R): R;
  drop(id: string): void;
}

/**
 * Alerts, deliveries and silences share one table, and all that changed in one turn of the event loop goes into one
 * commit. So a crash never leaves an alert without its deliveries, nor a delivery of an alert that would be raised again.
 */
export class AlertLedger {
  /** Goes up with each change. */
  revision = 0;
  private unsaved = new Map<string, Row | undefined>();
  private next?: Promise<boolean>;
  private last = Promise.resolve(true);

  constructor(
    private readonly table: Table<{ id: string; row: Row }>,
    private readonly log: Logger,
  ) {}

  rows<R extends Row>(kind: string): Rows<R> {
    const keyOf = (id: string) => `${kind} ${id}`;
    const stored = [...this.table.values()].filter(({ id, row }) => id === keyOf(row.id));
    const all = new Map(stored.map(({ row }) => [row.id, row as R]));
    const change = (id: string, row?: R) => {
      this.revision++;
      this.unsaved.set(keyOf(id), row);
      void this.save();
    };
    return {
      all,
      put(row) {
        all.set(row.id, row);
        change(row.id, row);
        return row;
      },
      drop: (id) => void (all.delete(id) && change(id)),
    };
  }

  /** Whether all that has changed so far is on disk. What could not be stored is tried again with the next call. */
  save(): Promise<boolean> {
    if (this.unsaved.size === 0) return this.last;
    return (this.next ??= this.last = this.last.then(() => this.commit()));
  }

  private async commit(): Promise<boolean> {
    const changes = [...this.unsaved];
    [this.unsaved, this.next] = [new Map(), undefined];
    try {
      await this.table.commit(() => ({
        put: changes.flatMap(([id, row]) => (row ? [{ id, row }] : [])),
        drop: changes.flatMap(([id, row]) => (row ? [] : [id])),
      }));
      return true;
    } catch (err) {
      this.unsaved = new Map([...changes, ...this.unsaved]);
      if (!isDiskFull(err)) this.log.error({ err }, 'Could not save the alerts');
      return false;
    }
  }
}
