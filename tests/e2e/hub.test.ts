import { expect, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds } from '../support/boards';
import { screenshot } from '../support/browser';
import { signInOnPage } from '../support/electron';
import { hubAndDesktop } from '../support/hub';
import { wireWebSerial } from '../support/web-serial';

test('the desktop app trusts a hub by the fingerprint that it printed, and flashes from it', async () => {
  const { hub, desktop, page } = await hubAndDesktop();
  await page.getByLabel('Address').fill(hub.address);
  await page.pressButton('Connect');
  expect(await desktop.answer('Trust the hub', 'Trust')).toContain(/SHA-256\): (.+)/.exec(hub.output())[1]);
  await signInOnPage(page);
  expect(await page.evaluate(() => [isSecureContext, typeof window.desktop])).toEqual([true, 'undefined']);

  // Electron's own Web Serial, up to the choice of a port. Which of the two comes depends on this computer's ports.
  await page.goto(`${hub.url}/admin/monitor`);
  await page.pressButton('Add USB port');
  await expect.poll(desktop.questions).toHaveLength(1);
  const [{ message, buttons }] = await desktop.questions();
  expect(message).toMatch(/No serial port|Which port/);
  await desktop.answer(message, buttons.at(-1));

  const [board, image] = [new SimulatedBoard({ chip: 'ESP32' }), sampleImage('ESP32', 0x20000)];
  await wireWebSerial(page, board);
  const socket = page
    .waitForEvent('websocket')
    .then((opened) => opened.waitForEvent('framereceived').then(() => opened));
  await page.goto(`${hub.url}/admin/firmware`);
  expect((await socket).url()).toMatch(/^wss:/);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Import' }).first().click(),
  ]);
  await chooser.setFiles(fileWith(image));
  await page.pressButton('Flash');
  await page.pressButton('Select');
  await page.shows('Device configured successfully');
  expect(holds(board, image)).toBe(true);
  await screenshot(page, 'hub-flashed');
  expect(page.problems).toEqual([]);
});
