import { expect, test } from 'vitest';
import { openPage } from '../support/browser';
import { addDevice, deviceClient, uidOf } from '../support/mqtt';
import { userIn } from '../support/roles';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, inspect, rowAction } = sharedPage();
const [MINUTE, HOUR, DAY] = [60_000, 3600_000, 86_400_000];
const VOLTAGE = 'sensor/voltage/state';
const region = (name) => app.page.getByRole('region', { name, exact: true });
const zoom = () => new URL(app.page.url()).searchParams.get('zoom')?.split('-').map(Number);
const zoomLength = () => zoom() && zoom()[1] - zoom()[0];

test("a year's chart shows one spike and its marks, and zooms to the minute of it", async () => {
  const { core, api, page } = app;
  const now = Date.now();
  const spike = now - 20 * DAY + 77 * MINUTE;
  const row = (ts, value) => ({ ts, binId: uidOf(core, 'demo'), data: { topic: `demo/${VOLTAGE}`, value } });
  const rows = Array.from({ length: 480 }, (_, at) => row(now - (480 - at) * 3 * HOUR, 12 + (at % 7) / 10));
  await core.features.telemetry.absorb('allData', [row(now - 360 * DAY, 12), ...rows, row(spike, 99)]);
  await core.features.telemetry.rollups.fold();
  await api.post('alertrules', { name: 'high', endpoint: VOLTAGE, above: 13, notifiers: [] });
  await api.post('flashes', { device: 'demo', result: 'written', port: 'COM3', seconds: 9 });
  const board = await deviceClient(core, 'demo');
  for (const uptime of [500, 3]) await board.publishAsync('demo/health', JSON.stringify({ uptime }), { qos: 1 });
  await board.publishAsync(`demo/${VOLTAGE}`, '14', { qos: 1 });

  await page.goto('/admin/devices/demo?tab=history&range=1y');
  const chart = region('voltage');
  for (const text of ['100', 'Update', 'Reboot', 'Alert']) await chart.getByText(text).first().waitFor();
  await inspect('chart-year');

  const plot = () => chart.locator('.recharts-cartesian-grid').boundingBox();
  await chart.scrollIntoViewIfNeeded();
  const { x, y, width } = await plot();
  await page.mouse.move(x + width * 0.9, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.99, y + 40, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => Math.round(zoomLength() / DAY)).toBe(32);

  while (zoomLength() > MINUTE) {
    const [[from, to], box] = [zoom(), await plot()];
    await page.mouse.move(box.x + (box.width * (spike - from)) / (to - from), box.y + 40);
    await page.mouse.wheel(0, -800);
    await expect.poll(zoomLength).toBeLessThan(to - from);
  }
  await page.reload();
  await chart.locator('.recharts-line-dot').first().hover({ force: true });
  await chart.getByRole('status').getByText('99 V', { exact: true }).waitFor();

  await chart.getByRole('application').focus();
  await page.keyboard.press('-');
  await expect.poll(zoomLength).toBe(2 * MINUTE);
  const [from] = zoom();
  for (let press = 0; press < 8; press++) await page.keyboard.press('Shift+ArrowLeft');
  await expect.poll(() => zoom()[0]).toBe(from - 4 * MINUTE);
  await expect.poll(() => chart.locator('.recharts-line-dot').count()).toBe(0);

  const touch = await page.context().newCDPSession(page);
  const fingers = (apart) => [-apart, apart].map((by, id) => ({ id, x: x + width / 2 + by, y: y + 40 }));
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(100) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(25) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await expect.poll(zoomLength).toBe(8 * MINUTE);
  await button('Reset zoom').click();
  await expect.poll(zoom).toBeUndefined();
  await board.endAsync();
});

test('a dashboard is built, arranged in two windows, and shown live to a viewer', async () => {
  const { core, api, page, browser } = app;
  await addDevice(core, 'barn');
  const board = await deviceClient(core, 'barn');
  await board.subscribeAsync('barn/switch/relay/command');
  const say = (volts) => board.publishAsync(`barn/${VOLTAGE}`, volts, { qos: 1 });
  await say('11.5');

  await page.goto('/admin/devices/barn');
  await button('Add to dashboard').click();
  await button('New dashboard').click();
  await dialog('New dashboard').getByRole('textbox').fill('Farm');
  await page.keyboard.press('Enter');
  const pick = async (label, option) => {
    await page.getByRole('dialog').getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option, exact: true }).click();
  };
  const save = async () => {
    await button('Save').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  };
  await pick('Reading', 'voltage');
  await save();
  for (const kind of ['Gauge', 'Control', 'Chart']) {
    await button('Add tile').click();
    await dialog('Add tile').getByText(kind, { exact: true }).click();
    await pick('Device', 'barn');
    await (kind === 'Control' ? pick('Control', 'relay') : pick('Reading', 'voltage'));
    await page.getByLabel('Title').fill(kind);
    if (kind === 'Gauge') await page.getByLabel('Maximum').fill('15');
    if (kind === 'Chart') {
      await button('Add a line').click();
      await pick('Device 2', 'demo');
      await inspect('dashboard-tile-form');
    }
    await save();
  }
  await expect.poll(() => region('Chart').locator('.recharts-line').count()).toBe(2);
  await region('Control').getByRole('switch').click();
  await expect.poll(() => board.received).toEqual(['barn/switch/relay/command ON']);

  const path = new URL(page.url()).pathname.replace('/admin/fleet/', '');
  const stored = async () => (await api.get(path)).data.tiles;
  const layout = async () => (await stored()).map(({ kind, width, height }) => `${kind} ${width}x${height}`).join();
  await button('Edit').click();
  await button('Move tile', region('Control')).dragTo(region('voltage'));
  await expect.poll(layout).toMatch(/^control 3x3,value 3x3,gauge/);
  await button('Move tile', region('Control')).focus();
  for (const key of ['ArrowRight', 'ArrowRight', 'Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight'])
    await page.keyboard.press(key);
  await expect.poll(layout).toBe('value 3x3,gauge 3x3,control 6x3,chart 6x5');
  await button('Resize tile', region('Chart')).hover();
  await page.mouse.down();
  await page.mouse.move(1270, (await button('Resize tile', region('Chart')).boundingBox()).y + 14);
  await page.mouse.up();
  await expect.poll(layout).toMatch(/chart 12x5$/);
  await inspect('dashboard-editing');

  await button('Edit tile', region('Gauge')).click();
  await page.getByLabel('Title').fill('Battery');
  const theirs = { value: { title: 'Theirs' }, gauge: { max: 20 } };
  await api.post(path, { tiles: (await stored()).map((tile) => ({ ...tile, ...theirs[tile.kind] })) });
  await button('Save').click();
  await page.getByText('This tile was changed in another window').waitFor();
  await save();
  expect((await stored()).map(({ title }) => title)).toEqual(['Theirs', 'Battery', 'Control', 'Chart']);
  await rowAction('Farm', 'Name, groups and range');
  await pick('Open to', 'viewer');
  await page.getByRole('textbox', { name: 'Name' }).click();
  await save();

  app.page = await openPage(browser, core.url, (await userIn(core, 'viewer')).token);
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await app.page.goto('/admin/fleet');
  await app.page.getByRole('link', { name: 'Dashboards' }).click();
  await app.page.getByRole('link', { name: 'Farm' }).click();
  await region('Theirs').getByText('11.5 V').waitFor();
  await say('12.25');
  await region('Battery').getByText('12.25 V').waitFor();
  expect([await app.page.getByRole('switch').count(), await button('Add tile').count()]).toEqual([0, 0]);
  await button('Full screen').click();
  await region('Chart').locator('.recharts-line').first().waitFor({ state: 'attached' });
  await inspect('dashboard-full-screen');
  await button('Leave full screen').click();
  await button('Full screen').waitFor();
  await app.page.waitForFunction(() => !document.fullscreenElement);
  await app.page.setViewportSize({ width: 390, height: 800 });
  await inspect('dashboard-phone');
  expect(app.page.problems).toEqual([]);

  await board.endAsync();
  await api.post('devices/barn/delete');
  for (const tile of ['Theirs', 'Chart']) await region(tile).getByText('The device barn was deleted.').waitFor();
  await api.post(path, { groups: [] });
  await app.page.getByText('not open to your group').waitFor();
  expect(await region('Chart').count()).toBe(0);
  await app.page.close();
  app.page = page;
});
