import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { APP_FOLDER } from '../support/core';
import { network, part } from '../support/designs';
import { esphomeDouble } from '../support/esphome-double';
import { buildAll, exportKit, importKit } from '../support/kits';
import { freePort, mosquittoOn } from '../support/mosquitto';
import { mqttClient, passwordOf } from '../support/mqtt';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { stampIn } from '../support/stamps';
import { addDevice, BUILD, startTwinCore, succeeded } from '../support/twins';

const definition = {
  name: 'node',
  board: 'ESP32 DevKitC',
  sharedImage: true,
  config: {
    components: [
      ...network(),
      part('keep_alive', { battery: 'voltage' }),
      part('relay', { pin: 26 }, 'relay'),
      part('adc', { pin: 34, update_interval: '1h' }, 'voltage'),
      part('deep_sleep', { run_duration: 3600, sleep_duration: 3000 }),
    ],
  },
  yaml: 'sensor:\n  - id: part_voltage\n    on_value:\n      - lambda: id(part_relay).control(x > id(setting_limit).state);\n',
  settings: [
    { name: 'limit', default: 2, min: 0, max: 5, unit: 'V' },
    { name: 'trim', default: 0, sets: 'offset', target: 'part_voltage' },
    { name: 'every', default: 3600, sets: 'interval', target: 'part_voltage' },
  ],
};

let core, one, two;
const post = (path, body) => succeeded(core.api.post(path, body));
const settingsOf = async (name) =>
  Object.fromEntries((await succeeded(core.api.get(`devices/${name}/settings`))).map((each) => [each.name, each]));

/** A start alone gives three readings at most: the first, its repeat on connecting, and one poll. */
const readsOften = (twin) => expect.poll(() => twin.all('sensor/voltage/state').length).toBeGreaterThan(5);

async function update(name) {
  await post('ota', { devices: [name] });
  const latest = async () => (await succeeded(core.api.get('ota'))).find(({ device }) => device === name);
  await vi.waitUntil(async () => ['done', 'failed'].includes((await latest()).state), BUILD);
  return latest();
}

beforeAll(async () => {
  core = await startTwinCore();
  await post('sites', { name: 'Barn', wifi: [{ ssid: 'Bärn $net', password: 'hay-and-straw' }] });
  one = await addDevice(core, { name: 'one', otaEnabled: true, site: 'Barn' }, definition);
  two = await addDevice(core, { name: 'two', deviceDefinition: 'node', settings: { limit: 1.1 } });
  await Promise.all([one.start(), two.start()]);
  // All that follows is done with no ESPHome.
  vi.stubEnv('WIREBENCH_ESPHOME', '/no/such/esphome');
}, BUILD.timeout);
afterAll(() => core.close());

test('two devices come from one build, which holds no secret, and each speaks and listens under its own name', async () => {
  expect(core.features.jobs.all().filter(({ kind }) => kind === 'twin')).toHaveLength(1);
  const images = join(core.features.twins.builder.folderOf('node'), 'images');
  const [program] = readdirSync(images).map((version) => readFileSync(join(images, version, 'built')));
  const { mqttPassword, otaPassword } = core.features.devices.devices.require('one');
  for (const secret of [mqttPassword, otaPassword, 'bench-password', 'hay-and-straw'])
    expect(program.includes(secret)).toBe(false);
  expect(stampIn(program)).toEqual({});

  // Not the relay, which the sensor's first poll sets at a random moment.
  await two.send('number/deep_sleep_run_duration/command', '1800');
  await two.says('number/deep_sleep_run_duration/state', '1800');
  await one.says('number/deep_sleep_run_duration/state', '3600');
  for (const twin of [one, two]) {
    const { version } = core.features.devices.configurationOf(twin.name);
    await twin.says('keepalive', '*');
    expect([twin.last('version'), JSON.parse(twin.last('keepalive')).fw_version]).toEqual([version, version]);
    expect(await twin.state()).toMatchObject({ firmware: 'current', presence: 'online' });
    await expect.poll(() => twin.log()).toContain(`Stamped as ${twin.name}`);
  }
  await expect.poll(() => one.log()).toContain('Wi-Fi: Bärn $net');
  await expect.poll(() => two.log()).toContain('Wi-Fi: bench');
});

test('another device starts with no ESPHome, and one with a substitution of its own says that it needs it', async () => {
  const three = await addDevice(core, { name: 'three', deviceDefinition: 'node', settings: { every: 0.1 } });
  await three.start();
  await readsOften(three);
  expect(three.all('settings/every/set')).toEqual([]);
  await three.stop();
  const peerPublicKey = `${'A'.repeat(43)}=`;
  await post('devices/three/wireguard', { address: '10.8.0.2', peerEndpoint: 'vpn.test', peerPublicKey });
  expect((await core.api.get('devices/three/image')).data.ownBuild).toMatch(/WireGuard/);
  expect((await core.api.post('devices/three/simulation', { engine: 'firmware' })).text).toContain('twins_unavailable');
});

test('a setting starts as stamped, changes over MQTT with no build, and survives a power cut', async () => {
  await two.says('settings/limit', '*');
  expect(two.all('settings/limit/set')).toEqual([]);
  expect((await settingsOf('two')).limit).toMatchObject({ wanted: 1.1, reported: 1.1, isApplied: true, isOwn: true });

  await post('devices/two/settings', { limit: 3, trim: 0.5, every: 0.2 });
  await two.says('settings/trim', '0.5');
  await two.set('sensor/voltage/state', 2);
  await two.says('sensor/voltage/state', '2.5');
  await two.says('switch/relay/state', 'OFF');
  two.forget();
  await readsOften(two);
  expect((await two.state()).firmware).toBe('current');

  await two.post({ power: false });
  two.forget();
  await two.post({ power: true });
  await two.says('settings/limit', '3');
  await two.says('sensor/voltage/state', '2.5');
  await readsOften(two);
  expect([two.all('settings/limit'), two.all('settings/limit/set')]).toEqual([['3'], []]);
});

test('a setting waits for a sleeper, which sends one keep-alive as soon as it has woken', async () => {
  await two.send('button/deep_sleep_sleep/command', 'PRESS');
  await two.is('asleep');
  await post('devices/two/settings', { limit: null });
  expect((await settingsOf('two')).limit).toMatchObject({ wanted: 2, reported: 3, isApplied: false });
  two.forget();
  await two.post({});
  await two.says('settings/limit', '2');
  await two.says('switch/relay/state', 'ON');
  const voltages = () => two.all('keepalive').map((report) => JSON.parse(report).voltage);
  expect(voltages()).toEqual([[2.5]]);
  // Past the 5 seconds within which its timer first ticks.
  await expect.poll(() => two.all('sensor/voltage/state').length).toBeGreaterThan(30);
  expect(voltages()).toEqual([[2.5]]);
  await two.stop();
});

test('an update moves a device to another broker, and it comes back to the old one when that has gone', async () => {
  const port = await freePort();
  const mosquitto = mosquittoOn(port);
  onTestFinished(mosquitto.stop);
  await mosquitto.load(core.api);
  const url = `mqtt://127.0.0.1:${port}`;
  const there = await mqttClient(core, { url, username: 'one', password: passwordOf(core, 'one') });
  await there.subscribeAsync('one/#');

  await post('sites/Barn', { broker: `127.0.0.1:${port}`, wifi: [{ ssid: 'Bärn $net', password: 'fresh-hay' }] });
  expect((await one.state()).firmware).toBe('outdated');
  await post('settings/flashing', { waitSeconds: 2 });
  expect(await update('one')).toMatchObject({ state: 'done', message: expect.stringContaining(`127.0.0.1:${port}`) });
  const { version } = core.features.devices.configurationOf('one');
  await expect
    .poll(() => there.received)
    .toEqual(expect.arrayContaining([`one/version ${version}`, 'one/fallback none']));
  expect((await one.state()).presence).not.toBe('online');
  expect(await one.log()).toContain('Old Wi-Fi: Bärn $net');

  await mosquitto.stop();
  await one.says('fallback', 'broker');
  await expect.poll(one.state).toMatchObject({ firmware: 'current', presence: 'online', fallback: { broker: true } });

  await post('sites/Barn', { broker: '' });
  await post('settings/flashing', { waitSeconds: 60 });
  expect(await update('one')).toMatchObject({ state: 'done', message: expect.stringContaining('It reports') });
  await one.says('fallback', 'none');
});

test('with only loopback and no ESPHome, a technician adds a spare and finishes an order, whose report comes back', async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', esphomeDouble().program);
  await post('devices', { name: 'gate', deviceDefinition: 'node', site: 'Barn' });
  const steps = [
    { kind: 'install', device: 'gate' },
    { kind: 'reading', text: 'Supply', unit: 'V' },
  ];
  const order = await post('workorders', { title: 'Spring visit', site: 'Barn', steps });
  await buildAll(core, ['gate']);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'field.wbkit'), await exportKit(core, { devices: ['gate'] }));
  const [image] = core.features.firmware.library.records.all().filter(({ source }) => source === 'image');
  copyFileSync(
    join(core.features.twins.builder.imageFolderOf('node', image.configurationVersion), 'built'),
    join(folder, 'program'),
  );

  const technician = { username: 'tech@example.com', password: 'field-secret-1' };
  const visit = { ip: peer('ip'), folder, address: '203.0.113.77', technician };
  const script = [join(import.meta.dirname, 'fixtures/site-visit.ts'), JSON.stringify(visit)];
  const field = await run(
    peer('unshare'),
    ['--map-root-user', '--net', process.execPath, '--import', 'tsx', ...script],
    {
      cwd: APP_FOLDER,
      env: { HOME: folder, PATH: folder, WIREBENCH_ESPHOME: join(folder, 'none') },
    },
  );
  expect(field.code, field.output).toBe(0);
  const stamp = { ssid0: 'New router', psk0: 'set-on-site', broker: visit.address };
  expect(JSON.parse(field.stdout)).toMatchObject({ hasEsphome: false, stamps: { gate: stamp, spare: stamp } });

  await importKit(core, readFileSync(join(folder, 'return.wbkit')));
  const report = await succeeded(core.api.get(`workorders/${order.id}/report`));
  const installed = (device) => ({
    device,
    state: 'done',
    evidence: { flash: { user: technician.username }, online: { simulated: true } },
  });
  expect(report).toMatchObject({
    order: { state: 'done' },
    steps: [installed('gate'), { state: 'done', entries: [{ value: 12.6 }] }, installed('spare')],
  });
  expect(stampIn((await core.api.get('devices/spare/firmware')).bytes)).toMatchObject({
    name: 'spare',
    psk0: 'set-on-site',
  });
});

test("the code for a board's Wi-Fi compiles against ESPHome's own header", async () => {
  const sources = join(core.features.twins.builder.folderOf('node'), 'stamped/.esphome/build/src');
  const { output: esphome } = await run(peer('python'), ['-c', 'import esphome; print(esphome.__path__[0] + "/..")']);
  const flags = ['USE_HOST', 'USE_WIFI', 'USE_WIFI_MANUAL_IP', 'USE_WIFI_MULTI_SSID', 'USE_WIREBENCH_STAMPED_WIFI'].map(
    (name) => `-D${name}`,
  );
  const file = 'esphome/components/wirebench_stamp/networks.cpp';
  const { code, output } = await run(
    peer('g++'),
    ['-std=gnu++20', '-fsyntax-only', ...flags, '-I.', `-I${esphome.trim()}`, file],
    { cwd: sources },
  );
  expect(code, output).toBe(0);
});
