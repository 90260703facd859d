import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds } from '../support/boards';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { buildOf } from '../support/builds';
import { startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { chooseInMenu } from '../support/menu';
import { deviceClient } from '../support/mqtt';
import { otaDevice } from '../support/ota-device';
import { peer } from '../support/peers';
import { sampleElf } from '../support/sample-elf';
import { wireWebSerial } from '../support/web-serial';

let core, browser, esphome, page;
beforeAll(async () => {
  [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  esphome = esphomeDouble();
  await core.api.post('settings/esphome', { program: esphome.program });
});
afterEach(async () => {
  expect(page.problems).toEqual([]);
  await page.context().close();
});
afterAll(() => Promise.all([browser.close(), core.close()]));

async function open(path, prepare) {
  page = await openPage(browser, core.url, core.api.token);
  await prepare?.();
  await page.goto(path);
}
const click = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
const see = (text, within = page) => within.getByText(text).first().waitFor();

async function choose(button, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click(button)]);
  await chooser.setFiles(files);
}

async function saved(button) {
  const [download] = await Promise.all([page.waitForEvent('download'), click(button)]);
  return readFileSync(await download.path());
}

async function look(name) {
  expect(await accessibilityProblems(page)).toEqual([]);
  await screenshot(page, name);
}

test('an imported manifest is flashed over Web Serial, through an unplug and a retry', async () => {
  const board = new SimulatedBoard({ chip: 'ESP32', faults: ['unplug'] });
  const image = sampleImage('ESP32');
  await open('/admin/firmware', () => wireWebSerial(page, board));
  await choose('Import', fileWith(sampleApp('ESP32', 0x8000), 'pump.ota.bin'));
  await see('pump.ota.bin is an app-only (OTA) image');

  const parts = [
    { path: 'boot.bin', offset: 0 },
    { path: 'esp32/app.bin', offset: 0x10000 },
  ];
  const manifest = { name: 'Pump', version: '1.2', builds: [{ chipFamily: 'ESP32', parts }] };
  await choose('Import', [
    fileWith(JSON.stringify(manifest), 'manifest.json'),
    fileWith(image.subarray(0, 0x9000), 'boot.bin'),
    fileWith(image.subarray(0x10000), 'app.bin'),
  ]);
  await page.getByRole('cell', { name: 'Pump', exact: true }).click();
  expect((await saved('Merged ESP32 image')).equals(image)).toBe(true);
  await look('firmware-details');
  await page.keyboard.press('Escape');

  await click('Flash');
  await page.getByRole('radio', { name: 'Simulated ESP32 board' }).waitFor();
  await see('Connect your device and click select to chose the port.');
  await look('upload-port');
  await click('Select');
  await see('The board was unplugged');
  await look('upload-failed');
  await click('Try again');
  await see('Silicon Labs CP210x');
  await click('Select');
  await see('Device configured successfully');
  await look('upload-done');
  expect(holds(board, image)).toBe(true);
  expect(board.isConnected).toBe(false);
});

test('a P4, whose stub depends on its revision, is flashed over Web Serial', async () => {
  const [board, image] = [new SimulatedBoard({ chip: 'ESP32-P4' }), sampleImage('ESP32-P4', 0x20000)];
  await core.api.post('firmwares/import?name=panel.bin', image);
  await open('/admin/firmware?search=panel', () => wireWebSerial(page, board));
  await click('Flash');
  await click('Select');
  await see('Device configured successfully');
  expect(holds(board, image)).toBe(true);
});

test('Get started sets a board up over Web Serial, gives it another Wi-Fi, and says when a chip has none', async () => {
  async function setUp(board) {
    await open('/admin/start', () => wireWebSerial(page, board));
    await click('Set up the board');
    await page.getByLabel('Wi-Fi network').fill('weir');
    await click('Build and flash');
  }
  await setUp(new SimulatedBoard({ chip: 'ESP32-H2' }));
  await see('An ESP32-H2 has no Wi-Fi.');
  expect((await core.api.get('devicedefinitions/board1')).status).toBe(404);

  const board = new SimulatedBoard({ chip: 'ESP32-S3' });
  await setUp(board);
  await click('Change the Wi-Fi');
  await page.getByLabel('Wi-Fi network').fill('quay');
  await click('Build and flash');
  await see('Waiting for board1 to join quay');
  expect(holds(board, esphome.images['ESP32-S3'])).toBe(true);
  expect((await core.api.get('devices/board1/yaml')).data.yaml).toContain('ssid: quay');
});

test('a board that does not enter download mode gets the Boot hint while it is tried', async () => {
  await core.api.post('firmwares/import?name=stubborn.bin', sampleImage('ESP32', 512 * 1024));
  const board = new SimulatedBoard({ chip: 'ESP32', faults: ['no-download-mode'] });
  await open('/admin/firmware?search=stubborn', () => wireWebSerial(page, board));
  await click('Flash');
  await click('Select');
  await see('Please hold the Boot button of your ESP32 board.');
});

test('a browser without Web Serial says so, and still offers the simulated board', async () => {
  await core.api.post('firmwares/import?name=other.bin', sampleImage('ESP32-C3', 1024 * 1024));
  await open('/admin/firmware?search=other', () => page.addInitScript(() => delete Navigator.prototype.serial));
  await click('Flash');
  await see('You need Chrome, Opera or Edge to upload the code to the device.');
  await click('Plug in a simulated ESP32-C3 board');
  await click('Select');
  await see(/Writing \d+ KB/);
  await look('upload-write');
  await click('Cancel');
  await see('only partly written');
  await core.api.post('simulatedboards/2/delete');
});

test('the monitor explains a boot loop and a brownout, filters and saves', async () => {
  await open('/admin/monitor');
  await page.getByLabel('Port', { exact: true }).selectOption('simulated:1');
  await click('Reset');
  await see('Boot loop: there is no firmware that it can start');
  await core.api.post('simulatedboards/1', { faults: ['brownout'] });
  await see('Brownout: the supply voltage sags');
  await look('monitor');
  await page.getByLabel('Filter').fill('brownout');
  expect(await page.getByRole('log').innerText()).not.toContain('rst:');
  expect(String(await saved('Save to a file'))).toContain('invalid header: 0xffffffff');
  await core.api.post('simulatedboards/1', { faults: [] });

  const { id } = (await core.api.post('simulatedboards', { chip: 'ESP8266' })).data;
  await page.getByLabel('Filter').clear();
  await page.getByLabel('Port', { exact: true }).selectOption(`simulated:${id}`);
  await see('Nothing yet.');
  await see('Listening');
  expect(await page.getByText(/Brownout/i).count()).toBe(0);
  await core.api.post(`simulatedboards/${id}/delete`);
  await see('--- The board was unplugged');
});

test("a crash is decoded in the monitor and in a device's log, below its health", async () => {
  const { elf, backtrace } = sampleElf();
  await core.api.post('devices', {
    name: 'crasher',
    deviceDefinition: (await core.api.get('devices/demo')).data.deviceDefinition,
  });
  esphome.behave({ elf });
  const firmware = (await core.api.get(`firmwares/${(await buildOf(core.api, 'crasher')).firmware}`)).data;
  esphome.behave();
  const board = new SimulatedBoard({ chip: 'ESP32' });
  await open('/admin/monitor', () => wireWebSerial(page, board));
  await click('Add USB port');
  await see('Listening');
  board.send(Buffer.from(`${backtrace}\r\n\r\nELF file SHA256: ${firmware.elf.slice(0, 9)}\r\n`));
  await see('src/valve.cpp:42');
  await look('monitor-crash');

  const crasher = await deviceClient(core, 'crasher');
  await crasher.publishAsync('crasher/build', firmware.buildId);
  await crasher.publishAsync('crasher/version', firmware.configurationVersion);
  await crasher.publishAsync(
    'crasher/health',
    '{"uptime":4000,"signal":-67,"freeMemory":183000,"resetReason":"crash"}',
  );
  await crasher.publishAsync('crasher/debug', '[E][esp32.crash:1]:   BT0: 0x400D0000  (backtrace)');
  await page.goto('/admin/devices/crasher?tab=log');
  await see('pump::start()');
  await see('-67 dBm');
  await look('device-crash');
  await core.api.post('devices/crasher/delete');
  await core.api.post(`firmwares/${firmware.id}/delete`);
});

test('a batch hands out devices as boards are plugged in, checks them and exports its report', async () => {
  for (const name of ['binone', 'bintwo']) await core.api.post('devices', { name, deviceDefinition: 'demo' });
  const press = { do: 'set', endpoint: 'binary_sensor/button/state', value: 'ON' };
  const checks = [{ name: 'The button works', steps: [press, { ...press, do: 'expect' }] }];
  await core.api.post('devicedefinitions/demo', { checks });
  await open('/admin/bench');
  for (const name of ['binone', 'bintwo']) {
    await page.getByRole('combobox', { name: 'Devices to hand out' }).fill(name);
    await page.getByRole('option', { name }).click();
  }
  await page.keyboard.press('Escape');
  await page.getByLabel('Flash boards as they are plugged in').check();
  await page.getByLabel('Then check each device on MQTT').check();
  await page.getByRole('group', { name: 'simulated:1' }).waitFor();
  await core.api.post('simulatedboards', { chip: 'ESP32' });
  await core.api.post('simulatedboards', { chip: 'ESP32', faults: ['corrupt-write'] });
  await see(/Writing \d+ KB/);
  await screenshot(page, 'bench-running');

  await see('checking');
  const binone = await deviceClient(core, 'binone');
  await binone.publishAsync('binone/version', core.features.devices.configurationOf('binone').version);
  for (const { monitors } of core.features.devices.subsystemsOf('binone')) {
    for (const { endpoint } of monitors) await binone.publishAsync(`binone/${endpoint}`, 'OFF');
  }
  await see('binone: Press and hold "button".');
  await look('bench-operator');
  await binone.publishAsync('binone/binary_sensor/button/state', 'ON');
  await see('1 passed, 1 failed');
  await look('bench');
  expect(String(await saved('Export CSV'))).toMatch(
    /bintwo.*MD5 of file does not match data in flash![^]*binone.*passed/,
  );
});

test("another device's board asks first, and the log goes back in one click", async () => {
  const { id } = (await core.api.post('simulatedboards', { chip: 'ESP32' })).data;
  await open('/admin/bench');
  const row = page.getByRole('group', { name: `simulated:${id}` });
  async function flashAs(device) {
    await row.getByPlaceholder('Device').click();
    await page.getByRole('option', { name: device }).click();
    await click('Flash', row);
  }
  await core.api.post('devices', { name: 'spare', deviceDefinition: 'demo' });
  await flashAs('demo');
  await see('Verified by MD5', row);
  await flashAs('spare');
  await see('belongs to demo', row);
  await look('bench-question');
  await click('Overwrite', row);
  await page.getByRole('row', { name: /spare.*written/i }).waitFor();
  await see('1 written but not checked');

  await chooseInMenu(page, 'Bench', 'Flash log');
  await core.api.post(`firmwares/${(await core.api.get('firmwares?search=device:demo')).data.items[0].id}/delete`);
  await page.getByRole('row', { name: 'demo' }).waitFor();
  await look('flash-log');
  await click('Go back to this firmware', page.getByRole('row', { name: 'demo' }));
  await click('Restore and flash');
  await click('Overwrite');
  await see('Device configured successfully');
});

test('a board whose build failed is in the report, also after a reload, and a board can be erased', async () => {
  await core.api.post('devices', { name: 'broken', deviceDefinition: 'demo' });
  esphome.behave({ lines: ['Failed config'], code: 2 });
  await open('/admin/bench');
  const row = page.getByRole('group', { name: 'simulated:1' });
  await row.getByPlaceholder('Device').click();
  await page.getByRole('option', { name: 'broken' }).click();
  await click('Flash', row);
  await see('1 failed');
  await page.reload();
  await see('Not built. Error compiling code.');
  expect(String(await saved('Export CSV'))).toMatch(/failed,broken/);
  esphome.behave();

  await click('More for simulated:1');
  await page.getByRole('menuitem', { name: 'Erase its flash' }).click();
  await click('Erase');
  await see('The whole flash is erased.', row);
  await look('bench-erased');
});

test('jobs are live without polling, outlast a reload, and are cancelled from their list', async () => {
  await core.api.post('devices', { name: 'slow', deviceDefinition: 'demo' });
  esphome.behave({ lines: ['[30/40] Building C object main.c.obj'], hang: true });
  const { id } = (await core.api.post('simulatedboards', { chip: 'ESP32' })).data;
  await open('/admin/bench');
  const port = page.getByRole('group', { name: `simulated:${id}` });
  await port.getByPlaceholder('Device').click();
  await page.getByRole('option', { name: 'slow' }).click();
  await click('Flash', port);
  await see('Building slow', port);
  await page.getByRole('link', { name: '2 jobs under way' }).click();
  const row = (name) => page.getByRole('row', { name }).first();
  await row(/Build slow.*running/i)
    .getByRole('progressbar')
    .waitFor();
  await look('jobs');
  await row('Batch').click();
  await page.getByRole('region', { name: 'Its parts' }).getByText('Building slow').waitFor();
  await look('jobs-batch');
  await page.keyboard.press('Escape');

  // The flash runs in this page, and the build in the core.
  page.once('dialog', (dialog) => dialog.accept());
  await page.reload();
  await row(/Flash slow.*interrupted/i).waitFor();
  await row(/Build slow.*running/i).click();
  await see('[30/40] Building C object');
  await look('jobs-build');
  await page.keyboard.press('Escape');

  // With the page's clock run ahead, any polling would show.
  await page.clock.install();
  await page.reload();
  await row(/Build slow.*running/i).waitFor();
  await page.clock.runFor(2000);
  const asked = [];
  page.on('request', (request) => /v1\/(jobs|builds)/.test(request.url()) && asked.push(request.url()));
  await page.clock.runFor(30_000);
  expect(asked.length).toBeLessThanOrEqual(2);

  await click('Cancel Build slow');
  await row(/Build slow.*cancelled/i).waitFor();
  await page.getByRole('link', { name: /under way/ }).waitFor({ state: 'detached' });
  esphome.behave();
});

test('one bad file among several stops no other, and firmware can be renamed', async () => {
  await open('/admin/firmware');
  await choose('Import', [fileWith('not firmware', 'bad.bin'), fileWith(sampleImage('ESP32-S2'), 'good.bin')]);
  await see('bad.bin was not imported');
  await page.getByRole('row', { name: 'good' }).getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Name' }).press('End');
  await page.keyboard.type(' for the pump\n');
  await page.getByRole('cell', { name: 'good for the pump', exact: true }).waitFor();
});

test('Upload shows a failed build with its log, and Download firmware builds first', async () => {
  await core.api.post('devices', { name: 'fresh', deviceDefinition: 'demo' });
  esphome.behave({ lines: ['Failed config', '  [nonsense] is an invalid option for [mqtt].'], code: 2 });
  await open('/admin/devices?search=fresh');
  await click('Upload');
  await see('Error compiling code. Please check your flow configuration.');
  await see('[nonsense] is an invalid option');
  await look('upload-compile-failed');
  await page.keyboard.press('Escape');

  esphome.behave();
  await page.getByRole('row', { name: 'fresh' }).getByRole('button').last().click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Download firmware' }).click(),
  ]);
  expect(readFileSync(await download.path()).equals(esphome.images.ESP32)).toBe(true);
});

test('a device is updated over the air from its menu', async () => {
  await core.api.post('settings/esphome', { program: esphomeDouble({ real: peer('esphome') }).program });
  const board = await otaDevice(core, 'remote');
  await open('/admin/devices?search=remote');
  await page.getByRole('row', { name: 'remote' }).getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Update over the air' }).click();
  await click('Update 1 device');
  await see('Waiting for the device to report the new build');
  await look('ota');
  const { buildId } = (await core.api.get('firmwares?search=device:remote')).data.items[0];
  const remote = await deviceClient(core, 'remote');
  await remote.publishAsync('remote/build', buildId);
  await remote.publishAsync('remote/version', board.version);
  await see(`It reports version ${board.version}, build ${buildId}.`);
});
