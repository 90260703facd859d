import { join } from 'node:path';
import { build } from 'esbuild';

/** Runs the code bundled, as the app does. Under tsx each closure is given its name as it is made, which doubles the time. */
export async function measure(report) {
  // As deep as this folder, since the tests' support finds the app from where it lies.
  const outfile = join(import.meta.dirname, '../../out/bench/studio.mjs');
  const entryPoints = [join(import.meta.dirname, 'studio-measures.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  const bundled = await import(outfile);
  await bundled.measure(report).finally(bundled.removeScratchFolders);
}
