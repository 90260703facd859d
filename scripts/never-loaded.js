import { fileURLToPath } from 'node:url';

/** Packages that a bundled library requires only for what Wirebench never asks of it. Left in, each start would parse them. */
export const neverLoaded = [
  // Optional native speed-ups of `ws`, which it requires inside a try block.
  'bufferutil',
  'utf-8-validate',
  // Fastify's own schemas, and its `inject`.
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'light-my-request',
];

export const standIns = { debug: fileURLToPath(new URL('silent-debug.cjs', import.meta.url)) };
