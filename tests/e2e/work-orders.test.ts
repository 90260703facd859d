import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { fileWith } from '../support/boards';
import { launchChromium, openPage } from '../support/browser';
import { signIn } from '../support/core';
import { network, part } from '../support/designs';
import { buildAll, exportKit, post, startBench, startLaptop } from '../support/kits';
import { addDevice } from '../support/mqtt';
import { finders } from '../support/shared-page';
import { PNG } from '../support/work-orders';

const NOTE = '<b>Mice</b> & <script>alert(1)</script>';
const RELAY = 'switch/relay';

let browser, bench, laptop, benchPage, page, kit;
beforeAll(async () => {
  [browser, bench, laptop] = await Promise.all([launchChromium(), startBench(), startLaptop()]);
  const steps = [
    { do: 'set', endpoint: `${RELAY}/state`, value: 'ON', ask: 'Stand clear of the gate.' },
    { do: 'send', endpoint: `${RELAY}/command`, value: 'ON' },
    { do: 'expect', endpoint: `${RELAY}/state`, value: 'ON', seconds: 20 },
  ];
  const config = { components: [...network(), part('relay', { pin: 26 })] };
  await post(bench, 'devicedefinitions', {
    name: 'opener',
    board: 'ESP32 DevKitC',
    config,
    checks: [{ name: 'Opens', steps }],
  });
  await post(bench, 'sites', { name: 'Farm', timeZone: 'Asia/Tokyo' });
  await addDevice(bench, 'gate', { deviceDefinition: 'opener', site: 'Farm', location: 'North post' });
  await buildAll(bench, ['gate']);
  page = benchPage = await openPage(browser, bench.url, bench.api.token);
});
afterEach(() => expect(page.problems.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser.close(), bench.close(), laptop.close()]));

const { button, choose, dialog, inspect, shown } = finders(() => page);
const link = (name) => page.getByRole('link', { name }).first();
const step = (name) => page.getByRole('listitem', { name, exact: true });
const isDone = (name) => step(name).getByRole('img', { name: 'Done' }).waitFor();
const type = (text) => page.keyboard.type(text);

async function chooseFile(control, file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(file);
}

async function importKit(file) {
  await chooseFile(button('Import a kit'), file);
  await button('Import').click();
}

test('at the bench, an order is written and starts its kit', async () => {
  await page.goto('/admin/fleet/workorders');
  await button('Write an order').click();
  await page.getByLabel('Title').click();
  await type('Spring visit');
  await choose('Site', 'Farm');
  await page.getByRole('combobox', { name: 'Install' }).click();
  await type('ga');
  await page.getByRole('option', { name: 'gate' }).click();
  for (const [kind, text] of Object.entries({ photo: 'The box', tick: 'Lock up', reading: 'Battery' })) {
    await button('Add a step of your own').click();
    await page.getByRole('menuitem', { name: `Ask for a ${kind}` }).click();
    await type(text);
  }
  await page.getByLabel('Unit').click();
  await type('V');
  await page.keyboard.press('Tab');
  await type('3,6');
  await inspect('order-editor');
  await page.keyboard.press('Enter');
  await button('Make its kit').click();
  await page.getByText('Work orders that go along').waitFor();
  await page.getByLabel('Encrypt with a passphrase').uncheck();
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  kit = fileWith(readFileSync(await download.path()), 'farm.wbkit');
});

test('a technician works through it at phone width', async () => {
  const credentials = { username: 'tech@example.com', password: 'long enough' };
  await post(laptop, 'accounts', { ...credentials, type: 'technician' });
  const { token } = await signIn(laptop.url, credentials);
  page = await openPage(browser, laptop.url, token, { viewport: { width: 390, height: 800 }, colorScheme: 'dark' });
  await page.goto('/admin');
  await shown('No work to do');
  await link('Field kits').click();
  await importKit(kit);
  await link('Open the order').click();

  await button('Upload').click();
  await page.getByRole('radio', { name: /Simulated/ }).check();
  await button('Select').click();
  await button('Done').click();
  await page.getByText('A simulated board runs no firmware').waitFor();
  await post(laptop, 'devices/gate/simulation');
  await button('Run its checks').click();
  await page.getByText('Stand clear of the gate.').waitFor();
  await button('Done').click();
  await isDone('Install gate');

  await chooseFile(button('Add a photo', step('The box')), fileWith(PNG, 'box.png'));
  await isDone('The box');
  await page.getByLabel('Reading in V').click();
  await type('3.1\n');
  await shown('The last reading is out of range.');
  await button('More for Lock up').click();
  await page.getByRole('menuitem', { name: 'Mark as done by hand' }).click();
  await dialog('Mark as done by hand').getByLabel('Reason').click();
  await type(NOTE);
  await button('Save', dialog('Mark as done by hand')).click();
  await shown('3 of 4 steps done');
  await inspect('order-phone');
});

test('the return kit leads to the report, which is all that is printed', async () => {
  page = benchPage;
  await importKit(fileWith(await exportKit(laptop), 'back.wbkit'));
  await link('Read the visit report').click();
  await page.getByRole('img', { name: 'Photo by tech@example.com' }).waitFor();
  await inspect('visit-report');
  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('body').innerText();
  expect(printed).toMatch(/^Visit report: Spring visit/);
  expect(printed).toMatch(/Still open\s+4\. Battery · The last reading is out of range/);
  expect(printed).toMatch(/Install gate\s+Done, on simulated evidence/);
  expect(printed).toMatch(/tech@example.com\s+Flash verified: board [\da-f:]{17}, version \S+ Simulated/);
  for (const text of ['Asia/Tokyo', 'Done by hand', NOTE, 'Expected: at least 3.6 V']) expect(printed).toContain(text);
});
