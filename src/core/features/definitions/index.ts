import { AppError } from '@shared/api/errors';
import type { Configuration, DeviceIdentity } from '@shared/definitions/configuration';
import { generate } from '@shared/definitions/generate';
import type { StoredProfile } from '@shared/profile/profile';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';
import { addEsphomeBoardRoutes } from './esphome-boards';
import { openVerdicts } from './esphome-verdicts';
import { openLibrary, type Library } from './library';
import { keepRevisions } from './revisions';
import { addRoutes } from './routes';
import { addCatalogueRoutes } from './catalogue-routes';
import { Consents, type ConsentRow } from './consents';
import { Profiles } from './profiles';

export { FROM_FOLDER, prepareDefinition } from './library';
export { referenceTo } from './linked-files';
export type { Settings } from './resolvable';

async function keepProfiles(context: FeatureContext, library: Library, esphome: Esphome): Promise<Profiles> {
  const { store, log, listening } = context.services;
  const consents = new Consents(await store.table<ConsentRow>('profiles.consents'));
  const profiles = new Profiles(listening, await store.table<StoredProfile>('profiles'), library, consents, esphome);
  context.onDispose(() => profiles.stop());
  library.findProfileStatesIn((name) => profiles.statusOf(name).state);
  for (const hardware of [library.cores, library.boards])
    context.onDispose(hardware.onChange(() => profiles.invalidate()));
  context.onDispose(
    library.definitions.onChange(({ kind, item: { name } }) => {
      profiles.invalidate(name);
      if (kind === 'delete')
        profiles.forget(name).catch((err: unknown) => log.error({ err }, 'Could not drop a profile'));
      else profiles.resolveSoon(name);
    }),
  );
  context.onDispose(profiles.onChange((name) => notify(context.services, 'profiles', 'update', name)));
  return profiles;
}

export async function startDefinitions(context: FeatureContext, { esphome }: { esphome: Esphome }) {
  const verdicts = await openVerdicts(context, esphome);
  const library = await openLibrary(context, verdicts);
  const { sdks, cores, boards, definitions, designNamed } = library;
  for (const collection of [sdks, cores, boards, definitions]) context.serve(collection);
  const profiles = await keepProfiles(context, library, esphome);
  addRoutes(context, library, verdicts, profiles);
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
