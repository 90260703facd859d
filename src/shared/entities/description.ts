import type { EntityAccess } from '../accounts/permissions';
import { capitalise } from '../text/capitalise';
import { isPlainObject } from '../values';
import type { FieldMeta } from './field-meta';

/** The part of JSON Schema that zod emits, with the field metadata beside it. */
export interface FieldSchema extends FieldMeta {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  format?: string;
  minimum?: number;
  maximum?: number;
  multipleOf?: number;
  properties?: Record<string, FieldSchema>;
  required?: string[];
  additionalProperties?: FieldSchema | boolean;
  items?: FieldSchema;
  anyOf?: FieldSchema[];
  oneOf?: FieldSchema[];
  allOf?: FieldSchema[];
  /** Offered in a text field, which still takes any other value. */
  examples?: unknown[];
  $ref?: string;
  $defs?: Record<string, FieldSchema>;
}

/** An entity as plain JSON: all that a table or a form needs. */
export interface EntityDescription {
  name: string;
  /** Its name in the routes under `records/`, where an object may have its own. */
  recordsName?: string;
  singular: string;
  plural: string;
  idField?: string;
  schema: FieldSchema;
  access?: EntityAccess;
}

/** Follows a lazy schema's reference, and looks through the `null` alternative of a nullable one. */
export function resolveSchema(schema: FieldSchema, root: FieldSchema): FieldSchema {
  const { $ref, allOf, anyOf, ...own } = schema;
  if ($ref) {
    const target = $ref === '#' ? root : root.$defs?.[$ref.replace('#/$defs/', '')];
    return { ...resolveSchema(target ?? {}, root), ...own };
  }
  const alternatives = allOf ?? anyOf?.filter((option) => option.type !== 'null');
  if (alternatives?.length === 1) return { ...resolveSchema(alternatives[0]!, root), ...own };
  if (Array.isArray(schema.type)) {
    const types = schema.type.filter((type) => type !== 'null');
    if (types.length === 1) return { ...schema, type: types[0] };
  }
  return schema;
}

export function fieldsOf(schema: FieldSchema, root = schema): [name: string, field: FieldSchema][] {
  return Object.entries(schema.properties ?? {}).map(([name, field]) => [name, resolveSchema(field, root)]);
}

export function fieldNames(schema: FieldSchema, test: (field: FieldSchema) => unknown): string[] {
  return fieldsOf(schema).flatMap(([name, field]) => (test(field) ? [name] : []));
}

const isPlainText = (field: FieldSchema) => field.type === 'string' && !field.secret && !field.writeOnly;

/** The fields marked `search`; without any, every plain text field. The id, choices and links always count. */
export function searchFieldsOf({ schema, idField }: EntityDescription): string[] {
  const marked = fieldNames(schema, (field) => field.search);
  const chosen = fieldNames(schema, (field) => {
    const { enum: choices, refersTo } = field.items ?? field;
    return (choices || refersTo) && !field.secret && !field.writeOnly;
  });
  const texts = marked.length > 0 ? marked : fieldNames(schema, isPlainText);
  return [...new Set([...(idField ? [idField] : []), ...texts, ...chosen])];
}

const TITLE_LENGTH = 80;

/** What people call a record: its id, unless that was generated, and then its name or its first text. */
export function titleReader({ schema, idField }: EntityDescription): (item: { id: string }) => string {
  const texts = idField ? [] : fieldNames(schema, isPlainText);
  const typed = fieldNames(schema, (field) => !field.enum && !field.format?.startsWith('date') && !field.refersTo);
  const preferred = ['name', 'title', 'label', ...typed].filter((name) => texts.includes(name));
  const candidates = [...new Set([...preferred, ...texts])];
  return (item) => {
    const values = candidates.map((name) => (item as Record<string, unknown>)[name]);
    const text = values.find((value): value is string => typeof value === 'string' && value.trim() !== '');
    return text?.trim().slice(0, TITLE_LENGTH).split('\n')[0] ?? item.id;
  };
}

/** A copy of a value, in which each part whose schema passes the test is replaced. */
export function mapFields(
  value: unknown,
  root: FieldSchema,
  test: (field: FieldSchema) => unknown,
  replace: (part: unknown, field: FieldSchema, path: string[]) => unknown,
): unknown {
  function visit(part: unknown, schema: FieldSchema | boolean | undefined, path: string[]): unknown {
    if (part == null || typeof schema !== 'object') return part;
    const field = resolveSchema(schema, root);
    const { items, properties = {}, additionalProperties } = field;
    if (test(field)) return replace(part, field, path);
    if (Array.isArray(part)) return part.map((entry, at) => visit(entry, items, [...path, String(at)]));
    if (!isPlainObject(part)) return part;
    return Object.fromEntries(
      Object.entries(part).map(([key, entry]) => [
        key,
        visit(entry, Object.hasOwn(properties, key) ? properties[key] : additionalProperties, [...path, key]),
      ]),
    );
  }
  return visit(value, root, []);
}

/** `lastLogin` and `last_login` both read "Last login". */
export function labelOf(name: string, field?: FieldSchema): string {
  if (field?.label) return field.label;
  const words = name.replace(
    /([a-z\d])([A-Z])(?![A-Z])/g,
    (_, end: string, start: string) => `${end} ${start.toLowerCase()}`,
  );
  return capitalise(words.replaceAll('_', ' ').trim());
}
