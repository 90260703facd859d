import type { Node, ScalarEvent } from 'js-yaml';
import type { DeviceBoard } from '../../entities/device-board';
import { AppError } from '../../errors';
import type { Design } from '../design';
import { childrenOf, keyText, ownValue, readYaml, type YamlFile } from '../yaml/reading';
import { hardwareOf, readSource } from './source';

/** What a definition's YAML refers to, and its user has still to supply. */
export interface Missing {
  secrets: string[];
  includes: string[];
  boards: string[];
}

type Files = Pick<Design, 'yaml' | 'files'>;

function normalised(path: string): string {
  const levels: string[] = [];
  for (const level of path.split('/')) {
    if (level === '..' && levels.length > 0 && levels.at(-1) !== '..') levels.pop();
    else if (level !== '.') levels.push(level);
  }
  return levels.join('/');
}

/** An included file that is broken gives nothing here; ESPHome says what is wrong with it. */
function readIncluded(path: string, text: string): YamlFile | undefined {
  try {
    return /\.ya?ml$/i.test(path) ? readYaml(text, { isFragment: true }) : undefined;
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
}

/** The secrets that one file names, and the files, each with its path from the main file and its place in the text. */
function namedIn(file: YamlFile | undefined, ownPath = '') {
  const secrets: string[] = [];
  const paths: Node[] = [];
  function visit(node: Node): void {
    if (node.kind === 'alias') return;
    if (node.tag === '!secret') secrets.push(keyText(node));
    if (node.tag === '!include') paths.push(ownValue(node, 'file') ?? node);
    childrenOf(node).forEach(visit);
  }
  if (file) visit(file.root);
  const placed = (node: Node, folder: string) => ({
    path: normalised(folder + keyText(node)),
    folder,
    at: file!.events.get(node) as ScalarEvent,
  });
  // C++ headers are found from the main file, wherever they are named.
  const headers = ownValue(ownValue(file?.root, 'esphome'), 'includes');
  const includes = [
    ...paths.map((node) => placed(node, ownPath.replace(/[^/]*$/, ''))),
    ...(headers ? childrenOf(headers) : []).map((node) => placed(node, '')),
  ];
  return { secrets, includes: includes.filter(({ path }) => /^[^<]/.test(path)) };
}

/** The secrets and files that the YAML names, also by way of the files that are there. */
export function referencesOf({ yaml, files }: Files) {
  const secrets = new Set<string>();
  const includes = new Set<string>();
  const take = (named: ReturnType<typeof namedIn>) => {
    for (const name of named.secrets) secrets.add(name);
    for (const { path } of named.includes) includes.add(path);
  };
  take(namedIn(readSource(yaml).file));
  for (const path of includes) if (Object.hasOwn(files, path)) take(namedIn(readIncluded(path, files[path]!), path));
  return { secrets: [...secrets], includes: [...includes] };
}

export function missingFrom(design: Design): Missing {
  const { secrets, includes } = referencesOf(design);
  return {
    secrets: secrets.filter((name) => !Object.hasOwn(design.secrets, name)),
    includes: includes.filter((path) => !Object.hasOwn(design.files, path)),
    boards: design.imported?.board === design.board.name ? missingBoard(design.yaml, design.board) : [],
  };
}

function missingBoard(yaml: string, standIn: DeviceBoard): string[] {
  const { board, named } = hardwareOf(readSource(yaml));
  if (!named) return ['(not named in this file)'];
  return board && board !== standIn.config.esphome_board ? [board] : [];
}

/** A build has one folder, so files from above the main one move into `_parent`, and the includes follow them. */
export function withinOneFolder({ yaml, files }: Files): Files {
  if (!Object.keys(files).some((path) => path.startsWith('../'))) return { yaml, files };
  const moved = (path: string) => path.replace(/^(\.\.\/)+/, (ups) => ups.replaceAll('..', '_parent'));
  const rewritten = (text: string, file: YamlFile | undefined, ownPath?: string) =>
    namedIn(file, ownPath)
      .includes.filter(({ path, folder }) => path.startsWith('../') || folder.startsWith('../'))
      .sort((a, b) => b.at.valueStart - a.at.valueStart)
      .reduce(
        (result, { path, folder, at }) =>
          result.slice(0, at.valueStart) + folder.replace(/[^/]+/g, '..') + moved(path) + result.slice(at.valueEnd),
        text,
      );
  const entries = Object.entries(files).map(([path, text]) => [
    moved(path),
    rewritten(text, readIncluded(path, text), path),
  ]);
  return { yaml: rewritten(yaml, readYaml(yaml)), files: Object.fromEntries(entries) };
}
