import type { RolloutFields, RolloutTarget } from '../entities/rollout';
import type { FirmwareStanding, Presence } from '../devices/device-state';

export const isRollingOut = ({ state }: Pick<RolloutFields, 'state'>) =>
  ['running', 'reverting', 'undoing'].includes(state);

/** No other rollout may have its devices. */
export const isOpen = (rollout: Pick<RolloutFields, 'state'>) => isRollingOut(rollout) || rollout.state === 'paused';

export const mayHaveNewFirmware = ({ state }: RolloutTarget) =>
  ['sending', 'watching', 'updated', 'restoring', 'stranded'].includes(state);

/** The wave, from 1, of the device at this index. */
export function waveAt(index: number, sizes: number[]): number {
  let end = 0;
  const wave = sizes.findIndex((size) => index < (end += size));
  return (wave < 0 ? sizes.length : wave) + 1;
}

export interface PlannedDevice {
  device: string;
  definition: string;
  site?: string;
  simulated: boolean;
  presence: Presence;
  wave: number;
  /** The version that it reports, and the one that it would get. */
  from?: string;
  to: string;
  warnings: string[];
}

/** What a rollout would do now. */
export interface RolloutPlan {
  devices: PlannedDevice[];
  /** They run their present configuration already. */
  current: string[];
  leftOut: { device: string; reason: string }[];
  /** The definitions that have checks. */
  checks: string[];
}

/** The devices of one definition that run the same firmware. */
export interface FirmwareGroup {
  definition: string;
  standing: FirmwareStanding;
  /** Such as `Revision 4`, or the version of firmware that was not built here. */
  label: string;
  /** By site, with `""` for none. */
  devices: Record<string, string[]>;
}
