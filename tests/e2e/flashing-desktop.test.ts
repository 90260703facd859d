import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { sampleImage } from '@simulator/board/sample-image';
import { holds } from '../support/boards';
import { screenshot } from '../support/browser';
import { signIn } from '../support/core';
import { launchDesktop } from '../support/electron';
import { chooseInMenu } from '../support/menu';
import { pseudoTerminal } from '../support/pseudo-terminal';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';

const TECHNICIAN = { username: 'tech@example.com', password: 'long enough' };

test('the main process flashes a network port and a serial port for a technician, and for no one else', async () => {
  const board = new SimulatedBoard({ chip: 'ESP32-S3' });
  const server = await serveBoard(board, { host: '127.0.0.1', port: 0, rfc2217: true });
  onTestFinished(server.close);
  const folder = scratchFolder();
  await addAdmin(folder);
  const page = await (await launchDesktop(folder)).page();
  await page.getByLabel('Email').fill(TECHNICIAN.username);

  const refusal = (token, request) =>
    page.evaluate((args) => window.desktop.station.send(...args).then(() => 'accepted', String), [token, request]);
  const api = await signIn(new URL(page.url()).origin);
  expect(await refusal('', { type: 'look' })).toContain('Sign in first');
  await api.post('accounts', { ...TECHNICIAN, type: 'technician' });
  const viewer = (await api.post('tokens', { name: 'wall', group: 'viewer' })).data;
  expect(await refusal(viewer.token, { type: 'look' })).toContain('may not do this');
  expect(await refusal(api.token, { type: 'flash' })).toContain('port: Required');

  const image = sampleImage('ESP32-S3');
  await api.post('firmwares/import?name=pump.bin', image);
  await page.getByLabel('Password').first().fill(TECHNICIAN.password);
  await page.keyboard.press('Enter');
  await chooseInMenu(page, 'Firmware');
  await page.getByRole('button', { name: 'Flash', exact: true }).click();
  await page.getByText('Board not listed?').waitFor();
  await screenshot(page, 'desktop-no-port');

  await api.post('settings/flashing', { extraPorts: [server.url] });
  await page.getByRole('radio', { name: server.url }).check();
  await page.getByLabel('Back up the board first').check();
  await page.getByRole('button', { name: 'Select', exact: true }).click();
  await page.getByText('Device configured successfully').waitFor();
  expect(holds(board, image)).toBe(true);
  expect((await api.get('flashes')).data.items).toMatchObject([
    { user: TECHNICIAN.username, mac: board.mac, result: 'written' },
  ]);
  expect((await api.get('firmwares?search=source:backup')).data.items).toMatchObject([{ size: board.memory.size }]);

  await page.getByRole('link', { name: 'Open the monitor' }).click();
  await page.getByRole('button', { name: 'Reset' }).click();
  await page.getByText('Found a bootloader for the ESP32-S3').waitFor();
  await chooseInMenu(page, 'Bench', 'Flash log');
  await expect.poll(() => board.isConnected).toBe(false);

  const wired = new SimulatedBoard({ chip: 'ESP32-S3' });
  const raw = await serveBoard(wired, { host: '127.0.0.1', port: 0 });
  onTestFinished(raw.close);
  const terminal = await pseudoTerminal(wired, raw.url);
  await api.post('settings/flashing', { extraPorts: [terminal] });
  await page.getByRole('button', { name: 'Go back to this firmware' }).click();
  await page.getByRole('radio', { name: terminal }).check();
  await page.getByRole('button', { name: 'Select', exact: true }).click();
  await page.getByText('Device configured successfully').waitFor();
  expect(holds(wired, image)).toBe(true);

  // A pseudo-terminal has no reset line.
  wired.boot(false);
  await page.getByRole('button', { name: 'Set Wi-Fi' }).click();
  await page.getByRole('radio', { name: 'Simulated guests' }).check();
  await page.getByRole('button', { name: 'Join' }).click();
  await page.getByText('The board has joined Simulated guests.').waitFor();
  expect(wired.improv.network).toBe('Simulated guests');
  await screenshot(page, 'desktop-wifi');
  expect(page.problems).toEqual([]);
});
