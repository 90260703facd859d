import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectNatively } from '@core/features/links';
import { buildOf } from '../support/builds';
import { APP_FOLDER, startTestCore } from '../support/core';
import { folderOf, writeFiles } from '../support/folders';
import { exportKit, get, importKit, post, startBench, startLaptop } from '../support/kits';
import { adminClient, deviceClient, stateOf, uidOf } from '../support/mqtt';
import { AIR, airIs, judge, keyOf, nativeBoards, PUMP } from '../support/native-boards';
import { receiveUpdate } from '../support/ota-device';
import { userIn } from '../support/roles';

// The boards here are simulated. Real firmware is checked in twin-entities.test.ts.

let core;
let boards;
beforeAll(async () => {
  boards = nativeBoards();
  core = await startLaptop();
});
afterAll(() => Promise.all([core.close(), boards.close()]));

const SOON = { interval: 20 };
const state = (name, of = core) => expect.poll(() => stateOf(of, name), SOON);
const problem = (code) => ({ native: { problem: { code } } });
const reading = (text) => ({ presence: 'online', values: { 'sensor/air/state': { text } } });
const act = (name, path, value) =>
  core.api.post(`devices/${name}/subsystems/${path.replace(' ', '/actions/')}`, { value });
const changeLink = (name, body = {}, of = core) => post(of, `devices/${name}/native-link`, body);
const pumped = (board) => board.heard.map(([, { state = false }]) => state);

async function adopted(name, options = {}, of = core) {
  const board = await boards.add(name, options);
  const device = await post(of, 'fleet/adopt', { address: board.address, key: options.key });
  return Object.assign(board, { device });
}

const fileFor = (name, port, { api = '', more = '', esphome = '', address = '127.0.0.1' } = {}) =>
  `esphome:\n  name: ${name}\n${esphome}esp32:\n  board: esp32dev\nwifi:\n  ssid: weir\n${address && `  use_address: ${address}\n`}api:\n  port: ${port}\n${api}${more}`;
const ENCRYPTED = '  encryption:\n    key: !secret api_key\n';

async function link(name, files, of = core) {
  const path = folderOf(files);
  await post(of, 'folders', { name, path });
  return path;
}

describe('an adopted board', () => {
  test('is a device with subsystems, history and a log, mirrored on the usual topics', async () => {
    const client = await adminClient(core);
    await client.subscribeAsync('poolpump/#');
    const board = await adopted('pool-pump');
    expect(board.device).toMatchObject({ name: 'poolpump', hostname: 'pool-pump', deviceDefinition: '' });
    expect(await stateOf(core, 'poolpump')).toMatchObject({
      presence: 'online',
      ip: '127.0.0.1',
      subsystems: [{ name: 'air', monitors: [{ endpoint: 'sensor/air/state' }] }, { name: 'pump' }],
      native: { state: 'connected', encrypted: false, board: { mac: board.mac, esphome: '2025.8.1' } },
    });
    await state('poolpump').toMatchObject(reading('19.2'));
    await board.send(airIs(21), ['SubscribeLogsResponse', { message: btoa('[D] pumping') }]);
    await expect
      .poll(() => client.received)
      .toEqual(
        expect.arrayContaining([
          'poolpump/status online',
          'poolpump/sensor/air/state 19.2',
          'poolpump/sensor/air/state 21.0',
          'poolpump/debug [D] pumping',
        ]),
      );
    expect((await core.api.get('devices/poolpump/history')).text).toContain('19.2');
    expect(await get(core, 'devices/poolpump/log')).toMatchObject([{ text: '[D] pumping' }]);

    await act('poolpump', 'pump switch', true);
    await state('poolpump').toMatchObject({ values: { 'switch/pump/state': { text: 'ON' } } });
    await client.publishAsync('poolpump/switch/pump/command', 'TOGGLE', { retain: true, qos: 1 });
    await expect.poll(() => pumped(board)).toEqual([true, false]);

    await board.stop();
    await state('poolpump').toMatchObject({ presence: 'offline', subsystems: [{}, {}], ...problem('unreachable') });
    expect((await act('poolpump', 'pump switch', true)).body.code).toBe('device_offline');
    await board.start({ states: [airIs(5)] });
    await state('poolpump').toMatchObject(reading('5.0'));
    await act('poolpump', 'pump switch', false);
    await expect
      .poll(() => pumped(board), { message: 'The retained toggle is not replayed' })
      .toEqual([true, false, false]);
    expect((await post(core, 'fleet/adopt', { address: board.address })).name).toBe('poolpump');
    await state('poolpump').toMatchObject(reading('5.0'));
    await expect.poll(board.clients).toBe(1);
  });

  test('says that it has no file wherever one is needed, and no other device may lack one', async () => {
    await adopted('fileless');
    for (const call of [
      core.api.get('devices/fileless/yaml'),
      core.api.get('devices/fileless/diff'),
      core.api.post('devices/fileless/build'),
      core.api.post('devices/fileless/simulation', {}),
    ])
      expect(await call).toMatchObject({ status: 409, text: expect.stringContaining('no file yet') });
    await post(core, 'ota', { devices: ['fileless'] });
    await expect.poll(async () => (await get(core, 'ota'))[0].message).toContain('no file yet');
    expect(await post(core, 'devices/fileless', { tags: ['roof'] })).toMatchObject({ tags: ['roof'] });
    for (const body of [{ name: 'bare' }, { name: 'bare', deviceDefinition: '' }])
      expect((await core.api.post('devices', body)).body.fieldErrors).toEqual({ deviceDefinition: ['Required'] });
  });

  test('follows a rename, and is let go when it is deleted', async () => {
    const board = await adopted('shed');
    await post(core, 'devices/shed', { name: 'hut' });
    await state('hut').toMatchObject({ native: { state: 'connected' } });
    await board.send(airIs(3));
    await state('hut').toMatchObject(reading('3.0'));
    await post(core, 'devices/hut/delete');
    await expect.poll(board.clients).toBe(0);
  });

  test('is whole after a restart with its board off, and a kit takes it along without connecting', async () => {
    const first = await startLaptop();
    const board = await adopted('far-field', { key: keyOf(4) }, first);
    await state('farfield', first).toMatchObject(reading('19.2'));
    const kit = await exportKit(first, { devices: ['farfield'] });
    await Promise.all([first.close(), board.stop()]);
    const second = await startTestCore({ dataFolder: first.dataFolder });
    onTestFinished(() => second.close());
    expect(await stateOf(second, 'farfield')).toMatchObject({
      ...reading('19.2'),
      presence: 'offline',
      subsystems: [{}, {}],
    });
    await board.start();
    await state('farfield', second).toMatchObject({ presence: 'online' });

    await importKit(core, kit);
    await state('farfield').toMatchObject(problem('address_not_allowed'));
    expect(await board.clients()).toBe(1);
    expect((await core.api.post('devices/farfield/native-link', { allowAddress: '127.0.0.1:1' })).status).toBe(409);
    await changeLink('farfield', { allowAddress: board.address });
    await state('farfield').toMatchObject(reading('19.2'));
  });

  test('that sleeps shows as asleep, and gets a waiting command once when it wakes', async () => {
    const board = await adopted('dozer', { info: { hasDeepSleep: true } });
    await board.stop();
    await state('dozer').toMatchObject({ presence: 'asleep' });
    expect((await act('dozer', 'pump toggle')).data.status).toBe('pending');
    expect((await stateOf(core, 'dozer')).native.problem).toBeUndefined();
    await board.start({ states: [['SwitchStateResponse', { key: 2, state: true }]] });
    await expect.poll(() => pumped(board)).toEqual([false]);
    expect((await stateOf(core, 'dozer')).pending).toEqual([]);
  });

  test('that is on our broker too is heard and commanded there alone', async () => {
    const board = await adopted('both');
    await state('both').toMatchObject(reading('19.2'));
    const own = await deviceClient(core, 'both');
    await own.subscribeAsync('both/switch/pump/command');
    await board.send(airIs(77));
    await act('both', 'pump switch', true);
    await expect.poll(() => own.received).toEqual(['both/switch/pump/command ON']);
    await state('both').toMatchObject({ ...reading('19.2'), native: { state: 'standby' } });
    await own.endAsync();
    await state('both').toMatchObject({ presence: 'online', native: { state: 'connected' } });
    expect(board.heard).toEqual([]);
  });
});

describe('keys and boards', () => {
  test('aioesphomeapi accepts the encrypted responder, and refuses it where we do', async () => {
    const [locked, open] = [await boards.add('locked', { key: keyOf(1) }), await boards.add('open')];
    const cases = [
      [locked, undefined, 'RequiresEncryptionAPIError', 'key_needed'],
      [locked, keyOf(2), 'InvalidEncryptionKeyAPIError', 'wrong_key'],
      [open, keyOf(1), 'EncryptionPlaintextAPIError', 'not_encrypted'],
    ];
    for (const [{ port, address }, key, refusal, code] of cases) {
      expect(await judge(port, key)).toEqual({ refusal });
      expect(await core.api.post('fleet/adopt', { address, key })).toMatchObject({ status: 400, body: { code } });
    }
    expect((await judge(locked.port, keyOf(1))).entities[0]).toMatchObject({ name: 'Air', state: { state: 19.25 } });
    await post(core, 'fleet/adopt', { address: locked.address, key: keyOf(1) });
    await state('locked').toMatchObject({ ...reading('19.2'), native: { encrypted: true } });
    await act('locked', 'pump switch', true);
    await expect.poll(() => pumped(locked)).toEqual([true]);
  });

  test('a key is a secret, and only admins adopt or change a link', async () => {
    const board = await adopted('vault', { key: keyOf(9) });
    await board.send(['SubscribeLogsResponse', { message: btoa(`key ${keyOf(9)}`) }]);
    await expect.poll(() => get(core, 'devices/vault/log')).toHaveLength(1);
    await core.services.events.flush();
    const technician = await userIn(core, 'technician');
    const seen = ['devices', 'events?all=1', 'devices/vault/log', 'devices/vault/state'].map((path) =>
      core.api.get(path),
    );
    for (const { text } of await Promise.all([...seen, technician.get('devices/vault')]))
      expect(text).not.toContain(keyOf(9));
    for (const [path, body] of [
      ['fleet/adopt', { address: board.address }],
      ['devices/vault/native-link', {}],
      ['devices/vault', { apiAddress: '127.0.0.1:1' }],
      ['devices/vault', { apiKey: keyOf(1) }],
    ])
      expect((await technician.post(path, body)).status).toBe(403);
    expect((await technician.post('devices/vault', { location: 'Cellar' })).status).toBe(200);
  });

  test('a new key, a lost key and another MAC each get their own message, and can be mended', async () => {
    const board = await adopted('gate', { key: keyOf(1) });
    await board.restart({ key: keyOf(2) });
    await state('gate').toMatchObject(problem('wrong_key'));
    await changeLink('gate', { key: keyOf(2) });
    await state('gate').toMatchObject({ presence: 'online' });
    await board.restart({ key: null });
    await state('gate').toMatchObject({ presence: 'offline', ...problem('not_encrypted') });
    expect((await core.api.post('fleet/adopt', { address: board.address })).body.code).toBe('not_encrypted');

    const mac = '02:AA:BB:CC:DD:EE';
    await board.restart({ key: keyOf(3), mac, states: [airIs(1)] });
    await changeLink('gate');
    await state('gate').toMatchObject({ native: { problem: { code: 'other_board', mac } } });
    await changeLink('gate', { key: keyOf(3) });
    await state('gate').toMatchObject({ ...reading('19.2'), presence: 'offline', ...problem('other_board') });
    expect((await get(core, 'devices?search=name:gate')).items[0].linkProblem).toContain(`${mac}, not ${board.mac}`);
    expect((await core.api.post('fleet/adopt', { address: board.address, key: keyOf(3) })).status).toBe(409);
    await changeLink('gate', { acceptMac: mac });
    await state('gate').toMatchObject(reading('1.0'));
  });

  test('the cipher that Electron needs speaks to it too', async () => {
    const { port } = await boards.add('desktop', { key: keyOf(5) });
    const { switchToJavaScriptCipher } = await import('@core/features/links/native/runtime-gaps');
    const { prototype } = (await import('esphome-client')).CipherState;
    const { EncryptWithAd, DecryptWithAd } = prototype;
    onTestFinished(() => void Object.assign(prototype, { EncryptWithAd, DecryptWithAd }));
    await switchToJavaScriptCipher();
    const connection = await connectNatively({ address: `127.0.0.1:${port}`, key: keyOf(5) });
    expect(connection.board.name).toBe('desktop');
    await connection.close();
  });
});

describe('what a board sends', () => {
  test('names that are empty, odd or the same give distinct, safe topics, and commands reach the right one', async () => {
    const named = (key, name, more) => ['ListEntitiesSwitchResponse', { key, name, ...more }];
    const board = await adopted('odd', {
      info: { friendlyName: 'Odd one', devices: [{ deviceId: 7, name: 'Left' }] },
      entities: [
        named(1, ''),
        named(2, 'Pump', { deviceId: 7 }),
        named(2, 'Pump'),
        named(3, 'a/+/#'),
        named(4, 'status'),
        named(5, 'é'),
        named(6, 'ü'),
        named(7, 'Old', { objectId: '../debug' }),
        ['ListEntitiesSensorResponse', { key: 8, name: 'Level' }],
        ['ListEntitiesTextSensorResponse', { key: 8, name: 'Level' }],
        ['ListEntitiesCameraResponse', { key: 9, name: 'Eye' }],
        ...Array.from({ length: 300 }, (_, at) => ['ListEntitiesButtonResponse', { key: 100 + at, name: `B${at}` }]),
      ],
    });
    const { subsystems } = await stateOf(core, 'odd');
    expect(subsystems).toHaveLength(311);
    expect(subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => endpoint))).toEqual([
      ...['odd_one', 'left_pump', 'pump', 'a____', 'status', '__', '___2', '___debug'].map(
        (id) => `switch/${id}/state`,
      ),
      'sensor/level/state',
      'sensor/level_2/state',
    ]);
    expect(subsystems[10]).toMatchObject({ type: 'camera', problem: expect.stringContaining('cannot show') });
    await act('odd', 'left_pump switch', true);
    await state('odd').toMatchObject({ values: { 'switch/left_pump/state': { text: 'ON' } } });
    expect((await stateOf(core, 'odd')).values['switch/pump/state'].text).toBe('OFF');
    expect(board.heard).toEqual([['SwitchCommandRequest', { key: 2, state: true, deviceId: 7 }]]);
  });

  test.each([
    ['a frame that is too long', '00ffff7f19', 1, 'exceeds'],
    ['a message that is cut short', '0002190d01', 1, 'FIXED32'],
    ['something else', Buffer.from('HTTP/1.1 400').toString('hex'), 1, 'indicator'],
    ['a flood', '000008', 60_000, 'messages a second'],
  ])('%s ends the connection with its cause', async (_what, hex, times, cause) => {
    const board = await boards.add('noisy');
    const connection = await connectNatively(board);
    const heard = [];
    connection.listen((...message) => heard.push(message));
    await board.write('0000e707');
    await board.send(['SensorStateResponse', { key: 99, state: 1 }], airIs(8));
    await expect
      .poll(() => heard.at(-1), { ...SOON, message: 'What is unknown is passed over' })
      .toEqual(['sensor/air/state', '8.0']);
    await board.write(hex, times);
    expect(await connection.ended).toMatchObject({ code: 'bad_data', message: expect.stringContaining(cause) });
  });

  test.each([
    [{ entities: Array.from({ length: 2001 }, (_, key) => [PUMP[0], { key }]) }, 'more than 2000 entities'],
    [{ info: { name: '../x' } }, 'no valid name'],
    [{ mac: 'none' }, 'no valid MAC'],
  ])('a board is refused for its listing (%#)', async (options, cause) => {
    const { address } = await boards.add('refused', options);
    expect(await core.api.post('fleet/adopt', { address })).toMatchObject({
      status: 400,
      text: expect.stringContaining(cause),
    });
  });

  test('a quiet board is pinged and kept, and a silent one is given up', async () => {
    const board = await boards.add('quiet');
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const connection = await connectNatively(board);
    const heard = [];
    connection.listen((_endpoint, payload) => heard.push(payload));
    await vi.advanceTimersByTimeAsync(25_000);
    // The board answers in order, so the pings' answers come before this one.
    connection.entities.obey('switch/pump/command', 'ON');
    while (!heard.includes('ON')) await board.change();
    await board.change({ mute: true });
    await vi.advanceTimersByTimeAsync(25_000);
    expect(await Promise.race([connection.ended, 'open'])).toBe('open');
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await connection.ended).toMatchObject({ code: 'silent' });
  });
});

describe('a linked file', () => {
  test('makes one device with the board that was adopted first, which keeps its history and key', async () => {
    const board = await adopted('early-bird', { key: keyOf(6) });
    await state('earlybird').toMatchObject(reading('19.2'));
    const uid = uidOf(core, 'earlybird');
    await link('early', { 'early-bird.yaml': fileFor('early-bird', 1) });
    expect((await get(core, 'devices?search=hostname:early-bird')).items).toMatchObject([
      { name: 'earlybird', deviceDefinition: 'early-bird' },
    ]);
    expect(uidOf(core, 'earlybird')).toBe(uid);
    await board.restart({ states: [airIs(2)] });
    await state('earlybird').toMatchObject({ ...reading('2.0'), profile: { state: 'ready' } });
    expect((await core.api.get('devices/earlybird/history')).text).toContain('19.2');
    expect((await get(core, 'devices/earlybird/yaml')).yaml).toContain('name: early-bird');
  });

  test('is connected by itself, and the board is still reached between an edit and its update', async () => {
    const board = await boards.add('porch-light', { key: keyOf(1) });
    const file = (port) => fileFor('porch-light', port, { api: ENCRYPTED });
    const path = await link('porch', { 'porch.yaml': file(board.port), 'secrets.yaml': `api_key: "${keyOf(1)}"\n` });
    await state('porchlight').toMatchObject({ ...reading('19.2'), native: { encrypted: true, isBehindFile: false } });

    const updated = await boards.add('porch-light', { key: keyOf(2), mac: board.mac, states: [airIs(7)] });
    await updated.stop();
    writeFiles(path, { 'porch.yaml': file(updated.port), 'secrets.yaml': `api_key: "${keyOf(2)}"\n` });
    await state('porchlight').toMatchObject({ native: { isBehindFile: true } });
    await board.restart({ states: [airIs(6)] });
    await state('porchlight').toMatchObject(reading('6.0'));
    await Promise.all([board.stop(), updated.start()]);
    await state('porchlight').toMatchObject({ ...reading('7.0'), native: { isBehindFile: false } });
    expect((await post(core, 'fleet/adopt', { address: updated.address, key: keyOf(2) })).name).toBe('porchlight');
  });

  test('is never tried unencrypted if it has a key, nor taken for the board of another name', async () => {
    const [plain, other] = [await boards.add('plain'), await boards.add('stranger')];
    await link('mixed', {
      'plain.yaml': fileFor('plain', plain.port, { api: ENCRYPTED }),
      'keyless.yaml': fileFor('keyless', plain.port, { api: ENCRYPTED.replace('api_key', 'absent') }),
      'moved.yaml': fileFor('moved', other.port),
      'secrets.yaml': `api_key: "${keyOf(1)}"\n`,
    });
    await state('plain').toMatchObject(problem('not_encrypted'));
    await state('keyless').toMatchObject(problem('key_needed'));
    await state('moved').toMatchObject({
      native: { problem: { message: expect.stringContaining('stranger, not moved') } },
    });
  });

  test('with name_add_mac_suffix takes each board as a further device', async () => {
    await link('plugs', {
      'plug.yaml': fileFor('plug', 6053, { esphome: '  name_add_mac_suffix: true\n', address: '' }),
    });
    await state('plug').toMatchObject(problem('no_address'));
    expect((await adopted('plug-a1b2c3')).device).toMatchObject({ name: 'pluga1b2c3', deviceDefinition: 'plug' });
    expect((await adopted('lamp-a1b2c3')).device.deviceDefinition).toBe('');
  });

  test('gives the password and port of an update, which the link confirms; in a kit its address waits for an admin', async () => {
    const bench = await startBench();
    onTestFinished(() => bench.close());
    const board = await boards.add('cellar-fan');
    const ota = createServer(async (socket) => {
      await receiveUpdate(socket, 'its-own-password');
      const [{ configurationVersion, buildId }] = (await get(bench, 'firmwares?search=device:cellarfan')).items;
      await board.restart({
        entities: [AIR, ['ListEntitiesTextSensorResponse', { key: 3, name: 'Wirebench firmware' }]],
        states: [['TextSensorStateResponse', { key: 3, state: `${configurationVersion} ${buildId}` }]],
      });
    });
    await once(ota.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void ota.close());
    const more = `ota:\n  - platform: esphome\n    password: its-own-password\n    port: ${ota.address().port}\n`;
    await link('cellar', { 'fan.yaml': fileFor('cellar-fan', board.port, { more }) }, bench);
    await state('cellarfan', bench).toMatchObject({ presence: 'online', firmware: 'unknown' });
    // With no ESPHome to send it, Wirebench's own client does.
    const { firmware } = await buildOf(bench.api, 'cellarfan');
    await post(bench, 'settings/esphome', { program: `${APP_FOLDER}/none` });
    await post(bench, 'ota', { devices: ['cellarfan'], firmware });
    await expect
      .poll(() => get(bench, 'ota'), SOON)
      .toMatchObject([{ state: 'done', message: expect.stringContaining('It reports version') }]);
    expect(await stateOf(bench, 'cellarfan')).toMatchObject({ firmware: 'current', subsystems: [{ name: 'air' }] });

    await importKit(core, await exportKit(bench, { devices: ['cellarfan'] }));
    await state('cellarfan').toMatchObject(problem('address_not_allowed'));
    expect(await board.clients()).toBe(1);
    await changeLink('cellarfan', { allowAddress: board.address });
    await state('cellarfan').toMatchObject({ presence: 'online' });

    await board.restart({ entities: [AIR], states: [], info: { compilationTime: 'later' } });
    await expect
      .poll(async () => (await stateOf(bench, 'cellarfan')).version, { message: 'Flashed by other means' })
      .toBeUndefined();
  });
});
