import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { StoredProfile } from '@shared/profile/profile';
import type { Manifest } from './manifest';
import type { Outcome } from './merge-records';
import type { KitParts } from './parts';

/** What ESPHome made of the kit's definitions, since the laptop that opens it may have no ESPHome. */
export async function profilesFor(
  { definitions, devices }: KitParts,
  records: Manifest['records'],
): Promise<StoredProfile[]> {
  const names = records.devicedefinitions.map(({ id }) => id);
  // One that gives no configuration goes without.
  for (const name of names) await definitions.profiles.resolved(name).catch(() => {});
  for (const { id } of records.devices) await devices.resolved(id);
  return definitions.profiles.storedFor(names);
}

/** Before the definitions are stored, or they would be resolved, which runs what they name. */
export async function admitProfiles({ definitions: { profiles } }: KitParts, manifest: Manifest, changes: Outcome[]) {
  const written = changes.filter(({ kind, result }) => kind === 'devicedefinitions' && result);
  await profiles.consents.hold(
    written.map(({ here, result }) => ({
      before: here as DeviceDefinition | undefined,
      after: result as DeviceDefinition,
    })),
  );
  const names = new Set(manifest.records.devicedefinitions.map(({ id }) => id));
  await profiles.admit((manifest.profiles ?? []).filter(({ definition }) => names.has(definition)));
}
