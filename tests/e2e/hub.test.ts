import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds } from '../support/boards';
import { screenshot, watchPage } from '../support/browser';
import { launchDesktop, signInOnPage } from '../support/electron';
import { freePort } from '../support/mosquitto';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { wireWebSerial } from '../support/web-serial';

async function hubPageOf({ app }) {
  await expect.poll(() => app.windows().length, { timeout: 30_000 }).toBe(2);
  const page = app.windows()[1];
  page.on('dialog', () => {});
  return Object.assign(page, { problems: watchPage(page) });
}

test('the desktop app trusts a hub by its key, flashes from it, remembers it, and has a way back', async () => {
  const [data, laptop, port] = [scratchFolder(), scratchFolder(), await freePort()];
  await addAdmin(data);
  let hub;
  const startHub = async () => (hub = await serve(data, { args: ['--https', '--port', String(port)] }));
  onTestFinished(() => hub.stop());
  let [desktop] = await Promise.all([launchDesktop(laptop), startHub()]);
  await (await desktop.page()).getByLabel('Email').waitFor();
  await desktop.chooseMenu('Connect to a Hub…');
  let page = await hubPageOf(desktop);
  const click = (name) => page.getByRole('button', { name, exact: true }).click({ noWaitAfter: true });
  const see = (text) => page.getByText(text).first().waitFor();

  await page.getByLabel('Address').fill('ftp://<b>hub');
  await click('Connect');
  await see('That is no address of a hub');
  await page.getByLabel('Address').fill(`127.0.0.1:${port}`);
  await click('Connect');
  expect(await desktop.answer('Trust the hub', 'Cancel')).toContain(/SHA-256\): (.+)/.exec(hub.output())[1]);
  await see('Its certificate was not trusted');
  await click('Connect');
  await desktop.answer('Trust the hub', 'Trust');
  await signInOnPage(page);
  expect(await page.evaluate(() => [isSecureContext, typeof window.desktop])).toEqual([true, 'undefined']);

  // Electron's own Web Serial, up to the choice of a port. Which of the two comes depends on this computer's ports.
  await page.goto(`${hub.url}/admin/monitor`);
  await click('Add USB port');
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
  await click('Flash');
  await click('Select');
  await see('Device configured successfully');
  expect(holds(board, image)).toBe(true);
  await screenshot(page, 'hub-flashed');
  expect(page.problems).toEqual([]);

  await desktop.app.evaluate(({ app }) => app.quit());
  await desktop.exited;
  await hub.stop();
  desktop = await launchDesktop(laptop);
  page = await hubPageOf(desktop);
  await see('The hub does not answer');
  await screenshot(page, 'hub-down');
  await startHub();
  await click('Connect');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();

  await hub.stop();
  rmSync(join(data, 'tls'), { recursive: true });
  await startHub();
  await desktop.chooseMenu('Connect to a Hub…');
  await click('Connect');
  await desktop.answer('has changed', 'Cancel');
  await see('Its certificate was not trusted');
  await Promise.all([page.waitForEvent('close'), click('Work on this computer').catch(() => {})]);
  expect(await desktop.window('isVisible')).toBe(true);
});
