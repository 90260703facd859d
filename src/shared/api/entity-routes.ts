import { z } from 'zod';
import type { Entity, Fields, Item } from '../entities/entity';
import { listQuerySchema, type Page } from './list-query';
import type { Method, Raw, RouteSpec, Typed } from './route-spec';

/** The fields to set. Null clears one, and a stale `_revision` is refused. */
type Changes<F> = { [Name in keyof F]?: F[Name] | null } & { _revision?: number | string };

type Keyed<Key extends string, Spec> = Record<Key, RouteSpec & Spec>;
type Write<F, Shown> = { takes: Typed<Changes<F>>; answer: Typed<Shown> };

type ReadRoutes<Path extends string, Shown> = Keyed<
  `GET ${Path}`,
  { query: typeof listQuerySchema; answer: Typed<Page<Shown>> }
> &
  Keyed<`GET ${Path}/:id`, { answer: Typed<Shown> }>;

type WriteRoutes<Path extends string, F, Shown> = Keyed<`POST ${Path}` | `POST ${Path}/:id`, Write<F, Shown>> &
  Keyed<`${Method} ${Path}/:id/delete`, { answer: Typed<Raw> }>;

const stampSchema = z.object({ id: z.string(), created: z.string(), _revision: z.number().int() });
const count = z.number().int();

/** The routes that list and read an entity's records, and those that change them, with the list at `path`. */
export function entitySpecs({ access = {}, singular, plural, schema }: Entity, path: string) {
  let stamped: z.ZodType | undefined;
  const data = () => (stamped ??= z.intersection(schema, stampSchema));
  const page = () => z.object({ items: z.array(data()), total: count, itemsPerPage: count, page: count, pages: count });
  const patch = () => (schema instanceof z.ZodObject ? z.object(schema.shape).partial() : schema);
  const remove = { access: access.delete, summary: `Delete one ${singular}` };
  const reads: Record<string, RouteSpec> = {
    [`GET ${path}`]: {
      access: access.read,
      summary: `List ${plural}`,
      query: listQuerySchema,
      documents: () => ({ data: page() }),
    },
    [`GET ${path}/:id`]: { access: access.read, summary: `Read one ${singular}`, documents: () => ({ data: data() }) },
  };
  const writes: Record<string, RouteSpec> = {
    [`POST ${path}`]: {
      access: access.write,
      summary: `Create one ${singular}`,
      documents: () => ({ body: schema, data: data() }),
    },
    [`POST ${path}/:id`]: {
      access: access.write,
      summary: `Update the named fields of one ${singular}`,
      documents: () => ({ body: patch(), data: data() }),
    },
    [`GET ${path}/:id/delete`]: remove,
    [`POST ${path}/:id/delete`]: remove,
  };
  return { reads, writes };
}

/** The map's entries for an entity that is only listed and read. */
export const readRoutes = <F extends Fields, Name extends string>(entity: Entity<F, Name>) =>
  entitySpecs(entity, entity.name).reads as ReadRoutes<Name, Item<F>>;

/** The map's entries for an entity. Give `_shown` where its source adds to the stored fields. */
export function crudRoutes<F extends Fields, Name extends string, Shown = Item<F>>(
  entity: Entity<F, Name>,
  _shown?: Typed<Shown>,
) {
  const { reads, writes } = entitySpecs(entity, entity.name);
  return { ...reads, ...writes } as ReadRoutes<Name, Shown> & WriteRoutes<Name, F, Shown>;
}
