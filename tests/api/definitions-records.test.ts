import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

test('deleting an imported definition is an event', async () => {
  await api.post('imports/esphome', { name: 'brief', yaml: 'esphome:\n  name: brief\n' });
  await api.get('devicedefinitions/brief/delete');
  await expect.poll(async () => (await api.get('events')).text).toContain('devicedefinitions/delete/brief');
});

test.each([
  [[{ name: 'A0' }], 'Give the GPIO behind A0'],
  [[{ name: 'IO4' }, { name: 'D2', gpio: 4 }], 'GPIO4 is already the port IO4'],
  [[{ name: 'IO24' }], 'An ESP32 has no GPIO24'],
])("a board of one's own with the ports %j is refused at the field", async (given, message) => {
  const ports = given.map((port, number) => ({ number, side: 'left', type: 'IO', ...port }));
  const expected = { [`ports.${ports.length - 1}.gpio`]: [expect.stringContaining(message)] };
  expect((await api.post('deviceboards', { name: 'mine', core: 'esp32', ports })).body.fieldErrors).toEqual(expected);
  expect((await api.post('deviceboards/ESP32 DevKitC', { ports })).body.fieldErrors).toEqual(expected);
});

test('such a board that was stored earlier still comes in, and its other fields can be edited', async () => {
  const ports = [0, 1].map((number) => ({ number, side: 'left', type: 'IO', name: 'IO4' }));
  const old = { name: 'old', core: 'esp32', ports, created: '2027-01-01T00:00:00.000Z' };
  const { boards } = core.features.definitions;
  expect(await boards.saveMany([old], { user: 'kit', from: 'admin' }, { keepCreated: true })).toEqual([]);
  expect((await api.post('deviceboards/old', { config: { flash_size: '8MB' } })).status).toBe(200);
});
