import { codeOf } from '@shared/api/errors';
import type { RolloutTarget } from '@shared/entities/rollout';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature } from '../devices';

/** The deep sleep part's duration, of which 0 keeps a board awake. The board stores it, so it lasts through an update. */
export function sleepControlOf(devices: DevicesFeature, name: string) {
  const subsystem = devices.subsystemsOf(name).find(({ type }) => type === 'deep_sleep');
  const isDuration = (each: { name: string }) => each.name === 'sleep_duration';
  const [action, monitor] = [subsystem?.actions.find(isDuration), subsystem?.monitors.find(isDuration)];
  return subsystem && action && monitor && { subsystem, action, endpoint: monitor.endpoint };
}

/** Says whether it was sent, or waits for the next wake. A board that is held and offline is given nothing. */
export async function setSleep(
  devices: DevicesFeature,
  target: RolloutTarget,
  seconds: number,
  actor: Actor,
): Promise<boolean> {
  const { device: name } = target;
  const control = devices.devices.get(name) && sleepControlOf(devices, name);
  if (!control) return true;
  if (devices.stateOf(name).simulated !== target.simulated) return false;
  try {
    await devices.commands.send(devices.devices.require(name), control.subsystem, control.action, seconds, actor);
    return true;
  } catch (error) {
    if (['device_offline', 'device_changed'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}
