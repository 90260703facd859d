import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { bundleRecorder } from './scripts/bundled-packages.js';
import { layerAliases } from './scripts/layer-aliases.js';
import { neverLoaded, standIns } from './scripts/never-loaded.js';

const resolve = { alias: layerAliases };
const recordRenderer = bundleRecorder('renderer');

/** V8 then compiles all of the first script beside the page's thread, and the bytecode that Chromium saves is whole. */
const compileAhead: Plugin = {
  name: 'compile-ahead',
  generateBundle: {
    // It must be the first line, and Vite adds one of its own.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

export default defineConfig({
  main: {
    resolve: { alias: { ...layerAliases, ...standIns } },
    plugins: [bundleRecorder('main')()],
    build: {
      rolldownOptions: {
        external: neverLoaded,
        output: {
          // Only a script's bytecode can be saved once it has run: see src/main/code-cache.ts.
          format: 'cjs',
          dynamicImportInCjs: false,
          entryFileNames: 'index.cjs',
          chunkFileNames: '[name]-[hash].cjs',
          // Less to parse at each start. Names stay, for stack traces.
          minify: { mangle: false },
        },
      },
    },
  },
  preload: {
    resolve,
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } },
  },
  renderer: {
    resolve,
    plugins: [
      react(),
      recordRenderer(),
      compileAhead,
      // The core serves the page at every route, so assets need absolute addresses.
      { name: 'absolute-base', enforce: 'post', config: () => ({ base: '/' }) },
    ],
    // The page's own source has a folder `api` too.
    server: { proxy: { '^/(adminapi/|api/(?![\\w-]+\\.ts(\\?|$)))': { target: 'http://127.0.0.1:8470', ws: true } } },
    worker: { format: 'es', plugins: () => [recordRenderer()] },
    build: {
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 8000,
    },
  },
});
