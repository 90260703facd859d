import type { Node } from 'js-yaml';
import type { DeviceBoard } from '../../entities/device-board';
import { AppError } from '../../errors';
import type { Design } from '../design';
import { childrenOf, keyText, ownValue, readYaml } from '../yaml/reading';
import { hardwareOf, readSource } from './source';

/** What a definition's YAML refers to, and its user has still to supply. */
export interface Missing {
  secrets: string[];
  includes: string[];
  boards: string[];
}

function normalised(path: string): string {
  const levels: string[] = [];
  for (const level of path.split('/')) {
    if (level === '..' && levels.length > 0 && levels.at(-1) !== '..') levels.pop();
    else if (level !== '.') levels.push(level);
  }
  return levels.join('/');
}

/** The secrets and files that the YAML names, also by way of the files that are there. */
export function referencesOf({ yaml, files }: Pick<Design, 'yaml' | 'files'>) {
  const secrets = new Set<string>();
  const includes = new Set<string>();

  function include(path: string): void {
    if (includes.has(path)) return;
    includes.add(path);
    if (!Object.hasOwn(files, path) || !/\.ya?ml$/i.test(path)) return;
    try {
      visit(readYaml(files[path]!).root, path.replace(/[^/]*$/, ''));
    } catch (error) {
      // An included file may be a list or a lone value; if it is broken, ESPHome says so.
      if (!(error instanceof AppError)) throw error;
    }
  }

  function visit(node: Node, folder: string): void {
    if (node.kind === 'alias') return;
    if (node.tag === '!secret') secrets.add(keyText(node));
    if (node.tag === '!include') include(normalised(folder + keyText(ownValue(node, 'file') ?? node)));
    for (const child of childrenOf(node)) visit(child, folder);
  }

  const { root } = readSource(yaml).file;
  visit(root, '');
  const headers = ownValue(ownValue(root, 'esphome'), 'includes');
  for (const header of headers ? childrenOf(headers).map(keyText) : []) {
    if (header && !header.startsWith('<')) include(normalised(header));
  }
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
