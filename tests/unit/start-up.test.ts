import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { mkdir, stat } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startEarlyServer } from '@core/http/early-server';
import { Router } from '@core/http/router';
import { withCodeCache } from '../../src/main/code-cache';
import { scratchFolder } from '../support/scratch';

test('saved bytecode is used, and costs nothing but time when it is damaged or cannot be written', async () => {
  const [code, cache] = [scratchFolder(), join(scratchFolder(), 'cache')];
  const [script, bytecode] = [join(code, 'a.cjs'), join(cache, 'a.cjs.bytecode')];
  writeFileSync(script, 'exports.answer = () => 6 * 7;');
  const require = createRequire(script);
  async function start(folder) {
    delete require.cache[script];
    const { loaded, save } = await withCodeCache(code, folder, async () => require(script));
    expect(loaded.answer()).toBe(42);
    save();
  }
  await start(cache);
  const { mtimeMs } = await stat(bytecode);
  await start(cache);
  expect((await stat(bytecode)).mtimeMs).toBe(mtimeMs);

  for (const damaged of [readFileSync(bytecode).fill(255, 64), Buffer.alloc(0)]) {
    writeFileSync(bytecode, damaged);
    await start(cache);
    expect(readFileSync(bytecode)).not.toEqual(damaged);
  }
  await start(join(script, 'below-a-file'));
});

test('the early server gives the page at once, and keeps every other request for its successor', async () => {
  const app = scratchFolder();
  await mkdir(join(app, 'out/renderer'), { recursive: true });
  writeFileSync(join(app, 'out/renderer/index.html'), 'page');
  const early = await startEarlyServer({ host: '127.0.0.1', port: 0 }, app);
  onTestFinished(early.close);
  const text = async (path, headers) => (await fetch(early.url + path, { headers })).text();

  const kept = [text('/adminapi/v1/health'), text('/assets/none.js'), text('/admin', { origin: 'http://other.test' })];
  const page = await fetch(`${early.url}/admin`);
  expect(await page.text()).toBe('page');
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  early.handOver(createServer((_request, response) => response.end('core')));
  expect(await Promise.all([...kept, text('/admin')])).toEqual(['core', 'core', 'core', 'core']);
});

test("a route that waits to be planted is found in any spelling, can be removed, and is not a user's to take", () => {
  const route = (path) => ({ method: 'GET', path, handle: () => path });
  const routerWith = (...paths) => {
    const router = new Router();
    return [router, ...paths.map((path) => router.addMapped(route(`/adminapi/v1/${path}`)))];
  };
  for (const url of ['/adminapi/v1/DEVICES/a?x=/', '/adminapi/v1/%64evices/a'])
    expect(routerWith('devices/:name')[0].find('GET', url).params).toEqual({ name: 'a' });

  const [router, removeSites] = routerWith('sites', 'devices/:name');
  removeSites();
  expect(router.find('GET', '/adminapi/v1/sites')).toBeUndefined();
  expect(() => router.add(route('/adminapi/v1/devices/:id'))).toThrow('already taken');
  router.add(route('/adminapi/v1/kits'));
  expect(() => router.addMapped(route('/adminapi/v1/kits'))).toThrow('already taken');
});
