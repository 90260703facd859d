import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// npm runs this to pack, to install from git, and after every install in a checkout. Only the last needs no build.
const { npm_command: command, INIT_CWD: calledFrom = '.', npm_config_global: isGlobal } = process.env;
const isInCheckout = realpathSync(calledFrom).startsWith(realpathSync('.')) && isGlobal !== 'true';
// Before version 11, npm runs it for `pack` even when told to run no scripts.
const isWanted = process.env.npm_config_ignore_scripts !== 'true';

if (isWanted && (command === 'pack' || !isInCheckout)) {
  // For a global install from git, npm leaves the clone without the tools that build it.
  if (!existsSync('node_modules')) run('npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit');
  run('npm run -s --global=false --prefix . build');
}
