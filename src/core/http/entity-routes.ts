import { z } from 'zod';
import { describeSchema } from '@shared/entities/describe';
import { fieldNames } from '@shared/entities/description';
import type { Entity, Fields } from '@shared/entities/entity';
import { listQuerySchema, type ListQuery } from '@shared/api/list-query';
import { asFields, omit } from '../store/record-shape';
import type { RecordSource, WritableSource } from '../store/record-source';
import { deletedReply, type Route } from './route';

/** Input from outside, without the fields that only the core may set. */
export function writableFields(entity: Entity, input: unknown): Fields {
  return omit(
    asFields(input),
    fieldNames(describeSchema(entity.schema), (field) => field.readOnly),
  );
}

const stampSchema = z.object({ id: z.string(), created: z.string(), _revision: z.number().int() });
const count = z.number().int();

export function entityRoutes(source: RecordSource | WritableSource, prefix: string): Route[] {
  const { entity } = source;
  const { access, singular, plural, schema } = entity;
  const list = `${prefix}/${entity.name}`;
  const item = `${list}/:id`;
  const data = z.intersection(schema, stampSchema);
  const page = z.object({ items: z.array(data), total: count, itemsPerPage: count, page: count, pages: count });

  const reads: Route[] = [
    {
      method: 'GET',
      path: list,
      access,
      summary: `List ${plural}`,
      query: listQuerySchema,
      documents: { data: page },
      handle: ({ query }) => source.list(query as ListQuery),
    },
    {
      method: 'GET',
      path: item,
      access,
      summary: `Read one ${singular}`,
      documents: { data },
      handle: ({ param }) => source.read(param('id')),
    },
  ];
  if (!('create' in source)) return reads;

  const patch = schema instanceof z.ZodObject ? z.object(schema.shape).partial() : schema;
  return [
    ...reads,
    {
      method: 'POST',
      path: list,
      access,
      summary: `Create one ${singular}`,
      documents: { body: schema, data },
      handle: ({ body, actor }) => source.create(writableFields(entity, body), actor),
    },
    {
      method: 'POST',
      path: item,
      access,
      summary: `Update the named fields of one ${singular}`,
      documents: { body: patch, data },
      handle: ({ param, body, actor }) => source.update(param('id'), writableFields(entity, body), actor),
    },
    ...(['GET', 'POST'] as const).map((method): Route => ({
      method,
      path: `${item}/delete`,
      access,
      summary: `Delete one ${singular}`,
      handle: ({ param, actor }) => source.remove(param('id'), actor).then(deletedReply),
    })),
  ];
}
