import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { secretsIn } from '@shared/definitions/secrets';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { peer } from '../support/peers';

let core, browser, page;
beforeAll(async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  const components = [...network(), part('deep_sleep'), part('relay', { pin: 5 }, 'Pump')];
  const yaml = 'switch:\n  - id: part_pump\n    pin: D5\n';
  await core.api.post('devicedefinitions', { name: 'sleeper', board: 'ESP8266 NodeMCU', config: { components }, yaml });
});
afterEach(async () => {
  expect(page.problems).toEqual([]);
  await page.context().close();
});
afterAll(() => Promise.all([browser.close(), core.close()]));

async function open(query) {
  page = await openPage(browser, core.url, core.api.token);
  await page.goto(`/admin/deviceDefinitions?${query}`);
}
const click = (name) => page.getByRole('button', { name, exact: true }).click();

test('the list says "No errors" only when ESPHome does, and waits for consent on an imported file', async () => {
  const { board, config } = (await core.api.get('devicedefinitions/demo')).data;
  await core.api.post('devicedefinitions', { name: 'listed-good', board, config });
  await core.api.post('devicedefinitions', { name: 'listed-bad', board, config, yaml: 'mqtt:\n  nonsense: 1\n' });
  await core.api.post('imports/esphome', {
    name: 'listed-file',
    yaml: 'esphome:\n  name: A B\nesp32:\n  board: esp32dev\n',
  });
  await open('search=listed');
  for (const name of [/listed-good.*No errors/i, /listed-bad.*1 error/i, /listed-file.*Not checked by ESPHome/i])
    await page.getByRole('row', { name }).waitFor({ timeout: 120_000 });
  expect(await accessibilityProblems(page)).toEqual([]);
  await screenshot(page, 'definitions-checked');

  await click('Edit listed-file');
  await click('Check with ESPHome');
  await page.getByText('ESPHome refuses it').waitFor();
  await click('Close the editor');
  await page.getByRole('row', { name: /listed-file.*1 error/i }).waitFor();
});

test('the canvas and the sheet show an overridden pin, the sheet has the wire that wakes an ESP8266, and secrets.yaml can be had', async () => {
  await open('design=sleeper');
  await page.locator('[data-part="Pump"]').getByText('GPIO14').click();
  await page.getByText('Set in the hand-written YAML').waitFor();
  await page.getByRole('tab', { name: 'Secrets' }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), click('Download secrets.yaml')]);
  expect(secretsIn(readFileSync(await download.path(), 'utf8')).device_wifi_password).toBe('bench-password');
  await screenshot(page, 'overridden-pin');
  await click('Wiring sheet');
  await page.getByRole('row', { name: /GPIO16 \(D0\).*RST/ }).waitFor();
  await page.getByRole('row', { name: /GPIO14 \(D5\).*Pump/ }).waitFor();
  expect(await page.getByRole('row', { name: /GPIO5/ }).count()).toBe(0);
  await screenshot(page, 'sheet-wake-wire');
});

test('restoring a revision takes a syntax error away', async () => {
  await open('design=sleeper');
  await page.getByRole('tab', { name: 'Hand-written' }).click();
  await page.getByRole('tabpanel').getByText('switch').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('a: b: c');
  await page.getByText(/^YAML error at line/).waitFor();
  await click('History');
  await click('Restore revision 1');
  await page.getByText('Merged over the generated YAML').waitFor();
  await page.getByRole('button', { name: 'Saved' }).waitFor();
});
