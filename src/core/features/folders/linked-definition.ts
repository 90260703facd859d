import { messageOf } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { hardwareSections } from '@shared/definitions/import/hardware-sections';
import { importDefinition } from '@shared/definitions/import/importing';
import { hardwareOf } from '@shared/definitions/import/source';
import { definitionSchema, type DeviceDefinition, type FolderLink } from '@shared/entities/device-definition';
import type { Folder } from '@shared/entities/folder';
import { sameValue } from '@shared/values';
import type { Definitions } from '../definitions';
import { hostnameIn, likelyHostname } from './find-configurations';
import type { Gathered } from './gather';

export type LinkedDefinition = DeviceDefinition & { linked: FolderLink };

const lacking = (names: string[]) =>
  names.length > 0 ? `It lacks the secret${names.length > 1 ? 's' : ''} ${names.join(', ')}.` : undefined;

/** Whether ESPHome has told of a name or a chip that the definition does not have. Only it can see into a remote package. */
export function differsFromProfile({ profiles }: Definitions, { name, linked }: LinkedDefinition): boolean {
  const { profile, chip } = profiles.designOf(name);
  const told = hardwareOf({ config: profile?.hardware ?? {} }).chip ?? chip;
  return profile !== undefined && (profile.name !== linked.hostname || told.family !== chip.family);
}

/** The definition that stands for a configuration. It is `before` itself if nothing has changed. */
export function linkedDefinition(
  definitions: Definitions,
  { name: folder, connect }: Folder,
  found: Gathered,
  name: string,
  before?: DeviceDefinition,
): LinkedDefinition {
  const { path, yaml, files, references, secrets } = found;
  const isSame =
    !!before?.linked &&
    sameValue([before.yaml, before.config?.files, before.config?.secrets], [yaml, references, secrets]);
  const present = isSame ? definitions.profiles.designOf(name).profile : undefined;
  const hostname = present?.name ?? hostnameIn(found) ?? before?.linked?.hostname ?? likelyHostname(found);
  const flags = { keepsIdentity: true, ...(!connect && { leavesBoardsAlone: true }) };

  function read(text: string): DeviceDefinition {
    const profile = present ?? definitions.profiles.storedFor([name]).at(-1)?.profile;
    const parts = before?.config?.components.filter(({ origin }) => origin);
    const { boards, cores } = definitions;
    const imported = importDefinition(name, text, boards.all(), cores.all(), { files, profile, parts });
    // A board that was chosen here holds, until the files name another.
    const chosen =
      before?.config?.imported?.board === imported.board &&
      !hardwareOf({ config: hardwareSections({ yaml: text, files: {} }) }).named;
    const hardware = chosen ? { board: before.board, sdk: before.sdk } : {};
    return validate(definitionSchema, {
      ...imported,
      ...hardware,
      config: { ...imported.config, files: references, secrets },
    });
  }

  let problem = found.problem ?? lacking(found.missingSecrets);
  let fields = before;
  try {
    if (yaml !== undefined && !(isSame && !differsFromProfile(definitions, before as LinkedDefinition)))
      fields = read(yaml);
  } catch (error) {
    problem = `${path}: ${messageOf(error)}`;
  }
  fields ??= { ...importDefinition(name, 'esphome:', definitions.boards.all(), definitions.cores.all()), yaml: '' };
  const { board, hasEveryEntry } = fields.config!.imported!;
  const definition = {
    ...before,
    ...fields,
    config: { ...fields.config!, imported: { board, hasEveryEntry, ...flags } },
    linked: { folder, path, hostname, ...(problem && { problem }) },
  };
  return sameValue(definition, before) ? (before as LinkedDefinition) : definition;
}
