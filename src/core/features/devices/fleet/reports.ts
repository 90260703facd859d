import type { Device } from '@shared/entities/device';
import type { DeviceParts } from '../parts';

export type DeviceReport = ReturnType<typeof reportsOf>[number];

/** All that is known now of the real board and, while one runs, of its simulation. */
export function reportsOf({ fleet, observations, layouts }: DeviceParts, device: Device) {
  const { name } = device;
  return (observations.isSimulating(name) ? [false, true] : [false]).map((simulated) => {
    const side = { name, simulated };
    return {
      state: fleet.stateOf(device, side),
      health: fleet.healthOf(device, side),
      values: observations.peek(side)?.values ?? {},
      layout: layouts.of(device),
    };
  });
}
