import { expect, test } from 'vitest';
import { deviceClient, uidOf } from '../support/mqtt';
import { sharedPage } from '../support/shared-page';

const { app, button, inspect } = sharedPage();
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
  await inspect('chart-month');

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
