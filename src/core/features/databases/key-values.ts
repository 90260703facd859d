import type { DatabaseEntry } from '@shared/entities/database';
import { invalidFields } from '@shared/api/errors';
import type { ListQuery, Page } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import { writableFields } from '../../http/entity-routes';
import type { Collection } from '../../store/collection';
import type { Actor } from '../../store/record-source';

export interface KeyValues {
  list(query: ListQuery): Page<DatabaseEntry>;
  read(key: string): DatabaseEntry;
  /** 0 for a key that has no entry. */
  revisionOf(key: string): number;
  /** With a `revision`, only over that one. */
  put(key: string, value: unknown, actor: Actor, revision?: number): Promise<DatabaseEntry>;
  remove(key: string, actor: Actor): Promise<void>;
}

/** An entity's records by id. Writes pass its validation and rules like any other. */
export function recordsAsKeyValues(collection: Collection): KeyValues {
  const { entity } = collection;
  const idField = entity.idField ?? 'id';
  return {
    list(query) {
      const page = collection.list({ ...query, orderBy: query.orderBy === 'key' ? 'id' : query.orderBy });
      return { ...page, items: page.items.map((value) => ({ key: value.id, value })) };
    },
    read: (key) => ({ key, value: collection.listed(collection.require(key)) }),
    revisionOf: (key) => collection.get(key)?._revision ?? 0,
    async put(key, value, actor, revision) {
      const fields = writableFields(entity, value);
      if (String(fields[idField] ?? key) !== key)
        throw invalidFields({ [idField]: [`Must be the entry's key, "${key}"`] });
      const stored = collection.get(key);
      // The entry is replaced whole, so a field that was taken out is cleared.
      const cleared = Object.fromEntries(
        Object.keys(stored ? writableFields(entity, collection.listed(stored)) : {}).map((name) => [name, null]),
      );
      const whole = {
        ...cleared,
        [idField]: stored?.[idField] ?? key,
        ...fields,
        ...(revision !== undefined && { _revision: revision }),
      };
      const saved = await (stored ? collection.update(key, whole, actor) : collection.create(whole, actor));
      return { key: saved.id, value: collection.listed(saved) };
    },
    remove: (key, actor) => collection.remove(key, actor),
  };
}

export function freeFormKeyValues(
  database: string,
  entries: Collection<{ database: string; key: string; value?: unknown }>,
): KeyValues {
  const idOf = (key: string) => `${database}/${key}`;
  return {
    list(query) {
      const own = entries
        .all()
        .flatMap((entry) => (entry.database === database ? [{ key: entry.key, value: entry.value ?? null }] : []));
      return queryItems(own, query, ['key', 'value']);
    },
    read: (key) => ({ key, value: entries.require(idOf(key)).value ?? null }),
    revisionOf: (key) => entries.get(idOf(key))?._revision ?? 0,
    async put(key, value, actor, _revision) {
      const id = idOf(key);
      await (entries.get(id)
        ? entries.update(id, { value, _revision }, actor)
        : entries.create({ id, database, key, value }, actor));
      return { key, value };
    },
    remove: (key, actor) => entries.remove(idOf(key), actor),
  };
}
