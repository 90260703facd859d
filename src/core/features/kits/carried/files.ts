import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { badRequest } from '@shared/api/errors';
import { extensionOf } from '@shared/files/files';
import { CUSTOM_FOLDER } from '@shared/low-code/code-items';
import { resolveInside } from '../../../paths/resolve-inside';

/** Custom code can import a script from anywhere under the root, and these steer which one an import finds. */
function couldRun(path: string): boolean {
  const names = path.normalize('NFKC').toLowerCase().split(/[/\\]/).filter(Boolean);
  return (
    names[0] === CUSTOM_FOLDER ||
    // On Windows, CUSTOM~1 can be another name of a folder or file.
    names.some((name) => /^(\.|node_modules$|package\.json$)|~\d/.test(name)) ||
    /^([cm]?[jt]sx?|node|wasm|)$/.test(extensionOf(names.at(-1) ?? ''))
  );
}

/** The place of a file that a kit may take or bring. It throws, with the cause, for any other. */
export async function carriedFile(root: string, path: string): Promise<string> {
  const file = await resolveInside(root, path);
  let existing = file;
  while (!existsSync(existing)) existing = dirname(existing);
  const isFile = (await stat(existing)).isFile();
  if (existing === file && !isFile) throw badRequest(`"${path}" is a folder`);
  if (existing !== file && isFile) throw badRequest(`A part of "${path}" is a file here, not a folder`);
  const real = join(relative(await realpath(root), await realpath(existing)), relative(existing, file));
  if (couldRun(path) || couldRun(real))
    throw badRequest(`"${path}" could run as Wirebench's own code, which a kit never carries`);
  return file;
}

export async function digestOfFile(file: string): Promise<{ sha256: string; size: number }> {
  const hash = createHash('sha256');
  const stream = createReadStream(file);
  for await (const chunk of stream) hash.update(chunk);
  return { sha256: hash.digest('hex'), size: stream.bytesRead };
}
