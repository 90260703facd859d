import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { deviceClient } from '../support/mqtt';
import { peer } from '../support/peers';

let core, browser, page;
beforeAll(async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
});
afterEach(async ({ task }) => {
  const { problems } = page;
  if (task.result?.state === 'fail') await screenshot(page, `failed ${task.name.slice(0, 20)}`);
  await page.context().close();
  expect(problems).toEqual([]);
});
afterAll(() => Promise.all([browser.close(), core.close()]));

async function open(path, options) {
  page = await openPage(browser, core.url, core.api.token, options);
  await page.goto(`/admin/${path}`);
}

const button = (name) => page.getByRole('button', { name, exact: true });
const node = (name) => page.locator(`.react-flow__node:has([data-part="${name}"])`);
const boardPin = (gpio) => page.locator(`[data-gpio="${gpio}"]`);
const checks = () => page.getByRole('region', { name: 'Checks' });
const stored = async (name) => (await core.api.get(`devicedefinitions/${name}`)).data;
const paramsOf = async (name, part) =>
  (await stored(name)).config.components.find((each) => (each.name ?? each.type) === part).params;
const pinsThatFit = (fit) =>
  page.locator(`[data-gpio][data-fit="${fit}"]`).evaluateAll((rows) => rows.map((row) => Number(row.dataset.gpio)));

async function save() {
  await page.keyboard.press('ControlOrMeta+s');
  await button('Saved').waitFor();
}

async function startDragging(locator) {
  await locator.hover();
  await page.mouse.down();
  const { x, y } = await locator.boundingBox();
  await page.mouse.move(x + 30, y + 30, { steps: 3 });
}

async function dropOn(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

test('the lists show what the workspace starts with', async () => {
  await open('deviceDefinitions');
  await page.getByRole('row', { name: /demo.*ESP32 DevKitC.*esphome.*Not defined/ }).waitFor();
  await screenshot(page, 'definitions');
  await page.getByRole('cell', { name: 'relay-board', exact: true }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Edit', exact: true }).waitFor();
  await screenshot(page, 'definition-form');
  await page.getByRole('dialog').getByRole('button', { name: 'Edit', exact: true }).click();
  await node('Relay 4').waitFor();
  for (const [path, row] of [
    ['deviceBoards', /ESP32 DevKitC.*esp32.*38/],
    ['deviceCores', /esp32-c3.*esphome-arduino/],
    ['deviceSdks', /esphome-arduino/],
  ]) {
    await page.goto(`/admin/${path}`);
    await page.getByRole('row', { name: row }).waitFor();
  }
  await page.goto('/admin/deviceBoards?view=grid');
  await page.getByRole('img', { name: 'Pins of the ESP8266 NodeMCU' }).waitFor();
  await screenshot(page, 'boards');
  await page.goto('/admin/deviceBoards?item=ESP32 DevKitC');
  await button('Save').waitFor();
  await screenshot(page, 'board-form');
});

test('a wire goes only to a pin that can do the job, and a save is a revision that can be restored', async () => {
  await open('deviceDefinitions?design=demo');
  await checks().getByText('ESPHome accepts it').waitFor();
  await screenshot(page, 'editor');
  await startDragging(node('voltage').locator('[data-param] .react-flow__handle'));
  await expect.poll(() => pinsThatFit('good')).toEqual([36, 39, 34, 35, 32, 33]);
  await screenshot(page, 'editor-wiring');
  await dropOn(boardPin(27));
  await button('Saved').waitFor();
  await startDragging(node('voltage').locator('[data-param] .react-flow__handle'));
  await dropOn(boardPin(35));

  await node('wifi').click();
  await page.getByLabel('Password', { exact: true }).fill('short');
  await page.getByText('at least 8 characters').waitFor();
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByText('Not saved').waitFor();
  await page.getByLabel('Password', { exact: true }).fill('long-enough');
  await save();
  expect([(await paramsOf('demo', 'voltage')).pin, (await paramsOf('demo', 'wifi')).password]).toEqual([
    35,
    'long-enough',
  ]);
  await button('Copy YAML').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    (await core.api.get('devicedefinitions/demo/yaml')).data.yaml,
  );

  await button('History').click();
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await screenshot(page, 'editor-history');
  await button('Restore revision 1').click();
  await save();
  expect((await paramsOf('demo', 'voltage')).pin).toBe(34);
});

test('a design is made from the palette and the keyboard, with undo, paste, mends and a question before it is lost', async () => {
  await open('device-test');
  await page.getByRole('heading', { name: 'Admin Panel' }).waitFor();
  await checks().getByText('It has no SSID').click();
  await page.getByLabel('SSID', { exact: true }).fill('bench');
  await page.getByLabel('Search parts').fill('bh17');
  await page.keyboard.press('Enter');
  await node('bh1750').getByText('GPIO21').waitFor();

  await startDragging(button('Relay'));
  await expect.poll(() => pinsThatFit('risky')).toContain(12);
  await dropOn(boardPin(12));
  await checks().getByText('GPIO12 is a strapping pin').waitFor();
  await screenshot(page, 'device-test');
  expect(await accessibilityProblems(page)).toEqual([]);
  await checks()
    .getByRole('button', { name: /^Move to/ })
    .click();
  await checks().getByText('No problems').waitFor();
  await page.keyboard.press('ControlOrMeta+z');
  await button('Acknowledge').click();
  await checks().getByText('No problems').waitFor();

  await node('relay').click();
  for (const key of ['ControlOrMeta+c', 'ControlOrMeta+v']) await page.keyboard.press(key);
  await node('relay 2').waitFor();
  await page.keyboard.press('Delete');
  await node('relay 2').waitFor({ state: 'detached' });
  await page.keyboard.press('ControlOrMeta+z');
  await node('relay 2').focus();
  await page.keyboard.press('Enter');
  await page.getByRole('combobox', { name: 'IN pin' }).fill('27');
  await page.getByRole('option', { name: 'GPIO27' }).and(page.locator('[data-combobox-selected]')).waitFor();
  await page.keyboard.press('Enter');
  await node('relay 2').getByText('GPIO27').waitFor();

  await page.getByRole('region', { name: 'Part', exact: true }).getByLabel('Name').fill('Pump');
  await node('bh1750').click();
  await node('Pump').waitFor();

  await page.getByRole('link', { name: 'Users' }).click();
  await button('Keep editing').click();
  await button('Save').click();
  await page.getByRole('dialog').getByLabel('Name').fill('scratch');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'scratch' }).waitFor();
  expect((await stored('scratch')).config.components.slice(3)).toMatchObject([
    { params: { pin: 12 }, acknowledged: ['strapping:12'] },
    { params: { pin: 27 } },
  ]);
});

test("changing the board proposes pins, ESPHome's errors show, and the sheet prints alone", async () => {
  await open('deviceDefinitions?design=air-quality-station', { colorScheme: 'dark' });
  await page.getByRole('combobox', { name: 'Board' }).click();
  await page.getByRole('option', { name: 'ESP32 DevKitC' }).click();
  await page.getByRole('row', { name: 'Air SDA GPIO8' }).waitFor();
  await screenshot(page, 'editor-board');
  await button('Change the board').click();
  await checks().getByText('ESPHome accepts it').waitFor();
  await node('Indicator').click();
  await screenshot(page, 'editor-dark');
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.getByRole('tab', { name: 'Hand-written' }).click();
  await page.getByRole('tabpanel').locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.type('no_such_component:\n');
  await checks().getByText('Component not found: no_such_component').waitFor();

  await button('Wiring sheet').click();
  await page.getByRole('row', { name: /right.*Air \(SDA\).*0x69/ }).waitFor();
  await screenshot(page, 'sheet');
  await page.emulateMedia({ media: 'print' });
  await screenshot(page, 'sheet-print');
  expect([await page.locator('article:visible').count(), await page.locator('button:visible').count()]).toEqual([1, 0]);
});

test('an imported file is completed and edited, and keeps its text', async () => {
  const file = join(import.meta.dirname, '../unit/fixtures/greenhouse.yaml');
  const choose = async (opener, files) =>
    (await Promise.all([page.waitForEvent('filechooser'), opener.click()]))[0].setFiles(files);
  const text = (name, content) => ({ name, mimeType: 'text/yaml', buffer: Buffer.from(content) });
  await open('deviceDefinitions');
  await button('Import ESPHome YAML').click();
  await choose(page.getByRole('dialog').getByText('Choose a .yaml file'), file);
  await button('Import').click();
  await checks().getByRole('button', { name: 'Supply' }).first().click();
  await screenshot(page, 'editor-import');
  await choose(button('Load secrets.yaml'), text('secrets.yaml', 'wifi_password: 01234567\nother: unused\n'));
  await choose(button('Choose common/base.yaml'), text('base.yaml', 'logger:\n'));
  await button('Check with ESPHome').click();
  await checks().getByText('ESPHome accepts it').waitFor();
  await startDragging(node('Pump').locator('[data-param] .react-flow__handle'));
  await dropOn(boardPin(33));
  await save();
  const { yaml, config } = await stored('greenhouse');
  expect([yaml, config.secrets]).toEqual([
    readFileSync(file, 'utf8').replace('pin: 27', 'pin: 33'),
    { wifi_password: '01234567' },
  ]);
});

test('a new definition opens in the editor, where a moved part stays until the layout is tidied', async () => {
  await open('deviceDefinitions');
  await button('Add device definition').click();
  await page.getByRole('dialog').getByRole('textbox', { name: 'Name' }).fill('fresh');
  await page.getByRole('combobox', { name: 'Board' }).click();
  await page.getByRole('option', { name: 'ESP8266 NodeMCU' }).click();
  await page.getByRole('combobox', { name: 'SDK' }).click();
  await page.getByRole('option', { name: 'esphome', exact: true }).click();
  await button('Create').click();
  await button('Servo').click();
  await page.getByLabel('Frequency').fill('60');
  await startDragging(node('servo').getByText('Servo', { exact: true }));
  await page.mouse.up();
  await save();
  const servo = async () => (await stored('fresh')).config.components[3];
  const moved = await servo();
  expect(moved.params.frequency).toBe(60);
  await screenshot(page, 'editor-esp8266');
  await button('Tidy the layout').click();
  await save();
  expect((await servo()).position).not.toEqual(moved.position);

  await node('servo').focus();
  await page.keyboard.press('ArrowDown');
  await button('Close the editor').click();
  await button('Discard').click();
  await page.getByRole('row', { name: /fresh.*1 error/ }).waitFor();
});

test("ESPHome's boards are found by typing, drawn as lists, and wired without crossing them", async () => {
  const components = [{ type: 'wifi', params: { ssid: 'shed' } }, { type: 'mqtt' }, { type: 'bh1750' }];
  components.push({ type: 'relay', params: { pin: 2 }, position: { x: 260, y: 200 } });
  await core.api.post('devicedefinitions', { name: 'listed', board: 'ESP32 DevKitC', config: { components } });
  await open('deviceDefinitions?design=listed');
  async function moveTo(search, name) {
    await page.getByRole('combobox', { name: 'Board' }).click();
    await page.keyboard.type(search);
    await page.getByRole('option', { name }).waitFor();
    await screenshot(page, `board-search ${search}`);
    await page.keyboard.press('Enter');
    await page.getByRole('dialog', { name: `Move to the ${name}` }).waitFor();
    await screenshot(page, `board-move ${search}`);
    await button('Change the board').click();
    await page.getByText('A pin list, not the real layout').waitFor();
  }

  await moveTo('h2', 'Espressif ESP32-H2-DevKit');
  await checks().getByText('An ESP32-H2 has no Wi-Fi').waitFor();
  await page.getByText('No Wi-Fi', { exact: true }).waitFor();
  await screenshot(page, 'editor-h2');
  await moveTo('xiao c6', 'Seeed Studio XIAO ESP32C6');
  await startDragging(node('relay').locator('[data-param] .react-flow__handle'));
  await dropOn(page.locator('[data-gpio]', { hasText: 'D10' }));
  await checks().getByText('ESPHome accepts it').waitFor();
  await save();
  expect([(await stored('listed')).board, (await paramsOf('listed', 'relay')).pin]).toEqual([
    'Seeed Studio XIAO ESP32C6',
    18,
  ]);
  await screenshot(page, 'editor-xiao');

  const [wiresBehind, isTabClear] = await page.evaluate(() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const board = box('.react-flow__node-board');
    const isBehind = (path, share) => {
      const { x, y } = path.getPointAtLength(share * path.getTotalLength()).matrixTransform(path.getScreenCTM());
      return x > board.left + 8 && x < board.right - 8 && y > board.top && y < board.bottom;
    };
    const shares = Array.from({ length: 50 }, (_, at) => at / 50);
    const wires = [...document.querySelectorAll('.react-flow__edge-path')];
    return [
      wires.filter((path) => shares.some((share) => isBehind(path, share))).length,
      box('[aria-label="Editor of listed"]').right <= box('[aria-label="Assistant beside this dialog"]').left,
    ];
  });
  expect([wiresBehind, isTabClear]).toEqual([0, true]);

  await button('Wiring sheet').click();
  await page.getByText('Where the pins sit on this board is not known.').first().waitFor();
  await page.getByRole('row', { name: /GPIO18.*D10.*relay/ }).waitFor();
  await screenshot(page, 'sheet-list');
});

test('a sensor gets a filter, and a calibration from what its device reports', async () => {
  const components = [
    { type: 'wifi', params: { ssid: 'shed' } },
    { type: 'mqtt' },
    { type: 'adc', params: { pin: 34 } },
  ];
  await core.api.post('devicedefinitions', { name: 'soil', board: 'ESP32 DevKitC', config: { components } });
  await core.api.post('devices', { name: 'soil1', deviceDefinition: 'soil' });
  await core.api.post('devices', { name: 'soil0', deviceDefinition: 'soil' });
  await (await deviceClient(core, 'soil0')).publishAsync('soil0/version', 'v0');
  const board = await deviceClient(core, 'soil1');
  const reportVersion = async () =>
    board.publishAsync('soil1/version', (await core.api.get('devices/soil1/yaml')).data.version);
  await reportVersion();
  await open('deviceDefinitions?design=soil');
  await node('adc').click();
  await page.getByRole('button', { name: /^Voltage/ }).click();
  await page.getByRole('button', { name: /^Filters/ }).click();
  await page.getByRole('combobox', { name: 'Add to Filters' }).pressSequentially('multiply');
  await page.getByRole('option', { name: 'Multiply', exact: true }).click();
  await page
    .getByRole('group', { name: 'Filters' })
    .getByRole('textbox', { name: /^Multiply/ })
    .pressSequentially('2');
  await save();

  await reportVersion();
  await button('Calibrate').click();
  await page.getByText('soil1 has not reported it yet').waitFor();
  await board.publishAsync('soil1/version', 'v0');
  await page.getByText('soil1 runs other firmware').waitFor();
  await reportVersion();
  for (const [which, reported, actual] of [
    ['First', '5.60', '0'],
    ['Second', '2.40', '100'],
  ]) {
    await board.publishAsync('soil1/sensor/adc/state', reported);
    await page.getByLabel('Present reading').getByText(reported).waitFor();
    await button(`Take the ${which.toLowerCase()} reading`).click();
    await page.getByLabel(`${which} true value`).pressSequentially(actual);
  }
  await page.getByLabel('Unit of the true values').pressSequentially('%');
  await screenshot(page, 'calibration');
  expect(await accessibilityProblems(page)).toEqual([]);
  await button('Apply the calibration').click();
  await save();
  await checks().getByText('ESPHome accepts it').waitFor();
  await screenshot(page, 'calibrated');
  expect((await paramsOf('soil', 'adc')).readings.value).toEqual({
    filters: [{ multiply: 2 }, { calibrate_linear: { datapoints: ['2.4 -> 100', '5.6 -> 0'] } }],
    unit_of_measurement: '%',
  });
});

test('the editor fits a phone', async () => {
  await open('deviceDefinitions?design=waste-bin', { viewport: { width: 390, height: 780 } });
  await node('Fill').click();
  await page.getByRole('combobox', { name: 'TRIG pin' }).waitFor();
  await screenshot(page, 'editor-phone');
  expect(await page.getByRole('dialog').evaluate((dialog) => dialog.scrollWidth)).toBeLessThanOrEqual(390);
});
