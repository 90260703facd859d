import type { Entity } from '@shared/entities/entity';
import type { AppError } from '@shared/api/errors';
import type { ListQuery, Page } from '@shared/api/list-query';
import type { TrashItem } from '@shared/records/trash';

/** Who made a change, and by which way in: `admin`, `api`, `cli`, `system`. */
export interface Actor {
  user: string;
  from: string;
}

export const SYSTEM: Actor = { user: 'system', from: 'system' };

/** Anything that the generic routes can serve: a collection, a log on disk, a folder of files. */
export interface RecordSource {
  entity: Entity;
  /** Secrets are masked. */
  list(query: ListQuery): Page<object> | Promise<Page<object>>;
  /** One item as an admin may see it: secrets shown, write-only fields left out. Throws a 404 when it is missing. */
  read(id: string): object | Promise<object>;
  /** Every match, for an export. A source too long for one page must have it. */
  each?(query: ListQuery): AsyncIterable<object>;
}

/** For a list that only its feature writes. */
export const readOnly = (source: RecordSource): RecordSource => ({
  entity: source.entity,
  list: (query) => source.list(query),
  read: (id) => source.read(id),
});

/** Each write answers with the item as `read` would give it. */
export interface WritableSource extends RecordSource {
  create(input: unknown, actor: Actor): Promise<object>;
  update(id: string, patch: unknown, actor: Actor): Promise<object>;
  remove(id: string, actor: Actor): Promise<void>;
  /** All or none. Without it, several records are removed one by one. */
  removeMany?(ids: readonly string[], actor: Actor): Promise<void>;
}

export interface RowError {
  index: number;
  error: AppError;
}

/** A source that files can be imported into. */
export interface ImportTarget extends RecordSource {
  get(id: string): object | undefined;
  /**
   * Creates the rows, or with `overwrite` updates those whose id exists. All are stored or none:
   * the answer lists each refused row, and is empty on success. `dryRun` only checks.
   * With `keepCreated`, a new record takes the row's `created`, if the target stores that.
   */
  saveMany(
    rows: readonly unknown[],
    actor: Actor,
    options: { overwrite?: boolean; dryRun?: boolean; keepCreated?: boolean },
  ): Promise<RowError[]>;
}

export interface TrashBin {
  list(): TrashItem[];
  restore(id: string, actor: Actor): Promise<unknown>;
  purge(ids: readonly string[]): Promise<void>;
}
