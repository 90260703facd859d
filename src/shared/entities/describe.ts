import { z } from 'zod';
import type { EntityDescription, FieldSchema } from './description';
import { qualifiedName, type Entity } from './entity';

const described = new WeakMap<z.ZodType, FieldSchema>();

/** The JSON Schema of what a zod schema accepts. The same schema gives the same object, so it is safe in a render. */
export function describeSchema(schema: z.ZodType): FieldSchema {
  let description = described.get(schema);
  if (!description) {
    const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
    described.set(schema, (description = rest as FieldSchema));
  }
  return description;
}

export function describeEntity({
  name,
  singular,
  plural,
  idField,
  schema,
  access,
  yieldsName,
}: Entity): EntityDescription {
  const plain = describeSchema(schema);
  const id = idField && { [idField]: { static: true, ...plain.properties?.[idField] } };
  const properties = { ...plain.properties, ...id };
  return {
    name,
    singular,
    plural,
    idField,
    access,
    recordsName: yieldsName ? qualifiedName(name) : undefined,
    schema: { ...plain, properties },
  };
}
