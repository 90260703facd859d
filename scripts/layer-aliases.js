import { fileURLToPath } from 'node:url';

/** The import aliases of tsconfig.json, for the bundlers and the test runner. */
export const layerAliases = Object.fromEntries(
  ['shared', 'core', 'simulator', 'renderer'].map((layer) => [
    `@${layer}`,
    fileURLToPath(new URL(`../src/${layer}`, import.meta.url)),
  ]),
);
