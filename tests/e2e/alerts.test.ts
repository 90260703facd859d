import { expect, test } from 'vitest';
import { webhook } from '../support/alerts';
import { screenshot } from '../support/browser';
import { deviceClient } from '../support/mqtt';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, inspect } = sharedPage();

test('a notifier is tested, a rule is replayed and saved from a reading, and its alert is delivered and handled', async () => {
  const { page, core } = app;
  const [hook, board] = [await webhook(), await deviceClient(core, 'demo')];
  const say = (volts) => board.publishAsync('demo/sensor/voltage/state', String(volts), { qos: 1 });
  const tab = (name) => page.getByRole('navigation', { name: 'Related screens' }).getByRole('link', { name }).click();
  await say(3);

  await page.goto('/admin/fleet');
  await page.getByRole('link', { name: 'All alerts' }).click();
  await say(5);
  await tab('Notifiers');
  await button('Add notifier').click();
  await say(3.2);
  await dialog().getByLabel('Name').pressSequentially('ops');
  await dialog().getByLabel('URL').fill(hook.url);
  await page.keyboard.press('Enter');
  await button('Send a test to ops').click();
  await shown('Test sent');
  await say(4.6);

  await page.goto('/admin/devices/demo');
  await button('Alert me', page.getByRole('region', { name: 'voltage', exact: true })).click();
  await say(3.9);
  await dialog().getByLabel('Name').pressSequentially('high');
  await dialog().getByLabel('Above').pressSequentially('4.5');
  await shown('It would have fired 2 times, on 1 of 1 device.');
  await expect.poll(() => dialog().locator('.recharts-reference-area').count()).toBe(2);
  await inspect('alert-rule');
  await dialog().getByRole('combobox', { name: 'Notifiers' }).press('ArrowDown');
  await page.getByRole('option', { name: 'ops' }).click();
  await dialog().getByLabel('Name').press('Enter');
  await shown('sensor/voltage/state above 4.5');

  hook.status = 503;
  await tab('Deliveries');
  await say(4.8);
  await page.getByText('The server answered 503').waitFor();
  await screenshot(page, 'alert-deliveries');
  hook.status = 200;
  await shown('sent');
  expect(hook.titles().at(-1)).toBe('demo: voltage is 4.8 V, above 4.5 V');

  await tab('Alerts');
  await button('Acknowledge high of demo').press('Enter');
  await button('Silence high of demo').press('Enter');
  await dialog().getByRole('textbox', { name: 'For' }).press('Enter');
  await shown('Silenced');
  await page.reload();
  await page.getByText('acknowledged by admin@example.com').waitFor();
  await shown('high of demo');
  await inspect('alerts');
});
