import type { DeviceFacts } from '@shared/alerts/watch';
import { notFound } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import { batteryOf } from '@shared/devices/keep-alive';
import type { Actor } from '../../../store/record-source';
import type { DeviceParts } from '../parts';
import type { Side } from './sessions';

/** What alert rules need to know of a device, and to do with it. */
export function alertInputs({ fleet, observations, layouts, commands, sessions }: DeviceParts) {
  return {
    layoutOf: (device: Device) => layouts.of(device),
    observedOf: (side: Side) => observations.peek(side),
    isSimulating: (name: string) => observations.isSimulating(name),
    factsOf(device: Device, side: Side, defaultMinimumBattery: number): DeviceFacts {
      const observed = observations.peek(side);
      const { connected, sleeps, lastSeen, lastKeepAlive, keepAliveMs } = fleet.presenceFactsOf(device, side);
      return {
        connected: connected || (!side.simulated && sessions.mayBeThere(side.name)),
        sleeps,
        lastSeen,
        lastKeepAlive,
        keepAliveMs,
        batteryPercent: observed && batteryOf(observed, device.batteryRange)?.percent,
        minimumBattery: fleet.modeOf(device, side)?.minimum_battery_level ?? defaultMinimumBattery,
      };
    },
    /** Goes to whoever is in play at the moment of the call, or to nobody. */
    command(device: Device, names: { subsystem?: string; action?: string }, value: unknown, actor: Actor) {
      const subsystem = layouts.of(device).subsystems.find(({ name }) => name === names.subsystem);
      const action = subsystem?.actions.find(({ name }) => name === names.action);
      if (!action) throw notFound(`${device.name} has no action "${names.action}" in a subsystem "${names.subsystem}"`);
      // A notifier's form does not know the action, and so stores a code such as 4711 as a number.
      const isText = typeof value === 'number' && ['code', 'text', 'select'].includes(action.control.kind);
      return commands.send(device, subsystem!, action, isText ? String(value) : value, actor);
    },
  };
}
