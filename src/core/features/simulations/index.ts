import { isBirth } from '@shared/links/device-event';
import type { FeatureContext } from '../../feature';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Twins } from '../twins';
import { addSimulationRoutes } from './routes';
import { Simulations } from './simulations';
import { addTrialDeviceRoutes } from './trial-device';
import type { HeardEvent } from '../links';

export type { Simulations };

/** Runs virtual devices and twins in place of devices. They last until they are stopped or the core is. */
export function startSimulations(
  context: FeatureContext,
  { definitions, devices, twins }: { definitions: Definitions; devices: DevicesFeature; twins: Twins },
): Simulations {
  const simulations = new Simulations(context.services.broker, devices, twins);

  context.onDispose(() => simulations.stopAll());
  context.onDispose(
    devices.devices.onChange(({ kind, item, before }) => {
      if (kind !== 'delete' && item.mqttPassword === before?.mqttPassword && item.name === before?.name) return;
      void simulations
        .stop((before ?? item).name, { quietly: true })
        .then(() => (kind === 'delete' ? twins.forget(item) : undefined));
    }),
  );
  // The real board has been flashed and has come online.
  const giveWay = (event: HeardEvent) => {
    const { device: name, retained } = event;
    if (!retained && isBirth(event) && simulations.has(name) && !devices.stateOf(name).simulated)
      void simulations.stop(name, { quietly: true });
  };
  context.onDispose(devices.link.listen('+', giveWay, 'presence'));

  addSimulationRoutes(context, simulations);
  addTrialDeviceRoutes(context, definitions, devices);
  return simulations;
}
