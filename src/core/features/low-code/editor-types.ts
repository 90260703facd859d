import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CUSTOM_FOLDER, TYPES_FILE } from '@shared/low-code/code-items';
import type { Key, Keys } from '@shared/low-code/keys';
import { readIfPresent } from '../../store/durable-files';

const HEADER = '// Wirebench writes this file anew whenever an object changes. Edits to it are lost.\n\n';

function typeOfKey({ type, of, keys = {}, options = [] }: Key): string {
  const held = of ? typeOfKey(of) : 'unknown';
  if (type === 'date' || type === 'link') return 'string';
  if (type === 'array') return `Array<${held}>`;
  if (type === 'record') return `Record<string, ${held}>`;
  if (type === 'object') return typeOfKeys(keys);
  return type === 'union'
    ? options.map((option) => (typeof option === 'object' ? typeOfKey(option) : JSON.stringify(option))).join(' | ')
    : type;
}

function typeOfKeys(keys: Keys): string {
  const members = Object.entries(keys).map(
    ([name, key]) =>
      `${JSON.stringify(name)}${key.optional || key.default !== undefined ? '?' : ''}: ${typeOfKey(key)}`,
  );
  return `{ ${members.join('; ')} }`;
}

/** Puts the types of the `wirebench` module, with the user's objects in them, where every editor finds them. */
export async function writeEditorTypes(
  appFolder: string,
  filesFolder: string,
  objects: [name: string, keys: Keys][],
): Promise<void> {
  const members = objects.map(([name, keys]) => `    ${JSON.stringify(name)}: ${typeOfKeys(keys)};\n`).join('');
  const module = await readFile(join(appFolder, 'resources', 'user-code', 'wirebench.d.ts'), 'utf8');
  const text =
    HEADER + module.replace('export interface Objects {}', () => `export interface Objects {\n${members}  }`);
  const path = join(filesFolder, TYPES_FILE);
  if ((await readIfPresent(path))?.toString() === text) return;
  await mkdir(join(filesFolder, CUSTOM_FOLDER), { recursive: true });
  await writeFile(path, text);
}
