import type { Node, ScalarEvent, ScalarNode } from 'js-yaml';
import type { Design } from '../design';
import type { Params } from '../part';
import { expanded, keyText, ownValue, plainValue, type YamlFile } from '../yaml/reading';
import type { Tagged } from '../yaml/writing';
import { folderOf, normalised, Places, readIncluded, type Files } from './places';
import { hardwareSections } from './hardware-sections';
import { hardwareOf, readSource } from './source';

/** What a definition's YAML refers to, and its user has still to supply. */
export interface Missing {
  secrets: string[];
  includes: string[];
  boards: string[];
}

/** A file may be included again with other `vars`, and this bounds how often. */
const MOST_INCLUDES = 200;

const isPlainText = (node?: Node): node is ScalarNode => node?.kind === 'scalar' && !node.tagged;
const entriesOf = (node?: Node) => (node?.kind === 'sequence' ? node.items : node ? [node] : []);
const ENDS_LIKE_A_FILE = /^[^\n:]{1,255}\.(?!ya?ml$)[a-z]\w{0,7}$/i;

/** The secrets that one file names, and the files, each with its path from the main file and its place in the text. */
export function namedIn(places: Places, file: YamlFile | undefined, ownPath = '', ownVars: Params = {}) {
  const nodes = [...(file?.events.keys() ?? [])].filter((node) => node.kind !== 'alias');
  const tagged = (tag: RegExp) => nodes.filter((node) => node.tagged && tag.test(node.tag));
  const placed = (node: Node, folder: string) => {
    const name = ownValue(node, 'file') ?? node;
    const given = Object.entries((plainValue(expanded(file!, node)) as Tagged | null)?.vars ?? {});
    const filled = given.map(([key, value]) => [key, places.meaningOf({ value, vars: ownVars })]);
    const vars: Params = { ...ownVars, ...Object.fromEntries(filled) };
    const written = String(places.meaningOf({ value: keyText(name), vars: ownVars }));
    const path = normalised(written.startsWith('/') ? written : folder + written);
    return { path, folder, vars, at: file!.events.get(name) as ScalarEvent };
  };
  const fromHere = (node: Node) => placed(node, folderOf(ownPath));
  // All but YAML is found from the main file, wherever it is named.
  const fromMain = (node: Node) => placed(node, '');
  const headers = ['includes', 'includes_c'].flatMap((key) =>
    entriesOf(ownValue(ownValue(file?.root, 'esphome'), key)),
  );
  /** A path as it stands, or as `{type: local, path}`. */
  const localIn = (section: string, key: string) =>
    entriesOf(ownValue(file?.root, section)).flatMap((entry) => {
      const [given, type] = [ownValue(entry, key), ownValue(ownValue(entry, key), 'type')];
      const node = type && keyText(type) === 'local' ? ownValue(given, 'path') : given;
      const local = isPlainText(node) && fromMain(node);
      return local && !local.path.includes(':') ? { ...local, entry } : [];
    });
  const componentSources = localIn('external_components', 'source').map(({ path, entry }) => {
    const names = entriesOf(ownValue(entry, 'components')).map(keyText);
    return {
      path,
      names: names.every((name) => /^\w+$/.test(name)) && !['', 'all'].includes(`${names}`) ? names : undefined,
    };
  });
  const includes = [
    ...tagged(/^!include$/).map(fromHere),
    ...headers.map(fromMain),
    ...['font', 'image', 'animation', 'audio_file'].flatMap((section) => localIn(section, 'file')),
  ];
  return {
    secrets: tagged(/^!secret$/).map(keyText),
    includes: includes.filter(({ path }) => /^[^<]/.test(path)),
    yamlFolders: tagged(/^!include_dir_/).map(fromHere),
    headers: headers.map((node) => fromMain(node).path),
    componentSources,
    mentions: nodes
      .filter(isPlainText)
      .filter(({ value }) => value.includes('$') || ENDS_LIKE_A_FILE.test(value))
      .map(({ value }) => String(places.meaningOf({ value, vars: ownVars })))
      .filter((text) => ENDS_LIKE_A_FILE.test(text))
      .map(normalised),
  };
}

/** The files that a path with an expression in it may turn out to be. */
export function patternOf(path: string): RegExp | undefined {
  const fixed = path.split(/\$\{[^}]*\}|\$\w+/);
  if (fixed.length === 1 || fixed.length > 4) return undefined;
  return new RegExp(`^${fixed.map((text) => text.replace(/[^\w/ -]/g, '\\$&')).join('[^/]*')}$`);
}

const isBelow = (folder: string, path: string) => path.startsWith(folder.replace(/(?<=[^/])$/, '/'));

/** What the YAML names, also by way of the files that are there. */
export function referencesOf({ yaml, files }: Files) {
  const places = new Places({ yaml, files });
  const found = { includes: new Set<string>(), yamlFolders: new Set<string>(), mentions: new Set<string>() };
  const [headers, componentSources] = [[] as string[], [] as { path: string; names?: string[] }[]];
  const secretUses: { name: string; path: string; isCertain: boolean }[] = [];
  const reached = new Map<string, { path: string; vars: Params; isCertain: boolean }>();
  function reach(path: string, vars: Params, isCertain: boolean): void {
    // Only a file that includes others by a variable gives anything new for other `vars`.
    const isVariable = Object.hasOwn(files, path) && /!include.*\$|file:.*\$|vars:/.test(files[path]!);
    const key = path + (isVariable && reached.size < MOST_INCLUDES ? JSON.stringify(vars) : '');
    if (!reached.has(key)) reached.set(key, { path, vars, isCertain });
  }
  function take(file: YamlFile | undefined, path: string, vars: Params, isCertain: boolean): void {
    const named = namedIn(places, file, path, vars);
    for (const name of named.secrets) secretUses.push({ name, path, isCertain });
    for (const mention of named.mentions) found.mentions.add(mention);
    for (const folder of named.yamlFolders) found.yamlFolders.add(folder.path);
    headers.push(...named.headers);
    componentSources.push(...named.componentSources);
    for (const include of named.includes) {
      found.includes.add(include.path);
      reach(include.path, include.vars, isCertain);
      const pattern = patternOf(include.path);
      for (const each of pattern ? Object.keys(files) : []) if (pattern!.test(each)) reach(each, include.vars, false);
    }
    for (const folder of named.yamlFolders)
      for (const each of Object.keys(files)) if (isBelow(folder.path, each)) reach(each, vars, isCertain);
  }
  take(readSource(yaml).file, '', {}, true);
  for (const { path, vars, isCertain } of reached.values())
    take(readIncluded(files, path)?.file, path, vars, isCertain);
  return {
    secrets: [...new Set(secretUses.flatMap(({ name, isCertain }) => (isCertain ? name : [])))],
    /** With the file that names each. One that only an expression may choose is not certain to be read. */
    secretUses,
    includes: [...found.includes],
    /** Those of the includes that are C++, and so may be folders. */
    headers,
    /** Of `!include_dir_…`. */
    yamlFolders: [...found.yamlFolders],
    /** Folders of local components. Without `names`, all that one holds may be used. */
    componentSources,
    /** Any other text that may be a file's path, such as a certificate's. */
    mentions: [...found.mentions],
  };
}

/** A path is also supplied by the files below it, or by those that its expression may choose. */
export const isSupplied = (path: string, { files }: Pick<Files, 'files'>) =>
  path === 'secrets.yaml' ||
  Object.hasOwn(files, path) ||
  Object.keys(files).some((each) => isBelow(path, each) || patternOf(path)?.test(each));

/** To check a file, ESPHome downloads and runs the components that it names, so a stranger's file waits for a click. */
export const mayRunForeignCode = ({ imported, yaml }: Design) =>
  imported !== undefined ||
  /external_components|packages|!include/.test(yaml) ||
  // A section's name can also be spelt with escapes or a substitution.
  Object.keys(readSource(yaml).config).some((section) => /^(external_components|packages)$|\$/.test(section));

export function missingFrom(design: Design): Missing {
  const { secrets, includes } = referencesOf(design);
  // ESPHome reads an absolute path where it is.
  const { keepsIdentity } = design.imported ?? {};
  return {
    secrets: secrets.filter((name) => !Object.hasOwn(design.secrets, name)),
    includes: includes.filter((path) => !isSupplied(path, design) && !(keepsIdentity && /^(\/|\w:)/.test(path))),
    boards: design.imported?.board === design.board.name ? missingBoard(design) : [],
  };
}

function missingBoard({ yaml, files, profile, board: standIn, chip: { family } }: Design): string[] {
  const { board, chip, named } = hardwareOf({ config: hardwareSections({ yaml, files }, profile) });
  if (!named) return ['(not named in this file)'];
  // It was imported before Wirebench knew its chip.
  if (!board && chip && chip.family !== family) return [chip.family];
  return board && board !== standIn.config.esphome_board ? [board] : [];
}
