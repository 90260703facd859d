import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readBundle } from '../../scripts/bundled-packages';
import { launchChromium, openPage } from '../support/browser';
import { APP_FOLDER, startTestCore } from '../support/core';
import { chooseInMenu } from '../support/menu';

const HEAVY = ['@reactflow/core', 'monaco-editor', 'recharts', 'three'];

test('Monaco, the flow editor, three and the charts load only when opened', async () => {
  const [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  onTestFinished(() => Promise.all([browser.close(), core.close()]));
  const page = await openPage(browser, core.url, core.api.token);
  const packagesOf = readBundle('renderer');
  const loaded = new Set();
  page.on('request', (request) =>
    packagesOf[new URL(request.url()).pathname.slice(1)]?.forEach((folder) => loaded.add(folder)),
  );
  const heavyOnes = () => HEAVY.filter((name) => loaded.has(`node_modules/${name}`));

  await page.goto('/admin');
  for (const name of ['Overview', 'Messages', 'Definitions', 'Firmware', 'Users', 'Devices']) {
    await chooseInMenu(page, name === 'Users' ? 'Users and access' : name);
    await page.getByRole('heading', { level: 1, name: name === 'Overview' ? /Fleet|Overview/ : name }).waitFor();
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  }
  await page.getByRole('cell', { name: 'demo', exact: true }).first().click();
  await page.getByRole('button', { name: 'Simulate' }).click();
  await page
    .getByText(/^\d\.\d+ V$/)
    .first()
    .waitFor();
  expect(loaded).toContain('node_modules/react-dom');
  expect(heavyOnes()).toEqual([]);

  await page.getByRole('tab', { name: 'History' }).click();
  await expect.poll(heavyOnes).toEqual(['recharts']);
  await page.getByRole('tab', { name: 'YAML' }).click();
  await expect.poll(heavyOnes).toEqual(['monaco-editor', 'recharts']);
  await page.getByRole('link', { name: 'Edit definition' }).click();
  await expect.poll(heavyOnes).toEqual(['@reactflow/core', 'monaco-editor', 'recharts']);
  writeFileSync(join(core.dataFolder, 'files/case.glb'), 'glTF\0');
  await page.goto('/admin/files');
  await page.getByText('case.glb').waitFor();
  expect(heavyOnes()).not.toContain('three');
  await page.goto('/admin/files/case.glb');
  await expect.poll(heavyOnes).toEqual(HEAVY);
});

test('the notices name what each bundle holds and what is installed beside them, and no tool', () => {
  const notices = readFileSync(join(APP_FOLDER, 'out/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of [
    'aedes',
    'commander',
    'monaco-editor',
    '@fontsource-variable/inter',
    'esptool-js',
    'serialport',
  ]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
  }
  expect(notices).not.toMatch(/^(vitest|playwright-core) \d/m);
});
