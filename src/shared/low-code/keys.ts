import { z } from 'zod';
import { invalidFields } from '../api/errors';
import { isPlainObject } from '../values';

export const KEY_TYPES = ['string', 'number', 'boolean', 'date', 'link', 'array', 'object', 'record', 'union'] as const;
export const KEY_FLAGS = ['id', 'optional', 'search', 'email', 'secret', 'static', 'multiline'] as const;
const VALUE_MODIFIERS = ['label', 'hint', 'min', 'max', 'default'] as const;

export type Literal = string | number | boolean;
export type Keys = Record<string, Key>;

/** One key of an object, as its file spells it. */
export interface Key extends Partial<Record<(typeof KEY_FLAGS)[number], boolean>> {
  type: (typeof KEY_TYPES)[number];
  /** What an array or a record holds. */
  of?: Key;
  /** The list that a link leads to. */
  to?: string;
  keys?: Keys;
  options?: (Literal | Key)[];
  label?: string;
  hint?: string;
  min?: number;
  max?: number;
  default?: unknown;
}

/** The same key as the API spells it. */
export interface WireKey {
  type: string;
  params?: unknown[];
  modifiers?: { name: string; params?: unknown[] }[];
}

/** The lists that a key links to, at any depth. */
export const linkedLists = ({ to, of, keys = {} }: Key): string[] => [
  ...(to ? [to] : []),
  ...[...(of ? [of] : []), ...Object.values(keys)].flatMap(linkedLists),
];

const flag = z.boolean().optional();

const keySchema: z.ZodType<Key> = z
  .strictObject({
    type: z.enum(KEY_TYPES),
    of: z.lazy(() => keySchema).optional(),
    to: z.string().optional(),
    keys: z.lazy(() => keysSchema).optional(),
    options: z.array(z.union([z.string(), z.number(), z.boolean(), z.lazy(() => keySchema)])).optional(),
    id: flag,
    optional: flag,
    search: flag,
    email: flag,
    secret: flag,
    static: flag,
    multiline: flag,
    label: z.string().optional(),
    hint: z.string().optional(),
    min: z.number().optional(),
    max: z.number().optional(),
    default: z.unknown().optional(),
  })
  .refine((key) => key.type !== 'union' || key.options?.length, 'A union needs at least one option')
  .refine((key) => key.type !== 'link' || key.to, 'A link needs the list that it leads to, such as "devices"')
  .refine((key) => key.type === 'link' || key.to === undefined, 'Only a link leads to a list')
  .refine((key) => key.type !== 'link' || !key.secret, 'A link cannot be secret')
  .refine(
    ({ options = [] }) => !options.some((option) => typeof option === 'object' && linkedLists(option).length > 0),
    'A union cannot hold a link, since its text could be either',
  )
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'Its min is above its max')
  .refine(
    ({ type, min, max }) => (min ?? max) === undefined || ['string', 'number', 'array'].includes(type),
    'Only a string, a number or an array has a min or a max',
  )
  .refine((key) => !key.email || key.type === 'string', 'Only a string can be an email')
  .refine(
    (key) => !key.id || (['string', 'number', 'date'].includes(key.type) && !key.optional && !key.secret),
    'An id is a string, a number or a date, and neither optional nor secret',
  );

export const keysSchema: z.ZodType<Keys> = z.record(z.string(), keySchema).superRefine((keys, context) => {
  for (const name of Object.keys(keys)) {
    if (/^\p{L}[\p{L}\p{N}_ -]{0,63}$/u.test(name) && !(name in Object.prototype)) continue;
    context.addIssue({
      code: 'custom',
      path: [name],
      message: `"${name}" cannot name a key. Start with a letter, then use letters, numbers, "_", "-" or spaces`,
    });
  }
  if (Object.values(keys).filter((key) => key.id).length > 1)
    context.addIssue({ code: 'custom', message: 'Only one key can be the id' });
});

const mapValues = <A, B>(record: Record<string, A>, convert: (value: A, name: string) => B) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value, name)]));

function toWire(key: Key): WireKey {
  const params =
    key.options?.map((option) => (typeof option === 'object' ? toWire(option) : option)) ??
    (key.to ? [key.to] : undefined) ??
    (key.keys ? [keysToWire(key.keys)] : key.of && [toWire(key.of)]);
  const modifiers = [
    ...KEY_FLAGS.flatMap((name) => (key[name] ? [{ name }] : [])),
    ...VALUE_MODIFIERS.flatMap((name) => (key[name] === undefined ? [] : [{ name, params: [key[name]] }])),
  ];
  return { type: key.type, ...(params && { params }), ...(modifiers.length > 0 && { modifiers }) };
}

export const keysToWire = (keys: Keys): Record<string, WireKey> => mapValues(keys, toWire);

/** A bare type name stands for a key of that type. What comes out is still to be checked by `keysSchema`. */
function fromWire(given: unknown, path: string): Key {
  const refuse = (message: string) => invalidFields({ [path]: [message] });
  const wire = typeof given === 'string' ? { type: given } : given;
  if (!isPlainObject(wire)) throw refuse('A key is an object such as {"type": "string"}');
  const { type, params = [], modifiers = [], ...others } = wire;
  if (!Array.isArray(params) || !Array.isArray(modifiers)) throw refuse('Its params and modifiers are lists');
  const [stranger] = Object.keys(others);
  if (stranger) throw refuse(`A key has a type, params and modifiers, but no "${stranger}"`);

  const key: Record<string, unknown> = { type };
  // A record's params may name the type of its keys first, which is always string.
  if ((type === 'array' || type === 'record') && params.length > 0) key.of = fromWire(params.at(-1), path);
  if (type === 'link') key.to = params[0];
  if (type === 'object') key.keys = keysFromWire(params[0] ?? {}, path);
  if (type === 'union')
    key.options = params.flat().map((option: unknown) => (isPlainObject(option) ? fromWire(option, path) : option));
  for (const modifier of modifiers as unknown[]) {
    const { name, params: values } = isPlainObject(modifier) ? modifier : { name: modifier, params: [] };
    const [value] = Array.isArray(values) ? (values as unknown[]) : [values];
    const known = [...KEY_FLAGS, ...VALUE_MODIFIERS].find((each) => each === name);
    if (!known)
      throw refuse(
        `There is no modifier "${String(name)}". There are: ${[...KEY_FLAGS, ...VALUE_MODIFIERS].join(', ')}`,
      );
    if (KEY_FLAGS.some((each) => each === known)) key[known] = value !== false || undefined;
    else if (value === undefined) throw refuse(`The modifier "${known}" needs its value in params`);
    else key[known] = value;
  }
  return key as unknown as Key;
}

export function keysFromWire(wire: unknown, path: string): Keys {
  if (!isPlainObject(wire)) throw invalidFields({ [path]: ['Keys are an object, by name'] });
  return mapValues(wire, (key, name) => fromWire(key, `${path}.${name}`));
}

/** Without the spellings that make no difference, so that two can be compared. */
export const canonicalKeys = (keys: Keys): Keys => keysFromWire(keysToWire(keys), 'keys');
