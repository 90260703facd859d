import { previewIdentity } from '@shared/definitions/assemble';
import type { FeatureContext } from '../../feature';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';

/** An open definition is tried out on a device of its own, so that no real board's history is touched. */
export function addTrialDeviceRoutes(
  context: FeatureContext,
  { definitions }: Definitions,
  { devices }: DevicesFeature,
) {
  /** The device if it is there, else a free name for it. */
  function nameFor(definition: string): string {
    const stem = `${previewIdentity(definitions.require(definition).name).name.slice(0, 24)}twin`;
    for (let number = 1; ; number++) {
      const name = number === 1 ? stem : `${stem}${number}`;
      if ((devices.get(name)?.deviceDefinition ?? definition) === definition) return name;
    }
  }

  context.route('GET devicedefinitions/:name/trial-device', ({ param }) => ({
    name: devices.get(nameFor(param('name')))?.name,
  }));
  context.route('POST devicedefinitions/:name/trial-device', async ({ param, actor }) => {
    const name = nameFor(param('name'));
    if (!devices.get(name)) await devices.create({ name, deviceDefinition: param('name'), otaEnabled: true }, actor);
    return { name };
  });
}
