import type { Node, ScalarEvent } from 'js-yaml';
import type { Design } from '../design';
import type { Params } from '../part';
import { childrenOf, expanded, keyText, ownValue, plainValue, type YamlFile } from '../yaml/reading';
import type { Tagged } from '../yaml/writing';
import { folderOf, normalised, Places, readIncluded, type Files } from './places';
import { hardwareOf, readSource } from './source';

/** What a definition's YAML refers to, and its user has still to supply. */
export interface Missing {
  secrets: string[];
  includes: string[];
  boards: string[];
}

/** A file may be included again with other `vars`, and this bounds how often. */
const MOST_INCLUDES = 200;

/** The secrets that one file names, and the files, each with its path from the main file and its place in the text. */
function namedIn(places: Places, file: YamlFile | undefined, ownPath = '', ownVars: Params = {}) {
  const secrets: string[] = [];
  const included: Node[] = [];
  for (const node of file?.events.keys() ?? []) {
    if (node.kind === 'alias') continue;
    if (node.tag === '!secret') secrets.push(keyText(node));
    if (node.tag === '!include') included.push(node);
  }
  const placed = (node: Node, folder: string) => {
    const name = ownValue(node, 'file') ?? node;
    const given = Object.entries((plainValue(expanded(file!, node)) as Tagged | null)?.vars ?? {});
    const filled = given.map(([key, value]) => [key, places.meaningOf({ value, vars: ownVars })]);
    const vars: Params = { ...ownVars, ...Object.fromEntries(filled) };
    const path = normalised(folder + String(places.meaningOf({ value: keyText(name), vars: ownVars })));
    return { path, folder, vars, at: file!.events.get(name) as ScalarEvent };
  };
  // C++ headers are found from the main file, wherever they are named.
  const headers = ownValue(ownValue(file?.root, 'esphome'), 'includes');
  // So are fonts, images and sounds.
  const assets = ['font', 'image', 'animation', 'audio_file'].flatMap((section) => {
    const entries = ownValue(file?.root, section);
    const named = entries?.kind === 'sequence' ? entries.items.map((entry) => ownValue(entry, 'file')) : [];
    return named.filter((node) => node?.kind === 'scalar' && !node.tagged && !node.value.includes(':')) as Node[];
  });
  const includes = [
    ...included.map((node) => placed(node, folderOf(ownPath))),
    ...[...(headers ? childrenOf(headers) : []), ...assets].map((node) => placed(node, '')),
  ];
  return { secrets, includes: includes.filter(({ path }) => /^[^<]/.test(path)) };
}

/** The secrets and files that the YAML names, also by way of the files that are there. */
export function referencesOf({ yaml, files }: Files) {
  const places = new Places({ yaml, files });
  const secrets = new Set<string>();
  const includes = new Map<string, { path: string; vars: Params }>();
  const take = (named: ReturnType<typeof namedIn>) => {
    for (const name of named.secrets) secrets.add(name);
    for (const include of named.includes) {
      // Only a file that includes others by a variable gives anything new for other `vars`.
      const isVariable =
        Object.hasOwn(files, include.path) && /!include.*\$|file:.*\$|vars:/.test(files[include.path]!);
      const again = isVariable && includes.size < MOST_INCLUDES ? JSON.stringify(include.vars) : '';
      includes.set(include.path + again, include);
    }
  };
  take(namedIn(places, readSource(yaml).file));
  for (const { path, vars } of includes.values()) take(namedIn(places, readIncluded(files, path)?.file, path, vars));
  return { secrets: [...secrets], includes: [...new Set(Array.from(includes.values(), ({ path }) => path))] };
}

/** To check a file, ESPHome downloads and runs the components that it names, so a stranger's file waits for a click. */
export const mayRunForeignCode = ({ imported, yaml }: Design) =>
  imported !== undefined ||
  /external_components|packages|!include/.test(yaml) ||
  // A section's name can also be spelt with escapes or a substitution.
  Object.keys(readSource(yaml).config).some((section) => /^(external_components|packages)$|\$/.test(section));

export function missingFrom(design: Design): Missing {
  const { secrets, includes } = referencesOf(design);
  return {
    secrets: secrets.filter((name) => !Object.hasOwn(design.secrets, name)),
    includes: includes.filter((path) => !Object.hasOwn(design.files, path)),
    boards: design.imported?.board === design.board.name ? missingBoard(design) : [],
  };
}

function missingBoard({ yaml, board: standIn, chip: { family } }: Design): string[] {
  const { board, chip, named } = hardwareOf(readSource(yaml));
  if (!named) return ['(not named in this file)'];
  // It was imported before Wirebench knew its chip.
  if (!board && chip && chip.family !== family) return [chip.family];
  return board && board !== standIn.config.esphome_board ? [board] : [];
}

/** A build has one folder, so files from above the main one move into `_parent`, and the includes follow them. */
export function withinOneFolder({ yaml, files }: Files): Files {
  if (!Object.keys(files).some((path) => path.startsWith('../'))) return { yaml, files };
  const places = new Places({ yaml, files });
  const moved = (path: string) => path.replace(/^(\.\.\/)+/, (ups) => ups.replaceAll('..', '_parent'));
  const rewritten = (text: string, file: YamlFile | undefined, ownPath?: string) =>
    namedIn(places, file, ownPath)
      .includes.filter(({ path, folder }) => path.startsWith('../') || folder.startsWith('../'))
      .sort((a, b) => b.at.valueStart - a.at.valueStart)
      .reduce(
        (result, { path, folder, at }) =>
          result.slice(0, at.valueStart) + folder.replace(/[^/]+/g, '..') + moved(path) + result.slice(at.valueEnd),
        text,
      );
  const entries = Object.entries(files).map(([path, text]) => [
    moved(path),
    rewritten(text, readIncluded(files, path)?.file, path),
  ]);
  return { yaml: rewritten(yaml, readSource(yaml).file), files: Object.fromEntries(entries) };
}
