import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { badRequest, messageOf, notFound } from '@shared/api/errors';
import { limits } from '@shared/api/limits';
import type { FileCommit, FileHistory } from '@shared/folders/folder';
import { findProgram } from '../esphome';

const MOST_COMMITS = 200;

/** In the file's own folder, which may be a submodule's. It takes no lock, so it writes nothing. */
async function git(file: string, ...args: string[]): Promise<string> {
  const program = await findProgram('git');
  if (!program) throw badRequest('Git is not installed.');
  const options = {
    cwd: dirname(file),
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' },
    timeout: 20_000,
    maxBuffer: 2 * limits.yamlBytes,
    windowsHide: true,
  };
  const { stdout } = await promisify(execFile)(program, ['--literal-pathspecs', ...args], options).catch(
    (error: Error & { stderr?: string }) => {
      if (error.stderr?.includes('not a git repository')) throw badRequest('The folder is not in a git repository.');
      throw badRequest(`Git says: ${error.stderr?.trim().replace(/^fatal: /, '') || error.message}`);
    },
  );
  return stdout;
}

/** Each with the path that the file had then, from the top of the repository. */
async function commitsOf(file: string): Promise<(FileCommit & { path: string })[]> {
  const format = '--format=%x00%x00%H%n%an%n%aI%n%s';
  const flags = [
    '--follow',
    '--no-show-signature',
    '--name-only',
    '--no-relative',
    '--diff-filter=d',
    '-z',
    `-${MOST_COMMITS}`,
  ];
  const log = await git(file, 'log', ...flags, format, '--', basename(file));
  return Array.from(log.matchAll(/\0\0(\w{40,64})\n(.*)\n(.*)\n([^\0]*)\0\n?([^\0]+)/g), ([, ...fields]) => {
    const [commit = '', author = '', date = '', subject = '', path = ''] = fields;
    return { commit, author, date, subject, path };
  });
}

export async function historyOf(file: string): Promise<FileHistory> {
  try {
    return { commits: (await commitsOf(await realpath(file))).map(({ path: _path, ...commit }) => commit) };
  } catch (error) {
    return { commits: [], problem: messageOf(error) };
  }
}

/** Only of a commit in the file's own history. */
export async function textAt(link: string, commit: string): Promise<string> {
  const file = await realpath(link).catch(() => link);
  const found = (await commitsOf(file)).find((each) => each.commit === commit);
  if (!found) throw notFound(`No commit ${commit} has changed this file`);
  return git(file, 'cat-file', 'blob', `${found.commit}:${found.path}`);
}
