import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { holds } from '../support/boards';
import { screenshot } from '../support/browser';
import { signIn } from '../support/core';
import { launchDesktop, signInOnPage } from '../support/electron';
import { esphomeDouble } from '../support/esphome-double';
import { folderOf } from '../support/folders';
import { chooseInMenu } from '../support/menu';
import { mqttClient } from '../support/mqtt';
import { nativeBoards } from '../support/native-boards';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';
import { finders } from '../support/shared-page';

test('each way in ends at a switch that obeys: no hardware, a folder, and a board on USB', async () => {
  const folder = scratchFolder();
  await addAdmin(folder);
  const desktop = await launchDesktop(folder);
  const page = await signInOnPage(await desktop.page());
  const api = await signIn(new URL(page.url()).origin);
  const { button, shown, inspect } = finders(() => page);
  const shows = (text) => page.getByText(text).first().waitFor({ timeout: 90_000 });
  const flip = (name) => page.getByRole('switch', { name }).click({ force: true });
  onTestFinished(() => screenshot(page, 'start-end'));
  await api.post('settings/esphome', { program: '/no/esphome' });

  await button('Run the demo').click();
  await shows('Its real firmware cannot run on this computer yet.');
  await shown('Online');
  await flip('Switch on or off');
  await shown('ON');

  const boards = nativeBoards();
  onTestFinished(() => boards.close());
  const pump = await boards.add('pump');
  const yaml = `esphome: {name: pump}\nesp32: {board: esp32dev}\nwifi: {ssid: weir, use_address: 127.0.0.1}\napi: {port: ${pump.port}}\n`;
  await desktop.app.evaluate((_electron, path) => void (desk.chosenPath = path), folderOf({ 'pump.yaml': yaml }));
  await chooseInMenu(page, 'Get started');
  await button('Link the folder').click();
  await button('Link').click();
  await page.getByRole('link', { name: 'pump', exact: true }).click();
  await shown('19.2 °C');
  await flip('Pump');
  await expect.poll(() => pump.heard).toEqual([['SwitchCommandRequest', { key: 2, state: true }]]);

  const board = new SimulatedBoard({ chip: 'ESP32-C3' });
  const server = await serveBoard(board, { host: '127.0.0.1', port: 0 });
  onTestFinished(server.close);
  await api.post('settings/flashing', { extraPorts: [server.url] });
  await chooseInMenu(page, 'Get started');
  await button('Set up the board').click();
  await page.getByRole('button', { name: /^Install ESPHome/ }).waitFor();
  await inspect('start-usb');
  const esphome = esphomeDouble({ real: peer('esphome') });
  esphome.behave({ code: 1, lines: ['The toolchain could not be downloaded'] });
  await api.post('settings/esphome', { program: esphome.program });
  await page.getByLabel('Wi-Fi network').pressSequentially('weir');
  await page.getByLabel('Wi-Fi password').pressSequentially('short');
  await page.getByRole('radio', { name: server.url }).check();
  await button('Build and flash').click();
  await shows(/8 to 6\d|at least 8/i);
  await page.getByLabel('Wi-Fi password').fill('short-no-more');
  await page.keyboard.press('Enter');
  await shows('Building board1 for its ESP32-C3');
  await screenshot(page, 'start-building');
  await shows('Not built.');

  // A second try makes no second device.
  esphome.behave();
  await button('Try again').click();
  await button('Build and flash').click();
  await shows('Waiting for board1 to join weir');
  await screenshot(page, 'start-waiting');
  expect(holds(board, esphome.images['ESP32-C3'])).toBe(true);
  expect((await api.get('devices?search=board')).data.items.map(({ id }) => id)).toEqual(['board1']);

  // A simulated board runs nothing, so the test signs in with what was compiled in.
  const { secrets } = (await api.get('devices/board1/yaml')).data;
  expect(secrets).toContain('short-no-more');
  const client = await mqttClient(undefined, {
    url: `mqtt://127.0.0.1:${(await api.get('broker')).data.port}`,
    username: 'board1',
    password: /device_mqtt_password: ['"]?([\w-]+)/.exec(secrets)[1],
  });
  await client.subscribeAsync('board1/+/+/command');
  await client.publishAsync('board1/status', 'online');
  await page.getByRole('heading', { name: 'board1' }).waitFor();
  await flip('test');
  await expect.poll(() => client.received).toEqual(['board1/switch/test/command ON']);

  await chooseInMenu(page, 'Get started');
  await inspect('start');
  await page.getByLabel('Show at the start').uncheck();
  await page.getByRole('link', { name: 'Wirebench' }).click();
  await page.getByRole('heading', { name: 'Fleet overview' }).waitFor();
  expect(page.problems).toEqual([]);
});
