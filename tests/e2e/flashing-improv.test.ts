import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SIMULATED_PASSWORD } from '@shared/flasher/simulated-board';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleImage } from '@simulator/board/sample-image';
import { launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { nativeBoards } from '../support/native-boards';
import { userIn } from '../support/roles';
import { finders } from '../support/shared-page';
import { wireWebSerial } from '../support/web-serial';

let core, browser, page;
const { button, dialog, inspect } = finders(() => page);
const see = (text) => page.getByText(text).first().waitFor();
const password = () => page.getByLabel('Password', { exact: true });

beforeAll(async () => {
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  await core.api.post('sites', { name: 'Barn', wifi: [{ ssid: 'Simulated hidden', password: SIMULATED_PASSWORD }] });
});
afterEach(async () => {
  expect(page.problems).toEqual([]);
  await page.context().close();
});
afterAll(() => Promise.all([browser.close(), core.close()]));

async function chooseSiteNetwork() {
  await button('From a site').click();
  await page.getByRole('menuitem', { name: 'Simulated hidden' }).click();
  await expect.poll(() => page.getByLabel('Network name').inputValue()).toBe('Simulated hidden');
}

test("a technician sets a simulated board's Wi-Fi at the bench, and sees no stored password", async () => {
  page = await openPage(browser, core.url, (await userIn(core, 'technician')).token);
  await page.goto('/admin/bench');
  await button('Simulated board').click();
  await page.getByRole('menuitem', { name: 'One that speaks Improv' }).click();
  const row = page.getByRole('group', { name: 'simulated:2' });
  await button('Set Wi-Fi', row).click();
  await chooseSiteNetwork();
  await see('Only admins see the stored password');
  expect(await password().inputValue()).toBe('');

  await page.getByRole('radio', { name: 'Simulated workshop' }).check();
  await password().press('Enter');
  await see('This network needs a password.');
  await page.keyboard.type('not the one\n');
  await see('The board could not join the network.');
  await inspect('improv-form');
  await password().fill(SIMULATED_PASSWORD);
  await password().press('Enter');
  await see('The board has joined Simulated workshop.');
  expect(await page.getByRole('link', { name: 'http://192.0.2.10' }).getAttribute('href')).toBe('http://192.0.2.10/');
  await page.keyboard.press('Enter');
  await row.getByText(/simulated-\w+ · Simulated firmware 1\.0 · ESP32/).waitFor();
  await screenshot(page, 'improv-bench');
});

test("over Web Serial, an admin gives a site's network from the monitor, whose transcript stays clean", async () => {
  const board = new SimulatedBoard({ chip: 'ESP32', improv: true });
  page = await openPage(browser, core.url, core.api.token, {
    colorScheme: 'dark',
    viewport: { width: 390, height: 800 },
  });
  await wireWebSerial(page, board);
  await page.goto('/admin/monitor');
  await button('Add USB port').click();
  await button('Set Wi-Fi').click();
  await page.getByRole('radio', { name: 'Simulated guests' }).waitFor();
  board.unplug();
  await see('The board was unplugged');
  await screenshot(page, 'improv-unplugged');
  await button('Try again').click();
  await chooseSiteNetwork();
  await screenshot(page, 'improv-phone');
  await button('Join').click();
  await see('The board has joined Simulated hidden.');
  await screenshot(page, 'improv-joined');
  await button('Done').click();
  await see('Listening');
  await button('Reset').click();
  await see('Found a bootloader');
  expect(await page.content()).not.toContain(SIMULATED_PASSWORD);
  await screenshot(page, 'improv-monitor');
});

test('the upload dialog sets Wi-Fi in place of a flash, is still there afterwards, and leads to adoption', async () => {
  const board = new SimulatedBoard({ chip: 'ESP32', improv: true });
  await core.api.post('firmwares/import?name=pump.bin', sampleImage('ESP32'));
  page = await openPage(browser, core.url, core.api.token);
  await wireWebSerial(page, board);
  await page.goto('/admin/firmware');
  await button('Flash').click();
  await button('Only set Wi-Fi').click();
  await page.getByRole('radio', { name: 'Simulated guests' }).check();
  await button('Join').click();
  await see('The board has joined Simulated guests.');
  await screenshot(page, 'improv-above-upload');
  await page.keyboard.press('Escape');
  await dialog('Set Wi-Fi').waitFor({ state: 'detached' });
  await dialog('Flash firmware').getByRole('radio', { name: 'Simulated firmware 1.0', checked: true }).waitFor();
  await screenshot(page, 'improv-upload');
  await expect.poll(() => board.isConnected).toBe(false);
  expect((await core.api.get('flashes')).data.items).toEqual([]);

  const boards = nativeBoards();
  onTestFinished(boards.close);
  const { address } = await boards.add('pool-pump');
  await button('Only set Wi-Fi').click();
  await page.getByRole('radio', { name: 'Simulated guests' }).check();
  await button('Join').click();
  await page.getByRole('link', { name: 'Adopt it' }).click();
  const field = dialog('Adopt by address').getByLabel('Address');
  expect(await field.inputValue()).toBe('192.0.2.10');
  await screenshot(page, 'improv-adopt');
  // The simulator's address leads nowhere, so a board on loopback stands in for it.
  await field.fill(address);
  expect(await field.inputValue()).toBe(address);
  await field.press('Enter');
  await page.waitForURL('**/admin/devices/poolpump');
  expect(board.isConnected).toBe(false);
});
