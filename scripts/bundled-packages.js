import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = 'out/bundled';

/** The folder of the package that a bundler's input belongs to, such as `node_modules/a/node_modules/@b/c`. */
const packageOf = (input) =>
  /node_modules\/(.*\/node_modules\/)?(@[^/]+\/)?[^/]+/.exec(input.replaceAll('\\', '/'))?.[0];

const packagesIn = (inputs) => [...new Set(inputs.flatMap((input) => packageOf(input) ?? []))].sort();

/** Notes which packages went into each file of one bundle. `outputs` holds pairs of a file and its inputs. */
export function recordBundle(name, outputs) {
  mkdirSync(FOLDER, { recursive: true });
  const record = Object.fromEntries(outputs.map(([file, inputs]) => [file, packagesIn(inputs)]));
  writeFileSync(join(FOLDER, `${name}.json`), JSON.stringify(record, null, 1));
}

export const readBundle = (name) => JSON.parse(readFileSync(join(FOLDER, `${name}.json`), 'utf8'));

export const bundledPackages = () =>
  readdirSync(FOLDER).flatMap((file) => Object.values(readBundle(file.replace(/\.json$/, ''))).flat());

/** Makes Vite plugins that add to one record: a page and each of its workers are bundled apart. */
export function bundleRecorder(name) {
  const outputs = [];
  return () => ({
    name: 'record-bundled-packages',
    generateBundle(_options, bundle) {
      for (const { fileName, moduleIds, originalFileNames } of Object.values(bundle)) {
        outputs.push([fileName, moduleIds ?? originalFileNames]);
      }
      recordBundle(name, outputs);
    },
  });
}
