import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { peer } from './peers';
import { scratchFolder } from './scratch';

/** A serial device file that leads to the simulated board at a `socket://` address, for the length of the test. */
export async function pseudoTerminal(board, url) {
  const path = join(scratchFolder(), 'tty');
  const socat = spawn(peer('socat'), ['-t0', `PTY,link=${path},rawer`, `TCP:${new URL(url).host},nodelay`]);
  onTestFinished(() => void socat.kill());
  await expect.poll(() => existsSync(path) && board.isConnected).toBe(true);
  return path;
}
