// A layer rule that imports cannot express: only links take a device's topic or endpoint apart.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PARSING = /\b\w*(?:topic|endpoint)\??\.(?:slice|split|substring|startsWith|endsWith|indexOf|match|replace)\(/i;
/** Besides the links: the broker and the tree of messages, to which a topic is only levels. */
const MAY_PARSE = /^src\/(?:(?:shared|core\/features)\/links|(?:shared|core)\/broker)\/|messages\/topic-rows\.ts$/;

const files = readdirSync('src', { recursive: true })
  .map((path) => join('src', path).replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path) && !MAY_PARSE.test(path));
const found = files.flatMap((path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line, index) => (PARSING.test(line) ? `${path}:${index + 1}: ${line.trim()}` : [])),
);
if (found.length > 0) {
  console.error(`${found.join('\n')}\nListen to the link's events, or use src/shared/links/mqtt-topics.ts.`);
  process.exitCode = 1;
}
