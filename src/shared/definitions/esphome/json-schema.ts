import type { Params } from '../part';
import { isEntity } from './facts';
import { groupOf, isAutomation, keyIn, type Field } from './field';
import { inWords } from './labels';

const TYPES: Partial<Record<Field['kind'], string>> = {
  boolean: 'boolean',
  integer: 'integer',
  number: 'number',
  group: 'object',
  variants: 'object',
  list: 'array',
};

/** The keys of a group as JSON Schema, without what is inside them: `GET devicecomponents/{type}` has that. */
export function jsonSchemaOf(field: Field, value: Params, depth = 0): Params {
  const keys = (groupOf(field, value).keys ?? []).filter(
    (inner) => !isAutomation(inner) && (inner.kind !== 'id' || inner.key === 'id'),
  );
  const property = (inner: Field): Params => ({
    label: inWords(inner.key),
    ...(inner.kind !== 'any' && inner.kind !== 'pin' && !inner.options && { type: TYPES[inner.kind] ?? 'string' }),
    format: TYPES[inner.kind] || ['text', 'choice', 'any'].includes(inner.kind) ? undefined : inner.kind,
    default: inner.default,
    enum: inner.options,
    unit: isEntity(inner) ? keyIn(inner, 'unit_of_measurement')?.default : inner.unit,
    ...((inner.kind === 'integer' || inner.kind === 'number') && { minimum: inner.min, maximum: inner.max }),
    ...(depth > 0 && (inner.keys ?? inner.variants) && jsonSchemaOf(inner, {}, depth - 1)),
  });
  return {
    type: 'object',
    properties: Object.fromEntries(keys.map((inner) => [inner.key, property(inner)])),
    required: keys
      .filter(({ required, kind }) => required && !['pin', 'id', 'ref'].includes(kind))
      .map(({ key }) => key),
  };
}
