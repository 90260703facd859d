import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';
import { buildOf } from '../support/builds';
import { startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { isRunning } from '../support/peers';
import { sampleElf } from '../support/sample-elf';

let core, api, esphome;
beforeAll(async () => {
  core = await startTestCore();
  api = core.api;
  esphome = esphomeDouble();
});
beforeEach(async () => {
  esphome.behave();
  await api.post('settings/esphome', { program: esphome.program });
});
afterAll(() => core.close());

const compiles = () => esphome.calls().filter((call) => call.startsWith('compile')).length;

describe('builds', () => {
  test('without ESPHome, it says just that', async () => {
    await api.post('settings/esphome', { program: join(core.dataFolder, 'nowhere') });
    expect((await api.get('esphome')).data).toMatchObject({
      available: false,
      problem: expect.stringContaining('no ESPHome'),
    });
    expect((await buildOf(api, 'demo')).failure.kind).toBe('unavailable');
    expect((await api.get('devices/demo/firmware')).body.code).toBe('not_built');
  });

  test('a build streams on the compile topic, and is kept with its YAML and log', async () => {
    const events = [];
    onTestFinished(
      core.services.broker.bus.subscribe('firmware/demo/compile', ({ payload }) => events.push(JSON.parse(payload))),
    );
    const [secret] = core.features.devices.configurationOf('demo').secretValues.toSorted((a, b) => b.length - a.length);
    esphome.behave({ lines: [`\x1b[32mpassword: ${secret}\x1b[0m`] });
    const { version } = (await api.post('devices/demo/build/yaml')).data;
    const build = await buildOf(api, 'demo');

    await expect
      .poll(() => events.slice(-2))
      .toEqual([
        { event: 'line', data: 'password: ••••••••' },
        { event: 'exit', code: 0 },
      ]);
    const path = `firmwares/${build.firmware}`;
    expect((await api.get(path)).data).toMatchObject({ device: 'demo', configurationVersion: version });
    expect(JSON.parse((await api.get(`${path}/manifest`)).text)).toEqual({
      name: 'demo',
      version: '2026.10.0',
      builds: [{ chipFamily: 'ESP32', parts: [{ path: 'demo.factory.bin', offset: 0 }] }],
    });
    expect((await api.get(`${path}/yaml`)).text).toContain(version);
    expect((await api.get(`${path}/log`)).text).toContain('password: ••••••••');
    expect((await api.get('devices/demo/firmware')).bytes.equals(esphome.images.ESP32)).toBe(true);
    expect((await core.anonymous.get('devices/demo/firmware')).status).toBe(401);
  });

  test('a build keeps its ELF, which decodes a crash that names it, and goes with it', async () => {
    const { elf, shut, backtrace } = sampleElf();
    await api.post('devices', {
      name: 'crasher',
      deviceDefinition: (await api.get('devices/demo')).data.deviceDefinition,
    });
    esphome.behave({ elf });
    const { firmware } = await buildOf(api, 'crasher');
    expect((await api.get(`firmwares/${firmware}/elf`)).bytes.equals(readFileSync(elf))).toBe(true);

    const hash = (await api.get(`firmwares/${firmware}`)).data.elf.slice(0, 9);
    const decode = (log, more) => api.post('crashes/decode', { log, port: 'COM7', ...more });
    const frames = [
      {
        address: '0x400d0000',
        isGuess: false,
        function: 'pump::start()',
        file: expect.stringMatching(/main.cpp$/),
        line: 2,
      },
      { address: `0x${shut}`, isGuess: false, function: 'shut()', file: 'src/valve.cpp', line: 42 },
    ];
    expect((await decode(`${backtrace}\r\n\r\nELF file SHA256: ${hash}`)).data.frames).toEqual(frames);
    expect((await decode(backtrace, { firmware })).data.frames).toEqual(frames);
    expect((await decode(backtrace)).body.code).toBe('unknown_firmware');
    expect((await decode(`${backtrace}\nELF file SHA256: 0123456789`)).body.error).toContain('0123456789');
    expect((await decode('All is well')).body.error).toBe('There is no backtrace in this log.');

    await api.post(`firmwares/${firmware}/delete`);
    await api.post('trash/erase', { all: true });
    await core.features.firmware.library.removeUnusedFiles();
    expect(readdirSync(join(core.dataFolder, 'elf'))).toEqual([]);
  });

  test('an unchanged configuration is not built again, unless its image is damaged', async () => {
    const { firmware } = await buildOf(api, 'demo');
    const before = compiles();
    expect(await buildOf(api, 'demo')).toMatchObject({ firmware, reused: true });
    expect(compiles()).toBe(before);

    writeFileSync(join(core.dataFolder, 'firmware', (await api.get(`firmwares/${firmware}`)).data.hash), 'bit rot');
    expect((await api.get(`firmwares/${firmware}/factory`)).body.code).toBe('damaged');
    expect((await buildOf(api, 'demo')).reused).toBeUndefined();
    await api.post('devices/demo', { otaEnabled: true });
    expect((await buildOf(api, 'demo')).reused).toBeUndefined();
  });

  test("a bad configuration gets the flow's message, with the log", async () => {
    esphome.behave({ lines: ['Failed config'], code: 2 });
    const { failure, log } = await buildOf(api, 'demo', '?force=1');
    expect(failure.message).toBe('Error compiling code. Please check your flow configuration.');
    expect(log.lines).toContain('Failed config');
  });

  test('builds wait their turn, and a cancel ends the whole process tree', async () => {
    esphome.behave({ hang: true });
    await api.post('devices', { name: 'second', deviceDefinition: 'demo' });
    const first = (await api.post('devices/demo/build?force=1')).data;
    expect((await api.post('devices/demo/build?force=1')).data.id).toBe(first.id);
    const second = (await api.post('devices/second/build')).data;
    const lastLine = async () => (await api.get(`builds/${first.id}`)).data.log.lines.at(-1) ?? '';
    await expect.poll(lastLine).toMatch(/^child/);
    const child = Number((await lastLine()).split(' ')[1]);
    expect(isRunning(child)).toBe(true);

    expect((await api.get(`builds/${second.id}`)).data.state).toBe('queued');
    for (const { id } of [second, first]) expect((await api.post(`builds/${id}/cancel`)).data.state).toBe('cancelled');
    await expect.poll(() => isRunning(child)).toBe(false);
  });
});

describe('the library', () => {
  const image = sampleImage('ESP32-S3');

  test('a .bin is imported once, known by its chip, and comes back the same', async () => {
    const { data } = await api.post('firmwares/import?name=pump.bin', image);
    expect(data).toMatchObject({ name: 'pump', source: 'import', builds: [{ chipFamily: 'ESP32-S3' }] });
    expect((await api.post('firmwares/import?name=pump.bin', image)).data.id).toBe(data.id);
    expect((await api.get(`firmwares/${data.id}/factory`)).bytes.equals(image)).toBe(true);
    expect((await api.post(`firmwares/${data.id}/delete`)).body).toEqual({ result: 'deleted' });
  });

  test.each([
    [400, 'is empty', Buffer.alloc(0)],
    [400, 'is truncated', image.subarray(0, 100_000)],
    [400, 'app-only', sampleApp('ESP32', 0x8000)],
    [400, 'not a firmware image', Buffer.alloc(5000, 1)],
    [413, '32 MB', Buffer.alloc(32 * 1024 * 1024 + 1)],
  ])('an import is refused with %i: %s', async (status, message, bytes) => {
    expect(await api.post('firmwares/import', bytes)).toMatchObject({
      status,
      body: { error: expect.stringContaining(message) },
    });
  });

  test('a manifest is imported with its parts, which merge into a factory image', async () => {
    const pieces = [
      ['boot.bin', 0, 0x6000],
      ['table.bin', 0x8000, 0x8c00],
      ['app/app.bin', 0x10000],
    ];
    const parts = [];
    for (const [path, start, end] of pieces)
      parts.push({ path, ...(await api.post('firmwares/parts', image.subarray(start, end))).data });
    const listed = pieces.map(([path, offset]) => ({ path, offset }));
    const manifest = (chipFamily) => ({
      name: 'Pump',
      version: '2022.12.8',
      builds: [
        { chipFamily, parts: listed },
        { chipFamily: 'ESP32-H4', parts: [{ path: 'h4.bin', offset: 0 }] },
      ],
    });
    const refusal = async (body) => (await api.post('firmwares/manifests', body)).body.error;

    expect(await refusal({ manifest: manifest('ESP32-S3'), parts: parts.slice(1) })).toContain('names boot.bin');
    expect(await refusal({ manifest: manifest('ESP32-C3'), parts })).toContain('an ESP32-S3 image under ESP32-C3');
    const { data } = await api.post('firmwares/manifests', { manifest: manifest('ESP32-S3'), parts });
    expect(data).toMatchObject({ version: '2022.12.8', builds: [{ chipFamily: 'ESP32-S3' }] });
    expect((await api.get(`firmwares/${data.id}/factory`)).bytes.equals(image)).toBe(true);
    expect((await api.get(`firmwares/${data.id}/parts/${parts[1].sha256}`)).bytes).toHaveLength(0xc00);
  });
});

test('an ESPHome that ends without an answer is not taken for a refusal of the definition', async () => {
  const { status, body } = await api.post('studio/check', (await api.get('devicedefinitions/demo')).data);
  expect([status, body.code]).toEqual([424, 'esphome_stopped']);
});
