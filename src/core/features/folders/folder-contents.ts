import { base64In, isBinaryPath } from '@shared/definitions/binary-files';
import type { FolderConfiguration, FolderContents, FolderFile } from '@shared/folders/folder';
import { getOrInsert } from '@shared/maps';
import { pacer } from '../../pacer';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import { isYaml } from './folder-reader';
import { fromFolder, type Gathered } from './gather';
import type { LinkedDefinition } from './linked-definition';
import type { LinkedFolder } from './linked-folder';
import type { Linking } from './linking';

export interface FolderParts {
  definitions: Definitions;
  devices: DevicesFeature;
  linking: Linking;
}

function devicesByDefinition({ devices }: DevicesFeature): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { name, deviceDefinition } of devices.all()) getOrInsert(names, deviceDefinition, () => []).push(name);
  return names;
}

function standingOf(
  { profiles }: Definitions,
  { name, linked }: LinkedDefinition,
  found: Gathered | 'gone' | undefined,
): Pick<FolderConfiguration, 'state' | 'cause'> {
  const problem = (cause?: string) => ({ state: 'problem' as const, cause });
  if (found === 'gone') return problem('Its file is gone. The definition is its last text.');
  const { state, message } = profiles.statusOf(name);
  if (linked.problem) return problem(linked.problem);
  // An include may have a condition, so ESPHome has the last word.
  if (state === 'ready') return { state };
  if (found?.missingFiles.length) return problem(`It includes what is not there: ${found.missingFiles.join(', ')}.`);
  if (state === 'resolving') return { state };
  return state === 'no-esphome' ? { state: 'unchecked', cause: message } : problem(message);
}

/** All that the page may open: the folder's own YAML, and whatever else a configuration reads. */
export async function filesOf(
  { definitions, devices, linking }: FolderParts,
  folder: LinkedFolder,
): Promise<FolderFile[]> {
  const files = new Map<string, FolderFile>();
  const add = (path: string, readers: string[], isText = !isBinaryPath(path)) =>
    getOrInsert(files, path, () => ({ path, isText, devices: [] })).devices.push(...readers);
  const found = new Map(folder.found.map((each) => [each.path, each]));
  const devicesOf = devicesByDefinition(devices);
  for (const definition of linking.definitionsOf(folder.record.name)) {
    const { path } = definition.linked;
    const readers = devicesOf.get(definition.name) ?? [];
    for (const each of [path, ...(found.get(path)?.secretFiles ?? [])]) add(each, readers);
    for (const [each, content] of Object.entries(definitions.linkedFiles.filled(definition).config?.files ?? {}))
      add(fromFolder(path, each), readers, base64In(content) === undefined);
  }
  for (const path of folder.problem ? [] : await folder.reader.below('.').catch(() => []))
    if (!files.has(path) && isYaml(path) && (await folder.reader.isInside(path))) add(path, []);
  return [...files.values()]
    .map((file) => ({ ...file, devices: [...new Set(file.devices)].sort() }))
    .sort((a, b) => a.path.localeCompare(b.path));
}

export async function contentsOf(parts: FolderParts, folder: LinkedFolder): Promise<FolderContents> {
  const { definitions, devices, linking } = parts;
  const found = new Map(folder.found.map((each) => [each.path, each]));
  const linked = linking.definitionsOf(folder.record.name);
  const devicesOf = devicesByDefinition(devices);
  const pause = pacer();
  const configurations: FolderConfiguration[] = [];
  for (const { name } of linked) {
    await pause();
    const definition = definitions.definitions.get(name) as LinkedDefinition | undefined;
    if (!definition?.linked) continue;
    const { path, hostname } = definition.linked;
    const twin = configurations.find((other) => other.hostname === hostname);
    const standing = standingOf(
      definitions,
      definition,
      found.get(path) ?? (folder.problem || !folder.isRead ? undefined : 'gone'),
    );
    configurations.push({
      path,
      definition: name,
      hostname,
      secrets: Object.keys(definition.config?.secrets ?? {}),
      ...standing,
      ...(twin &&
        standing.state !== 'problem' && { cause: `${twin.path} has the same name, so both stand for one board.` }),
      devices: (devicesOf.get(name) ?? []).flatMap((each) => {
        const device = devices.devices.get(each);
        if (!device) return [];
        const { presence, version } = devices.stateOf(device.name);
        return { name: device.name, presence, version, firmware: devices.deployments.standingOf(device) };
      }),
    });
  }
  const paths = new Set(configurations.map(({ path }) => path));
  const inUse = folder.found.filter(({ path }) => paths.has(path));
  const missingSecrets = [...new Set(inUse.flatMap((each) => each.missingSecrets))].sort().map((name) => {
    const lacking = inUse.filter((each) => each.missingSecrets.includes(name));
    const files = new Set(lacking.map(({ secretPlaces }) => secretPlaces.get(name)!));
    return { name, configurations: lacking.map(({ path }) => path), files: [...files] };
  });
  return {
    problem: folder.problem,
    configurations: configurations.sort((a, b) => a.path.localeCompare(b.path)),
    missingSecrets,
    files: await filesOf(parts, folder),
    leftOut: [...found.keys()].filter((path) => !paths.has(path)),
  };
}
