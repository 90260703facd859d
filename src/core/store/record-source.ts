import type { Entity } from '@shared/entities/entity';
import type { ListQuery, Page } from '@shared/list-query';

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
}

/** Each write answers with the item as `read` would give it. */
export interface WritableSource extends RecordSource {
  create(input: unknown, actor: Actor): Promise<object>;
  update(id: string, patch: unknown, actor: Actor): Promise<object>;
  remove(id: string, actor: Actor): Promise<void>;
}
