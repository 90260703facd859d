import type { Rights } from '@shared/accounts/permissions';
import { entitySpecs } from '@shared/api/entity-routes';
import { describeSchema } from '@shared/entities/describe';
import { fieldNames } from '@shared/entities/description';
import type { Entity, Fields } from '@shared/entities/entity';
import type { ListQuery } from '@shared/api/list-query';
import { omit } from '@shared/values';
import { asFields } from '../store/record-shape';
import type { RecordSource, WritableSource } from '../store/record-source';
import { deletedReply, routeOf, type Route } from './route';

/** Input from outside, without the fields that only the core may set. */
export function writableFields(entity: Entity, input: unknown): Fields {
  return omit(
    asFields(input),
    fieldNames(describeSchema(entity.schema), (field) => field.readOnly),
  );
}

type Source = RecordSource | WritableSource;

/**
 * What answers each of the routes that `entitySpecs` describes, by key. A source that cannot be written has only two.
 * `seenBy` gives the source as one caller may use it.
 */
export function entityHandlers(
  source: Source,
  path: string,
  seenBy: (user?: Rights) => Source = () => source,
): [string, Route['handle']][] {
  const handlers: Record<string, Route['handle']> = {
    [`GET ${path}`]: ({ query, user }) => seenBy(user).list(query as ListQuery),
    [`GET ${path}/:id`]: ({ param, user }) => seenBy(user).read(param('id')),
  };
  if ('create' in source) {
    const { entity } = source;
    const writable = (user?: Rights) => seenBy(user) as WritableSource;
    handlers[`POST ${path}`] = ({ body, actor, user }) => writable(user).create(writableFields(entity, body), actor);
    handlers[`POST ${path}/:id`] = ({ param, body, actor, user }) =>
      writable(user).update(param('id'), writableFields(entity, body), actor);
    for (const method of ['GET', 'POST'])
      handlers[`${method} ${path}/:id/delete`] = ({ param, actor }) =>
        source.remove(param('id'), actor).then(deletedReply);
  }
  return Object.entries(handlers);
}

/** The routes of an entity that the map cannot know: a user's object. */
export function entityRoutes(source: WritableSource, path: string): Route[] {
  const { reads, writes } = entitySpecs(source.entity, path);
  return entityHandlers(source, path).map(([key, handle]) => routeOf(key, (reads[key] ?? writes[key])!, handle));
}
