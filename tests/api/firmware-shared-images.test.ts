import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { readImage } from '@shared/flasher/esp-image';
import { buildOf } from '../support/builds';
import { network, part } from '../support/designs';
import { BENCH_ADDRESS, exportKit, get, importKit, post, startBench, startLaptop } from '../support/kits';
import { deviceClient, passwordOf } from '../support/mqtt';
import { otaDevice } from '../support/ota-device';
import { stampIn } from '../support/stamps';

const yaml = 'substitutions:\n  label: Pump\n';
const node = {
  name: 'node',
  board: 'ESP32 DevKitC',
  sharedImage: true,
  config: { components: [...network(), part('relay', { pin: 26 }, 'relay')] },
  settings: [{ name: 'limit', default: 2, min: 0, max: 5 }],
};
const barn = { name: 'Barn', wifi: [{ ssid: 'barn', password: 'hay-and-straw' }] };

let bench;
const compiles = () => bench.esphome.calls().filter((call) => call.startsWith('compile')).length;
const firmwareOf = async (core, name) => (await core.api.get(`devices/${name}/firmware`)).bytes;
const stampOf = async (core, name) => stampIn(await firmwareOf(core, name));

/** Its board connects, and says that it runs the present configuration. */
async function reports(core, name, more = {}) {
  const client = await deviceClient(core, name);
  const { version } = core.features.devices.configurationOf(name);
  for (const [endpoint, text] of Object.entries({ status: 'online', version, ...more }))
    await client.publishAsync(`${name}/${endpoint}`, text, { qos: 1, retain: true });
  return client;
}

beforeAll(async () => {
  bench = await startBench();
  await post(bench, 'devicedefinitions', node);
  await post(bench, 'sites', barn);
  await post(bench, 'fleet/devices', { deviceDefinition: 'node', prefix: 'n', count: 14, site: 'Barn' });
});
afterAll(() => bench.close());

test('fourteen devices take one build, and each gets its own values', async () => {
  expect(await get(bench, 'devices/n001/image')).toEqual({ isBuilt: false });
  const names = Array.from({ length: 14 }, (_, at) => `n${String(at + 1).padStart(3, '0')}`);
  const staticAddress = { address: '192.0.2.7', gateway: '192.0.2.1' };
  await post(bench, 'devices/n002', { staticAddress, otaEnabled: true });
  await post(bench, 'devices/n002/settings', { limit: 4.5 });
  const builds = await Promise.all(names.map((name) => buildOf(bench.api, name)));
  expect([compiles(), new Set(builds.map(({ state }) => state))]).toEqual([1, new Set(['succeeded'])]);

  const { otaPassword } = bench.features.devices.devices.require('n002');
  expect(await stampOf(bench, 'n002')).toMatchObject({
    name: 'n002',
    user: 'n002',
    password: passwordOf(bench, 'n002'),
    ota: otaPassword,
    ssid0: 'barn',
    psk0: 'hay-and-straw',
    broker: BENCH_ADDRESS,
    address: '192.0.2.7',
    'setting limit': '4.5',
    version: (await get(bench, 'devices/n002/yaml')).version,
  });
  expect((await stampOf(bench, 'n001')).ota).not.toBe(bench.features.devices.devices.require('n001').otaPassword);
  expect(readImage((await firmwareOf(bench, 'n001')).subarray(0x10000)).checksumMatches).toBe(true);
  expect((await buildOf(bench.api, 'n001')).firmware).toBe(builds[0].firmware);

  const [image] = (await get(bench, 'firmwares?search=source:image')).items;
  const files = ['factory', 'yaml', 'log'].map((file) => bench.api.get(`firmwares/${image.id}/${file}`));
  for (const { text } of await Promise.all(files)) expect(text).not.toMatch(/hay-and-straw|bench-password|n0\d\d/);
});

test('a device with a substitution of its own says why, and gets its own build', async () => {
  await post(bench, 'devicedefinitions', { ...node, name: 'named', yaml: `${yaml}esphome:\n  comment: \${label}\n` });
  await post(bench, 'devices', { name: 'plain', deviceDefinition: 'named', substitutions: { label: 'Pump' } });
  await post(bench, 'devices', { name: 'odd', deviceDefinition: 'named', substitutions: { label: 'Fan' } });
  await buildOf(bench.api, 'plain');
  expect(await get(bench, 'devices/plain/image')).toEqual({ isBuilt: true });
  expect(await get(bench, 'devices/odd/image')).toEqual({ isBuilt: false, ownBuild: expect.stringContaining('label') });
  const before = compiles();
  expect((await buildOf(bench.api, 'odd')).log.lines[0]).toMatch(/needs a build of its own.*label/);
  expect([compiles() - before, (await stampOf(bench, 'odd')).name]).toEqual([1, 'odd']);
});

test.each([
  ['a shared image', 'node'],
  ['a build of its own', 'demo'],
])('with %s, the network that works stays as the fallback through a mistyped change', async (_, deviceDefinition) => {
  const name = `at${deviceDefinition}`;
  const wifi = (password) => post(bench, `sites/${name}`, { wifi: [{ ssid: 'yard', password }] });
  const stamped = () => buildOf(bench.api, name).then(() => stampOf(bench, name));
  await post(bench, 'sites', { name, wifi: [{ ssid: 'yard', password: 'first-password' }] });
  await post(bench, 'devices', { name, deviceDefinition, site: name });
  await reports(bench, name);

  await wifi('mistyped-password');
  expect(await stamped()).toMatchObject({ psk0: 'mistyped-password', 'old.psk0': 'first-password' });
  await reports(bench, name, { fallback: 'wifi' });
  expect((await get(bench, `devices/${name}/state`)).fallback).toEqual({ wifi: true, broker: false });

  await wifi('second-password');
  expect(await stamped()).toMatchObject({ psk0: 'second-password', 'old.psk0': 'first-password' });
  await reports(bench, name, { fallback: 'none' });
  expect(
    bench.features.devices.stamps.forBoard(bench.features.devices.devices.require(name))?.stamp.fallback,
  ).toBeUndefined();
});

test('a setting is sent once to firmware that refuses it, and again when that connects anew', async () => {
  expect((await bench.api.post('devices/n003/settings', { limit: 6, gain: 1 })).body.fieldErrors).toEqual({
    limit: ['Must be at most 5'],
    gain: ['Its definition has no such setting. It has: limit'],
  });
  const board = await reports(bench, 'n003', { 'settings/limit': '2' });
  await board.subscribeAsync('n003/settings/+/set', { qos: 1 });
  await post(bench, 'devices/n003/settings', { limit: 0.1 });
  const tell = (endpoint, text) => board.publishAsync(`n003/${endpoint}`, text, { qos: 1, retain: true });
  for (const [endpoint, text] of [
    ['settings/limit', '2'],
    ['status', 'online'],
    ['settings/limit', '2'],
  ])
    await tell(endpoint, text);
  await tell('settings/limit', '0.100000001');
  await post(bench, 'devices/n003/settings', { limit: null });
  await expect.poll(() => board.received.map((line) => line.split(' ')[1])).toEqual(['0.1', '0.1', '2']);
  expect(await get(bench, 'devices/n003/settings')).toMatchObject([{ wanted: 2, reported: 0.1, isApplied: false }]);
});

test('a kit carries the image once, and a laptop with no ESPHome adds a device, changes the Wi-Fi and updates a board', async () => {
  await reports(bench, 'n002');
  const laptop = await startLaptop();
  onTestFinished(() => laptop.close());
  await post(laptop, 'settings/broker', { boardAddress: '203.0.113.77' });
  await importKit(laptop, await exportKit(bench, { devices: ['n001', 'n002', 'n004'] }));
  expect(laptop.features.firmware.library.records.all().map(({ source }) => source)).toEqual(['image']);
  expect((await get(laptop, 'kits/field')).devices.map(({ state }) => state)).toEqual(['ready', 'ready', 'ready']);

  // The board on the wall still looks for the bench.
  expect((await get(laptop, 'kits/field')).addresses).toMatchObject([
    { host: '203.0.113.77', earlier: false },
    { host: BENCH_ADDRESS, earlier: true, devices: ['n002'] },
  ]);
  await post(laptop, 'sites/Barn', { broker: '192.0.2.50' });
  expect((await get(laptop, 'kits/field')).addresses[0]).toMatchObject({ host: '192.0.2.50', site: 'Barn' });

  await post(laptop, 'sites/Barn', { broker: '', wifi: [{ ssid: 'barn', password: 'changed-on-site' }] });
  expect(await stampOf(laptop, 'n002')).toMatchObject({
    psk0: 'changed-on-site',
    broker: '203.0.113.77',
    'old.psk0': 'hay-and-straw',
    'old.broker': BENCH_ADDRESS,
  });

  const board = await otaDevice(laptop, 'spare', { deviceDefinition: 'node', site: 'Barn' });
  expect((await laptop.api.post('devices/spare/build/yaml')).status).toBe(200);
  await post(laptop, 'settings/flashing', { waitSeconds: 1 });
  const update = async () => {
    await post(laptop, 'ota', { devices: ['spare'] });
    return vi.waitUntil(async () => (await get(laptop, 'ota')).find(({ state }) => /failed|done/.test(state)), 10_000);
  };
  board.state = 'locked';
  expect((await update()).message).toContain('refused the password');
  board.state = 'listening';
  await update();
  expect(stampIn(board.image)).toMatchObject({ name: 'spare', psk0: 'changed-on-site', broker: '203.0.113.77' });
});
