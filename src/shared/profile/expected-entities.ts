import { componentOf } from '../definitions/catalogue';
import { entityNameAt } from '../definitions/esphome/building';
import { classOf, esphomeFacts, isEntity } from '../definitions/esphome/facts';
import { groupOf, isMapping, keyIn, type Field } from '../definitions/esphome/field';
import { secondsIn } from '../definitions/param-kinds';
import type { Params, Part } from '../definitions/part';
import { idOf } from '../definitions/part-builder';
import { objectIdOf } from './entity-builder';
import type { ResolvedEntity } from './profile';

function withDefaults(field: Field, value: Params): Params {
  const settings = groupOf(field, value).keys!.map(({ key, kind, default: fallback }) => {
    const given = value[key] ?? fallback;
    return [key, kind === 'duration' ? secondsIn(given) || undefined : given];
  });
  return Object.fromEntries(settings.filter(([, given]) => given !== undefined));
}

/** The entities of a part of ESPHome's that was drawn, going by the catalogue. They serve until ESPHome has been asked. */
export function expectedEntities(part: Part): ResolvedEntity[] {
  const component = componentOf(part);
  if (!component.esphome || part.origin) return [];
  const { update_interval } = withDefaults(component.field, part.params);
  return component.found.flatMap(({ field, value, path }) => {
    if (!isMapping(value) || field.kind === 'list' || !isEntity(field, value) || value.internal) return [];
    const ancestors = [classOf(field, value)!, ...esphomeFacts().classes[classOf(field, value)!]!];
    const name = String(value.name ?? entityNameAt(part, path));
    const [section, platform = section!] = component.esphome.type.split('.');
    const kinds = ancestors.map((each) => each.split('::')[0]!.replace(/_$/, ''));
    const kind = kinds.find((each) => esphomeFacts().components.has(`${each}.template`)) ?? section!;
    return {
      kind: kind === 'datetime' ? String(value.type ?? keyIn(field, 'type')?.default).toLowerCase() : kind,
      id: String(value.id ?? idOf(part, path.join('_'))),
      name,
      objectId: objectIdOf(name),
      platform,
      ancestors: ancestors.map((each) => each.split('::').at(-1)!),
      settings: { update_interval, ...withDefaults(field, value) },
      calls: {},
    };
  });
}
