import type { FeatureContext } from '../../feature';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Twins } from '../twins';
import { addSimulationRoutes } from './routes';
import { Simulations } from './simulations';
import { addTrialDeviceRoutes } from './trial-device';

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
      if (kind !== 'delete' && item.mqttPassword === before?.mqttPassword) return;
      void simulations
        .stop(item.name, { quietly: true })
        .then(() => (kind === 'delete' ? twins.forget(item) : undefined));
    }),
  );
  // The real board has been flashed and has come online.
  context.bus.subscribe('+/status', ({ topic, payload, retained }) => {
    const name = topic.slice(0, -'/status'.length);
    if (retained || !simulations.has(name) || payload.toString() !== 'online') return;
    if (!devices.stateOf(name).simulated) void simulations.stop(name, { quietly: true });
  });

  addSimulationRoutes(context, simulations);
  addTrialDeviceRoutes(context, definitions, devices);
  return simulations;
}
