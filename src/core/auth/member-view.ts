import { adminFieldsOf, checkMemberQuery, memberFields } from '@shared/accounts/admin-fields';
import type { Rights } from '@shared/accounts/permissions';
import { AppError } from '@shared/api/errors';
import type { ListQuery } from '@shared/api/list-query';
import { describeSchema } from '@shared/entities/describe';
import type { Entity, Item } from '@shared/entities/entity';
import { isPlainObject, omit } from '@shared/values';
import { asFields, RecordShape } from '../store/record-shape';
import type { RecordSource, WritableSource } from '../store/record-source';

const views = new WeakMap<Entity, (item: object) => Item>();

/** A record as someone who is no admin gets it: its secrets are masked, and the admins' fields are gone. */
export function memberView(entity: Entity): (item: object) => Item {
  if (!views.has(entity)) {
    const shape = new RecordShape(entity);
    const closed = adminFieldsOf(shape.description.schema);
    views.set(entity, (item) => shape.masked(omit(item as Item, closed)));
  }
  return views.get(entity)!;
}

/** The source as this user may use it. Whether they may call it at all is for the route's `access` to say. */
export function sourceFor(source: RecordSource | WritableSource, user?: Rights): RecordSource | WritableSource {
  if (user?.admin) return source;
  const { entity } = source;
  const [shown, schema] = [memberView(entity), describeSchema(entity.schema)];
  const readable: RecordSource = {
    entity,
    async list(query: ListQuery) {
      checkMemberQuery(schema, query);
      const page = await source.list(query);
      return { ...page, items: page.items.map(shown) };
    },
    read: async (id) => shown(await source.read(id)),
  };
  if (!('create' in source)) return readable;

  /** A conflict comes with the stored record. */
  function withShownRecord(error: unknown): never {
    const details = error instanceof AppError && error.extra.details;
    if (isPlainObject(details) && isPlainObject(details.current)) details.current = shown(details.current);
    throw error;
  }
  return {
    ...readable,
    create: (input, actor) => source.create(memberFields(schema, asFields(input)), actor).then(shown),
    update: (id, patch, actor) =>
      source.update(id, memberFields(schema, asFields(patch)), actor).then(shown, withShownRecord),
    remove: (id, actor) => source.remove(id, actor),
  };
}
