import type { StoredProfile } from '@shared/profile/profile';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import type { Esphome } from '../esphome';
import type { Library } from './library';
import { Consents, type ConsentRow } from './consents';
import { Profiles } from './profiles';

/** Opens the profiles, and has them follow their definitions and hardware. */
export async function keepProfiles(context: FeatureContext, library: Library, esphome: Esphome): Promise<Profiles> {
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
