import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { mqttClient } from '../support/mqtt';

test("the Broker page makes, changes and deletes an account, and makes Home Assistant's files", async () => {
  const [core, browser] = await Promise.all([startTestCore(), launchChromium()]);
  onTestFinished(() => Promise.all([core.close(), browser.close()]));
  await core.api.post('settings/broker', { tlsOwn: true, tlsPort: 0 });
  const page = await openPage(browser, core.url, core.api.token);
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  async function addFilter(list, filter) {
    await click(`Add to ${list}`);
    await page.getByRole('group', { name: list }).getByRole('textbox').fill(filter);
  }
  await page.goto('/admin/broker');
  await click('Add account');
  await page.getByLabel('User name').fill('node-red');
  await addFilter('May read', '+/sensor/#');
  await screenshot(page, 'broker-account-form');
  await click('Create');
  const password = await page.getByTestId('password').textContent();
  await page.keyboard.press('Escape');
  const program = await mqttClient(core, { username: 'node-red', password });

  await click('Edit node-red');
  await addFilter('May write', 'demo/switch/+/command');
  await click('Save');
  await page.getByText('Writes demo/switch/+/command').waitFor();

  await click('Make a Mosquitto set-up');
  const [download] = await Promise.all([page.waitForEvent('download'), click('wirebench-bridge.conf')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('bridge_cafile');
  await screenshot(page, 'broker-mosquitto');
  await page.keyboard.press('Escape');
  await page.getByText('Bridge not connected').scrollIntoViewIfNeeded();
  expect(await accessibilityProblems(page)).toEqual([]);
  await screenshot(page, 'broker-accounts');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByText('Bridge not connected').scrollIntoViewIfNeeded();
  await screenshot(page, 'broker-accounts-phone');

  await click('Delete node-red');
  await click('Delete');
  await expect.poll(() => program.connected).toBe(false);
  expect(page.problems).toEqual([]);
});
