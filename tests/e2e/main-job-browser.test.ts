import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { APP_FOLDER } from '../support/core';
import { mainJob } from '../support/main-job';
import { scratchFolder } from '../support/scratch';

/** What `npm start` runs once it has built, on free loopback ports. */
function start(env, cwd = APP_FOLDER) {
  const data = scratchFolder();
  const options = ['--data', data, '--port', '0', '--mqtt-port', '0', '--mqtt-host', '127.0.0.1'];
  const child = spawn(process.execPath, [join(APP_FOLDER, 'scripts/start.js'), ...options], {
    cwd,
    env: { ...process.env, ...env },
  });
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill() && exited);
  let output = '';
  for (const pipe of [child.stdout, child.stderr]) pipe.on('data', (chunk) => (output += chunk));
  return {
    data,
    output: () => output,
    setupLink: () => vi.waitUntil(() => /one-time link: (\S+)\n/.exec(output)?.[1], { timeout: 60_000 }),
    async stop() {
      child.kill('SIGINT');
      expect(await exited).toEqual([0, null]);
      expect(existsSync(join(data, 'wirebench.lock'))).toBe(false);
    },
  };
}

test('with no display, `npm start` says so and serves the main job to a browser, here without ESPHome', async () => {
  const app = start({ DISPLAY: '', WAYLAND_DISPLAY: '', WIREBENCH_ESPHOME: join(scratchFolder(), 'esphome') });
  const [link, browser] = await Promise.all([app.setupLink(), launchChromium({ isWhole: true })]);
  onTestFinished(() => browser.close());
  expect(app.output()).toMatch(
    /^There is no display, so the same app is served for a browser instead\.\nWirebench is running at http/,
  );

  const page = await openPage(browser, new URL(link).origin);
  await page.goto(link);
  const job = mainJob(page, 'browser');
  await job.createAdmin();
  await job.chooseFileForLackOfEsphome();
  await job.flash();
  await job.controlVirtualDevice();

  await page.goto('/admin/settings?section=about');
  await job.shows(app.data);
  await screenshot(page, 'about');
  expect(await accessibilityProblems(page)).toEqual([]);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Support bundle' }).click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/^wirebench-support-/);
  expect(page.problems).toEqual([]);
  await app.stop();
});

test('where Electron cannot be downloaded, it says so in a line and serves', async () => {
  let asked = 0;
  const mirror = createServer((_request, response) => response.writeHead(++asked && 404).end());
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mirror.close());
  // Electron's package as `npm ci` leaves it, whether or not this checkout has downloaded the program since.
  const root = scratchFolder();
  symlinkSync(join(APP_FOLDER, 'node_modules'), join(root, 'node_modules'));
  const filter = (path) => !/electron.(dist|path\.txt)$/.test(path);
  cpSync(join(APP_FOLDER, 'node_modules/electron'), join(root, 'fresh/node_modules/electron'), {
    recursive: true,
    filter,
  });

  const app = start(
    {
      ELECTRON_OVERRIDE_DIST_PATH: '',
      ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/`,
      electron_config_cache: scratchFolder(),
    },
    join(root, 'fresh'),
  );
  expect((await fetch(await app.setupLink())).status).toBe(200);
  expect(asked).toBeGreaterThan(0);
  expect(app.output()).toMatch(
    /^Downloading.*\nElectron could not be downloaded, so the same app is served for a browser instead\.\n/,
  );
  await app.stop();
});

test('where Electron cannot start, it serves too', async () => {
  const app = start({ ELECTRON_OVERRIDE_DIST_PATH: scratchFolder() });
  await app.setupLink();
  expect(app.output()).toContain('Electron could not start, so the same app is served');
  await app.stop();
});

test('otherwise it opens the desktop app on the given folder, and Ctrl+C closes that cleanly', async () => {
  const app = start();
  await expect.poll(() => existsSync(join(app.data, 'logs/wirebench.log')), { timeout: 60_000 }).toBe(true);
  expect(existsSync(join(app.data, 'cache/profile'))).toBe(true);
  await app.stop();
  expect(app.output()).not.toContain('served for a browser');
});
