import { readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { recordBundle } from './bundled-packages.js';
import { compileStarter } from './compile-starter.js';
import { neverLoaded } from './never-loaded.js';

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
  outfile: 'out/cli/cli.js',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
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
recordBundle(
  'cli',
  Object.entries(metafile.outputs).map(([file, { inputs }]) => [file, Object.keys(inputs)]),
);
compileStarter();
