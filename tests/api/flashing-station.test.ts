import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { nodeCodecs } from '@core/serial/node-codecs';
import { tallyOf } from '@shared/flasher/batch-tally';
import { BenchApi } from '@shared/flasher/bench-api';
import { Station } from '@shared/flasher/station';
import { isBusy } from '@shared/flasher/station-contract';
import { SimulatedBoard } from '@simulator/board/board';
import { boardPort } from '@simulator/board/board-port';
import { sampleImage } from '@simulator/board/sample-image';
import { holds, MiB } from '../support/boards';
import { buildOf } from '../support/builds';
import { ADMIN, startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { deviceClient } from '../support/mqtt';

let core, api, esphome;
const built = {};
beforeAll(async () => {
  core = await startTestCore();
  api = core.api;
  esphome = esphomeDouble();
  await api.post('settings/esphome', { program: esphome.program });
  await api.post('devices', { name: 'second', deviceDefinition: 'demo', otaEnabled: true });
  for (const device of ['demo', 'second']) built[device] = (await buildOf(api, device)).firmware;
});
afterAll(() => core.close());

let demo;
const publish = (topic, payload, options) => demo.publishAsync(topic, payload, { qos: 1, ...options });
const versionOf = (device) => core.features.devices.configurationOf(device).version;
const esp32 = (options) => new SimulatedBoard({ chip: 'ESP32', flashSize: MiB, ...options });

/** A station with these boards on the ports `simulated:0` and up. */
function bench(...boards) {
  const events = [];
  const ports = boards.map((board, index) => boardPort(String(index), board));
  const station = new Station({
    portSources: [async () => ports],
    codecs: nodeCodecs,
    emit: (event) => events.push(event),
    untilJobEnds: (id) => core.features.jobs.untilEnded(id),
  });
  onTestFinished(() => station.close());
  const send = (request) => station.handle({ port: 'simulated:0', ...request }, new BenchApi(core.url, api.token));
  const job = (port = 'simulated:0') => events.findLast((event) => event.job?.port === port).job;
  async function ended(port) {
    await expect.poll(() => isBusy(job(port))).toBe(false);
    return job(port);
  }
  const flash = (request) => send({ type: 'flash', ...request }).then(() => ended(request.port));
  return { events, ports, send, job, ended, flash };
}

describe('the station', () => {
  test("a flash is logged, ties the board to its device, and another device's asks first", async () => {
    const board = esp32();
    const { flash, send, job, ended } = bench(board);
    const { record } = await flash({ firmware: built.demo });
    expect(holds(board, esphome.images.ESP32)).toBe(true);
    expect((await api.get(`flashes/${record}`)).data).toMatchObject({
      user: ADMIN.username,
      mac: board.mac,
      device: 'demo',
      firmware: built.demo,
      result: 'written',
      simulated: true,
    });
    expect((await flash({ firmware: built.demo })).state).toBe('finished');

    for (const [proceed, state, owner] of [
      [false, 'error', 'demo'],
      [true, 'finished', 'second'],
    ]) {
      await send({ type: 'flash', firmware: built.second });
      await expect.poll(() => job().owner).toBe('demo');
      await send({ type: 'answer', proceed });
      expect((await ended()).state).toBe(state);
      expect((await api.get(`passports/${board.mac}`)).data.device).toBe(owner);
    }
    expect((await api.post(`flashes/${record}`, { result: 'failed' })).status).toBeGreaterThanOrEqual(400);
  });

  test('a flash that waits for its user is cancelled from the list of jobs, and one with no firmware builds first', async () => {
    const board = esp32();
    const { flash, send, job, ended } = bench(board);
    const { id } = await flash({ device: 'demo' });
    expect((await api.get(`flashes/${id}`)).data).toMatchObject({ firmware: built.demo, result: 'written' });
    await send({ type: 'flash', firmware: built.second });
    await expect.poll(() => job().owner).toBe('demo');
    await api.post(`jobs/${job().id}/cancel`);
    expect((await ended()).failure.code).toBe('cancelled');
    expect((await api.get(`jobs/${job().id}`)).data).toMatchObject({ state: 'cancelled', device: 'second' });
  });

  test('a backup goes back as it came', async () => {
    const board = esp32();
    board.memory.bytes.set(sampleImage('ESP32', 0x30000, 'the original').subarray(0, 0x28000));
    const original = Buffer.from(board.memory.bytes);
    const { flash } = bench(board);
    const { backup } = await flash({ firmware: built.demo, backup: true, eraseAll: true });
    expect(holds(board, original)).toBe(false);
    await flash({ firmware: backup, device: 'demo' });
    expect(holds(board, original)).toBe(true);
  });

  test('one failure in a batch stops no other, and the report exports as CSV', async () => {
    const { flash } = bench(esp32(), esp32({ faults: ['unplug'] }), new SimulatedBoard({ chip: 'ESP8266' }));
    const jobs = await Promise.all(
      [0, 1, 2].map((index) => flash({ port: `simulated:${index}`, firmware: built.demo, batch: 'b1' })),
    );
    expect(jobs.map(({ failure }) => failure?.code)).toEqual([undefined, 'write_failed', 'not_supported']);
    const { text } = await api.get('records/flashes/export?search=batch:b1');
    expect(text.trim().split('\n')).toHaveLength(4);
    expect(text).toContain('Your ESP8266 board is not supported.');
  });

  test("a retry has its number in the report, and the flasher's warnings are there too", async () => {
    const { flash } = bench(esp32({ faults: ['unplug', 'noise'] }));
    await api.post('flashes', {
      result: 'failed',
      error: 'Not built.',
      device: 'second',
      port: 'simulated:0',
      seconds: 1,
      batch: 'b2',
    });
    for (const state of ['error', 'finished'])
      expect((await flash({ firmware: built.second, batch: 'b2' })).state).toBe(state);
    const { items } = (await api.get('flashes?search=batch:b2')).data;
    expect(items.map(({ attempt, result }) => [attempt, result])).toEqual([
      [3, 'written'],
      [2, 'failed'],
      [1, 'failed'],
    ]);
    expect(tallyOf(items)).toBe('1 written but not checked');
    expect((await api.get('records/flashes/export?search=batch:b2')).text).toContain('Stepped down to 460800 baud');
  });

  test('erasing alone asks first, blanks the flash, frees the board and is logged', async () => {
    const board = esp32();
    const { flash, send, job, ended } = bench(board);
    await flash({ firmware: built.demo });
    await send({ type: 'erase' });
    await expect.poll(() => job().owner).toBe('demo');
    await send({ type: 'answer', proceed: true });
    const { record } = await ended();
    expect(holds(board, Buffer.alloc(MiB, 0xff))).toBe(true);
    expect((await api.get(`passports/${board.mac}`)).status).toBe(404);
    expect((await api.get(`flashes/${record}`)).data).toMatchObject({ result: 'erased', mac: board.mac });
  });

  test('each backup has its own row, and firmware can be renamed but not otherwise changed', async () => {
    const { send, ended } = bench(esp32());
    const backUp = async () => (await send({ type: 'back-up' }).then(() => ended())).backup;
    const [first, second] = [await backUp(), await backUp()];
    expect(second).not.toBe(first);
    const { data } = await api.post(`firmwares/${first}`, { name: 'As delivered', source: 'build' });
    expect(data).toMatchObject({ name: 'As delivered', source: 'backup' });
  });

  test.each([
    ['cdc', { usbVendorId: 0x303a, usbProductId: 0x0002 }],
    ['uart', { usbVendorId: 0x10c4, usbProductId: 0xea60 }],
  ])("a manifest's %s build goes to the port that it is for", async (wanted, ids) => {
    const image = (type) => sampleImage('ESP32-S2', 0x20000, type);
    const [builds, parts] = [[], []];
    for (const path of ['cdc', 'uart']) {
      builds.push({ chipFamily: 'ESP32-S2', serialType: path, parts: [{ path, offset: 0 }] });
      parts.push({ path, ...(await api.post('firmwares/parts', image(path))).data });
    }
    const { id } = (await api.post('firmwares/manifests', { manifest: { name: 'Both', builds }, parts })).data;
    const board = esp32({ chip: 'ESP32-S2' });
    const { flash, ports } = bench(board);
    Object.assign(ports[0].info, ids);
    expect((await flash({ firmware: id })).failure).toBeUndefined();
    expect(holds(board, image(wanted))).toBe(true);
    expect((await api.get(`firmwares/${id}/factory?serialType=${wanted}`)).bytes.equals(image(wanted))).toBe(true);
  });

  test('it refuses a missing firmware, an unlisted port, a busy port, and the sample on a real one', async () => {
    const { flash, send, ports } = bench(esp32());
    expect((await flash({ firmware: 'gone' })).failure.code).toBe('fetch_manifest_failed');
    expect((await flash({ firmware: built.demo, port: 'simulated:9' })).failure.code).toBe('failed_initialize');
    ports[0].info.simulated = false;
    expect((await flash({ firmware: (await api.post('firmwares/samples')).data.id })).message).toContain(
      'simulated boards only',
    );
    await send({ type: 'back-up' });
    await expect(send({ type: 'flash', firmware: built.demo })).rejects.toThrow('is busy');
  });

  test('a file that is gone from the library fails the download, and nothing is written', async () => {
    const { id, hash } = (await api.post('firmwares/import', sampleImage('ESP32', 0x20000, 'gone'))).data;
    rmSync(join(core.dataFolder, 'firmware', hash));
    const board = esp32();
    expect((await bench(board).flash({ firmware: id })).failure).toMatchObject({
      code: 'failed_firmware_download',
      message: 'Downloading firmware failed with status 404.',
    });
    expect(holds(board, Buffer.alloc(MiB, 0xff))).toBe(true);
  });

  test('going back to a firmware refuses any board but the one that had it', async () => {
    const { message } = await bench(esp32()).flash({ firmware: built.demo, mac: '02:00:00:00:00:01' });
    expect(message).toContain('not 02:00:00:00:00:01');
  });

  test('the monitor yields its port to the flasher, and then shows the new firmware start', async () => {
    const board = esp32();
    const { events, send, flash } = bench(board);
    const output = () => events.map((event) => event.text ?? '').join('');
    await send({ type: 'monitor', baudRate: 115_200 });
    await send({ type: 'reset' });
    await expect.poll(output).toContain('invalid header: 0xffffffff');
    expect((await flash({ firmware: built.demo })).state).toBe('finished');
    await send({ type: 'reset' });
    await expect.poll(output).toContain('Found a bootloader');
    board.unplug();
    const states = () => events.filter(({ type }) => type === 'monitor').map(({ state }) => state);
    await expect.poll(states).toEqual(['open', 'paused', 'open', 'lost', 'open']);
  });
});

describe('the check after a flash', () => {
  beforeEach(async () => void (demo = await deviceClient(core, 'demo')));

  async function verdictAfter(speak, waitSeconds) {
    await api.post('settings/flashing', { waitSeconds });
    const report = { result: 'written', device: 'demo', firmware: built.demo, port: 'COM3', seconds: 1, check: true };
    const { id } = (await api.post('flashes', report)).data;
    await speak();
    const read = async () => (await api.get(`flashes/${id}`)).data;
    await expect.poll(async () => (await read()).check).not.toBe('waiting');
    return read();
  }
  async function comeUp(reading) {
    await publish('demo/version', versionOf('demo'), { retain: true });
    for (const { monitors } of core.features.devices.subsystemsOf('demo')) {
      for (const monitor of monitors) await publish(`demo/${monitor.endpoint}`, reading(monitor), { retain: true });
    }
  }

  test('passes when the version is right and each monitor speaks', async () => {
    expect(await verdictAfter(() => comeUp(() => '1'), 60)).toMatchObject({ check: 'passed' });
  });

  test.each([
    ['only retained messages are there', () => {}, 'did not come online'],
    ['the version is old', () => publish('demo/keepalive', '{"fw_version":"v0"}'), 'It reports v0, not'],
    [
      'a sensor reads nan',
      () => comeUp(({ reading }) => (reading.kind === 'number' ? 'nan' : 'ON')),
      'No reading from',
    ],
  ])('fails when %s', async (_, speak, detail) => {
    expect(await verdictAfter(speak, 1)).toMatchObject({
      check: 'failed',
      checkDetail: expect.stringContaining(detail),
    });
  });
});

test("an update over the air needs OTA enabled, and the device's own firmware", async () => {
  await api.post('ota', { devices: ['demo', 'second'], firmware: built.demo });
  await expect
    .poll(async () => (await api.get('ota')).data)
    .toMatchObject([
      { device: 'demo', state: 'failed', message: expect.stringContaining('OTA is not enabled') },
      { device: 'second', state: 'failed', message: expect.stringContaining('was not built for second') },
    ]);
});

test("a simulated board's socket is not for a stranger", async () => {
  const socket = new WebSocket(`${core.url}/adminapi/v1/sockets/simulated-board`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ open: { token: 'wrong', board: '1', baudRate: 115_200 } }));
  expect(String((await once(socket, 'close'))[1])).toContain('Sign in first');
});

describe('naming boards', () => {
  const naming = { deviceDefinition: 'demo', tags: ['new'], otaEnabled: true };
  const named = async (prefix) =>
    (await api.get(`devices?search=${prefix}&orderBy=name`)).data.items.map(({ name }) => name);

  test('boards take the next numbers, and none is used up by a failure, a wrong chip or a board with a passport', async () => {
    await api.post('sites', { name: 'Barn' });
    await api.post('devices', { name: 'barn07', deviceDefinition: 'demo' });
    const request = { batch: 'named', naming: { ...naming, site: 'Barn', pattern: 'barn##' } };
    const { flash, send, job, ended } = bench(
      esp32(),
      esp32(),
      new SimulatedBoard({ chip: 'ESP32-C3', flashSize: MiB }),
    );
    const ends = await Promise.all([0, 1, 2].map((at) => flash({ ...request, port: `simulated:${at}` })));
    expect(ends.map(({ device, state }) => `${device} ${state}`).sort()).toEqual([
      'barn08 finished',
      'barn09 finished',
      'undefined error',
    ]);
    expect(ends[2].failure.hint).toBe('This board is an ESP32-C3, and demo is for an ESP32.');
    expect((await api.get('devices/barn09')).data).toMatchObject({ ...naming, site: 'Barn' });
    expect((await api.get(`passports/${ends[0].board.mac}`)).data.device).toBe(ends[0].device);

    await send({ type: 'flash', ...request });
    await expect.poll(() => job().owner).toBe(ends[0].device);
    await send({ type: 'answer', proceed: false });
    expect((await ended()).failure.hint).toBe(`The board was left as ${ends[0].device}.`);

    const other = bench(esp32());
    esphome.behave({ code: 1 });
    expect(await other.flash(request)).toMatchObject({ device: 'barn10', state: 'error' });
    esphome.behave();
    expect(await other.flash(request)).toMatchObject({ device: 'barn10', state: 'finished' });
    expect(await named('barn')).toEqual(['barn07', 'barn08', 'barn09', 'barn10']);
  });

  test('a typed name is asked for again until it is free, and a scanned label finds its device', async () => {
    const { send, job, ended } = bench(esp32());
    await send({ type: 'flash', naming });
    await expect.poll(() => job().asksName).toEqual({});
    await send({ type: 'cancel' });
    expect(await ended()).toMatchObject({ failure: { code: 'cancelled' }, asksName: undefined });

    await send({ type: 'flash', naming });
    await expect.poll(() => job().asksName).toEqual({});
    for (const [name, problem] of [
      ['no good', 'name: Only lower case chars or numbers'],
      ['barn08', 'barn08 already has the board'],
    ]) {
      await send({ type: 'name', name });
      await expect.poll(() => job().asksName?.problem).toContain(problem);
    }
    await send({ type: 'name', name: 'http://bench.example/admin/devices/BARN07' });
    expect(await ended()).toMatchObject({ device: 'barn07', state: 'finished' });
    expect((await api.get('devices/barn07')).data.tags).toBeUndefined();
  });
});
