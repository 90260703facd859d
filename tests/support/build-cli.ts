import { execFileSync } from 'node:child_process';

/** Vitest calls this once for each project. */
export function setup() {
  if (!process.env.CLI_IS_BUILT) execFileSync(process.execPath, ['scripts/build-cli.js'], { stdio: 'inherit' });
  process.env.CLI_IS_BUILT = '1';
}
