import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { ADMIN, APP_FOLDER, signIn } from '../support/core';
import { run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';
import { desktopEnvironment, electronPath, rootArguments } from '../support/electron-launch';
import { inTurns, median } from './figures';

const ROUNDS = 11;

const EMPTY_APP = `
  const { app, BrowserWindow } = require('electron');
  app.setPath('userData', __dirname + '/profile');
  app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadFile(__dirname + '/index.html'));`;

function emptyApp() {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'index.js'), EMPTY_APP);
  writeFileSync(join(folder, 'index.html'), '<p>Empty</p>');
  writeFileSync(join(folder, 'package.json'), '{"name": "empty"}');
  return folder;
}

/** The starter workspace, signed in, with the list of devices first in its menu. Gives the environment that opens it. */
async function signedInWorkspace() {
  const folder = scratchFolder();
  await addAdmin(folder);
  const env = desktopEnvironment(folder);
  const app = await _electron.launch({ executablePath: electronPath(), args: [APP_FOLDER, ...rootArguments], env });
  try {
    const page = await app.firstWindow();
    await page.getByLabel('Email').fill(ADMIN.username);
    await page.getByLabel('Password', { exact: true }).fill(ADMIN.password);
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Devices', exact: true }).waitFor();
    const { origin, port } = new URL(page.url());
    const api = await signIn(origin);
    const { menu } = (await api.get('workspaces/workbench')).data;
    menu.Fleet.sort((a, b) => (b.type === 'devices') - (a.type === 'devices'));
    await api.post('workspaces/workbench', { menu: { Fleet: menu.Fleet, ...menu } });
    await page.getByRole('navigation', { name: 'Main menu' }).getByRole('link').first().getByText('Devices').waitFor();
    return { ...env, WIREBENCH_PORT: port };
  } finally {
    await app.close();
  }
}

/** From the start of the process to the first frame that holds the element. */
async function timeToDraw(appFolder, env, selector) {
  const args = ['--require', join(import.meta.dirname, 'desktop-probe.cjs'), appFolder, ...rootArguments];
  const started = Date.now();
  const { stdout, output } = await run(electronPath(), args, {
    env: { ...env, PROBE_SELECTOR: selector },
    timeout: 60_000,
  });
  const drawn = /drawn at (\d+)/.exec(stdout);
  if (!drawn) throw new Error(`Nothing was drawn: ${output}`);
  return Number(drawn[1]) - started;
}

export async function measure(report) {
  if (process.platform === 'linux' && !process.env.DISPLAY) throw new Error('This needs a display: use xvfb-run.');
  const [empty, env] = [emptyApp(), await signedInWorkspace()];
  const starts = [() => timeToDraw(APP_FOLDER, env, 'tbody td'), () => timeToDraw(empty, process.env, 'p')];
  // Chromium caches compiled code only from a script's third load on.
  await inTurns(3, starts);
  const [wirebench, peer] = (await inTurns(ROUNDS, starts)).map(median);
  const detail = `${wirebench} ms against ${peer} ms, median of ${ROUNDS}`;
  report('Time to the list of devices, over an empty Electron window', wirebench / peer, { atMost: 2, detail });
}
