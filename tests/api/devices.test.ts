import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';
import { addDevice, deviceClient, passwordOf, stateOf, uidOf } from '../support/mqtt';

const QOS1 = { qos: 1 };
let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

test.each([
  [{ name: 'Bin-1' }, 'name', 'Only lower case chars or numbers'],
  [{ name: 'firmware' }, 'name', 'reserved'],
  [{ name: 'x'.repeat(32) }, 'name', 'At most 31'],
  [{ deviceDefinition: 'absent' }, 'deviceDefinition', 'There is no'],
  [{ substitutions: { night_mode_start: '25:00:00' } }, 'substitutions.night_mode_start', 'Must be in HH:MM:SS format'],
  [{ substitutions: { top_door_max_time: 'soon' } }, 'substitutions.top_door_max_time', 'Must be a time'],
  [{ substitutions: { own: 5 } }, 'substitutions.own', 'Must be text'],
  [
    { substitutions: { modes: { eco: { minimum_battery_level: 101 } } } },
    'substitutions.modes.eco.minimum_battery_level',
    '100',
  ],
])('a device with %o is refused at %s', async (fields, path, message) => {
  const { status, body } = await core.api.post('devices', { name: 'bad', deviceDefinition: 'demo', ...fields });
  expect([status, body.fieldErrors[path][0]]).toEqual([400, expect.stringContaining(message)]);
});

test('a new device gets the defaults and a password of its own, which stays out of lists, events and YAML', async () => {
  await addDevice(core, 'fresh', {
    mqttPassword: 'chosen',
    substitutions: { modes: { eco: { pressing_currents: [{}] } } },
  });
  expect((await core.api.get('devices/fresh')).data).toMatchObject({
    otaEnabled: false,
    presence: 'offline',
    substitutions: {
      num_openings_to_press: '200',
      apn: 'em',
      top_door_max_time: '50min',
      front_door_max_time: '15min',
      waste_door_max_time: '15min',
      waste_door_minimum_opening_time: '0.2s',
      encoder_max_value: '380',
      volumetric_press_threshold: '350',
      night_mode_start: '22:00:00',
      night_mode_end: '08:00:00',
      modes: {
        eco: {
          max_pressings_per_day: -1,
          keep_alives_per_day: 16,
          minimum_battery_level: 80,
          pressing_currents: [{ current_hold_down: 4, current_hold_count_down: 1000, current_fail: 45 }],
        },
      },
    },
  });
  const password = passwordOf(core, 'fresh');
  expect(password).toMatch(/^[0-9a-f]{32}$/);
  expect(password).not.toBe(passwordOf(core, 'demo'));
  await core.api.post('devices/fresh', { machineName: 'M-1' });
  await core.services.events.flush();
  const { yaml, secrets } = (await core.api.get('devices/fresh/yaml')).data;
  expect(secrets).toContain(password);
  expect(yaml + (await core.api.get('devices')).text + (await core.api.get('events')).text).not.toContain(password);
});

test('a note names its author, who cannot be changed, and needs a device', async () => {
  const { data: note } = await core.api.post('devicenotes', {
    device: 'demo',
    text: 'Lid loose',
    user: 'someone else',
  });
  const { data: edited } = await core.api.post(`devicenotes/${note.id}`, { text: 'Lid fixed', user: 'someone else' });
  expect(edited).toMatchObject({ text: 'Lid fixed', user: 'admin@example.com' });
  expect((await core.api.post('devicenotes', { device: 'absent', text: 'x' })).body.error).toContain(
    'no device "absent"',
  );
});

test('many devices are created at once, or none if a name is taken', async () => {
  const batch = { deviceDefinition: 'demo', prefix: 'lot', count: 3, start: 9 };
  expect((await core.api.post('fleet/devices', batch)).data.names).toEqual(['lot009', 'lot010', 'lot011']);
  expect(await core.api.post('fleet/devices', { ...batch, start: 7 })).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining('lot009') },
  });
  expect((await core.api.get('devices?search=lot0')).data.total).toBe(3);
});

test('a device is outdated once its configuration changes, and the diff shows how', async () => {
  await addDevice(core, 'drift');
  const { version, yaml } = (await core.api.get('devices/drift/yaml')).data;
  await (await deviceClient(core, 'drift')).publishAsync('drift/version', version, QOS1);
  expect((await stateOf(core, 'drift')).firmware).toBe('current');

  const { config } = (await core.api.get('devicedefinitions/demo')).data;
  config.components.find(({ type }) => type === 'relay').params.pin = 27;
  config.components.find(({ type }) => type === 'wifi').params.password = 'another-password';
  await core.api.post('devicedefinitions/demo', { config });
  expect((await core.api.get('devices?search=firmware:outdated')).data.items).toMatchObject([{ name: 'drift' }]);
  const { data, text } = await core.api.get('devices/drift/diff');
  expect(data).toMatchObject({
    runningYaml: yaml,
    currentYaml: expect.stringContaining('GPIO27'),
    otherChanges: [expect.stringContaining('wifi')],
  });
  expect(text).not.toContain('another-password');
});

test('an action with an unknown name or an unfit value is refused with the choices', async () => {
  expect((await core.api.post('devices/demo/subsystems/relay/actions/explode')).body.error).toContain('switch, toggle');
  expect((await core.api.post('devices/demo/subsystems/relay/actions/switch', { value: 'half' })).body.error).toContain(
    'ON, OFF',
  );
});

test('a real board stops its virtual stand-in, and cannot be simulated while online', async () => {
  await addDevice(core, 'twin');
  await core.api.post('devices/twin/simulation');
  await expect.poll(async () => (await stateOf(core, 'twin')).lastKeepAlive).toBeDefined();
  const board = await deviceClient(core, 'twin');
  await board.publishAsync('twin/status', 'online', QOS1);
  await board.publishAsync('esphome/discover/twin', '{"ip":"192.0.2.7"}', QOS1);
  await expect.poll(async () => (await core.api.get('devices/twin/simulation')).data.running).toBe(false);
  expect(await stateOf(core, 'twin')).toMatchObject({ presence: 'online', simulated: false, ip: '192.0.2.7' });
  expect(await stateOf(core, 'twin')).not.toHaveProperty('battery');
  expect((await core.api.post('devices/twin/simulation')).status).toBe(409);
});

test('exports state their zone, name the machine, hold no formula, and say when there is nothing', async () => {
  await addDevice(core, 'sheet', { machineName: '=M1' });
  const { lectures, allData } = core.features.telemetry.logs;
  const ts = Date.parse('2031-07-01T10:20:30Z');
  await lectures.append({ ts, binId: uidOf(core, 'sheet'), data: { voltage: [12.5], fw_version: '@v' } });
  for (const [offset, value] of [
    [0, '=1+1'],
    [1000, -5],
    [2000, 'a,"b"\nc'],
  ]) {
    await allData.append({ ts: ts + offset, binId: uidOf(core, 'sheet'), data: { topic: 'sheet/x', value } });
  }
  const csv = async (path) => parse((await core.api.get(`telemetry/${path}`)).bytes, { bom: true, columns: true });

  expect(await csv('keepalives?device=sheet&timeZone=Asia/Kolkata')).toMatchObject([
    { date: '2031-07-01 15:50:30', time_zone: 'Asia/Kolkata', machine: "'=M1", voltage: '[12.5]', fw_version: "'@v" },
  ]);
  expect((await csv('alldata?device=sheet')).map(({ value }) => value)).toEqual(["'=1+1", '-5', 'a,"b"\nc']);
  expect((await core.api.get(`telemetry/raw?format=json&from=2031-07-01T12:20:31+02:00&to=${ts + 1000}`)).body).toEqual(
    [
      {
        date: '2031-07-01 10:20:31',
        time_zone: 'UTC',
        device: 'sheet',
        machine: '=M1',
        ts: ts + 1000,
        topic: 'sheet/x',
        payload: '-5',
        simulated: false,
        iso_time: '2031-07-01T10:20:31.000+00:00',
      },
    ],
  );
  expect(await core.api.get('telemetry/alldata?device=lot009')).toMatchObject({
    status: 404,
    body: { error: 'No data found' },
  });
  expect((await core.api.get('telemetry/raw?timeZone=Mars')).body.error).toContain('time zone');
  expect((await core.api.get('telemetry/raw?from=2031-07-01 10:00')).body.error).toContain('with its zone');
  expect((await core.anonymous.get('/api/v1/allData')).status).toBe(401);
});

test('an export goes past the 100,000 rows of a page, and a chart keeps the extremes', async () => {
  await addDevice(core, 'long');
  const { allData } = core.features.telemetry.logs;
  const rowAt = (ts) => ({ ts, binId: uidOf(core, 'long'), data: { topic: 'long/t', value: ts === 777 ? 99 : 1 } });
  await Promise.all(Array.from({ length: 100_001 }, (_, ts) => allData.append(rowAt(ts))));
  expect((await core.api.get('telemetry/alldata?device=long&format=json')).body).toHaveLength(100_001);
  expect((await core.api.get('/api/v1/allData?all=1')).status).toBe(413);
  expect((await core.api.get('devices/long/history?from=0&to=999&points=2')).data.t).toMatchObject([
    { min: 1, max: 1 },
    { min: 1, max: 99 },
  ]);
});
