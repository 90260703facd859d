import { expect, test } from 'vitest';
import { z } from 'zod';
import { partSchema } from '@shared/entities/device-definition';
import { firstFaultOf } from '@shared/api/validation';

test.each([
  [z.string().min(1), '', 'Required'],
  [z.string().min(6), 'abc', 'Must have at least 6 characters'],
  [z.array(z.string()).max(1), ['a', 'b'], 'Must have at most 1 item'],
  [z.number(), 'abc', 'Must be a number'],
  [z.int(), 1.5, 'Must be a whole number'],
  [z.number().positive(), 0, 'Must be more than 0'],
  [z.number().max(10), 11, 'Must be at most 10'],
  [z.enum(['a', 'b']), 'c', 'Must be one of "a", "b"'],
  [z.string().regex(/^a$/), 'b', 'Is not written as this field needs it'],
  [z.string().regex(/^a$/, 'Only a'), 'b', 'Only a'],
  [z.union([z.string(), z.number()]), true, 'Is none of the values or forms that this field takes'],
  [z.strictObject({}), { gpio: 1 }, 'There is no field "gpio"'],
  [partSchema, { type: 'wifi', params: { ssid: 5 } }, 'Must be text'],
])('a refusal is in plain words: %#', (schema, input, message) => expect(firstFaultOf(schema, input)).toBe(message));
