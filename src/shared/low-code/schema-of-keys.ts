import { z } from 'zod';
import '../entities/field-meta';
import { invalidFields } from '../api/errors';
import { firstFaultOf } from '../api/validation';
import type { Key, Keys } from './keys';

function bounded<S extends { min(bound: number): S; max(bound: number): S }>(schema: S, { min, max }: Key): S {
  const atLeast = min === undefined ? schema : schema.min(min);
  return max === undefined ? atLeast : atLeast.max(max);
}

function bareSchema(key: Key, path: string): z.ZodType {
  const held = () => (key.of ? schemaOfKey(key.of, path) : z.unknown());
  switch (key.type) {
    case 'string':
      return key.email ? bounded(z.email('Must be a valid email address'), key) : bounded(z.string(), key);
    case 'number':
      return bounded(z.number(), key);
    case 'boolean':
      return z.boolean();
    case 'date':
      return z.iso.date();
    case 'link':
      return z.string().min(1).meta({ format: 'link', refersTo: key.to });
    case 'array':
      return bounded(z.array(held()), key);
    case 'record':
      return z.record(z.string(), held());
    case 'object':
      // Loose, so that taking a key out of the schema drops nothing from the records.
      return schemaOfKeys(key.keys ?? {}, path).loose();
    case 'union': {
      const literals = key.options!.filter((option) => typeof option !== 'object');
      const shapes = key.options!.flatMap((option) => (typeof option === 'object' ? [schemaOfKey(option, path)] : []));
      return shapes.length === 0
        ? z.literal(literals)
        : z.union([...literals.map((literal) => z.literal(literal)), ...shapes]);
    }
  }
}

function schemaOfKey(key: Key, path: string): z.ZodType {
  let schema = bareSchema(key, path);
  if (key.default !== undefined) {
    const refusal = firstFaultOf(schema, key.default);
    if (refusal) throw invalidFields({ [path]: [`Its default does not fit: ${refusal}`] });
    schema = schema.default(() => structuredClone(key.default));
  } else if (key.optional) {
    schema = schema.optional();
  }
  const { label, hint, search, secret, multiline } = key;
  return schema.meta({ label, hint, search, secret, multiline, static: key.static });
}

export function schemaOfKeys(keys: Keys, path = 'keys') {
  return z.object(
    Object.fromEntries(Object.entries(keys).map(([name, key]) => [name, schemaOfKey(key, `${path}.${name}`)])),
  );
}
