import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const BUNDLE = new URL('../out/cli/cli.js', import.meta.url);
export const CODE_CACHE = new URL('../out/cli/cli.cache', import.meta.url);

/** Runs the built command line from the bytecode that the build saved. Another version of Node compiles it afresh. */
export function runCli() {
  const cachedData = existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined;
  const script = new Script(readFileSync(BUNDLE, 'latin1'), { filename: fileURLToPath(BUNDLE), cachedData });
  script.runInThisContext()(createRequire(BUNDLE), BUNDLE.href);
  return script;
}
