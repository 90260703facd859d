import { access, constants, mkdir, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AppError, badRequest, codeOf, messageOf } from '@shared/api/errors';
import { base64In } from '@shared/definitions/binary-files';
import { allLiteral, type Secrets } from '@shared/definitions/secrets';
import { patchYaml, Replace } from '@shared/definitions/yaml/patching';
import { readYaml } from '@shared/definitions/yaml/reading';
import { keepLineEnds } from '@shared/source-code/line-ends';
import { clashLineIn, mergeText } from '@shared/text/merge-text';
import { replaceFile } from '../../store/durable-files';
import type { FolderReader } from './folder-reader';
import { isSecretsFile } from './secret-files';

/** Given what a file holds now, or nothing if it is not there, gives what it is to hold. */
export type FileEdit = [path: string, change: (present: string | undefined) => string];

/** From `base` to `content`, together with whatever else has changed the file since it held `base`. */
export function mergedEdit(path: string, base: string | undefined, content: string): FileEdit {
  function change(present: string | undefined): string {
    if (base64In(content) !== undefined) {
      if (present === base || present === content) return content;
      throw new AppError(409, 'file_clash', `${path} was changed in the folder too. Nothing was saved.`);
    }
    if (clashLineIn(content)) throw badRequest('Keep what you want of the marked lines, and remove the marks.');
    if (present === undefined) return content;
    const { text, clashes } = mergeText(base ?? '', keepLineEnds(base ?? '', content), present);
    if (!clashes) return text;
    const message = `The same lines of ${path} were changed in the folder too. Nothing was saved.`;
    throw new AppError(409, 'file_clash', message, { details: { path, present, marked: text } });
  }
  return [path, change];
}

/** Only the lines of these secrets change. */
export function secretEdits(secrets: Secrets, placesOf: (name: string) => string[]): FileEdit[] {
  const paths = new Set(Object.keys(secrets).flatMap(placesOf));
  return Array.from(paths, (path) => {
    const own = Object.entries(secrets).filter(([name]) => placesOf(name).includes(path));
    const patch = Object.fromEntries(own.map(([name, value]) => [name, new Replace(allLiteral(value))]));
    return [path, (present = '') => patchYaml(readYaml(present), patch)];
  });
}

/** Through its link, if it is one, and with the permissions that it had. */
async function write(root: string, path: string, content: string, exists: boolean): Promise<void> {
  const base64 = base64In(content);
  const target = exists ? await realpath(join(root, path)) : join(root, path);
  const mode = exists ? (await stat(target)).mode : isSecretsFile(path) ? 0o600 : undefined;
  await mkdir(dirname(target), { recursive: true });
  await replaceFile(target, base64 === undefined ? content : Buffer.from(base64, 'base64'), {
    mode,
    draft: `${target}.wirebench-draft`,
  });
}

/** The only writer of a linked folder. A clash or a read-only file stops it before anything is written. */
export async function applyEdits(reader: FolderReader, edits: FileEdit[]): Promise<string[]> {
  const refused = (path: string) => (error: unknown) => {
    throw new AppError(409, 'not_written', `${path} cannot be written: ${codeOf(error) ?? messageOf(error)}`);
  };
  const planned = [];
  for (const [path, change] of edits) {
    const file = await reader.readAgain(path);
    if (file?.problem !== undefined) throw badRequest(file.problem);
    const content = change(file?.content);
    if (file && content !== file.content) await access(join(reader.root, path), constants.W_OK).catch(refused(path));
    planned.push({ path, content, present: file?.content });
  }
  for (const { path, content, present } of planned) {
    if (content !== present) await write(reader.root, path, content, present !== undefined).catch(refused(path));
    reader.distrust(path);
  }
  return planned.map(({ content }) => content);
}
