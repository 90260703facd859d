import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildOf } from '../support/builds';
import {
  BENCH_ADDRESS,
  buildAll,
  everythingIn,
  exportKit,
  get,
  importKit,
  ok,
  post,
  previewKit,
  sendKit,
  startBench,
  startLaptop,
} from '../support/kits';
import { addDevice, deviceClient, passwordOf } from '../support/mqtt';

// One trip after another between the same two computers, so each test goes on from the last.
let bench, laptop, fieldKit, returnKit;
beforeAll(async () => ([bench, laptop] = await Promise.all([startBench(), startLaptop()])));
afterAll(() => Promise.all([bench.close(), laptop.close()]));

const items = async (core, path) => (await get(core, path)).items;
const check = (devices) => post(bench, 'kits/check', { devices });
const DEVICES = ['gate', 'pump'];
const [OLD_BOARD, NEW_BOARD] = ['24:0a:c4:00:00:01', '24:0a:c4:00:00:02'];

async function editPart(core, name, params) {
  const { config } = await get(core, 'devicedefinitions/demo');
  Object.assign(config.components.find((part) => (part.name ?? part.type) === name).params, params);
  await post(core, 'devicedefinitions/demo', { config });
}

async function logFlash(core, device, mac) {
  const { firmware } = await buildOf(core.api, device);
  return post(core, 'flashes', { result: 'written', device, firmware, mac, chip: 'ESP32', port: 'COM3', seconds: 9 });
}

test('the check names what is missing, stale or damaged, and builds it', async () => {
  for (const name of DEVICES) await addDevice(bench, name);
  await post(bench, 'files/docs/relay.txt', { content: 'COM, NO, NC' });
  await post(bench, 'files/docs/other.txt', { content: 'other' });
  const resource = (name, url, tags) => post(bench, 'resources', { name, type: 'text', url, tags });
  await resource('Relay', 'files/docs/relay.txt', ['Relay']);
  await resource('Other', 'files/docs/other.txt', ['dht']);
  await resource('Shop', 'https://shop.example/relay', ['gate']);
  const lost = await resource('Lost', 'files/docs/lost.txt', ['kit']);
  expect(await check(DEVICES)).toMatchObject({
    kind: 'field',
    ready: false,
    devices: [{ state: 'unbuilt' }, { state: 'unbuilt' }],
    resources: [
      { included: true },
      { included: false },
      { included: true, problem: 'It is on the web, so only its link goes along.' },
      { included: true, problem: 'There is no file "docs/lost.txt".' },
    ],
  });

  bench.esphome.behave({ code: 1 });
  await buildAll(bench, ['gate']);
  expect((await check(['gate'])).devices[0].problem).toContain('The last try failed');
  bench.esphome.behave();
  await buildAll(bench, DEVICES);
  expect((await check(DEVICES)).ready).toBe(false);
  await post(bench, `resources/${lost.id}/delete`);
  expect((await check(DEVICES)).ready).toBe(true);

  await post(bench, 'devices/gate', { substitutions: { apn: 'second' } });
  expect((await check(DEVICES)).devices.map(({ state }) => state)).toEqual(['outdated', 'ready']);
  const { attachments } = await get(bench, `firmwares/${(await check(['pump'])).devices[0].current.id}`);
  rmSync(join(bench.dataFolder, 'firmware', attachments.yaml));
  expect((await check(['pump'])).devices[0].state).toBe('damaged');
  expect(await post(bench, 'kits/build', { devices: DEVICES })).toHaveLength(2);
  await expect.poll(async () => (await check(DEVICES)).ready).toBe(true);
  await logFlash(bench, 'gate', OLD_BOARD);
});

test('firmware that was built for an earlier address still goes along, with that address', async () => {
  await post(bench, 'settings/broker', { boardAddress: '203.0.113.99' });
  const { ready, devices } = await check(['gate']);
  expect([ready, devices[0].state, devices[0].expects.host]).toEqual([true, 'moved', BENCH_ADDRESS]);
  fieldKit = await exportKit(bench, { devices: DEVICES });
  await post(bench, 'settings/broker', { boardAddress: BENCH_ADDRESS });
});

test("a preview changes nothing, and after the import Upload uses the kit's firmware with no ESPHome", async () => {
  const before = everythingIn(laptop);
  const address = { host: BENCH_ADDRESS, port: bench.services.broker.port };
  expect(await previewKit(laptop, fieldKit)).toMatchObject({
    devices: DEVICES,
    conflicts: [],
    warnings: [],
    addresses: [address],
  });
  expect(everythingIn(laptop)).toBe(before);

  await importKit(laptop, fieldKit);
  expect(await get(laptop, 'devices/gate/yaml')).toEqual(await get(bench, 'devices/gate/yaml'));
  await post(laptop, 'devices/gate/build/yaml');
  expect(await buildOf(laptop.api, 'gate')).toMatchObject({ state: 'succeeded', reused: true });
  expect((await laptop.api.get('devices/gate/firmware')).bytes.equals(bench.esphome.images.ESP32)).toBe(true);
  expect(await get(laptop, 'kits/field')).toMatchObject({
    devices: [{ state: 'ready', previous: { id: expect.any(String) } }, { state: 'ready' }],
    addresses: [{ ...address, devices: DEVICES, held: false }],
  });
  expect(await get(laptop, 'fleet/stale-addresses')).toMatchObject([{ fromKit: true }, { fromKit: true }]);
  expect((await items(laptop, 'resources')).map(({ name }) => name).sort()).toEqual(['Relay', 'Shop']);
  expect((await get(laptop, 'files/docs')).items.map(({ name }) => name)).toEqual(['relay.txt']);

  const after = everythingIn(laptop);
  expect((await importKit(laptop, fieldKit)).changesNothing).toBe(true);
  expect(everythingIn(laptop)).toBe(after);
});

test('a board is replaced only by one that was flashed as the device', async () => {
  const replace = () => laptop.api.post('devices/gate/replace-board', { mac: NEW_BOARD, reason: 'Water damage' });
  expect((await replace()).body.code).toBe('not_flashed');
  await logFlash(laptop, 'gate', NEW_BOARD);
  expect((await ok(replace())).note).toMatchObject({
    text: `Board ${OLD_BOARD} replaced by ${NEW_BOARD}.\nWater damage`,
  });
});

test('the return kit merges both sides, and asks only where both changed one value', async () => {
  const inField = await deviceClient(laptop, 'gate', { password: passwordOf(bench, 'gate') });
  await inField.publishAsync('gate/keepalive', '{"voltage":[12.5]}', { qos: 1 });
  await inField.publishAsync('gate/debug', 'booted', { qos: 1 });
  await Promise.all([1, 1, 1].map(() => inField.publishAsync('gate/sensor/voltage/state', 'nan', { qos: 1 })));
  const atBench = await deviceClient(bench, 'pump');
  await atBench.publishAsync('pump/sensor/voltage/state', '3', { qos: 1 });

  await post(laptop, 'devices/gate', {
    machineName: 'G-field',
    substitutions: { apn: 'second', encoder_max_value: '1' },
  });
  await post(bench, 'devices/gate', { machineName: 'G-bench', substitutions: { apn: 'third' } });
  await editPart(laptop, 'relay', { pin: 27 });
  await editPart(bench, 'wifi', { ssid: 'site' });
  await post(laptop, 'files/docs/relay.txt', { content: 'COM, NO' });
  returnKit = await exportKit(laptop);

  const before = everythingIn(bench);
  const refused = await sendKit(bench, returnKit);
  expect([refused.status, everythingIn(bench)]).toEqual([409, before]);
  const { conflicts, ...preview } = refused.body.details;
  expect(conflicts).toMatchObject([{ record: 'gate', path: ['machineName'], here: 'G-bench', kit: 'G-field' }]);
  expect(preview).toMatchObject({ kit: { kind: 'return' }, devices: DEVICES, addresses: [], telemetryRows: 6 });
  const choices = { [conflicts[0].id]: 'here' };
  await post(bench, 'devices/gate', { machineName: 'G-later' });
  const stale = await sendKit(bench, returnKit, 'apply', { choices });
  expect(stale.body.code).toBe('kit_conflicts');
  await importKit(bench, returnKit, { choices: { [stale.body.details.conflicts[0].id]: 'here' } });

  expect(await get(bench, 'devices/gate')).toMatchObject({
    machineName: 'G-later',
    substitutions: { apn: 'third', encoder_max_value: '1' },
    battery: { volts: 12.5 },
  });
  expect((await get(bench, 'devices/gate/yaml')).yaml).toMatch(/ssid: site[^]*27/);
  expect((await get(bench, 'files/docs/relay.txt')).content).toBe('COM, NO');
  expect((await items(bench, 'passports')).map(({ mac }) => mac)).toEqual([NEW_BOARD]);
  for (const list of ['flashes', 'devicenotes']) expect(await items(bench, list)).toEqual(await items(laptop, list));
  const history = await items(bench, '/api/v1/allData?orderBy=ts');
  expect(history.map(({ data }) => data.value)).toEqual([{ voltage: [12.5] }, 'nan', 'nan', 'nan', 3]);
  expect(await get(bench, 'devices/gate/log')).toMatchObject([{ text: 'booted' }]);
  expect((await get(bench, 'kits/field')).devices).toEqual([]);
});

test('importing it again changes nothing, and a later return kit brings only what is new', async () => {
  await post(bench, 'devices/gate', { substitutions: { apn: 'third', encoder_max_value: '2' } });
  const before = everythingIn(bench);
  expect((await importKit(bench, returnKit)).changesNothing).toBe(true);
  expect(everythingIn(bench)).toBe(before);

  await post(laptop, 'devices/pump', { machineName: 'skipped' });
  const skipped = await exportKit(laptop);
  await post(laptop, 'devices/pump', { machineName: 'P-2' });
  await (await deviceClient(laptop, 'gate')).publishAsync('gate/sensor/voltage/state', 'nan', { qos: 1 });
  const future = new Date(Date.now() + 60_000).toISOString();
  expect((await previewKit(bench, await exportKit(laptop, { since: future }))).telemetryRows).toBe(0);
  const later = await importKit(bench, await exportKit(laptop));
  expect(later).toMatchObject({ conflicts: [], telemetryRows: 1, edits: [{ record: 'pump', kit: 'P-2' }] });
  expect(await importKit(bench, skipped)).toMatchObject({
    changesNothing: true,
    warnings: [expect.stringContaining('A later kit')],
  });
  expect((await get(bench, 'devices/pump')).machineName).toBe('P-2');
});

test("the next field kit brings the bench's decisions, and an imported ESPHome file keeps its firmware", async () => {
  const yaml = readFileSync(join(import.meta.dirname, '../unit/fixtures/greenhouse.yaml'), 'utf8');
  await post(bench, 'imports/esphome', { name: 'greenhouse', yaml });
  await addDevice(bench, 'house', { deviceDefinition: 'greenhouse' });
  await buildOf(bench.api, 'house');
  await buildAll(bench, DEVICES);
  const next = await exportKit(bench);
  expect(await importKit(laptop, next)).toMatchObject({
    conflicts: [],
    warnings: [expect.stringMatching(/need ESPHome: demo\.$/)],
  });
  expect(passwordOf(laptop, 'demo')).toBe(passwordOf(bench, 'demo'));
  expect((await get(laptop, 'devices/gate')).machineName).toBe('G-later');
  for (const name of ['gate', 'house']) expect(await buildOf(laptop.api, name)).toMatchObject({ reused: true });
  expect((await importKit(laptop, fieldKit)).changesNothing).toBe(true);
});

test('a device that the bench deleted stays so unless the field edited it, and a new one brings its definition', async () => {
  for (const name of ['pump', 'house']) await post(bench, `devices/${name}/delete`);
  await post(bench, 'devicedefinitions/relay-board/delete');
  await post(laptop, 'devices/pump', { machineName: 'P-3' });
  await post(laptop, 'devices/gate/delete');
  await addDevice(laptop, 'spare', { deviceDefinition: 'relay-board' });
  const kit = await exportKit(laptop);
  const { conflicts, warnings } = await importKit(bench, kit, { prefer: 'kit' });
  expect(conflicts).toMatchObject([{ record: 'pump', path: [], kit: { machineName: 'P-3' } }]);
  expect(warnings).toEqual([expect.stringMatching(/stay so: house/), expect.stringMatching(/stay as they are: gate/)]);
  expect((await items(bench, 'devices?orderBy=name')).map(({ name }) => name)).toEqual([
    'demo',
    'gate',
    'pump',
    'spare',
  ]);
});

test('two edits that are each fine, but put two parts on one pin, are named before the import', async () => {
  await editPart(laptop, 'relay', { pin: 25 });
  await editPart(bench, 'button', { pin: 25 });
  expect((await previewKit(bench, await exportKit(laptop))).warnings[0]).toMatch(/the definition demo has an error/);
});

test('a device that comes home in a field kit is not on loan at its own bench', async () => {
  await importKit(bench, await exportKit(laptop, { devices: ['pump'], kind: 'field' }));
  expect((await get(bench, 'kits/field')).devices).toEqual([]);
});

test('a namesake with no common past is one conflict, and an adopted device is built for its new computer', async () => {
  await addDevice(bench, 'twin');
  await addDevice(laptop, 'twin');
  const kit = await exportKit(bench, { devices: ['twin'] });
  const { conflicts } = await importKit(laptop, kit, { prefer: 'kit' });
  expect(conflicts).toMatchObject([{ record: 'twin', path: [] }]);
  expect((await get(laptop, 'devices/twin/yaml')).yaml).toContain(BENCH_ADDRESS);
  await post(laptop, 'kits/adopt', { devices: ['twin'] });
  expect((await get(laptop, 'devices/twin/yaml')).yaml).not.toContain(BENCH_ADDRESS);
});
