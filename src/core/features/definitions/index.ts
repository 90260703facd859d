import { AppError } from '@shared/api/errors';
import type { Configuration, DeviceIdentity } from '@shared/definitions/configuration';
import { generate } from '@shared/definitions/generate';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';
import { addEsphomeBoardRoutes } from './esphome-boards';
import { openVerdicts } from './esphome-verdicts';
import { keepProfiles } from './keep-profiles';
import { openLibrary } from './library';
import { keepRevisions } from './revisions';
import { addDefinitionRoutes } from './routes';
import { addCatalogueRoutes } from './catalogue-routes';

export { FROM_FOLDER, prepareDefinition } from './library';
export { referenceTo } from './linked-files';
export type { Settings } from './resolvable';

export async function startDefinitions(context: FeatureContext, { esphome }: { esphome: Esphome }) {
  const verdicts = await openVerdicts(context, esphome);
  const library = await openLibrary(context, verdicts);
  const { sdks, cores, boards, definitions, designNamed } = library;
  for (const collection of [sdks, cores, boards, definitions]) context.serve(collection);
  const profiles = await keepProfiles(context, library, esphome);
  addDefinitionRoutes(context, library, verdicts, profiles);
  addEsphomeBoardRoutes(context, library);
  addCatalogueRoutes(context, esphome);
  await keepRevisions(context, definitions);

  return {
    definitions,
    boards,
    sdks,
    designFor: library.designFor,
    designNamed,
    cores,
    linkedFiles: library.linkedFiles,
    writeLinkedWith: library.writeLinkedWith,
    profiles,
    /** Whether Wirebench contacts its boards by itself, at the addresses that its files give. */
    reachesBoards(name: string): boolean {
      const definition = definitions.get(name);
      const { keepsIdentity, leavesBoardsAlone } = definition?.config?.imported ?? {};
      return (
        !!keepsIdentity &&
        !leavesBoardsAlone &&
        !profiles.consents.isHeld(definition!, { substitutions: {}, modes: [] })
      );
    },
    configurationOf(name: string, identity: DeviceIdentity): Configuration {
      const problem = definitions.get(name)?.linked?.problem;
      if (problem) throw new AppError(409, 'broken_file', problem);
      return generate(profiles.designOf(name), identity);
    },
  };
}

export type Definitions = Awaited<ReturnType<typeof startDefinitions>>;
