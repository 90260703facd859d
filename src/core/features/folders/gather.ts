import { posix } from 'node:path';
import { messageOf } from '@shared/api/errors';
import { isSupplied, patternOf, referencesOf } from '@shared/definitions/import/needs';
import { Places, readIncluded } from '@shared/definitions/import/places';
import { readSource } from '@shared/definitions/import/source';
import type { Secrets } from '@shared/definitions/secrets';
import { readYaml } from '@shared/definitions/yaml/reading';
import { isIncludablePath } from '@shared/entities/device-definition';
import { sameValue } from '@shared/values';
import { isYaml, type FolderReader } from './folder-reader';
import { isSecretsFile, type SecretFiles } from './secret-files';

/** ESPHome's rule is that a remote package names no secret. These two are named all the same, by habit. */
const USUAL_SECRETS = ['wifi_ssid', 'wifi_password'];
const MOST_FILES = 2000;

/** One YAML file with all that ESPHome would read for it. Its `files` go by their paths from it. */
export interface Gathered {
  path: string;
  /** Absent if it cannot be read. */
  yaml?: string;
  files: Record<string, string>;
  references: Record<string, string>;
  secrets: Secrets;
  /** From here on, paths are from the folder. For each secret that it names: where that is written, or would be. */
  secretPlaces: Map<string, string>;
  secretFiles: string[];
  missingSecrets: string[];
  missingFiles: string[];
  /** A file that it needs cannot be read. */
  problem?: string;
}

export const fromFolder = (configuration: string, path: string) => posix.join(posix.dirname(configuration), path);

const isAbsolute = (path: string) => /^(\/|\w:)/.test(path);

function mistakeIn(path: string, read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    return `${path}: ${messageOf(error)}`;
  }
}

/** The paths, from the configuration, that these references lead to. */
async function pathsFor(
  reader: FolderReader,
  main: string,
  files: Gathered['files'],
  references: ReturnType<typeof referencesOf>,
) {
  const below = async (folder: string) => {
    const start = fromFolder(main, folder).replace(/\/$/, '');
    const found = isAbsolute(folder) ? [] : await reader.below(start);
    return found.map((path) => posix.join(folder, start === '.' ? path : path.slice(start.length + 1)));
  };
  const inside = async (paths: string[]) => {
    const kept = await Promise.all(
      paths.map(async (path) => ((await reader.isInside(fromFolder(main, path))) ? path : [])),
    );
    return kept.flat().filter((path) => !isSecretsFile(path));
  };
  const paths: string[] = [];
  for (const path of references.includes.filter((each) => !isAbsolute(each) && !Object.hasOwn(files, each))) {
    const pattern = patternOf(path);
    // An expression is not known to choose any one file, so it gets none outside the folder.
    if (pattern)
      paths.push(...(await inside((await below(path.replace(/[^/]*\$.*/, ''))).filter((each) => pattern.test(each)))));
    else
      paths.push(
        ...(isYaml(path) || (await reader.read(fromFolder(main, path))) || !references.headers.includes(path)
          ? [path]
          : await below(path)),
      );
  }
  for (const folder of references.yamlFolders)
    paths.push(...(await below(folder)).filter((path) => /(^|\/)[^./][^/]*\.yaml$/.test(path) && !isSecretsFile(path)));
  for (const { path: source, names } of references.componentSources) {
    const folders =
      names?.map((name) => posix.join(source, name)) ??
      (await below(source)).flatMap((path) =>
        posix.join(path, '../..') === posix.join(source, '.').replace(/\/$/, '') && path.endsWith('/__init__.py')
          ? posix.dirname(path)
          : [],
      );
    for (const folder of folders)
      if (!isAbsolute(folder) && (await reader.read(fromFolder(main, `${folder}/__init__.py`))))
        paths.push(...(await below(folder)));
  }
  const listed = references.mentions.length > 0 ? await reader.below('.') : [];
  const mentioned = references.mentions.filter((path) => !isAbsolute(path) && listed.includes(fromFolder(main, path)));
  // A wake word's manifest names its model.
  const models = mentioned.flatMap((path) => (path.endsWith('.json') ? path.replace(/json$/, 'tflite') : []));
  return [...paths, ...(await inside([...mentioned, ...models]))];
}

async function addFiles(reader: FolderReader, found: Gathered, yaml: string) {
  const { path: main, files } = found;
  const tried = new Set(['secrets.yaml']);
  // A file can set the substitution by which another is found, so this goes on until nothing is new.
  for (;;) {
    const references = referencesOf({ yaml, files });
    const paths = new Set((await pathsFor(reader, main, files, references)).filter((path) => !tried.has(path)));
    if (tried.size + paths.size > MOST_FILES) found.problem ??= `It reads more than the limit of ${MOST_FILES} files.`;
    if (paths.size === 0 || tried.size + paths.size > MOST_FILES) return references;
    for (const path of paths) {
      tried.add(path);
      const shown = fromFolder(main, path);
      const file = await reader.read(shown);
      if (file?.problem !== undefined) found.problem ??= file.problem;
      else if (file && !isIncludablePath(path))
        found.problem ??= `The name ${shown} cannot be used on every system. Rename it.`;
      else if (file) {
        [files[path], found.references[path]] = [file.content, file.reference];
        const isCertain = references.includes.includes(path);
        if (isCertain && isYaml(path) && !readIncluded(files, path))
          found.problem ??= mistakeIn(shown, () => readYaml(file.content, { isFragment: true }));
      }
    }
  }
}

export async function gather(reader: FolderReader, secretFiles: SecretFiles, path: string): Promise<Gathered> {
  const found: Gathered = {
    path,
    files: {},
    references: {},
    secrets: {},
    secretPlaces: new Map(),
    secretFiles: [],
    missingSecrets: [],
    missingFiles: [],
  };
  const main = (await reader.read(path)) ?? { problem: `${path} is gone.` };
  if (main.problem !== undefined) return { ...found, problem: main.problem };
  const yaml = main.content;
  const problem = mistakeIn(path, () => readSource(yaml));
  if (problem) return { ...found, problem };

  const { includes, secretUses } = await addFiles(reader, found, yaml);
  const usual = new Places({ yaml, files: found.files }).hasUnseenPackage ? USUAL_SECRETS : [];
  const whole = includes.includes('secrets.yaml') ? [...(await secretFiles.usedBy(path, path)).values.keys()] : [];
  const secrets = new Map<string, Secrets[string]>();
  const uses = [...secretUses, ...[...usual, ...whole].map((name) => ({ name, path: '', isCertain: false }))];
  for (const { name, path: namedIn, isCertain } of uses) {
    const file = await secretFiles.usedBy(namedIn ? fromFolder(path, namedIn) : path, path);
    const written = file.values.get(name);
    if (!written && !isCertain) continue;
    found.secretFiles = [...new Set([...found.secretFiles, ...file.paths])];
    found.secretPlaces.set(name, written?.path ?? file.target);
    found.problem ??= file.problem;
    if (!written && !file.problem && !found.missingSecrets.includes(name)) found.missingSecrets.push(name);
    if (written && !sameValue(secrets.get(name) ?? written.value, written.value))
      found.problem ??= `It reads the secret "${name}" from two files, with two values. Give one of them another name.`;
    if (written) secrets.set(name, written.value);
  }
  const missingFiles = includes.filter((each) => !isAbsolute(each) && !isSupplied(each, found));
  return {
    ...found,
    yaml,
    secrets: Object.fromEntries(secrets),
    missingFiles: missingFiles.map((each) => fromFolder(path, each)),
  };
}
