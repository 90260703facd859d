import type { Configuration, DeviceIdentity } from '@shared/devices/configuration';
import { generate, subsystemsOf } from '@shared/devices/generate';
import type { Subsystem } from '@shared/devices/subsystem';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';
import { openVerdicts } from './esphome-verdicts';
import { openLibrary } from './library';
import { keepRevisions } from './revisions';
import { addRoutes } from './routes';

export { prepareDefinition } from './library';

export async function startDefinitions(context: FeatureContext, { esphome }: { esphome: Esphome }) {
  const verdicts = await openVerdicts(context, esphome);
  const library = await openLibrary(context, verdicts);
  const { sdks, cores, boards, definitions, designNamed } = library;
  for (const collection of [sdks, cores, boards, definitions]) context.serve(collection);
  addRoutes(context, library, verdicts);
  await keepRevisions(context, definitions);

  return {
    definitions,
    boards,
    sdks,
    designNamed,
    cores,
    subsystemsOf: (name: string): Subsystem[] => subsystemsOf(designNamed(name)),
    configurationOf: (name: string, identity: DeviceIdentity): Configuration => generate(designNamed(name), identity),
  };
}

export type Definitions = Awaited<ReturnType<typeof startDefinitions>>;
