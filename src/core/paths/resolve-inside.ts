import { lstat, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { AppError, codeOf } from '@shared/api/errors';
import { isPlainName } from '@shared/files/plain-name';

/** Whether a path is absolute or climbs, as any system would read it. */
export function leadsOutside(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path) || path.split(/[/\\]/).includes('..');
}

/** The one way from a path that a user or a file gave to a path on disk. The target need not exist yet. */
export async function resolveInside(root: string, path: string): Promise<string> {
  if (leadsOutside(path) || !path.split('/').every(isPlainName)) {
    const rule =
      'A path is relative, and no part of it is "..", ends in a dot or space, is a Windows device name or holds \\ : * ? " < > |';
    throw new AppError(400, 'bad_path', `"${path}" cannot be used. ${rule}`);
  }
  const realRoot = await realpath(root);
  let current = realRoot;
  for (const name of path.split('/').filter(Boolean)) {
    current = join(current, name);
    if (!(await isLink(current))) continue;
    const target = await realpath(current).catch(() => undefined);
    const way = target === undefined ? '..' : relative(realRoot, target);
    if (leadsOutside(way)) {
      throw new AppError(403, 'outside_root', `"${path}" is a link that leads outside the folder.`);
    }
  }
  return current;
}

async function isLink(path: string): Promise<boolean> {
  try {
    return (await lstat(path)).isSymbolicLink();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return false;
    throw error;
  }
}
