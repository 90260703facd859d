import { readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { recordBundle } from './bundled-packages.js';
import { compileStarter } from './compile-starter.js';
import { neverLoaded, standIns } from './never-loaded.js';

const BUNDLE = 'out/cli/cli.js';
const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'));

/** esbuild cannot shake the unused languages out of zod, and they are over half of it. */
const englishOnly = {
  name: 'zod-in-english',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export { default as en } from './en.js';" })),
};

await rm('out/cli', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/cli/index.ts'],
  outfile: BUNDLE,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  alias: standIns,
  plugins: [englishOnly],
  // `dependencies` holds only what cannot be bundled: native bindings and binaries.
  external: [...Object.keys(dependencies), ...neverLoaded],
  // One function in a plain script, since Node 20 can save the bytecode of that and not of a module: see bin/load-cli.js.
  banner: { js: '(function (require, bundleUrl) {' },
  footer: { js: '})' },
  define: { 'import.meta.url': 'bundleUrl' },
  supported: { 'dynamic-import': false },
  metafile: true,
  logLevel: 'warning',
});
// esbuild leaves regular expressions as they are, and one wide character in them doubles the memory that the script takes.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
await writeFile(BUNDLE, (await readFile(BUNDLE, 'utf8')).replace(/[\x80-\uffff]/g, escaped));
recordBundle(
  'cli',
  Object.entries(metafile.outputs).map(([file, { inputs }]) => [file, Object.keys(inputs)]),
);
compileStarter();
