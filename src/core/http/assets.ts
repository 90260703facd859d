import { extname, join } from 'node:path';
import { notFound } from '@shared/api/errors';
import { readIfPresent } from '../store/durable-files';

const TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
  '.wasm': 'application/wasm',
};

/**
 * A built file of the interface. Each has its content's digest in its name, so it never changes.
 * It is read whole: to stream a file from the packaged app, Electron would first copy it to a temporary folder.
 */
export async function readAsset(pageFolder: string, name: string) {
  const bytes = /^\w[\w.@-]*$/.test(name) ? await readIfPresent(join(pageFolder, 'assets', name)) : undefined;
  if (!bytes) throw notFound(`There is no asset "${name}"`);
  const type = TYPES[extname(name)] ?? 'application/octet-stream';
  return { bytes, headers: { 'content-type': type, 'cache-control': 'public, max-age=31536000, immutable' } };
}
