import { execFile } from 'node:child_process';
import { accessSync, constants, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Where `.ci/install-peers` puts what is no package of the system. */
const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'wirebench-peers');

/** The path of a program that a test needs. A missing one fails the test. */
export function peer(name) {
  for (const folder of [
    join(PEERS, 'python/bin'),
    join(PEERS, 'prometheus'),
    ...process.env.PATH.split(delimiter),
    '/usr/sbin',
  ]) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {
      continue;
    }
  }
  throw new Error(`This test needs "${name}". Run .ci/install-peers, or put it on the PATH.`);
}

/** Runs a program to its end, whatever its exit code. */
export function run(program, args, { input = '', ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { timeout: 200_000, maxBuffer: 1 << 28, ...options },
      (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, output: `${stdout}${stderr}` }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

export function isRunning(pid) {
  try {
    // A container may have no process that collects orphans.
    return (
      process.kill(pid, 0) && (process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    );
  } catch {
    return false;
  }
}

export const CLI = join(import.meta.dirname, '../../bin/wirebench.js');

export const wirebench = (args, options) => run(process.execPath, [CLI, ...args], options);
