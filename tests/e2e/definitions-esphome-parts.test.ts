import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { boardFor, network } from '../support/designs';
import { peer } from '../support/peers';

const FONT = '/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf';

let core, browser, page;
beforeAll(async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  page = await openPage(browser, core.url, core.api.token);
});
afterAll(() => Promise.all([browser.close(), core.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const node = (name) => page.locator(`.react-flow__node:has([data-part="${name}"])`);
const panel = () => page.getByRole('region', { name: 'Part', exact: true });
const checks = () => page.getByRole('region', { name: 'Checks' });
const stored = async (name) => (await core.api.get(`devicedefinitions/${name}`)).data;

async function edit(name) {
  await page.goto(`/admin/deviceDefinitions?design=${name}`);
  await page.getByRole('searchbox', { name: 'Search parts' }).waitFor();
}

async function add(words, name) {
  await page.getByRole('searchbox', { name: 'Search parts' }).click();
  await page.keyboard.type(words);
  await page.keyboard.press('Enter');
  await node(name).waitFor();
}

async function type(field, text, key) {
  await field.click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
  if (key) await page.keyboard.press(key);
}

async function save() {
  await page.keyboard.press('ControlOrMeta+s');
  await button('Saved').waitFor();
}

test('a C6 gets an SHT4x, a DS18B20, an expander with a relay, and an OLED with a font, and ESPHome accepts it', async () => {
  await core.api.post('devicedefinitions', {
    name: 'shed',
    board: boardFor('ESP32-C6').name,
    config: { components: network() },
  });
  await edit('shed');
  await add('sht40', 'sht4x');
  const interval = panel().getByLabel('Update interval');
  await type(interval, '5 parsecs');
  await panel().getByText('Must be a number and a unit').waitFor();
  await type(interval, '10s');
  await panel()
    .getByRole('button', { name: /^Temperature/ })
    .click();
  await panel()
    .getByRole('button', { name: /^Filters/ })
    .click();
  await type(panel().getByLabel('Add to Filters').first(), 'offset', 'Enter');
  await type(panel().getByLabel('Offset', { exact: true }), '-1,5');
  await screenshot(page, 'esphome-part');
  expect(await accessibilityProblems(page)).toEqual([]);

  await add('ds18b20', 'dallas temp');
  await add('pcf8574', 'pcf8574');
  await add('relay', 'relay');
  await node('relay').locator('[data-param="pin"] .react-flow__handle').hover();
  await page.mouse.down();
  await page.mouse.move(600, 300, { steps: 3 });
  await node('pcf8574').locator('[data-gpio="3"][data-fit="good"] .react-flow__handle').hover({ force: true });
  await page.mouse.up();
  await node('relay').getByText('P3').waitFor();

  await add('font', 'font');
  await checks().getByText('File: It has no default').waitFor();
  await panel().locator('input[type="file"]').first().setInputFiles(FONT);
  await add('ssd1306 i2c', 'ssd1306 i2c');
  await type(panel().getByLabel('Lambda', { exact: true }), 'it.print(0, 0, id(part_font), "Hi there");');
  await checks()
    .getByText(/ESPHome accepts/)
    .waitFor({ timeout: 90_000 });
  await screenshot(page, 'esphome-parts');
  await save();

  const { components, files } = (await stored('shed')).config;
  const paramsOf = (name) => components.find((part) => part.name === name).params;
  expect(paramsOf('sht4x')).toMatchObject({ update_interval: '10s', temperature: { filters: [{ offset: -1.5 }] } });
  expect(paramsOf('relay').pin).toEqual({ pcf8574: 'part_pcf8574', number: 3 });
  expect(Object.keys(files)).toEqual(['DejaVuSansMono.ttf']);
  await page.reload();
  await node('relay').getByText('P3').waitFor();
  await button('Wiring sheet').click();
  await page.getByRole('row', { name: /P3 of pcf8574.*relay/ }).waitFor();
  await screenshot(page, 'esphome-sheet');
  expect(page.problems).toEqual([]);
});

test("an imported file's entries have forms, and an edit changes only its own text", async () => {
  const yaml = `esphome:\n  name: loft\nesp32:\n  board: esp32dev\ni2c:\n  sda: 21   # grey\n  scl: 22\nsensor:\n  - platform: bme280_i2c\n    address: 0x76\n    temperature:\n      name: "Loft"  # north side\n    update_interval: 60s\n`;
  await core.api.post('imports/esphome', { name: 'loft', yaml });
  await edit('loft');
  await node('bme280_i2c').click();
  await type(panel().getByLabel('Update interval'), '2min');
  await panel().getByRole('checkbox', { name: 'Pressure' }).check();
  await screenshot(page, 'esphome-imported');
  await save();
  expect((await stored('loft')).yaml).toBe(
    yaml.replace('60s\n', '2min\n    pressure:\n      name: bme280_i2c pressure\n'),
  );
  expect(page.problems).toEqual([]);
});
