import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { sampleImage } from '@simulator/board/sample-image';
import { version } from '../../package.json';
import { MiB } from '../support/boards';
import { ADMIN, signIn, startTestCore } from '../support/core';
import { launchDesktop, signInOnPage } from '../support/electron';
import { mqttClient } from '../support/mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';

async function signedInDesktop() {
  const folder = scratchFolder();
  await addAdmin(folder);
  const desktop = await launchDesktop(folder);
  const page = await signInOnPage(await desktop.page());
  return { ...desktop, folder, page, api: await signIn(new URL(page.url()).origin) };
}

const quit = ({ app }) => app.evaluate((electron) => void setImmediate(() => electron.app.quit()));
const opened = ({ app }) => app.evaluate(() => desk.opened);
const keepsAwake = ({ app }) =>
  app.evaluate(({ powerSaveBlocker }) => [...desk.blockers].some((id) => powerSaveBlocker.isStarted(id)));

test('the menus tell, save and open; the tray keeps the broker running; the window is remembered', async () => {
  const desktop = await signedInDesktop();
  const { app, api, folder, page } = desktop;
  await desktop.chooseMenu('About Wirebench');
  expect(await desktop.answer(`Wirebench ${version}`, 'OK')).toContain(folder);

  const bundle = join(scratchFolder(), 'bundle.json');
  await app.evaluate((_electron, path) => void (desk.chosenPath = path), bundle);
  for (const label of ['Show the Log Files', 'Licences', 'Save a Support Bundle…']) await desktop.chooseMenu(label);
  await expect.poll(() => opened(desktop)).toHaveLength(3);
  const [logs, ...others] = await opened(desktop);
  expect(readFileSync(join(logs, 'wirebench.log'), 'utf8')).toContain('"msg":"Started"');
  expect(
    readFileSync(
      others.find((path) => path !== bundle),
      'utf8',
    ),
  ).toContain('MIT License');
  expect(JSON.parse(readFileSync(bundle, 'utf8')).about).toMatchObject({ version, electron: expect.any(String) });

  await desktop.chooseMenu('Settings');
  await page.getByRole('heading', { name: 'Settings' }).waitFor();
  await desktop.chooseMenu('Back');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();

  const bounds = { x: 60, y: 70, width: 900, height: 640 };
  await desktop.window('setBounds', bounds);
  await desktop.chooseMenu('Keep Running in the Tray');
  await desktop.window('close');
  await expect.poll(() => desktop.window('isVisible')).toBe(false);
  const url = `mqtt://127.0.0.1:${(await api.get('broker')).data.port}`;
  expect((await mqttClient(undefined, { url, ...ADMIN })).connected).toBe(true);
  await quit(desktop);
  expect(await desktop.exited).toBe(0);

  const next = await launchDesktop(folder);
  await (await next.page()).getByLabel('Email').waitFor();
  expect(await next.window('getBounds')).toEqual(bounds);
  await next.window('close');
  await expect.poll(() => next.window('isVisible')).toBe(false);
  await next.chooseMenu('Keep Running in the Tray');
  await next.window('close');
  expect(await next.exited).toBe(0);
});

test('a flash keeps the computer awake, outlives a reload, and is cut short only after a question', async () => {
  const desktop = await signedInDesktop();
  const { api, folder, page } = desktop;
  // Far too slow to finish within the test.
  const server = await serveBoard(new SimulatedBoard({ chip: 'ESP32', throttle: true, flashSize: 16 * MiB }), {
    host: '127.0.0.1',
    port: 0,
  });
  onTestFinished(server.close);
  await api.post('settings/flashing', { extraPorts: [server.url] });
  await api.post('firmwares/import?name=pump.bin', sampleImage('ESP32'));
  await page.getByRole('link', { name: 'Firmware', exact: true }).click();
  await page.getByRole('button', { name: 'Flash', exact: true }).click();
  await page.getByRole('radio', { name: server.url }).check();
  await page.getByLabel('Back up the board first').check();
  expect(await keepsAwake(desktop)).toBe(false);
  async function start() {
    await page.getByRole('button', { name: 'Select', exact: true }).click();
    await expect.poll(() => keepsAwake(desktop)).toBe(true);
  }

  await start();
  await desktop.window('close');
  expect(await desktop.answer('Quit in the middle of flashing?', 'Keep flashing')).toContain(server.url);
  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await expect.poll(() => keepsAwake(desktop)).toBe(false);

  await page.getByRole('button', { name: 'Try again' }).click();
  await start();
  await Promise.all([page.waitForEvent('load'), desktop.chooseMenu('Reload')]);
  await quit(desktop);
  await desktop.answer('Quit in the middle of flashing?', 'Quit anyway');
  expect(await desktop.exited).toBe(0);

  const core = await startTestCore({ dataFolder: folder });
  onTestFinished(core.close);
  expect((await core.api.get('flashes')).data.items).toMatchObject([{ result: 'cancelled' }, { result: 'cancelled' }]);
});

test('an endless loop and a crash each get a question, and the core answers meanwhile', async () => {
  const desktop = await signedInDesktop();
  const { app, api, folder } = desktop;
  // Playwright gives a page up for good once it has crashed.
  const inPage = (code) =>
    app.evaluate(({ BrowserWindow }, text) => BrowserWindow.fromId(1).webContents.executeJavaScript(text, true), code);
  const heading = async () =>
    (await app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.fromId(1);
      return !webContents.isCrashed() && !webContents.isLoading();
    })) && inPage(`document.querySelector('h1')?.textContent`);

  await desktop.chooseMenu('Settings');
  await desktop.page.getByRole('heading', { name: 'Settings' }).waitFor();
  await inPage('void setTimeout(() => { for (;;); })');
  // Chromium never reports a hang while a debugger is attached.
  await desktop.window('emit', 'unresponsive');
  expect((await api.get('devices')).data.total).toBe(1);
  await desktop.answer('This page does not respond', 'Stop the page');
  await expect
    .poll(() => app.evaluate(({ BrowserWindow }) => BrowserWindow.fromId(1).webContents.getURL()))
    .toContain('/admin/start');
  await expect.poll(heading).toBe('Get started');

  await app.evaluate(({ BrowserWindow }) =>
    process.kill(BrowserWindow.fromId(1).webContents.getOSProcessId(), 'SIGKILL'),
  );
  await desktop.answer('This page has crashed', 'Reload');
  await expect.poll(heading).toBe('Get started');
  expect(readFileSync(join(folder, 'logs/wirebench.log'), 'utf8')).toMatch(/does not respond[^]*has crashed/);
});

test('unsaved work is asked about before a menu leaves the page and before a quit', async () => {
  const desktop = await signedInDesktop();
  const { page, api, folder } = desktop;
  const QUESTION = 'Are you sure you want to leave?';
  async function edit() {
    await page.getByRole('link', { name: 'Settings' }).first().click();
    await page.getByRole('tab', { name: 'Event log' }).click();
    await page.getByLabel('Days to keep events').fill('30');
    await page.keyboard.press('Tab');
  }

  await edit();
  await desktop.chooseMenu('Go to the Start');
  await desktop.answer(QUESTION, 'Discard');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();

  await edit();
  await desktop.window('close');
  await expect.poll(desktop.questions).toHaveLength(1);
  expect((await api.get('devices')).data.total).toBe(1);
  await desktop.answer(QUESTION, 'Keep editing');
  expect(await page.getByLabel('Days to keep events').inputValue()).toBe('30');
  await desktop.chooseMenu('Keep Running in the Tray');
  await quit(desktop);
  await desktop.answer(QUESTION, 'Discard');
  expect(await desktop.exited).toBe(0);
  expect(existsSync(join(folder, 'wirebench.lock'))).toBe(false);
});
