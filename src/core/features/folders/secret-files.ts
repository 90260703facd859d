import { posix } from 'node:path';
import type { Node } from 'js-yaml';
import { messageOf } from '@shared/api/errors';
import { asTyped, type SecretValue } from '@shared/definitions/secrets';
import { expanded, keyText, readYaml } from '@shared/definitions/yaml/reading';
import { getOrInsert } from '@shared/maps';
import type { FolderReader } from './folder-reader';

const DEEPEST_INCLUDE = 8;

export const isSecretsFile = (path: string) => /(^|\/)secrets\.ya?ml$/i.test(path);

export interface SecretFile {
  /** Each with the file that it is written in. */
  values: Map<string, { value: SecretValue; path: string }>;
  /** Itself, and those that it includes. */
  paths: string[];
  /** Where a new secret goes. A file that only points at another is usually in git, and that other is not. */
  target: string;
  exists: boolean;
  problem?: string;
}

const isInclude = (node: Node) => node.kind === 'scalar' && node.tag === '!include';

/** Finds secrets as ESPHome does, for one pass over a folder. */
export class SecretFiles {
  private readonly files = new Map<string, Promise<SecretFile>>();

  constructor(private readonly reader: FolderReader) {}

  /** The one beside the file that names a secret, or else the one beside the configuration. */
  async usedBy(namingFile: string, configuration: string): Promise<SecretFile> {
    const beside = (path: string) => this.at(posix.join(posix.dirname(path), 'secrets.yaml'));
    const own = await beside(namingFile);
    return own.exists ? own : beside(configuration);
  }

  at(path: string): Promise<SecretFile> {
    return getOrInsert(this.files, path, () => this.load(path, 0));
  }

  private async load(path: string, depth: number): Promise<SecretFile> {
    const disk = await this.reader.read(path);
    const found: SecretFile = { values: new Map(), paths: [path], target: path, exists: disk !== undefined };
    if (!disk || disk.problem !== undefined) return { ...found, problem: disk?.problem };
    try {
      const file = readYaml(disk.content, { isFragment: true });
      const root = expanded(file, file.fragment ?? file.root);
      const items = root.kind === 'mapping' ? root.items : [];
      const included = [root, ...items.flatMap(({ key, value }) => (keyText(key) === '<<' ? value : []))].filter(
        isInclude,
      );
      for (const { key, value } of items)
        if (keyText(key) !== '<<') found.values.set(keyText(key), { value: asTyped(value), path });
      const isPointer = found.values.size === 0;
      for (const node of depth < DEEPEST_INCLUDE ? included.slice(0, DEEPEST_INCLUDE - depth) : []) {
        const inner = await this.load(posix.join(posix.dirname(path), keyText(node)), depth + included.length);
        found.values = new Map([...inner.values, ...found.values]);
        found.paths.push(...inner.paths);
        found.problem ??= inner.problem;
        if (isPointer && this.reader.mayReach(inner.target)) found.target = inner.target;
      }
      return found;
    } catch (error) {
      return { ...found, problem: `${path}: ${messageOf(error)}` };
    }
  }
}
