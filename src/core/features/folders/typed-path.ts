import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalidFields } from '@shared/api/errors';

/** A folder's path as it is typed or pasted: with `~`, in the quotes of Windows' "Copy as path", or as a `file:` address. */
export function fullPathOf(typed: string): string {
  const bare = typed.replace(/^(["'])(.*)\1$/, '$2');
  const path = bare.startsWith('file:///') ? fileURLToPath(bare) : bare.replace(/^~(?=$|[/\\])/, () => homedir());
  if (!isAbsolute(path) || path.includes('\0'))
    throw invalidFields({ path: [`Give the whole path, such as ${resolve(homedir(), 'esphome')}`] });
  return resolve(path);
}
