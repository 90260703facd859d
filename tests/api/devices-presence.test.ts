import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ADMIN, signIn, startTestCore } from '../support/core';
import { addDevice, adminClient, deviceClient, mqttClient, stateOf, uidOf } from '../support/mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const QOS1 = { qos: 1 };
const RETAINED = { qos: 1, retain: true };
const SLEEPER = { substitutions: { modes: { eco: {} } } };
const RELAY = 'subsystems/relay/actions/switch';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

const presenceOf = async (name) => (await stateOf(core, name)).presence;
const retainedAt = (topic, at = core) => at.services.broker.retained.get(topic)?.payload.toString();

async function wake(name, options) {
  const client = await deviceClient(core, name, options);
  await client.publishAsync(`${name}/status`, 'online', RETAINED);
  return client;
}

async function fallAsleep(client) {
  await client.publishAsync(`${client.options.username}/status`, 'offline', RETAINED);
  await client.endAsync();
}

/** What the client has been sent, once all that was published before has reached it. */
async function heardBy(client) {
  const topic = `${client.options.username}/ping/command`;
  await client.subscribeAsync(topic);
  await core.api.post('messages', { topic, payload: 'end', qos: 1 });
  await expect.poll(() => client.received.at(-1)).toBe(`${topic} end`);
  return client.received.splice(0).slice(0, -1);
}

test("an admin's MQTT client is stored under a device's prefix, but is no sign of its life", async () => {
  await addDevice(core, 'spoken');
  const admin = await adminClient(core);
  await admin.publishAsync('spoken/status', 'online', RETAINED);
  await admin.publishAsync('spoken/keepalive', '{"contributions":2}', QOS1);
  const state = await stateOf(core, 'spoken');
  expect([state.presence, state.lastSeen]).toEqual(['offline', undefined]);
  expect((await core.api.post(`devices/spoken/${RELAY}`)).body.code).toBe('device_offline');
  expect((await core.api.get('/api/v1/smafys/spoken')).data.last_keep_alive_data).toEqual({ contributions: 2 });

  await wake('spoken');
  await admin.publishAsync('spoken/status', 'offline', QOS1);
  expect(await presenceOf('spoken')).toBe('online');
});

test('the will of an old connection does not end the new one', async () => {
  await addDevice(core, 'roaming');
  const old = await wake('roaming', { will: { topic: 'roaming/status', payload: 'offline' } });
  await wake('roaming');
  old.stream.destroy();
  await expect
    .poll(async () => (await core.api.get('/api/v1/allData?search=binId:roaming offline')).data.total)
    .toBe(1);
  expect(await presenceOf('roaming')).toBe('online');
});

test('a resumed session gets a pending command only once the board has subscribed again, as ESPHome does', async () => {
  await addDevice(core, 'resumed', SLEEPER);
  const session = { clientId: 'resumed-a1b2c3', clean: false };
  const topic = 'resumed/switch/relay/command';
  const first = await wake('resumed', session);
  await first.subscribeAsync(topic);
  await fallAsleep(first);
  await core.api.post(`devices/resumed/${RELAY}`, { value: true });

  const second = await wake('resumed', session);
  expect(await heardBy(second)).toEqual([]);
  await second.subscribeAsync(topic);
  await expect.poll(() => second.received).toEqual([`${topic} ON`]);
  await fallAsleep(second);

  await core.api.post(`devices/resumed/${RELAY}`, { value: false });
  const trusting = await wake('resumed', session);
  await expect.poll(() => trusting.received).toEqual([`${topic} OFF`]);
});

test('a board that trusts its session and sleeps again at once gets its command at the next wake', async () => {
  await addDevice(core, 'hasty', SLEEPER);
  const session = { clientId: 'hasty', clean: false };
  const first = await wake('hasty', session);
  await first.subscribeAsync('hasty/switch/relay/command');
  await fallAsleep(first);
  await core.api.post(`devices/hasty/${RELAY}`, { value: true });
  const received = [];
  for (let wakes = 0; wakes < 2; wakes++) {
    const board = await wake('hasty', session);
    if (wakes > 0) await expect.poll(async () => (await stateOf(core, 'hasty')).pending, { interval: 5 }).toEqual([]);
    received.push(...(await heardBy(board)));
    await fallAsleep(board);
  }
  expect(received).toEqual(['hasty/switch/relay/command ON']);
});

test("a light's pending brightness is not lost to a later colour", async () => {
  const { board, sdk, config } = (await core.api.get('devicedefinitions/demo')).data;
  const components = [...config.components, { type: 'neopixel', name: 'strip', params: { pin: 18 } }];
  await core.api.post('devicedefinitions', { name: 'lamp', board, sdk, config: { components } });
  await addDevice(core, 'lamp', { ...SLEEPER, deviceDefinition: 'lamp' });
  const { actions } = (await stateOf(core, 'lamp')).subsystems.find(({ name }) => name === 'strip');
  const path = `devices/lamp/subsystems/strip/actions/${actions.find(({ control }) => control.kind === 'light').name}`;
  const color = { r: 1, g: 2, b: 3 };
  for (const value of [{ brightness: 9 }, { color }]) await core.api.post(path, { value });
  const { pending } = await stateOf(core, 'lamp');
  expect(pending.map(({ payload }) => JSON.parse(payload))).toEqual([{ brightness: 9, color }]);
});

test("a device's interval settings say when its keep-alive and its readings are due", async () => {
  const { board, sdk, config } = (await core.api.get('devicedefinitions/demo')).data;
  const settings = [
    { name: 'beat', default: 600, sets: 'interval', target: 'part_keep_alive_timer' },
    { name: 'poll', default: 900, sets: 'interval', target: 'part_voltage' },
  ];
  await core.api.post('devicedefinitions', { name: 'paced', board, sdk, config, settings });
  await addDevice(core, 'paced', { deviceDefinition: 'paced' });
  const { subsystems } = await stateOf(core, 'paced');
  const timed = subsystems.flatMap(({ monitors }) => monitors).filter(({ intervalSeconds }) => intervalSeconds);
  expect(Object.fromEntries(timed.map((each) => [each.endpoint, each.intervalSeconds]))).toEqual({
    keepalive: 600,
    'sensor/voltage/state': 900,
  });

  await (await wake('paced')).publishAsync('paced/keepalive', '{}', QOS1);
  expect(await presenceOf('paced')).toBe('online');
  await core.api.post('devices/paced/settings', { beat: 0.1 });
  await expect.poll(() => presenceOf('paced')).toBe('late');
});

test('a virtual device that was kept awake goes to sleep once it is given a duration', async () => {
  const { board, sdk, config } = (await core.api.get('devicedefinitions/demo')).data;
  const components = [...config.components, { type: 'deep_sleep', params: { run_duration: 1, sleep_duration: 0 } }];
  await core.api.post('devicedefinitions', { name: 'held', board, sdk, config: { components } });
  await addDevice(core, 'held', { deviceDefinition: 'held' });
  await core.api.post('devices/held/simulation', {});
  await expect.poll(() => presenceOf('held')).toBe('online');
  await core.api.post('devices/held/subsystems/deep_sleep/actions/sleep_duration', { value: 600 });
  await expect.poll(() => presenceOf('held')).toBe('asleep');
});

test('a command waits for a device that has only just connected to subscribe', async () => {
  await addDevice(core, 'booting');
  const board = await wake('booting');
  const sending = core.api.post(`devices/booting/${RELAY}`, { value: true });
  expect(await heardBy(board)).toEqual([]);
  await board.subscribeAsync('booting/switch/relay/command');
  expect((await sending).data.status).toBe('sent');
  await expect.poll(() => board.received).toEqual(['booting/switch/relay/command ON']);
});

test("a simulation's retained values are gone with it, and the board's are back", async () => {
  await addDevice(core, 'kept');
  const board = await wake('kept');
  await board.publishAsync('kept/switch/relay/state', 'ON', RETAINED);
  await fallAsleep(board);
  await core.api.post('devices/kept/simulation');
  await expect.poll(() => retainedAt('kept/sensor/voltage/state')).toBeDefined();
  expect(retainedAt('kept/switch/relay/state')).toBe('OFF');
  await core.api.post('devices/kept/simulation/stop');
  expect(core.services.broker.retained.matching('kept/#').map(({ topic, payload }) => `${topic} ${payload}`)).toEqual([
    'kept/status offline',
    'kept/switch/relay/state ON',
  ]);
});

test('a simulation that outstays the real board neither speaks for it nor gets its commands', async () => {
  await addDevice(core, 'both');
  const simulation = await wake('both', { clientId: 'both-simulated' });
  const board = await wake('both');
  for (const client of [simulation, board]) await client.subscribeAsync('both/switch/relay/command');
  await simulation.publishAsync('both/keepalive', '{"battery":1}', QOS1);
  await core.api.post(`devices/both/${RELAY}`, { value: true });
  expect(await heardBy(board)).toEqual(['both/switch/relay/command ON']);
  await fallAsleep(simulation);

  expect(simulation.received).toEqual([]);
  const { presence, simulated, battery } = await stateOf(core, 'both');
  expect([presence, simulated, battery, retainedAt('both/status')]).toEqual(['online', false, undefined, 'online']);
  expect((await core.api.get('/api/v1/lectures?search=binId:both')).data.items).toMatchObject([{ simulated: true }]);
});

test('an anonymous client is the device only if it says so, and only while it stays', async () => {
  const open = await startTestCore();
  onTestFinished(() => open.close());
  await open.api.post('settings/broker', { allowAnonymous: true });
  await open.api.post('broker/retry');
  const client = await mqttClient(open);
  await client.publishAsync('demo/note', 'hello', QOS1);
  expect((await stateOf(open, 'demo')).presence).toBe('offline');
  await client.publishAsync('demo/status', 'online', QOS1);
  expect((await stateOf(open, 'demo')).presence).toBe('online');
  await client.endAsync();
  await expect.poll(async () => (await stateOf(open, 'demo')).presence).toBe('offline');
});

test('after a kill, the wills of those who were connected are carried out', async () => {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const server = await serve(dataFolder);
  onTestFinished(() => server.stop());
  const api = await signIn(server.url);
  await api.post('devices', { name: 'plain', deviceDefinition: 'demo' });
  for (const [username, will] of [['demo', { topic: 'demo/status', payload: 'offline', retain: true }], ['plain']]) {
    const password = (await api.get(`devices/${username}`)).data.mqttPassword;
    const client = await mqttClient(undefined, {
      url: `mqtt://127.0.0.1:${server.mqttPort}`,
      username,
      password,
      will,
    });
    await client.publishAsync(`${username}/status`, 'online', RETAINED);
  }
  await expect.poll(() => readFile(join(dataFolder, 'broker/state.jsonl'), 'utf8')).toContain('retained:plain/status');
  await server.stop('SIGKILL');

  const after = await startTestCore({ dataFolder });
  onTestFinished(() => after.close());
  expect([retainedAt('demo/status', after), retainedAt('plain/status', after)]).toEqual(['offline', 'offline']);
});

test('what an earlier release kept of a simulation is not taken for the board', async () => {
  const before = await startTestCore();
  await before.api.post('devices/demo', SLEEPER);
  const { store } = before.services;
  const observed = {
    id: uidOf(before, 'demo'),
    simulated: true,
    lastSeen: Date.now(),
    percent: 96,
    values: {},
    alerts: {},
  };
  await (await store.table('fleet.observed')).commit(() => ({ put: [observed] }));
  const command = { id: 'relay.switch', device: 'demo', topic: 'demo/switch/relay/command', payload: 'ON' };
  await (await store.table('fleet.pending')).commit(() => ({ put: [{ id: observed.id, commands: [command] }] }));
  await before.close();

  const after = await startTestCore({ dataFolder: before.dataFolder });
  onTestFinished(() => after.close());
  expect(await stateOf(after, 'demo')).toMatchObject({ simulated: true, battery: { percent: 96 }, pending: [] });
  await (await deviceClient(after, 'demo')).publishAsync('demo/status', 'online', QOS1);
  expect(await stateOf(after, 'demo')).not.toHaveProperty('battery');
});

test('a cell that has run down to 3 V raises the alert', async () => {
  await addDevice(core, 'flat');
  await (await wake('flat')).publishAsync('flat/keepalive', '{"voltage":[3.0]}', QOS1);
  await expect.poll(async () => (await stateOf(core, 'flat')).alerts).toMatchObject([{ kind: 'low-battery' }]);
});

test("an MQTT client that retries an admin's old password locks out nobody", async () => {
  for (let attempt = 0; attempt < 35; attempt++)
    await expect(adminClient(core, { password: 'last-years' })).rejects.toThrow('Not authorized');
  expect((await core.anonymous.post('auth/login', ADMIN)).status).toBe(200);
  expect((await adminClient(core)).connected).toBe(true);
});

test('guessing over MQTT is limited, and leaves the web sign-in open', async () => {
  const guessed = await startTestCore();
  onTestFinished(() => guessed.close());
  for (let attempt = 0; attempt < 10; attempt++)
    await adminClient(guessed, { password: `guess${attempt}` }).catch(() => {});
  await expect(adminClient(guessed)).rejects.toThrow('Not authorized');
  expect((await guessed.api.get('broker')).data.refusals[0].reason).toContain('Too many failed sign-ins');
  expect((await guessed.anonymous.post('auth/login', ADMIN)).status).toBe(200);
});
