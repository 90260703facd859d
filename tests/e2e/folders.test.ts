import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { folderOf, gitIn, HOUSE, WIFI_PASSWORD, writeFiles, zipWith } from '../support/folders';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, inspect, rowAction, shown } = sharedPage();
const { 'secrets.yaml': _secrets, ...CLONED } = HOUSE;
let root;
const onDisk = (path) => readFileSync(join(root, path), 'utf8');
const editOutside = (path, from, to) => writeFiles(root, { [path]: onDisk(path).replace(from, to) });
const code = (within, text) => within.locator('.view-line:visible', { hasText: text }).first();

/** Types at the end of the line that holds `text`. */
async function append(within, text, typed) {
  await code(within, text).click();
  await app.page.keyboard.press('End');
  await app.page.keyboard.type(typed);
}

async function link() {
  // Nothing here may look for boards on the network.
  await app.page.getByRole('checkbox', { name: 'Connect to its boards' }).uncheck();
  await button('Link').click();
}

test('a clone is linked, given its secrets, and has a shared package edited from both sides', async () => {
  const { page } = app;
  root = folderOf({ ...CLONED, 'gate.yaml': 'esphome:\n  name: [gate\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'The house as it stands']]) gitIn(root)(...args);
  await page.goto('/admin/fleet/folders?link=1');
  await dialog('Link an ESPHome folder').getByText('A configuration can run code').waitFor();
  await page.getByRole('textbox', { name: 'Folder' }).focus();
  await page.keyboard.type(root);
  await inspect('folder-link');
  await link();
  await shown('Configurations (4)');
  await page.getByText('gate.yaml: YAML error at line 3').waitFor();
  await inspect('folder-linked');

  for (const [name, value] of Object.entries({
    ota_password: 'over-the-air-9',
    wifi_password: WIFI_PASSWORD,
    wifi_ssid: 'weir',
  })) {
    await page.getByLabel(name, { exact: true }).focus();
    await page.keyboard.type(value);
  }
  await page.keyboard.press('Enter');
  await page.getByText('Missing secrets').waitFor({ state: 'detached' });
  expect(onDisk('secrets.yaml')).toContain(WIFI_PASSWORD);

  const path = 'common/base.yaml';
  await page.getByRole('link', { name: path }).click();
  await dialog(path).getByText('An edit touches 2 devices').waitFor();
  await append(dialog(path), 'board: esp32dev', ' # mine');
  editOutside(path, 'logger:', 'logger: # theirs');
  await code(dialog(path), '# theirs').waitFor();
  await page.keyboard.press('Control+s');
  await button('Saved').waitFor();
  expect(onDisk(path)).toBe(HOUSE[path].replace('esp32dev', 'esp32dev # mine').replace('logger:', 'logger: # theirs'));

  await append(dialog(path), '# mine', ' again');
  editOutside(path, '# mine', '# not mine');
  await button('Save').click();
  await code(dialog(path), '<<<<<<<').waitFor();
  await screenshot(page, 'folder-clash');
  await page.getByRole('tab', { name: 'History' }).click();
  await shown('The house as it stands');
  await code(dialog(path), '# not mine').waitFor();
  await screenshot(page, 'folder-history');
  await button('Close', dialog(path)).click();
  await button('Discard').click();
  await dialog(path).waitFor({ state: 'detached' });
  await shown('2 devices are outdated');
  await screenshot(page, 'folder-outdated');
});

test('the editor follows its file, asks before it changes what others read, and shows a clash', async () => {
  const { page } = app;
  const path = 'pool-pump.yaml';
  await button('Wiring of pool-pump').click();
  const editor = page.getByRole('dialog', { name: 'Editor of pool-pump' });
  await editor.getByRole('tab', { name: 'File' }).click();
  await append(editor, 'name: Pump', ' two');
  editOutside(path, 'The pool-pump.', 'By the pool.');
  await code(editor, 'By the pool.').waitFor();
  await editor.getByRole('tab', { name: 'Secrets' }).click();
  await editor.getByLabel('ota_password', { exact: true }).fill('a-new-one-77');
  await button('Save').click();
  await shown('porchlight will be outdated.');
  await button('Save for all').click();
  await button('Saved').waitFor();
  expect(onDisk(path)).toBe(HOUSE[path].replace('Pump', 'Pump two').replace('The pool-pump.', 'By the pool.'));
  expect(onDisk('secrets.yaml')).toContain('a-new-one-77');

  await editor.getByRole('tab', { name: 'File' }).click();
  await append(editor, 'Pump two', ' here');
  editOutside(path, 'Pump two', 'Pump there');
  await shown('It has changed in the folder too. Saving shows both versions.');
  await button('Save').click();
  for (const text of ['Pump two here', 'Pump there']) await code(editor, text).waitFor();
  await screenshot(page, 'folder-editor-clash');
  for (const text of ['>>>>>>>', 'Pump there', '=======', '<<<<<<<']) {
    await code(editor, text).click();
    await page.keyboard.press('Control+Shift+k');
  }
  await button('Save').click();
  await button('Saved').waitFor();
  expect(onDisk(path)).toContain('    name: Pump two here\n    pin: 26');
  await page.goBack();
});

test('a folder that has gone says so, and a zip can be uploaded in its place', async () => {
  const { page } = app;
  renameSync(root, `${root}-away`);
  await page.getByText('There is no folder at').waitFor();
  await page.setViewportSize({ width: 390, height: 720 });
  await screenshot(page, 'folder-gone-phone');
  await page.setViewportSize({ width: 1280, height: 720 });
  await rowAction('esphome', 'Unlink');
  await button('Unlink').click();
  await page.getByRole('button', { name: /^Add/ }).first().click();
  await page.getByText('Upload a zip').click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'house.zip', mimeType: 'application/zip', buffer: await zipWith(HOUSE, 'house/') });
  await link();
  await shown('Configurations (3)');
  await page.getByRole('link', { name: 'poolpump', exact: true }).waitFor();
});
