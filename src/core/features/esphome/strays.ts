import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../../store/durable-files';
import { endTree, IS_WINDOWS, outputOf, runProgram, type RunOptions } from './programs';
import { PROJECT_FILE } from './project';

const PID_FILE = 'wirebench.pid';

const commandOf = (pid: number) =>
  process.platform === 'linux'
    ? readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => undefined)
    : outputOf('/bin/ps', ['-o', 'command=', '-p', String(pid)]);

/**
 * Runs ESPHome on a project. One that a crashed Wirebench left running there is ended first, or the two would write
 * the same files. On Windows a program ends with the one that started it.
 */
export async function runInProject(program: string, args: string[], options: RunOptions & { cwd: string }) {
  if (IS_WINDOWS) return runProgram(program, args, options);
  const file = join(options.cwd, PID_FILE);
  const stray = Number(await readIfPresent(file));
  // After a restart the id may be another program's.
  if (stray > 1 && (await commandOf(stray))?.includes(PROJECT_FILE)) endTree({ pid: stray });
  let noted: Promise<void> | undefined;
  const onStart = (pid: number) => void (noted = writeFile(file, String(pid)).catch(() => {}));
  try {
    return await runProgram(program, args, { ...options, onStart });
  } finally {
    await noted;
    await rm(file, { force: true });
  }
}
