import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addDevice, deviceClient } from '../support/mqtt';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, inspect } = sharedPage();
const QOS1 = { qos: 1 };
const region = (name) => app.page.getByRole('region', { name, exact: true });

async function downloaded(click) {
  const [download] = await Promise.all([app.page.waitForEvent('download'), click()]);
  return readFileSync(await download.path(), 'utf8');
}

test("a device's page shows each value as it was sent, and charts one that has not changed", async () => {
  const { core, page } = app;
  const board = await deviceClient(core, 'demo');
  const said = {
    status: 'online',
    'sensor/voltage/state': '1234.5678',
    'switch/relay/state': 'ON',
    keepalive: '{"battery":0}',
  };
  for (const [endpoint, payload] of Object.entries(said)) await board.publishAsync(`demo/${endpoint}`, payload, QOS1);
  await page.goto('/admin/devices/demo');
  await shown('1234.5678 V');
  await shown('0%');
  await inspect('values-controls');

  for (const state of ['OFF', 'ON']) await board.publishAsync('demo/switch/relay/state', state, QOS1);
  await page.getByRole('tab', { name: 'History' }).click();
  await region('voltage').locator('.recharts-line-dot').first().hover({ force: true });
  await region('voltage').locator('.recharts-tooltip-wrapper').getByText('1234.5678 V').waitFor();
  await inspect('values-history');

  // The relay was last switched before this range began.
  await page.clock.setFixedTime(Date.now() + 20 * 60_000);
  await page.goto('/admin/devices/demo?tab=history&range=15m');
  await region('relay').locator('.recharts-line-curve').waitFor({ state: 'attached' });
  await inspect('values-held');
  await page.clock.setSystemTime(Date.now());
});

test('a pending command shows on every tab, also once its part has left the definition', async () => {
  const { core, api, page } = app;
  const { board, sdk, config } = (await api.get('devicedefinitions/demo')).data;
  await api.post('devicedefinitions', { name: 'sleepy', board, sdk, config });
  await addDevice(core, 'sleeper', { deviceDefinition: 'sleepy', substitutions: { modes: { eco: {} } } });
  await api.post('devices/sleeper/subsystems/relay/actions/toggle');
  const components = config.components.filter(({ type }) => ['wifi', 'mqtt'].includes(type));
  await api.post('devicedefinitions/sleepy', { config: { components } });
  await page.goto('/admin/devices/sleeper?tab=notes');
  await shown('relay: toggle TOGGLE');
  await inspect('values-pending');
  await button('Cancel toggle').click();
  await button('Cancel toggle').waitFor({ state: 'detached' });
});

test("the raw download follows the list's search, and a retained message keeps its time", async () => {
  const { core, page } = app;
  await addDevice(core, 'north');
  await (await deviceClient(core, 'north')).publishAsync('north/level', '-5.5', { qos: 1, retain: true });
  const published = Date.now();
  await page.goto('/admin/devices');
  await page.getByPlaceholder('Search in devices').pressSequentially('north');
  await page.waitForURL(/search=north/);
  await button('More actions').click();
  await page.getByRole('menuitem', { name: 'Download raw data' }).click();
  const csv = await downloaded(() => button('Download', dialog(/matching “north”/)).click());
  expect(csv.trim().split('\r\n').slice(1)).toEqual([expect.stringContaining(',north/level,-5.5,')]);

  await page.goto('/admin/messages?view=topics&topic=north/level');
  await shown('-5.5');
  await button('More actions').click();
  const [row] = JSON.parse(await downloaded(() => page.getByRole('menuitem', { name: /JSON/ }).click()));
  expect(row).toMatchObject({ topic: 'north/level', payload: '-5.5', retained: true });
  expect(row.ts).toBeLessThanOrEqual(published);
});

test('a kit offers the records of an object, and names them while they stay behind', async () => {
  const { api, page } = app;
  await api.post('/api/v1/visit', { bin: 'demo' });
  await page.goto('/admin/kits/new?devices=demo');
  await region('Stays behind').getByText('Records of objects: visit (1)').waitFor();
  await region('Stays behind').scrollIntoViewIfNeeded();
  await inspect('kit-stays-behind');
  await page.getByRole('combobox', { name: 'Records of your objects' }).pressSequentially('vis');
  await page.getByRole('option', { name: 'visit' }).click();
  await region('Stays behind').getByText('Records of objects').waitFor({ state: 'detached' });
});
