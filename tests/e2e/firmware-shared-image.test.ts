import { afterAll, beforeAll, expect, test } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { network, part } from '../support/designs';
import { get, post, startBench } from '../support/kits';
import { deviceClient } from '../support/mqtt';

let core, browser, page;
beforeAll(async () => {
  [core, browser] = await Promise.all([startBench(), launchChromium()]);
  page = await openPage(browser, core.url, core.api.token);
});
afterAll(() => Promise.all([browser.close(), core.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
async function type(field, text, key) {
  await field.click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
  if (key) await page.keyboard.press(key);
}

test("a definition gets a shared image and a setting, and a device's page shows it as wanted against reported", async () => {
  const components = [...network(), part('adc', { pin: 34 }, 'level')];
  await post(core, 'devicedefinitions', { name: 'tank', board: 'ESP32 DevKitC', config: { components } });
  await post(core, 'devices', { name: 'north', deviceDefinition: 'tank' });
  await page.goto('/admin/deviceDefinitions?design=tank');
  await button('Shared image and settings').click();
  await page.getByLabel('One image for all its devices').check();
  await button('Add a setting').click();
  await page.keyboard.type('every');
  await page.getByLabel('It is').first().click();
  await page.getByRole('option', { name: /interval/ }).click();
  await type(page.getByLabel('Unit'), 's');
  await type(page.getByLabel('Default'), '0', 'Enter');
  await page.getByText('Must be at least 0.1').waitFor();
  await page.getByRole('combobox', { name: 'Of' }).click();
  await page.getByRole('option', { name: 'level' }).click();
  await screenshot(page, 'image-dialog');
  expect(await accessibilityProblems(page)).toEqual([]);
  await type(page.getByLabel('Default'), '60', 'Enter');
  await button('Save').click();
  await button('Saved').waitFor();
  await screenshot(page, 'image-editor');
  expect(await get(core, 'devicedefinitions/tank')).toMatchObject({
    sharedImage: true,
    settings: [{ name: 'every', default: 60, unit: 's', sets: 'interval', target: 'part_level' }],
  });

  await page.goto('/admin/devices/north');
  const row = page.getByRole('form', { name: 'every' });
  await row.getByText('Not reported yet').waitFor();
  await type(row.getByRole('textbox'), '2,5', 'Enter');
  await button('Use the default').waitFor();
  const board = await deviceClient(core, 'north');
  await board.subscribeAsync('north/settings/+/set');
  const tell = (endpoint, text) => board.publishAsync(`north/${endpoint}`, text, { qos: 1, retain: true });
  for (const [endpoint, text] of Object.entries({ status: 'online', fallback: 'wifi', 'settings/every': '60' }))
    await tell(endpoint, text);
  await row.getByText('Reports 60 s').waitFor();
  await page.getByText('It is on its old Wi-Fi').waitFor();
  await screenshot(page, 'device-settings');
  await expect.poll(() => board.received).toEqual(['north/settings/every/set 2.5']);
  await tell('settings/every', '2.5');
  await row.getByText('Applied').waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(page.problems).toEqual([]);
});
