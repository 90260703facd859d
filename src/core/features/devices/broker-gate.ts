import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import type { FeatureContext } from '../../feature';
import { signInRefusal } from './credentials';
import type { DeviceParts } from './parts';

/** Answers the broker's questions about devices, and hears from it who has connected. */
export function serveBroker(context: FeatureContext, parts: DeviceParts): void {
  const { broker } = context.services;
  const { devices, observations, link, layouts, fleet, commands } = parts;
  context.onDispose(
    broker.devices.fill({
      refusalOf: (name, password) => signInRefusal(devices.get(name), password),
      exists: (name) => devices.get(name) !== undefined,
      isSimulating: (name) => observations.isSimulating(name),
      topicOf(topic) {
        const { device: name, endpoint } = link.addressOf(topic);
        const device = devices.get(name);
        if (!device) return undefined;
        const layout = layouts.of(device);
        return {
          isCommand: layout.commands.has(endpoint),
          isSecret: endpoint === DEVICE_ENDPOINTS.log || layout.secrets.has(endpoint),
        };
      },
      onConnection: (connection, isOpen) => fleet.onConnection(connection, isOpen),
      onSubscription: ({ name }) => commands.deliver(name),
    }),
  );
}
