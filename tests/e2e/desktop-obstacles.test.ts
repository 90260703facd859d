import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { screenshot } from '../support/browser';
import { APP_FOLDER } from '../support/core';
import { launchDesktop, signInOnPage } from '../support/electron';
import { desktopEnvironment, electronPath, rootArguments } from '../support/electron-launch';
import { run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

async function takenPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, free: () => once(server.close(), 'close') };
}

const launchAgain = (folder, ...args) =>
  run(electronPath(), [APP_FOLDER, ...rootArguments, ...args], { env: desktopEnvironment(folder) });

test('ports in use are named with a way on, and a second launch brings the first to the front', async () => {
  const folder = scratchFolder();
  await addAdmin(folder);
  const [http, mqtt] = [await takenPort(), await takenPort()];
  const desktop = await launchDesktop(folder, {
    WIREBENCH_PORT: String(http.port),
    WIREBENCH_MQTT_PORT: String(mqtt.port),
  });
  const notice = await desktop.answer(`Port ${http.port} is in use by another program`, 'OK');
  const page = await signInOnPage(await desktop.page());
  expect(notice).toContain(`runs at ${new URL(page.url()).origin} instead`);

  await page.getByText(`MQTT port ${mqtt.port} is in use by another program`).waitFor();
  await screenshot(page, 'desktop-port-in-use');
  await page.getByRole('link', { name: 'Open the Broker page' }).click();
  await page.getByRole('button', { name: `Use port ${mqtt.port + 1}` }).waitFor();
  await mqtt.free();
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('Devices cannot connect').waitFor({ state: 'detached' });

  await desktop.window('hide');
  expect(await launchAgain(folder)).toMatchObject({ code: 0, stdout: expect.stringContaining('already running') });
  await expect.poll(() => desktop.window('isVisible')).toBe(true);
  expect(await launchAgain(folder, '--port', 'eighty')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A port is a number'),
  });

  desktop.app.process().kill('SIGTERM');
  expect(await desktop.exited).toBe(0);
  expect(existsSync(join(folder, 'wirebench.lock'))).toBe(false);
});

test('a locked data folder names its holder, and opens once that has stopped', async () => {
  const folder = scratchFolder();
  const holder = await serve(folder);
  onTestFinished(() => holder.stop());
  const LOCKED = 'Another Wirebench has this data open';

  const leaving = await launchDesktop(folder);
  expect(await leaving.answer(LOCKED, 'Quit')).toContain(`process ${holder.pid}`);
  expect(await leaving.exited).toBe(3);

  const desktop = await launchDesktop(folder);
  const foreign = scratchFolder();
  writeFileSync(join(foreign, 'thesis.pdf'), '');
  await desktop.app.evaluate((_electron, path) => void (desk.chosenPath = path), foreign);
  expect(await desktop.answer(LOCKED, 'Use another folder this time…')).toContain(holder.url);
  await expect.poll(desktop.questions).toMatchObject([{ detail: expect.stringContaining('thesis.pdf') }]);
  await desktop.app.evaluate((_electron, path) => void (desk.chosenPath = path), folder);
  await desktop.answer('Wirebench cannot open its data', 'Use another folder this time…');
  await expect.poll(desktop.questions).toMatchObject([{ buttons: expect.arrayContaining(['Open it in the browser']) }]);
  await holder.stop();
  await desktop.answer(LOCKED, 'Try again');
  await (await desktop.page()).getByRole('heading', { name: 'Create the admin account' }).waitFor();
});
