import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { launchDesktop, signInOnPage } from '../support/electron';
import { hubAndDesktop, hubPageOf } from '../support/hub';

test('the desktop app remembers a hub, notices a new key, and has a way back when the hub is down', async () => {
  const { hub, laptop, ...first } = await hubAndDesktop();
  let { desktop, page } = first;
  await page.getByLabel('Address').fill('ftp://<b>hub');
  await page.pressButton('Connect');
  await page.shows('That is no address of a hub');
  await page.getByLabel('Address').fill(hub.address);
  await page.pressButton('Connect');
  await desktop.answer('Trust the hub', 'Cancel');
  await page.shows('Its certificate was not trusted');
  await page.pressButton('Connect');
  await desktop.answer('Trust the hub', 'Trust');
  await signInOnPage(page);

  await desktop.app.evaluate(({ app }) => app.quit());
  await desktop.exited;
  await hub.stop();
  desktop = await launchDesktop(laptop);
  page = await hubPageOf(desktop);
  await page.shows('The hub does not answer');
  await screenshot(page, 'hub-down');
  await hub.start();
  await page.pressButton('Connect');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();

  await hub.stop();
  rmSync(join(hub.data, 'tls'), { recursive: true });
  await hub.start();
  await desktop.chooseMenu('Connect to a Hub…');
  await page.pressButton('Connect');
  await desktop.answer('has changed', 'Cancel');
  await page.shows('Its certificate was not trusted');
  await Promise.all([page.waitForEvent('close'), page.pressButton('Work on this computer').catch(() => {})]);
  expect(await desktop.window('isVisible')).toBe(true);
});
