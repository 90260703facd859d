import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TARGET = 'out/starter-cache';

/** Keeps what the core compiles from the starter workspace's code, so that a first start needs no compiler. The same run warms the command line. */
export function compileStarter() {
  rmSync(TARGET, { recursive: true, force: true });
  const data = mkdtempSync(join(tmpdir(), 'wirebench-starter-'));
  try {
    // Any command that opens a new data folder without listening would do.
    const command = ['user', 'add', 'build@example.com', '--group', 'user', '--password-stdin', '--data', data];
    execFileSync(process.execPath, ['scripts/warm-cli.js', ...command], { input: 'thrown-away' });
    cpSync(join(data, 'cache', 'code'), join(TARGET, 'code'), { recursive: true });
  } finally {
    rmSync(data, { recursive: true, force: true, maxRetries: 5 });
  }
}
