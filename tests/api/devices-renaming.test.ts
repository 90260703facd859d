import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startTestCore } from '../support/core';
import { buildAll, exportKit, get, importKit, post, sendKit, startBench, startLaptop } from '../support/kits';
import { addDevice, deviceClient, mqttClient, passwordOf, stateOf } from '../support/mqtt';

let bench;
beforeAll(async () => void (bench = await startBench()));
afterAll(() => bench.close());

async function report(core, name, volts) {
  const board = await deviceClient(core, name);
  const said = {
    'sensor/voltage/state': volts,
    keepalive: `{"voltage":[${volts}]}`,
    debug: `at ${volts}`,
    status: 'offline',
  };
  for (const [endpoint, payload] of Object.entries(said))
    await board.publishAsync(`${name}/${endpoint}`, payload, { qos: 1, retain: true });
  await board.endAsync();
}

let macs = 0;
async function addWithPast(core, name) {
  await addDevice(core, name, { substitutions: { modes: { eco: {} } } });
  await report(core, name, '3.7');
  await post(core, 'devicenotes', { device: name, text: 'Lid loose' });
  await post(core, 'passports', { mac: `24:0a:c4:00:00:0${++macs}`, device: name, chip: 'ESP32' });
  await post(core, `devices/${name}/subsystems/relay/actions/switch`, { value: true });
  await buildAll(core, [name]);
}

/** How much each place keeps about a device. */
async function keptAbout(core, name) {
  const count = async (path) => (await get(core, path)).total;
  const { values, pending } = await stateOf(core, name);
  const download = await core.api.get(`telemetry/keepalives?device=${name}&format=json`);
  return {
    rows: await count(`/api/v1/allData?search=binId:${name}`),
    chart: (await get(core, `devices/${name}/history`))['sensor/voltage/state']?.length ?? 0,
    log: (await get(core, `devices/${name}/log`)).length,
    download: download.status === 200 ? download.body.filter(({ device }) => device === name).length : 0,
    value: Number('sensor/voltage/state' in values),
    pending: pending.filter(({ topic }) => topic.startsWith(`${name}/`)).length,
    notes: await count(`devicenotes?search=device:${name}`),
    passports: await count(`passports?search=device:${name}`),
    firmware: await count(`firmwares?search=device:${name}`),
  };
}

const ALL = { rows: 3, chart: 1, log: 1, download: 1, value: 1, pending: 1, notes: 1, passports: 1, firmware: 1 };
const NOTHING = Object.fromEntries(Object.keys(ALL).map((key) => [key, 0]));

test('a renamed device keeps all that is kept about it, and a new one of its old name gets none of it', async () => {
  await addWithPast(bench, 'gate');
  await post(bench, 'objects', { name: 'rounds', keys: { at: { type: 'link', params: ['devices'] } } });
  await post(bench, 'apis', { name: 'rounds', template: 'automatic-crud', object: 'rounds' });
  const round = await post(bench, '/api/v1/rounds', { at: 'gate' });
  const [{ uid }, password] = [await get(bench, 'devices/gate'), passwordOf(bench, 'gate')];

  expect(await post(bench, 'devices/gate', { name: 'door', uid: 'mine' })).toMatchObject({ id: 'door', uid });
  expect(await keptAbout(bench, 'door')).toEqual(ALL);
  expect((await get(bench, `/api/v1/rounds/${round.id}`)).at).toBe('door');
  expect((await get(bench, '/api/v1/allData?search=door')).total).toBe(3);
  expect((await bench.api.get('devices/gate')).status).toBe(404);
  await expect(mqttClient(bench, { username: 'gate', password })).rejects.toThrow(/refused/i);

  await addDevice(bench, 'gate');
  expect(await keptAbout(bench, 'gate')).toEqual(NOTHING);
  expect(await bench.api.post('devices/door', { name: 'gate' })).toMatchObject({ status: 409 });
  expect(await bench.api.post('devices/door', { name: 'Front door' })).toMatchObject({ status: 400 });
  expect(await keptAbout(bench, 'door')).toEqual(ALL);
});

test("a deleted device's past stays under its name until that is taken, and returns with it from the trash", async () => {
  await addWithPast(bench, 'well');
  await get(bench, 'devices/well/delete');
  expect((await get(bench, '/api/v1/allData?search=binId:well')).total).toBe(3);
  const [{ id }] = (await get(bench, 'trash')).items;
  await addDevice(bench, 'well');
  expect(await keptAbout(bench, 'well')).toEqual(NOTHING);
  expect((await get(bench, '/api/v1/allData?search=binId:well-deleted')).total).toBe(3);

  await post(bench, 'devicenotes', { device: 'well', text: 'Of the second' });
  await get(bench, 'devices/well/delete');
  await post(bench, `trash/${id}/restore`);
  await expect.poll(() => keptAbout(bench, 'well')).toEqual({ ...ALL, value: 0, pending: 0 });
  expect((await get(bench, 'devicenotes?search=device:well')).items).toMatchObject([{ text: 'Lid loose' }]);
});

test('a device is not renamed under a job that works for it', async () => {
  await addDevice(bench, 'busy');
  bench.esphome.behave({ hang: true });
  const build = await post(bench, 'devices/busy/build');
  expect((await bench.api.post('devices/busy', { name: 'idle' })).body.code).toBe('device_busy');
  await post(bench, `jobs/${build.id}/cancel`);
  bench.esphome.behave();
});

test('a rename that is cut short is finished at the next start', async () => {
  const first = await startBench();
  await addWithPast(first, 'pump');
  vi.spyOn(first.services.store.references, 'move').mockRejectedValue(new Error('Cut short'));
  await first.api.post('devices/pump', { name: 'motor' });
  await first.close();
  const second = await startTestCore({ dataFolder: first.dataFolder });
  expect(await keptAbout(second, 'motor')).toEqual(ALL);
  await second.close();
});

test('kits follow a rename on either side, and never merge a namesake', async () => {
  const laptop = await startLaptop();
  await addWithPast(bench, 'north');
  await addWithPast(bench, 'south');
  await importKit(laptop, await exportKit(bench, { devices: ['north', 'south'] }));
  for (const name of ['north', 'south']) await report(laptop, name, '3.5');
  await post(bench, 'devices/north', { name: 'hill' });
  await post(laptop, 'devices/south', { name: 'dale' });

  const { warnings, conflicts } = await importKit(bench, await exportKit(laptop));
  expect([warnings.join(), conflicts]).toEqual([expect.stringMatching(/south to dale.*north is now hill/), []]);
  for (const name of ['hill', 'dale'])
    expect(await keptAbout(bench, name)).toMatchObject({ rows: 6, notes: 1, passports: 1, firmware: 1 });
  expect((await bench.api.get('devices/north')).status).toBe(404);

  await addDevice(bench, 'north');
  const next = await exportKit(bench, { devices: ['hill', 'dale', 'north'] });
  expect((await sendKit(laptop, next)).body).toMatchObject({ code: 'kit_name_clash' });
  await importKit(laptop, await exportKit(bench, { devices: ['hill', 'dale'] }));
  await importKit(laptop, next);
  expect([(await keptAbout(laptop, 'hill')).rows, await keptAbout(laptop, 'north')]).toEqual([3, NOTHING]);
  await laptop.close();
});
