import decodeQR from 'qr/decode.js';
import { expect, test } from 'vitest';
import { fileWith } from '../support/boards';
import { esphomeDouble } from '../support/esphome-double';
import { chooseInMenu } from '../support/menu';
import { deviceClient } from '../support/mqtt';
import { sharedPage } from '../support/shared-page';

const { app, button, choose, dialog, inspect, shown } = sharedPage();
const SITE = 'North 50% / farm';

async function type(field, text, key) {
  await field.focus();
  await app.page.keyboard.type(text);
  if (key) await app.page.keyboard.press(key);
}

/** What a scanner reads from the pixels of an element. */
async function scan(element) {
  const png = [...(await element.screenshot())];
  const { width, height, data } = await app.page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    canvas.drawImage(picture, 0, 0);
    const pixels = canvas.getImageData(0, 0, picture.width, picture.height).data;
    return { width: picture.width, height: picture.height, data: new Uint8Array(pixels) };
  }, png);
  return decodeQR({ width, height, data });
}

test('devices are imported, filtered and moved to a site, whose page then offers the update', async () => {
  const { page, api, core } = app;
  await page.goto('/admin/fleet/sites');
  await button('Add site').click();
  await type(dialog('Add site').getByLabel('Name'), SITE);
  await button('Add to Wi-Fi networks').click();
  await type(page.getByLabel('SSID'), 'farm');
  await type(page.getByRole('textbox', { name: 'Password' }), 'hay and oats', 'Enter');
  await page.getByRole('cell', { name: SITE, exact: true }).waitFor();

  await chooseInMenu(page, 'Devices');
  await page.getByRole('cell', { name: 'Offline' }).waitFor();
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Import' }).click();
  await choose('Definition, where a row has none', 'demo');
  await page
    .locator('input[type=file]')
    .setInputFiles(fileWith('Device,Tags,OTA\ngate,"solar, new",yes\npump,new,no', 'a.csv'));
  await shown('Ready: 2 to add, 0 to update.');
  await button('Import').click();
  await choose('Filter by tags', 'new');
  await page.reload();
  await expect.poll(() => page.getByTestId('total').textContent()).toBe('2');

  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Edit all in the list' }).click();
  await choose('Site', SITE);
  await type(page.getByRole('combobox', { name: 'Add tags' }), 'roof', 'Enter');
  await button('Preview').click();
  await page.getByRole('cell', { name: 'solar, new, roof' }).waitFor();
  await api.post('devices/gate', { tags: ['late'] });
  await button('Change 2 devices').click();
  await page.getByRole('cell', { name: 'late, roof' }).waitFor();
  await inspect('edit-many');
  await button('Change 2 devices').click();
  await shown('2 devices changed');

  const { version } = core.features.devices.configurationOf('gate');
  await (await deviceClient(core, 'gate')).publishAsync('gate/version', version, { qos: 1 });
  await page.goto('/admin/devices/gate');
  await page.getByRole('link', { name: SITE }).click();
  await button('Edit site').click();
  await type(page.getByRole('textbox', { name: 'Broker' }), 'mqtt.example:1884', 'Enter');
  await shown('1 device is outdated');
  await inspect('site');
  await button('Send the update').click();
  await button('Update 1 device').waitFor();
});

test('a board is named by a scanner, and its printed label reads back', async () => {
  const { page, api } = app;
  await api.post('settings/esphome', { program: esphomeDouble().program });
  await page.goto('/admin/bench');
  await choose('Firmware', 'A new device for each board');
  await choose('Definition', 'demo');
  await choose('Site', SITE);
  await button('Flash all').click();
  await page.locator('[data-naming] input:focus').waitFor();
  await page.keyboard.type('BARN7\n');
  await page.getByRole('cell', { name: 'barn7' }).waitFor();
  expect((await api.get('devices/barn7')).data.site).toBe(SITE);

  await button('Print labels').click();
  const code = page.getByRole('img', { name: 'QR code of barn7' });
  expect(await scan(code)).toBe('barn7');
  await type(page.getByLabel("Wirebench's address"), 'https://bench.example/');
  await inspect('labels');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('body').innerText()).toBe(`barn7\n${SITE}\ndemo`);
  expect(await scan(code)).toBe('https://bench.example/admin/devices/barn7');
});
