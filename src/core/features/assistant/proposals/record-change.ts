import { z } from 'zod';
import { describeEntity } from '@shared/entities/describe';
import { fieldNames } from '@shared/entities/description';
import { SECRET_MASK, type Fields, type Item } from '@shared/entities/entity';
import { hiddenBy, maskSecrets } from '@shared/secrets/secret-fields';
import { badRequest } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { isPlainObject } from '@shared/values';
import { changedSince } from '../../../store/record-shape';
import type { ImportTarget, WritableSource } from '../../../store/record-source';
import { sourceNamed } from '../look-up';
import { definePlanner, diffOf } from './plan';

const ACCESS = 'Who may sign in is changed only by hand';
const CODE = 'Use propose_code, or propose_edit once its file is open';
const ELSEWHERE = new Map(
  Object.entries({
    accounts: ACCESS,
    groups: ACCESS,
    tokens: ACCESS,
    devicedefinitions: 'Use propose_parts, which checks the pins',
    objects: CODE,
    apis: CODE,
    pages: CODE,
    tasks: CODE,
  }),
);

/** A JSON merge patch: a nested object keeps the keys that the patch does not name, and null clears one. */
function merged(before: unknown, patch: unknown): unknown {
  if (!isPlainObject(patch)) return patch;
  const base = isPlainObject(before) ? before : {};
  const changed = Object.entries(patch).map(([key, value]) => [key, merged(base[key], value)] as const);
  return Object.fromEntries([...new Map([...Object.entries(base), ...changed])].filter(([, value]) => value != null));
}

/** One line for each value, under its dotted path. */
function linesOf(value: unknown, path = ''): string[] {
  if (!isPlainObject(value) && !(Array.isArray(value) && value.some(isPlainObject))) {
    return value === undefined ? [] : [`${path}: ${JSON.stringify(value)}\n`];
  }
  return Object.entries(value).flatMap(([key, entry]) => linesOf(entry, path ? `${path}.${key}` : key));
}

export const recordPlanner = definePlanner({
  kind: 'record',
  name: 'propose_record',
  description: 'Proposes to change the given fields of a record, or without id to add one. null clears a field.',
  input: z.object({ list: z.string(), id: z.string().optional(), fields: z.record(z.string(), z.unknown()) }),
  async plan({ list, id, fields }, { services, actor }) {
    const found = sourceNamed(services, list);
    const { name, singular, schema, idField = 'id' } = describeEntity(found.entity);
    const refusal = 'update' in found ? ELSEWHERE.get(name) : `The list "${name}" is read-only`;
    if (refusal) throw badRequest(refusal);
    const source = found as WritableSource & Partial<ImportTarget>;

    const writable = fieldNames(schema, (field) => !field.readOnly);
    const unknown = Object.keys(fields).find((field) => !writable.includes(field));
    if (unknown) throw badRequest(`"${unknown}" cannot be set. These can: ${writable.join(', ')}`);
    if (hiddenBy(maskSecrets(fields, schema), fields).length > 0 || JSON.stringify(fields).includes(SECRET_MASK)) {
      throw badRequest('Leave out secrets. The user enters those in the form');
    }
    const before = id ? ((await source.read(id)) as Fields) : {};
    if (id && idField in fields && String(fields[idField]) !== id)
      throw badRequest(`"${idField}" is the id, which cannot be changed`);
    const whole = merged(before, fields) as Fields;
    const pick = (from: Fields, names: string[]) =>
      Object.fromEntries(names.flatMap((field) => (from[field] === undefined ? [] : [[field, from[field]]])));
    const after = validate(source.entity.schema, pick(whole, Object.keys(schema.properties ?? {})));
    const patch = Object.fromEntries(Object.keys(fields).map((field) => [field, whole[field] ?? null]));
    const row = id ? { [idField]: before[idField], ...patch } : whole;
    const [refused] = (await source.saveMany?.([row], actor, { overwrite: !!id, dryRun: true })) ?? [];
    if (refused) throw refused.error;

    const shown = (record: Fields) => linesOf(maskSecrets(pick(record, writable), schema)).join('');
    return {
      title: id ? `Change the ${singular} ${id}` : `Add to the ${found.entity.plural}`,
      target: id ? `${name}/${id}` : name,
      diff: diffOf(shown(before), shown(after), 0).filter(({ kind }) => kind !== 'gap'),
      effect: `Saves the ${singular}.`,
      async carryOut() {
        const saved = (await (id
          ? source.update(id, { ...patch, _revision: before._revision }, actor)
          : source.create(whole, actor))) as Item;
        async function undo() {
          if (((await source.read(saved.id)) as Item)._revision !== saved._revision)
            throw changedSince(singular, undefined);
          const earlier = Object.fromEntries(Object.keys(patch).map((field) => [field, before[field] ?? null]));
          await (id
            ? source.update(id, { ...earlier, _revision: saved._revision }, actor)
            : source.remove(saved.id, actor));
        }
        return { message: 'Saved', undo };
      },
    };
  },
});
