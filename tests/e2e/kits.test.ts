import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { fileWith } from '../support/boards';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { BENCH_ADDRESS, ok, startBench, startLaptop } from '../support/kits';
import { addDevice } from '../support/mqtt';

const PASSPHRASE = 'correct horse';

let browser, bench, laptop, pages, page, kit;
beforeAll(async () => {
  [browser, bench, laptop] = await Promise.all([launchChromium(), startBench(), startLaptop()]);
  pages = {
    bench: await openPage(browser, bench.url, bench.api.token),
    laptop: await openPage(browser, laptop.url, laptop.api.token, { colorScheme: 'dark' }),
  };
});
afterEach(() => expect(page.problems.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser.close(), bench.close(), laptop.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const link = (name) => page.getByRole('link', { name, exact: true });
const shows = (text) => page.getByText(text).first().waitFor();

async function looksRight(name) {
  await screenshot(page, name);
  expect.soft(await accessibilityProblems(page)).toEqual([]);
  if (!process.env.SCREENSHOTS) return;
  await page.setViewportSize({ width: 390, height: 800 });
  await screenshot(page, `${name}-phone`);
  await page.setViewportSize({ width: 1280, height: 720 });
}

async function exported() {
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  await shows('kit made here');
  return fileWith(readFileSync(await download.path()), download.suggestedFilename());
}

async function chooseKit(file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Import a kit').click()]);
  await chooser.setFiles(file);
}

test('at the bench, a chosen device is checked, built and exported with a passphrase', async () => {
  page = pages.bench;
  await addDevice(bench, 'gate');
  const board = { device: 'gate', mac: '24:0a:c4:00:00:01', chip: 'ESP32' };
  await ok(bench.api.post('passports', board));
  await ok(
    bench.api.post('resources', { name: 'Relay shop', type: 'text', url: 'https://shop.example', tags: ['relay'] }),
  );
  await page.goto('/admin/devices');
  await page.getByRole('row', { name: 'gate' }).getByRole('checkbox').check();
  await button('Make a kit').click();
  await shows('No firmware has been built.');
  await looksRight('kit-export');
  await button('Build 1 device').click();
  await shows(/^Ready for offline$/);
  await page.getByLabel('Passphrase', { exact: true }).fill(PASSPHRASE);
  await button('Export').click();
  await shows('Passphrases do not match');
  await page.getByLabel('Repeat it').fill(PASSPHRASE);
  kit = await exported();
});

test('on the laptop, the kit is imported after a preview, and says which address to take', async () => {
  page = pages.laptop;
  await page.goto('/admin/kits');
  await shows('No kits yet');
  await screenshot(page, 'kits-empty');
  await chooseKit(fileWith(readFileSync(kit).subarray(0, 5000), 'half.wbkit'));
  await shows('it is cut short');
  await button('Done').click();
  await chooseKit(kit);
  await page.getByLabel('Passphrase', { exact: true }).fill('wrong');
  await page.keyboard.press('Enter');
  await shows('the passphrase is wrong');
  await screenshot(page, 'kit-passphrase');
  await page.getByLabel('Passphrase', { exact: true }).fill(PASSPHRASE);
  await page.keyboard.press('Enter');
  await shows('Adds gate.');
  await screenshot(page, 'kit-preview');
  await button('Import').click();
  await shows(`${BENCH_ADDRESS}:${bench.services.broker.port}`);
  await page.getByText('Windows', { exact: true }).click();
  await shows(`netsh interface ipv4 add address "Wi-Fi" ${BENCH_ADDRESS}`);
  await looksRight('kits-field');
});

test("a dead board is replaced with the kit's firmware, and after an edit Upload still offers it", async () => {
  await button('Actions for gate').click();
  await page.getByRole('menuitem', { name: 'Replace its board' }).click();
  await button('Wiring sheet').click();
  await page
    .getByRole('dialog')
    .getByRole('cell', { name: /GPIO26/ })
    .waitFor();
  await page.keyboard.press('Escape');
  await button('Upload').click();
  await page.getByRole('radio', { name: /Simulated/ }).check();
  await button('Select').click();
  await button('Done').click();
  await shows('is flashed as gate');
  await page.getByLabel('What was wrong').fill('Water in the box');
  await looksRight('kit-replace');
  await button('Finish').click();
  await shows('Board 24:0a:c4:00:00:01 replaced by');
  await page.getByLabel('New note').fill('Sealed the lid');
  await button('Add note').click();
  await page.getByRole('article').getByText('Sealed the lid').waitFor();
  await looksRight('device-notes');

  await ok(laptop.api.post('devices/gate', { machineName: 'North gate', substitutions: { apn: 'field' } }));
  await button('Upload').click();
  await button('Flash its last build instead').waitFor();
  await screenshot(page, 'kit-last-build');
  await button('Flash its last build instead').click();
  await shows('Firmware: gate v');
  await page.keyboard.press('Escape');
});

test('back at the bench, a conflict is decided side by side, and the same kit then changes nothing', async () => {
  await link('Field kits').click();
  await link('Make the return kit').click();
  await page.getByLabel('Encrypt with a passphrase').uncheck();
  await screenshot(page, 'kit-return');
  kit = await exported();

  page = pages.bench;
  await ok(bench.api.post('devices/gate', { machineName: 'Gate 1' }));
  await chooseKit(kit);
  await shows('1 conflict to decide');
  expect(await button('Import').isDisabled()).toBe(true);
  await page.getByRole('radiogroup', { name: 'Device gate: machineName' }).getByLabel('In the kit').check();
  await page.getByRole('button', { name: 'Show 1 value' }).click();
  await looksRight('kit-conflict');
  await button('Import').click();
  await shows('Return kit from');
  expect(await ok(bench.api.get('devices/gate'))).toMatchObject({
    machineName: 'North gate',
    substitutions: { apn: 'field' },
  });
  expect((await ok(bench.api.get('devicenotes'))).total).toBe(2);
  await chooseKit(kit);
  await shows('All of it is here already');
});
