import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Fields } from '@shared/entities/entity';
import type { RecordKind } from '@shared/kits/kit';
import type { StoredProfile } from '@shared/profile/profile';
import type { Manifest } from '../format/manifest';
import type { Outcome } from '../import/merge-records';
import type { KitParts } from '../parts';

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

/**
 * Before the definitions are stored, or they would be resolved, which runs what they name. An admin has looked at the
 * preview, so only code is held then. Of anyone else's import, all is held that reaches a configuration.
 */
export async function admitProfiles(parts: KitParts, manifest: Manifest, changes: Outcome[], byMember: boolean) {
  const { profiles, definitions, boards } = parts.definitions;
  const written = (wanted: RecordKind) => changes.filter(({ kind, result }) => kind === wanted && result);
  const isWritten = (kind: RecordKind, name?: string) => written(kind).some(({ id }) => id === name);
  const onChangedBoards = definitions
    .all()
    .filter(({ board }) => isWritten('deviceboards', board) || isWritten('devicecores', boards.get(board)?.core));
  await profiles.consents.hold([
    ...(byMember ? onChangedBoards.map((after) => ({ after })) : []),
    ...written('devicedefinitions').map(({ here, result }) => ({
      before: byMember ? undefined : (here as DeviceDefinition | undefined),
      after: result as DeviceDefinition,
    })),
  ]);
  const substitutionsOf = (device?: Fields) => (device?.substitutions ?? {}) as Record<string, string>;
  await profiles.consents.holdSubstitutions(
    written('devices').map(({ here, result }) => ({ before: substitutionsOf(here), after: substitutionsOf(result) })),
  );
  const leadsElsewhere = ({ here, result }: Outcome) =>
    ['hostname', 'deviceDefinition'].some((field) => here?.[field] !== result![field]);
  await parts.devices.distrustAddresses(
    written('devicedefinitions').flatMap(({ id, result }) =>
      (result as DeviceDefinition).config?.imported?.keepsIdentity ? id : [],
    ),
    written('devices')
      .filter(leadsElsewhere)
      .flatMap(({ result }) => (result!.hostname as string | undefined) ?? []),
  );
  const names = new Set(manifest.records.devicedefinitions.map(({ id }) => id));
  await profiles.admit((manifest.profiles ?? []).filter(({ definition }) => names.has(definition)));
}
