import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { connect as connectMqtt } from 'mqtt';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ADMIN, signIn, startTestCore } from '../support/core';
import { addDevice, adminClient, deviceClient, mqttClient, stateOf } from '../support/mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const QOS1 = { qos: 1 };
const refusalsOf = async (core) =>
  (await core.api.get('broker')).data.refusals.map(({ username, reason }) => `${username}: ${reason}`);

async function ownCore(options) {
  const core = await startTestCore(options);
  onTestFinished(() => core.close());
  return core;
}

describe('a running broker', () => {
  let core;
  beforeAll(async () => {
    core = await startTestCore();
    await addDevice(core, 'other');
  });
  afterAll(() => core.close());

  test.each([
    [{}, ': Gave no user name or password'],
    [{ username: 'demo', password: 'guess' }, 'demo: Wrong password'],
    [{ username: 'ghost', password: 'x' }, 'ghost: There is no device with this name'],
    [{ username: ADMIN.username, password: 'guess' }, 'Wrong email or password'],
    [{ ...ADMIN, protocolVersion: 5 }, 'Asked for MQTT 5'],
  ])('refuses %o and says why', async (options, reason) => {
    await expect(mqttClient(core, options)).rejects.toThrow();
    await expect.poll(async () => (await refusalsOf(core))[0]).toContain(reason);
  });

  test("a device that uses another's client id neither ends its connection nor gets its queue", async () => {
    const session = { clientId: 'shared-id', clean: false };
    const owner = await deviceClient(core, 'demo', session);
    await owner.subscribeAsync('demo/in/command', QOS1);
    const other = await deviceClient(core, 'other', session);
    await core.api.post('messages', { topic: 'demo/in/command', payload: 'one', qos: 1 });
    await expect.poll(() => owner.received).toEqual(['demo/in/command one']);
    expect(other.received).toEqual([]);
    expect((await core.api.get('broker')).data.clients.map(({ username }) => username).sort()).toEqual([
      'demo',
      'other',
    ]);
  });

  test("not even an admin publishes on the core's topics, and a will outside the prefix is not sent", async () => {
    const reader = await adminClient(core);
    await reader.subscribeAsync(['firmware/#', 'other/will']);
    const admin = await adminClient(core);
    admin.publish('firmware/demo/compile', 'forged');
    await once(admin, 'close');
    (await deviceClient(core, 'demo', { will: { topic: 'other/will', payload: 'forged' } })).stream.destroy();
    await expect.poll(() => refusalsOf(core)).toContain('demo: May not publish to other/will');
    expect((await core.api.post('messages', { topic: 'notifications/x' })).status).toBe(400);
    await core.services.broker.bus.publish('firmware/demo/compile', 'real');
    await expect.poll(() => reader.received).toEqual(['firmware/demo/compile real']);
  });

  test('a packet over the limit is refused by its header, before any payload', async () => {
    const socket = connect(core.services.broker.port, '127.0.0.1').resume();
    socket.write(Buffer.of(0x10, 0x80, 0x80, 0x80, 0x20));
    await once(socket, 'close');
    expect((await refusalsOf(core))[0]).toContain('over the limit of 1 MB');
  });

  test('a request for more subscriptions than the limit is granted up to it', async () => {
    const client = await deviceClient(core, 'other', { clientId: 'greedy', clean: false });
    await client.subscribeAsync(Array.from({ length: 3000 }, (_, n) => `other/${n}`)).catch(() => {});
    const { clients } = (await core.api.get('broker')).data;
    expect(clients.find(({ clientId }) => clientId === 'greedy').subscriptions).toHaveLength(1000);
  });

  test('a stalled subscriber is dropped, and a healthy one gets everything', async () => {
    const [stalled, healthy] = [await deviceClient(core, 'demo'), await deviceClient(core, 'demo')];
    for (const client of [stalled, healthy]) await client.subscribeAsync('demo/big/command');
    stalled.stream.unpipe().pause();
    const payload = Buffer.alloc(500_000, 'x');
    healthy.removeAllListeners('message');
    for (let sent = 0; sent < 60; sent++) {
      await Promise.all([once(healthy, 'message'), core.services.broker.bus.publish('demo/big/command', payload)]);
    }
    expect((await refusalsOf(core))[0]).toContain('Stopped reading');
    expect(healthy.connected).toBe(true);
  });

  test('rotating a password, or deleting the device, shuts it out at once', async () => {
    await addDevice(core, 'turned');
    const first = await deviceClient(core, 'turned');
    await Promise.all([once(first, 'close'), core.api.post('devices/turned/rotate-password')]);
    await expect(mqttClient(core, { username: 'turned', password: first.options.password })).rejects.toThrow(
      'Not authorized',
    );
    const second = await deviceClient(core, 'turned');
    await second.publishAsync('turned/kept', 'x', { qos: 1, retain: true });
    await Promise.all([once(second, 'close'), core.api.get('devices/turned/delete')]);
    await expect.poll(() => core.services.broker.retained.get('turned/kept')).toBeUndefined();
  });

  test('anonymous clients get in once the setting allows them, but never see notifications', async () => {
    await core.api.post('settings/broker', { allowAnonymous: true });
    await core.api.post('broker/retry');
    const client = await mqttClient(core);
    await client.subscribeAsync('#');
    await addDevice(core, 'later');
    await client.publishAsync('hello', 'there', QOS1);
    await expect.poll(() => client.received).toEqual(['hello there']);
  });
});

test('retained messages, sessions and pending commands survive a restart, and a replay is no new reading', async () => {
  const before = await ownCore();
  await before.api.post('devices/demo', { substitutions: { modes: { eco: {} } } });
  const session = { clientId: 'board', clean: false };
  const client = await deviceClient(before, 'demo', session);
  await client.subscribeAsync('demo/in/command', QOS1);
  await client.publishAsync('demo/status', 'online', { qos: 1, retain: true });
  await client.endAsync();
  await expect.poll(async () => (await stateOf(before, 'demo')).presence).toBe('asleep');
  await before.api.post('messages', { topic: 'demo/in/command', payload: 'queued', qos: 1 });
  await before.api.post('devices/demo/subsystems/relay/actions/toggle');
  await before.close();

  const after = await ownCore({ dataFolder: before.dataFolder });
  expect(await stateOf(after, 'demo')).toMatchObject({ presence: 'asleep', pending: [{ payload: 'TOGGLE' }] });
  const received = [];
  const back = connectMqtt(after.services.broker.localUrl, {
    ...session,
    username: 'demo',
    password: client.options.password,
  });
  onTestFinished(() => back.endAsync(true));
  back
    .on('message', (topic, payload, { retain }) => received.push([topic, String(payload), retain]))
    .subscribe('demo/status');
  await expect
    .poll(() => received)
    .toEqual([
      ['demo/in/command', 'queued', false],
      ['demo/status', 'online', true],
    ]);
  expect((await after.api.get('/api/v1/allData')).data.total).toBe(1);
});

test('every acknowledged keep-alive is there after the process is killed', async () => {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const server = await serve(dataFolder);
  onTestFinished(() => server.stop());
  const client = await mqttClient(undefined, { ...ADMIN, url: `mqtt://127.0.0.1:${server.mqttPort}` });
  await Promise.all(
    Array.from({ length: 500 }, (_, n) => client.publishAsync('demo/keepalive', `{"contributions":${n}}`, QOS1)),
  );
  await server.stop('SIGKILL');

  const api = await signIn((await ownCore({ dataFolder })).url);
  expect((await api.get('/api/v1/lectures')).data.total).toBe(500);
  expect((await api.get('/api/v1/smafys/demo')).data.last_keep_alive_data).toEqual({ contributions: 499 });
});

test('a port in use is explained, the rest runs, and the broker starts once the port is free', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  const { port } = squatter.address();
  const core = await ownCore({ mqtt: { port } });
  expect((await core.api.get('broker')).data).toMatchObject({
    running: false,
    portInUse: true,
    problem: expect.stringContaining(`MQTT port ${port} is in use`),
  });
  expect((await core.api.post('devices/demo/simulation')).status).toBe(503);

  await once(squatter.close(), 'close');
  expect((await core.api.post('broker/retry')).data).toMatchObject({ running: true, port });
  expect((await deviceClient(core, 'demo')).connected).toBe(true);
});

test("a change of the broker's address names the devices that were built with the old one", async () => {
  const core = await ownCore();
  await core.api.post('settings/broker', { boardAddress: 'old.example' });
  expect((await core.api.get('devices/demo/yaml')).data.yaml).toContain('broker: old.example');
  expect((await core.api.get('fleet/stale-addresses')).data).toEqual([]);
  await core.api.post('settings/broker', { boardAddress: 'new.example' });
  expect((await core.api.get('fleet/stale-addresses')).data).toEqual([
    { device: 'demo', compiled: `old.example:${core.services.broker.port}` },
  ]);
});
