import type { Subsystem } from '../definitions/subsystem';
import { PART_ID_PREFIX } from '../definitions/part-builder';
import { FIRMWARE_SENSOR, HEALTH_SENSOR } from '../definitions/version';
import { endpointUnder } from '../links/mqtt-topics';
import { EntityBuilder, type EndpointOf } from './entity-builder';
import { kindNamed } from './kinds';
import type { Profile, ResolvedEntity } from './profile';

function subsystemOf(entity: ResolvedEntity, endpointOf: EndpointOf): Subsystem {
  const kind = kindNamed(entity.kind);
  const builder = new EntityBuilder(entity, kind?.topicLevel ?? entity.kind, endpointOf);
  if (kind) kind.describe(builder);
  else builder.subsystem.problem = 'Wirebench cannot show or control this kind of entity.';
  return builder.subsystem;
}

/** It carries the version, which is shown as that. */
export const isFirmwareSensor = ({ kind, objectId }: ResolvedEntity) =>
  kind === 'text_sensor' && objectId === FIRMWARE_SENSOR.objectId;
export const isHealthSensor = ({ kind, objectId }: ResolvedEntity) =>
  kind === 'text_sensor' && objectId === HEALTH_SENSOR.objectId;

const endpointsOf = ({ monitors, actions }: Subsystem) => [...monitors, ...actions].map(({ endpoint }) => endpoint);

/** A part keeps the names that scripts know it by, and takes ESPHome's word for the rest. */
function corrected(part: Subsystem, entities: Subsystem[]): Subsystem {
  const ownerOf = (endpoint: string) => entities.find((entity) => endpointsOf(entity).includes(endpoint));
  const monitors = part.monitors.flatMap((monitor) => {
    if (!monitor.entityKind) return monitor;
    const { reading } = ownerOf(monitor.endpoint)?.monitors.find(({ endpoint }) => endpoint === monitor.endpoint) ?? {};
    if (reading?.kind !== monitor.reading.kind) return reading ? monitor : [];
    const typical = monitor.reading.kind === 'number' && { typical: monitor.reading.typical };
    return { ...monitor, reading: { ...reading, ...typical } };
  });
  const actions = part.actions.flatMap((action) => {
    const owner = ownerOf(action.endpoint);
    const same = owner?.actions.find(
      ({ endpoint, control }) => endpoint === action.endpoint && control.kind === action.control.kind,
    );
    // A part knows its own driver's choices, which ESPHome has only in C++.
    return owner ? { ...action, control: (action.control.kind !== 'select' && same?.control) || action.control } : [];
  });
  const own = new Set(endpointsOf(part));
  const isNew = ({ endpoint }: { endpoint: string }) => !own.has(endpoint);
  const [first] = entities;
  // A keep-alive has a button, but is not named after it.
  const isOneEntity = entities.length === 1 && part.monitors.every(({ entityKind }) => entityKind);
  return {
    ...part,
    ...(isOneEntity && { label: first!.label, deviceClass: first!.deviceClass }),
    category: entities.every(({ category }) => category === first?.category) ? first?.category : undefined,
    monitors: [...monitors, ...entities.flatMap((entity) => entity.monitors.filter(isNew))],
    actions: [...actions, ...entities.flatMap((entity) => entity.actions.filter(isNew))],
  };
}

/** Whether a profile gives other subsystems for each device. */
export const dependsOnDeviceName = ({ entities, mqtt }: Profile) =>
  entities.some(
    ({ objectId, settings }) =>
      objectId === '' ||
      Object.entries(settings).some(
        ([key, topic]) => key.endsWith('_topic') && !endpointUnder(mqtt?.prefix, `${topic}`),
      ),
  );

/**
 * The subsystems of a device: its parts', and one for each other entity.
 * `expected` is given with no profile, or one of an earlier text, which knows the parts less well than they do themselves.
 */
export function withEntities(
  parts: Subsystem[],
  profile: Profile | undefined,
  device: string,
  expected?: ResolvedEntity[],
): Subsystem[] {
  const isStale = expected !== undefined;
  const isOfPart = ({ id }: ResolvedEntity) =>
    id.startsWith(PART_ID_PREFIX) || expected!.some((entity) => entity.id === id);
  const entities = [
    ...(expected ?? []),
    ...(profile?.entities ?? []).filter((entity) => !isStale || !isOfPart(entity)),
  ];
  const endpointOf = (topic: string) => endpointUnder(profile?.mqtt?.prefix, topic) ?? endpointUnder(device, topic);
  const partAt = new Map(parts.flatMap((part) => endpointsOf(part).map((endpoint) => [endpoint, part])));
  const owned = new Map(parts.map((part) => [part, [] as Subsystem[]]));
  const others: Subsystem[] = [];
  for (const entity of entities) {
    if (isFirmwareSensor(entity) || isHealthSensor(entity)) continue;
    const subsystem = subsystemOf(entity.objectId ? entity : { ...entity, name: device, objectId: device }, endpointOf);
    const part = endpointsOf(subsystem)
      .map((endpoint) => partAt.get(endpoint))
      .find(Boolean);
    if (part) owned.get(part)!.push(subsystem);
    else others.push(subsystem);
  }

  const kept = parts
    .map((part) => (isStale ? part : corrected(part, owned.get(part)!)))
    .filter((part) => endpointsOf(part).length > 0);
  const taken = new Set(kept.map(({ name }) => name));
  for (const other of others) {
    const stem = taken.has(other.name) ? `${other.type}_${other.name}` : other.name;
    other.name = stem;
    for (let count = 2; taken.has(other.name); count++) other.name = `${stem}_${count}`;
    taken.add(other.name);
  }
  return [...kept, ...others];
}
