import { extname, join } from 'node:path';
import { notFound } from '@shared/api/errors';
import { readIfPresent } from '../store/durable-files';

/** Scripts and connections are our own. Outside media is allowed for resources, which load only on a click. */
const PAGE_POLICY = [
  "default-src 'self'",
  // A user's page is fetched with the sign-in, which a script tag cannot send, and then run from a blob.
  "script-src 'self' blob: 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "connect-src 'self' blob: data:",
  "worker-src 'self' blob:",
  "img-src 'self' data: blob: https: http:",
  "media-src 'self' blob: https: http:",
  'frame-src blob: https: http:',
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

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

/** What every address of the interface answers with. */
export async function readPage(pageFolder: string) {
  const bytes = await readIfPresent(join(pageFolder, 'index.html'));
  if (!bytes) throw notFound('The user interface is not built. Run "npm run build".');
  const headers = { 'content-type': 'text/html', 'content-security-policy': PAGE_POLICY, 'cache-control': 'no-cache' };
  return { bytes, headers };
}

export const pageFolderOf = (appFolder: string) => join(appFolder, 'out', 'renderer');
