import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildEnvironment } from '@core/features/esphome/build-folders';
import { buildOf } from '../support/builds';
import { startTestCore } from '../support/core';
import { checkWithEsphome } from '../support/esphome-check';
import { esphomeDouble } from '../support/esphome-double';
import { offlineEnvironment } from '../support/offline';
import { deviceClient } from '../support/mqtt';
import { otaDevice } from '../support/ota-device';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

let core, api, offline;
beforeAll(async () => {
  offline = await offlineEnvironment();
  for (const [name, value] of Object.entries(offline.env)) vi.stubEnv(name, value);
  core = await startTestCore();
  api = core.api;
});
afterAll(async () => {
  await core.close();
  offline.close();
  vi.unstubAllEnvs();
});

const useLocal = (program = peer('esphome')) => api.post('settings/esphome', { backEnd: 'local', program });
const demo = () => core.features.devices.configurationOf('demo');

async function deviceWithYaml(name, yaml, fields) {
  const { board, sdk, config } = (await api.get('devicedefinitions/demo')).data;
  expect((await api.post('devicedefinitions', { name, board, sdk, config, yaml })).body).toHaveProperty('data');
  await api.post('devices', { name, deviceDefinition: name, ...fields });
}

test('the editor service accepts demo, and gives the line of a mistake without its secret', async () => {
  await useLocal();
  expect((await api.get('esphome')).data).toMatchObject({
    available: true,
    version: expect.stringMatching(/^20\d\d\./),
  });
  const { validate } = core.features.esphome;
  expect(await validate(demo())).toEqual({ available: true, problems: [] });

  const line = demo().yaml.split('\n').length + 2;
  const wrong = {
    yaml: `${demo().yaml}\nstatus_led:\n  pin: !secret pin\n`,
    secrets: `${demo().secrets}\npin: hunter22\n`,
  };
  const { problems } = await validate({ ...demo(), ...wrong, secretValues: ['hunter22'] });
  expect(problems).toEqual([{ message: expect.stringContaining('••••••••'), line }]);
  expect((await validate({ ...demo(), yaml: 'esphome:\n  name: a\n b: [' })).problems).toMatchObject([{ line: 3 }]);
});

test('offline, a real build generates the C++ and then fails for the network', async () => {
  await useLocal();
  const { failure, log } = await buildOf(api, 'demo');
  expect(log.lines.join('\n')).toMatch(/Generating C\+\+ source[^]*Compiling app/);
  expect(failure.kind).toBe('network');
  expect(offline.asked).toContain('github.com:443');
});

test('a mistake in the YAML fails for the configuration, and its log holds no secret', async () => {
  await useLocal();
  await deviceWithYaml('mistaken', 'mqtt:\n  nonsense: 1\n');
  const { failure, log } = await buildOf(api, 'mistaken');
  const text = log.lines.join('\n');
  expect(failure.kind).toBe('configuration');
  expect(text).toContain('[nonsense] is an invalid option');
  for (const secret of core.features.devices.configurationOf('mistaken').secretValues)
    expect(text).not.toContain(secret);
});

test('a library that ESPHome downloaded for one device is there for the next', async () => {
  await useLocal(esphomeDouble().program);
  await deviceWithYaml('second', '');
  const script = `import sys; from esphome.platformio.library import URLSource, _EXTRACTED_MARKER
library = URLSource('https://registry.invalid/library.tar.gz')
print(library.is_cached('library'))
folder = library._cache_dir('library', '', ''); folder.mkdir(parents=True, exist_ok=True); (folder / _EXTRACTED_MARKER).touch()`;
  const wasCached = [];
  for (const device of ['demo', 'second']) {
    await buildOf(api, device, '?force=1');
    const env = { ...process.env, ...buildEnvironment(join(core.dataFolder, 'esphome/projects', device), device) };
    wasCached.push((await run(peer('python'), ['-c', script], { env })).output.trim());
  }
  expect(wasCached).toEqual(['False', 'True']);
});

test("on Windows the toolchain's path is as short as ESPHome asks, and the build's has no space", async () => {
  const script = 'from esphome.espidf import framework as f; print(f._WINDOWS_MAX_PATH - f._TOOLCHAIN_NESTED_PATH_LEN)';
  const room = Number((await run(peer('python'), ['-c', script])).stdout);
  const project = String.raw`D:\Users\Ann Lee\AppData\Roaming\Wirebench\data\esphome\projects\gate`;
  const { ESPHOME_DATA_DIR, ESPHOME_ESP_IDF_PREFIX } = buildEnvironment(project, 'gate', 'win32');
  expect(ESPHOME_ESP_IDF_PREFIX.length).toBeLessThanOrEqual(room);
  expect(ESPHOME_DATA_DIR).toBe(String.raw`D:\wirebench-builds\gate`);
});

describe('`esphome upload`', () => {
  let esphome;
  beforeAll(() => useLocal((esphome = esphomeDouble({ real: peer('esphome') })).program));

  const update = async (name) => (await api.get('ota')).data.find(({ device }) => device === name);
  async function sent(name) {
    await api.post('ota', { devices: [name] });
    await expect.poll(async () => (await update(name)).state, { timeout: 90_000 }).not.toMatch(/building|uploading/);
    return update(name);
  }

  test('an update counts as done only when the device reports the build that was sent', async () => {
    const board = await otaDevice(core, 'remote');
    const buildIdOf = async ({ firmware }) => (await api.get(`firmwares/${firmware}`)).data.buildId;
    const running = await buildIdOf(await buildOf(api, 'remote'));
    const rebuild = await buildOf(api, 'remote', '?force=1');
    const rebuilt = await buildIdOf(rebuild);
    expect((await api.get(`firmwares/${rebuild.firmware}/yaml`)).text).toContain(rebuilt);
    expect(await sent('remote')).toMatchObject({ state: 'waiting' });
    expect(board.image.equals(esphome.images.ESP32)).toBe(true);
    const remote = await deviceClient(core, 'remote');
    const say = (topic, payload) => remote.publishAsync(topic, payload, { qos: 1 });
    // The earlier build has the same version, and may well reconnect.
    for (const [endpoint, payload] of Object.entries({ status: 'online', build: running, version: board.version }))
      await say(`remote/${endpoint}`, payload);
    await say('remote/keepalive', JSON.stringify({ fw_version: board.version }));
    expect((await api.get('flashes?search=via:ota')).data.items).toEqual([]);
    expect((await update('remote')).state).toBe('waiting');
    await say('remote/build', rebuilt);
    await expect.poll(async () => (await update('remote')).state).toBe('done');
    expect((await api.get('flashes?search=via:ota')).data.items).toMatchObject([{ device: 'remote', check: 'passed' }]);
  });

  test('silence and a wrong password fail it, and a stuck one can be cancelled', async () => {
    const board = await otaDevice(core, 'unlucky');
    await api.post('settings/flashing', { waitSeconds: 1 });
    await sent('unlucky');
    await expect
      .poll(() => update('unlucky'))
      .toMatchObject({ state: 'failed', message: expect.stringContaining('did not come online') });

    board.state = 'locked';
    expect(await sent('unlucky')).toMatchObject({ state: 'failed', message: expect.stringContaining('password') });

    Object.assign(board, { state: 'stuck', connections: 0 });
    await api.post('ota', { devices: ['unlucky'] });
    await expect.poll(() => board.connections).toBe(1);
    await api.post('ota/cancel', { devices: ['unlucky'] });
    expect((await update('unlucky')).state).toBe('cancelled');
  });
});

test('offline, installing says that it needs the internet and leaves nothing behind', async () => {
  vi.stubEnv('PATH', dirname(peer('uv')) + delimiter + process.env.PATH);
  await api.post('esphome/install');
  const installation = async () => (await api.get('esphome')).data.installation;
  await expect.poll(async () => (await installation()).state, { timeout: 90_000 }).toBe('failed');
  expect((await installation()).message).toContain('needs the internet');
  expect(existsSync(join(core.dataFolder, 'esphome', 'venv'))).toBe(false);
});

/** Starts a real Device Builder that runs `program` as its ESPHome, and makes it the back end. Gives its folder. */
async function useBuilder(program) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'secrets.yaml'), 'wifi_password: their-own\n');
  const free = createServer();
  await once(free.listen(0, '127.0.0.1'), 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const script = join(import.meta.dirname, 'fixtures/device_builder.py');
  const builder = spawn(peer('python'), [script, program, '--host', '127.0.0.1', '--port', port, folder], {
    env: { ...process.env, ESPHOME_USERNAME: 'builder', ESPHOME_PASSWORD: 'builder-secret' },
    stdio: 'ignore',
  });
  onTestFinished(() => builder.kill() && once(builder, 'exit'));

  const settings = { backEnd: 'remote', builderUrl: `http://127.0.0.1:${port}`, builderUsername: 'builder' };
  await api.post('settings/esphome', { ...settings, builderPassword: 'wrong' });
  const status = async () => (await api.get('esphome')).data;
  await expect
    .poll(async () => (await status()).problem, { timeout: 90_000, interval: 300 })
    .toContain('user name or password');
  await api.post('settings/esphome', { builderPassword: 'builder-secret' });
  expect(await status()).toMatchObject({ available: true, backEnd: 'remote' });
  return folder;
}

test('a real Device Builder takes the YAML and its secrets, and builds as far as it can offline', async () => {
  const folder = await useBuilder(peer('esphome'));
  const { failure, log } = await buildOf(api, 'demo', '?force=1');
  expect(log.lines.join('\n')).toContain('Generating C++ source');
  expect(failure.kind).toBe('network');
  expect(readFileSync(join(folder, 'secrets.yaml'), 'utf8')).toMatch(/wifi_password: their-own[^]*wirebench_demo_/);

  await deviceWithYaml('wrongthere', 'mqtt:\n  nonsense: 1\n');
  expect((await buildOf(api, 'wrongthere')).failure.kind).toBe('configuration');

  const wifi = { type: 'wifi', params: { ssid: 'bench', password: '1234 #$config_version"' } };
  const config = { components: [wifi], secrets: { hosts: ['a.example', 'b.example'] } };
  await deviceWithYaml('dollar', 'time:\n  - platform: sntp\n    servers: !secret hosts\n');
  await api.post('devicedefinitions/dollar', { config });
  await core.features.esphome.save('dollar', core.features.devices.configurationOf('dollar'));
  const [yaml, secrets] = ['wb-dollar.yaml', 'secrets.yaml'].map((name) => readFileSync(join(folder, name), 'utf8'));
  const [read] = await checkWithEsphome([{ yaml, secrets }]);
  expect(read.config.wifi.networks[0].password).toBe(wifi.params.password);
  expect(read.config.time[0].servers).toEqual(config.secrets.hosts);
});

test('with the compiler played, a real Device Builder hands over the image, and stops on a cancel', async () => {
  const esphome = esphomeDouble({ real: peer('esphome') });
  await useBuilder(esphome.program);
  expect(await buildOf(api, 'demo')).toMatchObject({ state: 'succeeded' });
  expect((await api.get('devices/demo/firmware')).bytes.equals(esphome.images.ESP32)).toBe(true);

  esphome.behave({ hang: true });
  const { id } = (await api.post('devices/demo/build?force=1')).data;
  await expect.poll(async () => (await api.get(`builds/${id}`)).data.log.lines.join('\n')).toMatch(/^child/m);
  expect((await api.post(`builds/${id}/cancel`)).data.state).toBe('cancelled');
  // Its one queue would still be taken if the job had gone on.
  esphome.behave();
  expect((await buildOf(api, 'demo', '?force=1')).state).toBe('succeeded');
});
