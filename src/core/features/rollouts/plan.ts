import { AppError, badRequest } from '@shared/api/errors';
import { addressText } from '@shared/broker/broker-status';
import { definitionOf, type Device } from '@shared/entities/device';
import { MOST_IN_A_ROLLOUT, type RolloutChoice } from '@shared/entities/rollout';
import { waveAt, type PlannedDevice, type RolloutPlan } from '@shared/rollouts/rollout';
import { naturalOrder } from '@shared/text/name-lists';
import { pacer } from '../../pacer';
import type { RolloutDependencies } from './dependencies';
import { sleepControlOf } from './sleep-hold';

function warningsOf({ devices }: RolloutDependencies, device: Device, isTwin: boolean): string[] {
  const { name } = device;
  const { sleeps } = devices.presenceFactsOf(name);
  return [
    !isTwin &&
      !devices.deployments.runningBuildOf(device) &&
      'Its present firmware is not in the library, so it cannot be put back.',
    sleeps &&
      (sleepControlOf(devices, name)
        ? 'It is held awake at its next wake.'
        : 'It cannot be held awake, so it is sent the update while it is.'),
    devices.stateOf(name).presence === 'offline' && 'It is offline. Unless it is back by its turn, its wave fails.',
  ].filter((warning) => warning !== false);
}

/** Throws the reason for leaving it out. */
function planned(parts: RolloutDependencies, device: Device): Omit<PlannedDevice, 'wave'> {
  const { devices, simulations } = parts;
  const { name, site } = device;
  const definition = definitionOf(device);
  const simulated = simulations.deviceTwins.has(name);
  const elsewhere = !simulated && devices.stamps.otherBrokerOf(device);
  if (!device.otaEnabled) throw badRequest('Updates over the air are not enabled for it.');
  if (!simulated && simulations.has(name))
    throw badRequest('A virtual device runs in its place, and takes no firmware.');
  if (elsewhere)
    throw badRequest(`It talks to the broker at ${addressText(elsewhere)}, so its health cannot be seen from here.`);
  const { presence, version: from } = devices.stateOf(name);
  const to = devices.configurationOf(name).version;
  return {
    device: name,
    definition,
    site,
    simulated,
    presence,
    from,
    to,
    warnings: warningsOf(parts, device, simulated),
  };
}

/** Devices that were named keep their order. Others go with those that are awake first, so that the first wave tells soon. */
export async function planRollout(
  parts: RolloutDependencies,
  choice: RolloutChoice,
  busy: Set<string>,
): Promise<RolloutPlan> {
  const { devices, definitions, simulations } = parts;
  const named = choice.devices && [...new Set(choice.devices)].map((name) => devices.devices.require(name));
  const definition = choice.definition && definitions.definitions.require(choice.definition).name;
  const chosen = devices.filtering
    .matching(choice, named)
    .filter((each) => !definition || each.deviceDefinition === definition);
  const plan: RolloutPlan = { devices: [], current: [], leftOut: [], checks: [] };
  const found = [];
  const pause = pacer();
  for (const device of chosen) {
    const { name } = device;
    // What a twin that has stopped last said is no news of the board.
    const isShown = devices.stateOf(name).simulated === simulations.has(name);
    try {
      if (busy.has(name)) throw badRequest('It is in another rollout that has not ended.');
      if (isShown && devices.deployments.standingOf(device) === 'current') plan.current.push(name);
      else found.push(planned(parts, device));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      plan.leftOut.push({ device: name, reason: error.message });
    }
    if (found.length > MOST_IN_A_ROLLOUT)
      throw badRequest(`A rollout takes ${MOST_IN_A_ROLLOUT} devices at most. Narrow the choice.`);
    await pause();
  }
  const rank = ({ presence }: Pick<PlannedDevice, 'presence'>) =>
    ['online', 'late', 'asleep', 'offline'].indexOf(presence);
  if (!named) found.sort((a, b) => rank(a) - rank(b) || naturalOrder(a.device, b.device));
  plan.devices = found.map((each, at) => ({ ...each, wave: waveAt(at, choice.waves) }));
  plan.checks = [...new Set(found.map((each) => each.definition))].filter(
    (name) => definitions.definitions.get(name)?.checks?.length,
  );
  return plan;
}
