import { fieldsOf, resolveSchema, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { isPlainObject } from '@shared/values';

export type FieldKind =
  | 'choice'
  | 'choices'
  | 'text'
  | 'date'
  | 'link'
  | 'number'
  | 'boolean'
  | 'list'
  | 'object'
  | 'record'
  | 'variants'
  | 'json';

export const variantsOf = (schema: FieldSchema, root: FieldSchema) =>
  (schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) ? schema.type.map((type) => ({ type })) : [])).map(
    (variant) => resolveSchema(variant, root),
  );

/** The values of a union of literals. */
export function literalsOf(schema: FieldSchema): unknown[] | undefined {
  if (schema.enum) return schema.enum;
  if (schema.const !== undefined) return [schema.const];
  const options = (schema.anyOf ?? schema.oneOf)?.map(literalsOf);
  return options?.every((option) => option !== undefined) ? options.flat() : undefined;
}

export function kindOf(schema: FieldSchema, root: FieldSchema): FieldKind {
  const fetched = schema.refersTo ?? schema.generateOptions;
  if (schema.type === 'array')
    return fetched || literalsOf(resolveSchema(schema.items ?? {}, root)) ? 'choices' : 'list';
  if (schema.format === 'link') return 'link';
  if (schema.format === 'date') return 'date';
  if (fetched || literalsOf(schema)) return 'choice';
  if (schema.type === 'string') return 'text';
  if (schema.type === 'number' || schema.type === 'integer') return 'number';
  if (schema.type === 'boolean') return 'boolean';
  if (schema.type === 'object') return schema.properties ? 'object' : 'record';
  return variantsOf(schema, root).length > 0 ? 'variants' : 'json';
}

/** What a new field holds before the user touches it. */
export function startingValue(unresolved: FieldSchema, root: FieldSchema = unresolved): unknown {
  const schema = resolveSchema(unresolved, root);
  const kind = kindOf(schema, root);
  if (kind === 'object') {
    const filled = fieldsOf(schema, root).flatMap(([name, field]) =>
      !field.readOnly && (field.default !== undefined || schema.required?.includes(name))
        ? [[name, startingValue(field, root)]]
        : [],
    );
    return {
      ...(Object.fromEntries(filled) as Fields),
      ...(isPlainObject(schema.default) && structuredClone(schema.default)),
    };
  }
  if (schema.default !== undefined) return structuredClone(schema.default);
  if (schema.const !== undefined) return schema.const;
  if (kind === 'variants') return startingValue(variantsOf(schema, root)[0]!, root);
  return ({ boolean: false, list: [], choices: [], record: {} } as Partial<Record<FieldKind, unknown>>)[kind];
}
