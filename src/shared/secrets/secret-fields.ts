import { invalidFields } from '../api/errors';
import { resolveSchema, type FieldSchema } from '../entities/description';
import { SECRET_MASK, type Fields } from '../entities/entity';
import { isPlainObject, sameValue } from '../values';

export const hasSecrets = (schema: FieldSchema) => JSON.stringify(schema).includes('"secret":true');

/** A copy in which every value that the schema marks `secret` is the mask. */
export function maskSecrets<T>(value: T, schema: FieldSchema, root = schema): T {
  const field = resolveSchema(schema, root);
  if (value == null || value === '') return value;
  if (field.secret) return SECRET_MASK as T;
  const alternatives = field.anyOf ?? field.oneOf ?? field.allOf;
  if (alternatives) return alternatives.reduce((masked, option) => maskSecrets(masked, option, root), value);
  if (Array.isArray(value)) return value.map((entry) => maskSecrets(entry, field.items ?? {}, root)) as T;
  if (!isPlainObject(value)) return value;
  const others = typeof field.additionalProperties === 'object' ? field.additionalProperties : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => {
      const child = field.properties && Object.hasOwn(field.properties, key) ? field.properties[key] : others;
      return [key, child ? maskSecrets(entry, child, root) : entry];
    }),
  ) as T;
}

const holdsMask = (value: unknown) => JSON.stringify(value ?? null).includes(SECRET_MASK);

/** A value in which each mask that stands where it was given out is the stored secret again. */
function unmasked(value: unknown, masked: unknown, stored: unknown): unknown {
  if (!holdsMask(value)) return value;
  if (sameValue(value, masked)) return stored;
  if (Array.isArray(value) && Array.isArray(masked) && Array.isArray(stored)) {
    // Entries move, so each is known by what it shows. An edited one is known only if it can be no other.
    const left = new Set(masked.keys());
    const origins = value.map((entry) => [...left].find((at) => sameValue(entry, masked[at]) && left.delete(at)));
    const isSure =
      left.size === 1 && value.filter((entry, at) => origins[at] === undefined && holdsMask(entry)).length === 1;
    return value.map((entry, at) => {
      const origin = origins[at] ?? (isSure ? [...left][0] : undefined);
      return origin === undefined ? entry : unmasked(entry, masked[origin], stored[origin]);
    });
  }
  if (!isPlainObject(value) || !isPlainObject(masked) || !isPlainObject(stored)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [
      key,
      Object.hasOwn(stored, key) ? unmasked(entry, masked[key], stored[key]) : entry,
    ]),
  );
}

function pathToMask(value: unknown): string[] {
  const [key, entry] = (typeof value === 'object' && Object.entries(value!).find(([, each]) => holdsMask(each))) || [];
  return key === undefined ? [] : [key, ...pathToMask(entry)];
}

/**
 * Lets a caller send back what a list gave it: a field that still equals its masked form is left as stored, and with
 * `stored`, so is each secret inside an edited field. A mask anywhere else would overwrite a secret, so it is refused.
 */
export function withoutMaskedFields(patch: Fields, masked: Fields = {}, stored: Fields = {}): Fields {
  const entries = Object.entries(patch).flatMap(([name, given]) => {
    if (!holdsMask(given)) return [[name, given]];
    if (sameValue(given, masked[name])) return [];
    const value = unmasked(given, masked[name], stored[name]);
    if (!holdsMask(value)) return [[name, value]];
    const path = [name, ...pathToMask(value)].join('.');
    throw invalidFields({ [path]: [`Holds ${SECRET_MASK}, which stands for a hidden secret. Give the real value`] });
  });
  return Object.fromEntries(entries);
}

/** The strings and numbers of a value that its masked copy hides. */
export function hiddenBy(masked: unknown, value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number')
    return masked === value ? [] : partsHidden(masked, String(value));
  if (typeof value !== 'object' || value === null || masked === value) return [];
  const shown = typeof masked === 'object' && masked !== null ? (masked as Record<string, unknown>) : {};
  return Object.entries(value).flatMap(([key, entry]) => hiddenBy(shown[key], entry));
}

/** Of a text that is masked in part, such as an address with a password, what stands where the masks do. */
function partsHidden(masked: unknown, text: string): string[] {
  const [start = '', ...between] = typeof masked === 'string' ? masked.split(SECRET_MASK) : [];
  const end = between.pop() ?? '';
  const parts = [text.slice(start.length, text.length - end.length)];
  for (const kept of between) {
    const rest = parts.pop()!;
    const at = rest.indexOf(kept, 1);
    parts.push(...(at < 0 ? [rest] : [rest.slice(0, at), rest.slice(at + kept.length)]));
  }
  return parts;
}
