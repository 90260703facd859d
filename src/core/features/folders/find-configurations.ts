import { posix } from 'node:path';
import { tooLarge } from '@shared/api/errors';
import { Places } from '@shared/definitions/import/places';
import { PLATFORM_SECTIONS } from '@shared/definitions/import/source';
import { hostnameSchema } from '@shared/entities/device';
import { pacer } from '../../pacer';
import { isYaml, type FolderReader } from './folder-reader';
import { fromFolder, gather, type Gathered } from './gather';
import { isSecretsFile, SecretFiles } from './secret-files';

const MOST_CONFIGURATIONS = 1000;
const STARTS_A_CONFIGURATION = /^\uFEFF?["']?(esphome|packages|<<)["']?\s*:/m;

export const stemOf = (path: string) => posix.basename(path).replace(/\.ya?ml$/i, '');

const asHostname = (value: unknown) => (value == null ? undefined : hostnameSchema.safeParse(String(value)).data);

/** Its name on the network, where its files spell that out. */
export const hostnameIn = ({ yaml, files }: Gathered) =>
  yaml === undefined ? undefined : asHostname(new Places({ yaml, files }).valueAt('esphome', 'name'));

/** For until ESPHome can tell. A remote package, by habit, takes the name from this substitution. */
export const likelyHostname = ({ path, yaml, files }: Gathered) =>
  (yaml !== undefined && asHostname(new Places({ yaml, files }).substitutions.name)) ||
  stemOf(path)
    .toLowerCase()
    .replace(/[^\w-]+/g, '-')
    .slice(0, 63) ||
  'device';

/** Of a file that no other includes. A package that is out of use lacks a name, or in a subfolder a chip. */
function isConfiguration(found: Gathered): boolean {
  const { path, yaml, files, problem, missingFiles } = found;
  if (yaml === undefined) return true;
  const places = new Places({ yaml, files });
  const isAtTop = !path.includes('/');
  const name = places.valueAt('esphome', 'name');
  const isPartlyKnown = places.hasUnseenPackage || missingFiles.length > 0 || problem !== undefined;
  if (isPartlyKnown && isAtTop) return true;
  const isNamed =
    name == null ? isPartlyKnown && 'name' in places.substitutions : !/\$(\w+|\{\s*\w+\s*\})/.test(String(name));
  const hasChip =
    places.sections().some((section) => PLATFORM_SECTIONS.includes(section)) ||
    places.at('esphome', 'platform').length > 0;
  return isAtTop
    ? places.at('esphome').length > 0 && (isNamed || name == null || hasChip)
    : isNamed && (hasChip || isPartlyKnown);
}

/** Reads the folder anew. A file that is `linked` already stays a configuration, whatever it has become. */
export async function findConfigurations(reader: FolderReader, linked: Map<string, string[]>): Promise<Gathered[]> {
  reader.beginPass();
  const secretFiles = new SecretFiles(reader);
  const pause = pacer();
  const candidates: Gathered[] = [];
  const included = new Set<string>();
  for (const path of await reader.below('.')) {
    // ESPHome hides a file that starts with a dot, and moves what its users delete to `archive`.
    if (!isYaml(path) || isSecretsFile(path) || /(^|\/)\.|^archive\//.test(path)) continue;
    const file = await reader.read(path);
    const text = file && file.problem === undefined ? file.content : '';
    const looksLikeOne = linked.has(path) || STARTS_A_CONFIGURATION.test(text);
    if (!file || !(looksLikeOne || (!path.includes('/') && (await reader.isInside(path))))) continue;
    const found = await gather(reader, secretFiles, path);
    if (looksLikeOne || found.yaml === undefined) candidates.push(found);
    // One that cannot be read may still be what includes another.
    const named =
      found.yaml === undefined
        ? Array.from(text.matchAll(/(?:!include|file:)\s+["']?([^\s"',{}]+)/g), ([, each]) => each!)
        : [];
    for (const each of [
      ...Object.keys(found.files),
      ...named,
      ...(found.yaml === undefined ? (linked.get(path) ?? []) : []),
    ])
      if (fromFolder(path, each) !== path) included.add(fromFolder(path, each));
    if (candidates.length > MOST_CONFIGURATIONS)
      throw tooLarge(`It holds more than the limit of ${MOST_CONFIGURATIONS} configurations.`);
    await pause();
  }
  return candidates.filter((found) => linked.has(found.path) || (!included.has(found.path) && isConfiguration(found)));
}
