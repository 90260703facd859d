import { sameValue } from '@shared/values';
import type { FeatureContext } from '../../feature';
import type { DeviceParts } from './parts';

const DESIGN_ENTITIES = ['deviceboards', 'devicecores', 'sites'];

/** Keeps what is worked out for each device in step with what it is worked out from. */
export function followDesigns(context: FeatureContext, parts: DeviceParts): void {
  const { store, broker } = context.services;
  const { definitions, devices, deployments, layouts, wanted } = parts;
  context.onDispose(wanted.start());
  context.onDispose(
    definitions.definitions.onChange(({ item, before }) => {
      if (sameValue(item.settings, before?.settings)) return;
      for (const { name, deviceDefinition } of devices.all()) if (deviceDefinition === item.name) wanted.deliver(name);
    }),
  );

  function invalidate(definition?: string): void {
    const affected =
      definition === undefined ? undefined : devices.all().filter((each) => each.deviceDefinition === definition);
    deployments.invalidate(affected);
    layouts.invalidate(affected);
  }
  context.onDispose(store.onChange(({ entity }) => DESIGN_ENTITIES.includes(entity.name) && invalidate()));
  context.onDispose(definitions.definitions.onChange(({ item }) => invalidate(item.name)));
  context.onDispose(definitions.profiles.onChange(invalidate));
  let { boardTls } = broker;
  context.onDispose(broker.onChange(() => boardTls !== (boardTls = broker.boardTls) && deployments.invalidate()));
}

/** What follows when a device is edited, renamed or deleted. */
export function followDevices(context: FeatureContext, parts: DeviceParts): void {
  const { broker, log } = context.services;
  const { devices, names, fleet, commands, wanted, mirrors, sessions, link } = parts;
  context.onDispose(
    devices.onChange((change) => {
      const { kind, item, before } = change;
      const { name } = before ?? item;
      const leavesName = kind === 'delete' || item.name !== name;
      if (leavesName || (before && before.mqttPassword !== item.mqttPassword)) broker.disconnectUser(name);
      if (kind === 'delete') {
        fleet.forget(name);
        commands.drop(name, 'all');
      }
      names.note(change);
      if (kind === 'update') wanted.deliver(item.name);
      if (leavesName || !before) names.settle().catch((err: unknown) => log.error({ err }, 'Could not note a name'));
      if (!leavesName) return;
      mirrors.forget(name);
      sessions.forget(name);
      fleet.endSimulation(item.name);
      broker.forgetSimulation(name);
      // A later device of this name must not start out with this one's values.
      link.clearRetained(name).catch((err: unknown) => log.warn({ err }, `Could not clear the topics of ${name}`));
    }),
  );
}
