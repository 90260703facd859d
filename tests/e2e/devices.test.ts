import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from '../support/browser';
import { startTestCore } from '../support/core';
import { addDevice, mqttClient } from '../support/mqtt';

let browser, core, page;
beforeAll(async () => {
  [browser, core] = await Promise.all([launchChromium(), startTestCore()]);
  page = await openPage(browser, core.url, core.api.token);
});
afterEach(() => expect(page.problems.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser.close(), core.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const region = (name) => page.getByRole('region', { name, exact: true });
const tab = (name) => page.getByRole('tab', { name }).click();
const shows = (text, within = page) => within.getByText(text).first().waitFor();

async function looksRight(name) {
  await screenshot(page, name);
  expect.soft(await accessibilityProblems(page)).toEqual([]);
}

async function downloaded(click) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return readFileSync(await download.path(), 'utf8');
}

test('demo is simulated, switched, watched, charted and exported from its page', async () => {
  await page.goto('/admin/devices');
  await button('Copy YAML').click();
  await shows('Text copied to clipboard');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('topic_prefix: demo');
  await button('Actions for demo').click();
  await page.getByRole('menuitem', { name: 'Download all data' }).click();
  await button('Download').click();
  await shows('No data found');
  await button('Cancel').click();

  await page.getByRole('cell', { name: 'demo', exact: true }).first().click();
  await button('Simulate').click();
  await shows(/^Online$/);
  await shows(/^Simulated$/);
  await region('relay').getByRole('switch').click();
  await shows(/^ON$/, region('relay'));
  await shows(/^\d\.\d+ V$/, region('voltage'));
  await shows(/[2-9] seconds ago/);
  await looksRight('device');

  await tab('History');
  await region('relay').locator('.recharts-line').waitFor({ state: 'attached' });
  await looksRight('device-history');
  await tab('Log');
  await shows('Command on switch/relay/command: ON');
  await tab('YAML');
  await shows('substitutions');

  await page.getByRole('link', { name: 'Edit definition' }).click();
  await page.locator('.react-flow').waitFor();
  await page.goBack();

  await button('Actions for demo').click();
  await page.getByRole('menuitem', { name: 'Download keep alives' }).click();
  expect(await downloaded(() => page.getByRole('dialog').getByRole('button', { name: 'Download' }).click())).toMatch(
    /^\ufeffdate,time_zone,device,.*\r\n\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,.+,demo,/,
  );
});

test('a flat battery becomes an alert and a desktop notification, and an edit shows as outdated firmware with its diff', async () => {
  await page.goto('/admin/fleet');
  await shows('No open alerts');
  await page.evaluate(() => {
    window.Notification = class {
      static permission = 'granted';
      constructor(title) {
        window.notified = title;
      }
    };
  });
  await core.api.post('devices/demo/simulation', { faults: { flatBattery: true } });
  await shows('Battery fell to 4%', region('Alerts'));
  await expect.poll(() => page.evaluate(() => window.notified)).toBe('demo (simulated)');
  await looksRight('fleet');

  await core.api.post('devices/demo', { substitutions: { apn: 'otherapn' } });
  await page.getByRole('link', { name: 'Outdated firmware' }).click();
  await button('Outdated').click();
  await shows('otherapn', page.getByRole('dialog'));
  await page.locator('.line-insert').first().waitFor({ state: 'attached' });
  await screenshot(page, 'device-diff');
  await core.api.post('devices/demo/simulation/stop');
});

test('many devices are added in one step', async () => {
  await page.goto('/admin/devices');
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Add many devices' }).click();
  await page.getByRole('dialog').getByLabel('Device definition').first().click();
  await page.getByRole('option', { name: 'demo' }).click();
  await button('Create').click();
  await page.getByRole('cell', { name: 'bin010', exact: true }).waitFor();
  await looksRight('devices');
});

test('a device is added and edited in its form, and gets WireGuard keys on its page', async () => {
  const dialog = page.getByRole('dialog');
  await button('Add device').click();
  await dialog.getByLabel(/^Name/).fill('Gate');
  await dialog.getByLabel('Device definition').first().click();
  await page.getByRole('option', { name: 'demo' }).click();
  await button('Create').click();
  await shows('Only lower case chars or numbers');
  await dialog.getByLabel(/^Name/).fill('gate');
  await button('Create').click();
  await page.getByRole('cell', { name: 'gate', exact: true }).click();

  await tab('Connection');
  await button('Set up a tunnel').click();
  await page.getByLabel("Device's address").fill('10.8.0.2');
  await page.getByLabel("Server's host").fill('vpn.example');
  await page.getByLabel("Server's public key").fill(`${'A'.repeat(43)}=`);
  await button('Generate keys').click();
  await shows('AllowedIPs = 10.8.0.2/32');

  const { mqttPassword, wgConfig } = (await core.api.get('devices/gate')).data;
  await button('Edit device').click();
  await dialog.getByLabel('Machine name').fill('G-7');
  await button('Save').click();
  await shows('G-7');
  expect((await core.api.get('devices/gate')).data).toMatchObject({ mqttPassword, wgConfig });
});

test('a slider and a colour reach the device, and a command waits while it sleeps', async () => {
  const { board, sdk, config } = (await core.api.get('devicedefinitions/demo')).data;
  const components = [
    ...config.components.slice(0, 2),
    { type: 'neopixel', name: 'strip', params: { pin: 25, effects: ['Rainbow'] } },
    { type: 'servo', name: 'flap', params: { pin: 26 } },
    { type: 'deep_sleep', name: 'power', params: { run_duration: 600 } },
  ];
  await core.api.post('devicedefinitions', { name: 'kiosk', board, sdk, config: { components } });
  await addDevice(core, 'kiosk', { deviceDefinition: 'kiosk' });
  await core.api.post('devices/kiosk/simulation');
  await page.goto('/admin/devices/kiosk');
  await shows(/^Online$/);
  await region('strip').getByLabel('Colour', { exact: true }).fill('#ff8000');
  await shows(/^ON$/, region('strip'));
  expect((await core.api.get('devices/kiosk/subsystems/strip/monitors/state')).data.value.color).toEqual({
    r: 255,
    g: 128,
    b: 0,
  });
  await page.keyboard.press('Tab');

  await button('Sleep').click();
  await shows(/^Asleep$/);
  await region('flap').getByRole('slider').press('End');
  await shows('Pending', region('Commands that wait for it to wake'));
  await looksRight('device-asleep');
  await button('Wake').click();
  await shows('100 %', region('flap'));
  await core.api.post('devices/kiosk/simulation/stop');
});

test('Messages publishes a saved command, plots a topic, clears it, and answers under a flood', async () => {
  const { bus, retained } = core.services.broker;
  await page.goto('/admin/messages?topic=lab/%23');
  await shows('Waiting for messages');
  await button('Publish').click();
  const dialog = page.getByRole('dialog', { name: 'Publish a message' });
  await dialog.getByLabel('Topic').fill('lab/oven');
  await dialog.getByLabel('Payload').fill('{"heat":180}');
  await dialog.getByLabel('Retain').check();
  await button('Save').click();
  await page.getByRole('dialog', { name: 'Save this command' }).getByLabel('Name').fill('preheat');
  await page.keyboard.press('Enter');
  await shows('Saved commands');
  await dialog.getByRole('button', { name: 'Publish' }).click();
  await shows('Published');
  await dialog.getByRole('button', { name: 'Close' }).click();

  await bus.publish('lab/oven', '{"heat":190}');
  await page.getByRole('button', { name: '{"heat":190}' }).click();
  await page.locator('.recharts-line').waitFor({ state: 'attached' });
  await looksRight('messages');
  await button('Clear retained').click();
  await expect.poll(() => retained.get('lab/oven')).toBeUndefined();
  await button('More actions').click();
  expect(await downloaded(() => page.getByRole('menuitem', { name: 'Export as CSV' }).click())).toContain(
    '"lab/oven","{""heat"":180}"',
  );

  await page.getByLabel('Topic filter').fill('');
  const flooding = (async () => {
    for (let turn = 0; turn < 30; turn++, await sleep(100)) {
      for (let n = 0; n < 500; n++) void bus.publish(`flood/${n}`, String(turn));
    }
  })();
  await shows(/older ones let go · [\d,]+ skipped/);
  await button('Pause').click();
  await shows(/paused$/);
  await flooding;
  expect(await page.getByTestId('total').textContent()).toBe('5,000');
  await page.getByText('Topics', { exact: true }).click();
  await shows('500 topics');
  await looksRight('messages-topics');
});

test('the Broker page says who was refused, and offers a way on when its port is taken', async () => {
  await mqttClient(core, { username: 'demo', password: 'guess' }).catch(() => {});
  await page.goto('/admin/broker');
  await shows('Wrong password', region('Refused'));
  await looksRight('broker');

  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const { port } = squatter.address();
  await core.api.post('settings/broker', { port });
  await shows(`MQTT port ${port} is in use`);
  await looksRight('broker-port-in-use');
  await button(`Use port ${port + 1}`).click();
  await expect.poll(async () => (await core.api.get('settings/broker')).data.values.port).toBe(port + 1);
});
