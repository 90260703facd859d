import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';
import { addDevice, deviceClient, uidOf } from '../support/mqtt';
import { userIn } from '../support/roles';

const DAY = 86_400_000;
const AIR = 'sensor/air/state';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

test("a year's chart keeps a spike through a restart and a rename, and loses it with retention", async () => {
  await addDevice(core, 'barn');
  const [binId, now] = [uidOf(core, 'barn'), Date.now()];
  const rows = [100, 100.001, 50, 2].map((days, at) => ({
    ts: Math.round(now - days * DAY),
    binId,
    data: { topic: `barn/${AIR}`, value: at === 1 ? 99 : 20 },
  }));
  await core.features.telemetry.absorb('allData', rows);
  await core.features.telemetry.rollups.fold();
  await core.close();
  core = await startTestCore({ dataFolder: core.dataFolder });
  const peaks = async (name) =>
    (await core.api.get(`devices/${name}/history?from=${now - 365 * DAY}`)).data[AIR]?.map(({ max }) => max);

  await core.api.post('devices/barn', { name: 'stable' });
  await addDevice(core, 'barn');
  expect([await peaks('stable'), await peaks('barn')]).toEqual([[99, 20, 20], undefined]);
  expect((await core.api.get('telemetry')).data.rollups.bytes).toBeGreaterThan(0);

  await core.api.post('settings/telemetry', { keepDays: 30 });
  await expect.poll(() => peaks('stable')).toEqual([20]);
});

test('a viewer gets the updates and reboots of a device, without those of its simulation', async () => {
  const board = await deviceClient(core, 'demo');
  for (const uptime of [500, 560, 3, 63])
    await board.publishAsync('demo/health', JSON.stringify({ uptime, resetReason: 'Brownout' }), { qos: 1 });
  await board.endAsync();
  const flash = { device: 'demo', result: 'written', port: 'COM3', seconds: 9 };
  for (const other of [{}, { result: 'failed' }, { simulated: true }])
    await core.api.post('flashes', { ...flash, ...other });

  const viewer = await userIn(core, 'viewer');
  const texts = async (query) => (await viewer.get(`devices/demo/marks${query}`)).data.map(({ text }) => text);
  expect(await texts('')).toEqual(['Rebooted: Brownout', 'Flashed by cable']);
  expect(await texts('?simulated=true')).toEqual(['Flashed by cable']);
  expect(await texts(`?to=${Date.now() - DAY}`)).toEqual([]);
});
