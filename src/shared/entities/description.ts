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
  singular: string;
  plural: string;
  idField?: string;
  schema: FieldSchema;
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

/** The fields marked `search`; without any, every plain text field. The id always counts. */
export function searchFieldsOf({ schema, idField }: EntityDescription): string[] {
  const marked = fieldNames(schema, (field) => field.search);
  const texts = fieldNames(schema, (field) => field.type === 'string' && !field.secret && !field.writeOnly);
  return [...new Set([...(idField ? [idField] : []), ...(marked.length > 0 ? marked : texts)])];
}

export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** `lastLogin` and `last_login` both read "Last login". */
export function labelOf(name: string, field?: FieldSchema): string {
  if (field?.label) return field.label;
  const words = name.replace(
    /([a-z\d])([A-Z])(?![A-Z])/g,
    (_, end: string, start: string) => `${end} ${start.toLowerCase()}`,
  );
  return capitalise(words.replaceAll('_', ' ').trim());
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Equality of JSON values, whatever the order of their keys. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((entry, at) => sameValue(entry, b[at]));
  if (!isPlainObject(a) || !isPlainObject(b)) return false;
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].every((key) => sameValue(a[key], b[key]));
}
