import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { buildOf } from '../support/builds';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { esphomeDouble } from '../support/esphome-double';
import { addDevice, deviceClient } from '../support/mqtt';

let core, api;
beforeAll(async () => {
  core = await startTestCore();
  api = core.api;
  await api.post('settings/esphome', { program: esphomeDouble().program });
});
afterAll(() => core.close());

/** Logs a flash that is to be checked, and plays the board that then comes up with these readings. */
async function flashed(device, readings, options) {
  const { firmware, version } = await buildOf(api, device);
  const report = { result: 'written', device, firmware, port: 'COM3', seconds: 1, check: true, ...options };
  const { id } = (await api.post('flashes', report)).data;
  const board = await deviceClient(core, device);
  const say = (endpoint, payload) => board.publishAsync(`${device}/${endpoint}`, payload, { retain: true, qos: 1 });
  await board.subscribeAsync(`${device}/switch/relay/command`);
  for (const [endpoint, payload] of Object.entries({ status: 'online', version, ...readings }))
    await say(endpoint, payload);
  const read = async () => (await api.get(`flashes/${id}`)).data;
  const verdict = () => vi.waitUntil(() => read().then((flash) => flash.check !== 'waiting' && flash), 20_000);
  return { board, say, verdict };
}

const DEMO_AT_REST = {
  keepalive: '{}',
  'switch/relay/state': 'OFF',
  'binary_sensor/button/state': 'OFF',
  'sensor/voltage/state': '1.80',
};
const asks = (device) => expect.poll(async () => (await api.get(`devices/${device}/checks`)).data?.question);

test('a good board passes though its sensors warm up or wait for a tag, and those are named', async () => {
  const components = [
    ...network(),
    part('nfc'),
    part('sen0377'),
    part('mhz19', { tx_pin: 17, rx_pin: 16 }),
    part('bh1750'),
  ];
  await api.post('devicedefinitions', { name: 'slow', board: 'ESP32 DevKitC', config: { components } });
  await addDevice(core, 'slow', { deviceDefinition: 'slow' });
  const { verdict } = await flashed('slow', { 'sensor/bh1750/state': '300.0' });
  expect(await verdict()).toMatchObject({
    check: 'passed',
    checkDetail: expect.stringMatching(/1 of its 10 monitors spoke\. Not checked.*nfc\/tag.*mhz19\/co2/),
  });
});

test("a definition's checks run on the board, and go on by themselves when the operator has acted", async () => {
  const { board, say, verdict } = await flashed('demo', DEMO_AT_REST, { runChecks: true });
  for (const state of ['ON', 'OFF']) {
    await expect.poll(() => board.received).toContain(`demo/switch/relay/command ${state}`);
    await say('switch/relay/state', state);
  }
  await asks('demo').toBe('Press and hold the button.');
  await say('binary_sensor/button/state', 'ON');
  await asks('demo').toBe('Let go of the button.');
  await say('binary_sensor/button/state', 'OFF');
  expect(await verdict()).toMatchObject({
    check: 'passed',
    checkDetail: expect.stringContaining('2 of 3 checks passed. "A keep-alive carries the voltage" was not run.'),
  });
});

test('a board fails when the operator has acted and it shows nothing, a check can be passed over, and the run follows a rename', async () => {
  const press = { do: 'set', endpoint: 'binary_sensor/button/state', value: 'ON' };
  const checks = ['Skipped', 'Dead button'].map((name) => ({
    name,
    steps: [
      { ...press, ask: name === 'Skipped' ? 'Find a ladder.' : undefined },
      { ...press, do: 'expect', seconds: 0.1 },
    ],
  }));
  await api.post('devicedefinitions/demo', { checks });
  await addDevice(core, 'dead');
  const { verdict } = await flashed('dead', DEMO_AT_REST, { runChecks: true });
  const answer = (word) => api.post('devices/dead/checks/answer', { answer: word });
  await asks('dead').toBe('Find a ladder.');
  await answer('skip');
  await asks('dead').toBe('Press and hold "button".');
  await answer('done');
  expect(await verdict()).toMatchObject({
    check: 'failed',
    checkDetail: expect.stringMatching(/"Dead button" failed\. Expect ON .* It was OFF\. "Skipped" was not run/),
  });
  expect((await answer('done')).status).toBe(409);

  await api.post('devices/dead', { name: 'buried' });
  await addDevice(core, 'dead');
  const stateOfRun = async (name) => (await api.get(`devices/${name}/checks`)).data?.state;
  expect([await stateOfRun('buried'), await stateOfRun('dead')]).toEqual(['failed', undefined]);
});

test('a simulation of the same name cannot pass the check of a real board', async () => {
  await addDevice(core, 'absent');
  await api.post('settings/flashing', { waitSeconds: 2 });
  const { firmware } = await buildOf(api, 'absent');
  const report = { result: 'written', device: 'absent', firmware, port: 'COM3', seconds: 1, check: true };
  const { id } = (await api.post('flashes', report)).data;
  await api.post('devices/absent/simulation');
  await expect.poll(async () => (await api.get(`flashes/${id}`)).data.checkDetail).toContain('did not come online');
});

test('without ESPHome or a compiler a twin says what to install, and the virtual device stays the default', async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  await addDevice(core, 'spare');
  const start = (body) => api.post('devices/spare/simulation', body);
  vi.stubEnv('WIREBENCH_ESPHOME', '/nowhere/esphome');
  const refused = await start({ engine: 'firmware' });
  expect([refused.status, refused.body.code]).toEqual([409, 'twins_unavailable']);
  expect(refused.body.error).toMatch(/There is no ESPHome.*Settings|Install WSL/);
  expect((await api.post('devicedefinitions/demo/checks')).body.code).toBe('twins_unavailable');
  expect((await api.get('devices/spare/simulation')).data.running).toBe(false);
  expect((await start()).data).toMatchObject({ running: true, engine: 'virtual' });
  expect((await start({ power: false })).status).toBe(400);
});
