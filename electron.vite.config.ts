import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { bundleRecorder } from './scripts/bundled-packages.js';
import { layerAliases } from './scripts/layer-aliases.js';
import { neverLoaded } from './scripts/never-loaded.js';

const resolve = { alias: layerAliases };
const recordRenderer = bundleRecorder('renderer');

/** What several screens share would otherwise be dozens of tiny files, and a request costs more than their bytes. */
const commonCode = {
  name: 'common',
  test: /node_modules.(@mantine.(core|hooks)|@tabler|@tanstack.(react-query|query-core))|src.renderer.(api|data-view|form|ui.(?!time-chart|code-editor))/,
  minShareCount: 2,
};

export default defineConfig({
  main: {
    resolve,
    plugins: [bundleRecorder('main')()],
    build: {
      rolldownOptions: {
        external: neverLoaded,
        // Less to parse at each start. Names stay, for stack traces.
        output: { minify: { mangle: false } },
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
      // The core serves the page at every route, so assets need absolute addresses.
      { name: 'absolute-base', enforce: 'post', config: () => ({ base: '/' }) },
    ],
    server: { proxy: { '^/(adminapi|api)/': { target: 'http://127.0.0.1:8470', ws: true } } },
    worker: { format: 'es', plugins: () => [recordRenderer()] },
    build: {
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 8000,
      rolldownOptions: { output: { codeSplitting: { groups: [commonCode] } } },
    },
  },
});
