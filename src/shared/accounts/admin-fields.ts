import { AppError } from '../api/errors';
import { fieldNames, type FieldSchema } from '../entities/description';
import type { Fields } from '../entities/entity';
import { parseSearch } from '../records/search';
import { isPlainObject } from '../values';

export const adminFieldsOf = (schema: FieldSchema) => fieldNames(schema, (field) => field.adminOnly);

/** For the forms of someone who is no admin. */
export function withoutAdminFields(schema: FieldSchema): FieldSchema {
  const closed = adminFieldsOf(schema);
  if (closed.length === 0) return schema;
  const properties = Object.entries(schema.properties ?? {}).filter(([name]) => !closed.includes(name));
  return { ...schema, properties: Object.fromEntries(properties) };
}

function refuse(name: string, deed: string): never {
  throw new AppError(403, 'forbidden', `Only an admin may ${deed} "${name}".`, {
    fieldErrors: { [name]: ['Only for admins'] },
  });
}

/** A write by someone who is no admin. An empty value for an admin's field sets nothing, and is left out. */
export function memberFields(schema: FieldSchema, input: Fields): Fields {
  const closed = adminFieldsOf(schema);
  const isEmpty = (value: unknown) => value == null || (isPlainObject(value) && Object.keys(value).length === 0);
  for (const name of closed) if (!isEmpty(input[name])) refuse(name, 'set');
  return Object.fromEntries(Object.entries(input).filter(([name]) => !closed.includes(name)));
}

/** To filter or sort by a field tells of its values. */
export function checkMemberQuery(schema: FieldSchema, { search = '', orderBy = '' }): void {
  const paths = [orderBy, ...parseSearch(search).filters.map(({ key }) => key)];
  const name = adminFieldsOf(schema).find((closed) => paths.some((path) => path.split('.')[0] === closed));
  if (name) refuse(name, 'filter or sort by');
}
