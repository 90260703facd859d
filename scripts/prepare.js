import { execSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

// npm runs this to pack, to install from git, and after every install in a checkout. Only the last needs no build.
const { npm_command: command, INIT_CWD: calledFrom = '.', npm_config_global: isGlobal } = process.env;
const isInCheckout = realpathSync(calledFrom).startsWith(realpathSync('.')) && isGlobal !== 'true';
// Before version 11, npm runs it for `pack` even when told to run no scripts.
const isWanted = process.env.npm_config_ignore_scripts !== 'true';
if (isWanted && (command === 'pack' || !isInCheckout)) execSync('npm run -s build', { stdio: ['ignore', 2, 2] });
