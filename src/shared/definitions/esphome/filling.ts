import type { Params } from '../part';
import { isEntity } from './facts';
import { groupOf, isMapping, keyIn, type Field } from './field';

/** What a starter leaves to whoever adds the part. */
export const OPEN = { pin: '<pin>', ref: '<ref>', file: '<file>' } as const;

export const isOpen = (value: unknown) => Object.values<unknown>(OPEN).includes(value);

/** A value for a key that must have one, where the starter is for another variant and gives none. */
function standIn(field: Field): unknown {
  if (field.kind === 'pin' || field.kind === 'ref') return OPEN[field.kind];
  if (field.kind === 'group') return filled(field, {}, {});
  const count = Math.max(1, field.min ?? 1);
  return field.item?.kind === 'pin' && field.min ? Array(count).fill(OPEN.pin) : undefined;
}

/**
 * Settings with what they lack: all of the starter where there are none, and else what ESPHome insists on, and the
 * usual readings if they have none.
 */
export function filled(field: Field, given: Params, starter: Params, isNew = Object.keys(given).length === 0): Params {
  const isOtherVariant = field.by && given[field.by] !== undefined && groupOf(field, given) !== groupOf(field, starter);
  const model = isOtherVariant ? {} : starter;
  const group = groupOf(field, { ...model, ...given });
  const rivals = [...(group.exactlyOne ?? []), ...(group.someOf ?? []), ...(group.atMostOne ?? [])];
  const hasRival = (key: string) => rivals.some((keys) => keys.includes(key) && keys.some((other) => other in given));
  const hasReadings = Object.keys(given).some((key) => keyIn(group, key) && isEntity(keyIn(group, key)!));
  const result = { ...given };
  for (const inner of group.keys ?? []) {
    const { key } = inner;
    const isReading = inner.kind === 'group' && isEntity(inner);
    const isWanted =
      inner.required ||
      (key in model && !hasRival(key) && (isReading ? !hasReadings : isNew || rivals.flat().includes(key)));
    const value = given[key] ?? (isWanted ? (model[key] ?? standIn(inner)) : undefined);
    if (isMapping(given[key]) && inner.kind === 'group')
      result[key] = filled(inner, given[key], isMapping(model[key]) ? model[key] : {}, false);
    else if (value !== undefined) result[key] = value;
  }
  return result;
}
