import { componentOf } from '../catalogue';
import type { Design } from '../design';
import { freeName, type Part } from '../part';
import { idOf } from '../part-builder';
import { defaultNameOf, isExclusive } from './completing';
import { withValueAt, type Setting } from './field';
import { surroundingsOf } from './surroundings';

function settingsOf(part: Part): Setting[] {
  const component = componentOf(part);
  return component.esphome ? component.found.filter(({ value }) => typeof value === 'string') : [];
}

const isTakenId = (design: Design, id: unknown) => surroundingsOf(design).ids.some((each) => each.id === id);

const replacing = (part: Part, settings: Setting[], valueFor: (value: unknown) => unknown): Part => ({
  ...part,
  params: settings.reduce((params, { path, value }) => withValueAt(params, path, valueFor(value)), part.params),
});

/** A copy without what only one part can have: its original's ids, entity names, and the outputs that it drives. */
export function withoutTaken(design: Design, copy: Part): Part {
  const isUsed = ({ field, value }: Setting) =>
    design.parts.flatMap(settingsOf).some((other) => other.value === value && other.field.kind === field.kind);
  const isTaken = (setting: Setting) => {
    const { field, value, path } = setting;
    if (field.kind === 'id') return isTakenId(design, value);
    if (field.kind === 'ref') return isExclusive(field) && isUsed(setting);
    // Its own entity is named after the part.
    return field.key === 'name' && (path.length === 1 || (!field.required && isUsed(setting)));
  };
  return replacing(copy, settingsOf(copy).filter(isTaken), () => undefined);
}

/** Parts that are copied together refer to each other's copies, as a light does to its outputs. */
export function copiedTogether(design: Design, originals: Part[]): Part[] {
  const copies: Part[] = [];
  const newIds = new Map<unknown, string>();
  for (const part of originals) {
    const name = freeName(part.name ?? defaultNameOf(part.type), part.type, [...design.parts, ...copies]);
    const id = part.params.id ?? idOf(part);
    copies.push({ ...part, name });
    if (!componentOf(part).single && isTakenId(design, id)) newIds.set(id, idOf({ ...part, name }));
  }
  const isToCopy = ({ field, value }: Setting) => field.kind === 'ref' && newIds.has(value);
  return copies.map((copy) => replacing(copy, settingsOf(copy).filter(isToCopy), (id) => newIds.get(id)));
}
