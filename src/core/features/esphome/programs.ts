import { spawn, type ChildProcess } from 'node:child_process';
import { access, constants } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';

export const IS_WINDOWS = process.platform === 'win32';

/** An app started from the Dock or a launcher does not get the shell's PATH. */
const USUAL_FOLDERS = [join(homedir(), '.local', 'bin'), '/opt/homebrew/bin', '/usr/local/bin'];

export const isProgram = (path: string) =>
  access(path, constants.X_OK).then(
    () => true,
    () => false,
  );

export async function findProgram(name: string): Promise<string | undefined> {
  for (const folder of [...(process.env.PATH ?? '').split(delimiter), ...USUAL_FOLDERS].filter(isAbsolute)) {
    const path = join(folder, IS_WINDOWS ? `${name}.exe` : name);
    if (await isProgram(path)) return path;
  }
  return undefined;
}

interface StartOptions {
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts a program in a process group of its own, so that `endTree` reaches the compilers that it starts. */
export const startProgram = (program: string, args: string[], { cwd, env }: StartOptions = {}) =>
  spawn(program, args, {
    cwd,
    env: { ...process.env, PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', ...env },
    detached: !IS_WINDOWS,
    windowsHide: true,
  });

export function endTree({ pid }: Pick<ChildProcess, 'pid'>): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) {
    // By its full path, since Windows would look in the current folder first.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawn(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).on('error', () => {});
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

export interface RunOptions extends StartOptions {
  signal: AbortSignal;
  onLine(line: string): void;
  onStart?(pid: number): void;
}

/** Runs a program to its end and gives its exit code. An abort ends its whole tree and rejects. */
export function runProgram(program: string, args: string[], options: RunOptions): Promise<number> {
  const { signal, onLine } = options;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = startProgram(program, args, options);
    if (child.pid) options.onStart?.(child.pid);
    child.stdin.end();
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input, crlfDelay: Infinity }).on('line', (line) => onLine(stripVTControlCharacters(line)));
    }
    const abort = () => endTree(child);
    signal.addEventListener('abort', abort);
    child.on('error', reject);
    // A helper that outlives the program, such as a compiler cache, may keep its output open.
    child.on('exit', () =>
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), 1000).unref(),
    );
    child.on('close', (code) => {
      signal.removeEventListener('abort', abort);
      if (signal.aborted) reject(signal.reason);
      else resolve(code ?? 1);
    });
  });
}

/** What a quick program prints, or nothing if it fails. */
export async function outputOf(program: string, args: string[]): Promise<string | undefined> {
  const lines: string[] = [];
  const options = { signal: AbortSignal.timeout(30_000), onLine: (line: string) => void lines.push(line) };
  const code = await runProgram(program, args, options).catch(() => 1);
  return code === 0 ? lines.join('\n') : undefined;
}
