import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startTestCore } from '../support/core';
import { historyOf, openMirror } from '../support/mirror-suite';
import { freePort, mosquittoOn, selfSigned } from '../support/mosquitto';
import { adminClient, mqttClient, stateOf } from '../support/mqtt';
import { addKeptDevice, boardClient, HOUSE } from '../support/own-mqtt';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const VOLTS = 'sensor/volts/state';
let core, mosquitto, port, url, tlsPort, authority;

beforeAll(async () => {
  [port, tlsPort] = [await freePort(), await freePort()];
  const [certificate, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchFolder(), name));
  await selfSigned(certificate, key);
  authority = JSON.stringify(readFileSync(certificate, 'utf8'));
  url = `mqtt://127.0.0.1:${port}`;
  mosquitto = mosquittoOn(port, [`listener ${tlsPort} 127.0.0.1`, `certfile ${certificate}`, `keyfile ${key}`]);
  await mosquitto.admit(HOUSE);
});
afterAll(() => mosquitto.stop());

const state = (name) => expect.poll(() => stateOf(core, name));
const problem = (name) => expect.poll(async () => (await stateOf(core, name)).linkProblem ?? '');
const awaited = (name) => problem(name).toMatch(/the board is not/);
const switchOn = (name) => core.api.post(`devices/${name}/subsystems/relay/actions/switch`, { value: true });

/** The life of a board: each thing that it says is stored once, and each command reaches it once. */
async function livesOnce(name, hostname, options) {
  await awaited(name);
  const board = await boardClient(core, hostname, options);
  await board.say('debug', 'a log line');
  await board.say(VOLTS, '3.3');
  const values = { [VOLTS]: { text: '3.3' } };
  await state(name).toMatchObject({ presence: 'online', version: 'v7', ip: '192.0.2.9', values });
  await problem(name).toBe('');
  expect((await switchOn(name)).data.status).toBe('sent');
  await expect.poll(() => board.received).toHaveLength(1);
  await board.say(VOLTS, '3.4');
  board.loseNetwork();
  await state(name).toMatchObject({ presence: 'offline' });
  const rows = [
    'status online',
    'version v7',
    'switch/relay/state OFF',
    `${VOLTS} 3.3`,
    `${VOLTS} 3.4`,
    'status offline',
  ];
  await expect
    .poll(async () => (await historyOf(core, name)).toSorted())
    .toEqual(rows.map((row) => `${name}/${row}`).toSorted());
  expect(board.received).toEqual([`${options?.prefix ?? hostname}/switch/relay/command ON`]);
  expect((await core.api.get(`devices/${name}/log`)).data).toMatchObject([{ text: 'a log line' }]);
}

const custom = (topic) => ({
  file: { birth_message: `{ topic: ${topic}, payload: up }`, will_message: `{ topic: ${topic}, payload: down }` },
  board: { birth: { topic, payload: 'up' }, will: { topic, payload: 'down' } },
});

/** Our broker under a port that nothing ties to it. */
async function proxyTo(target) {
  const server = createServer((near) => pipeline(near, connect(target, '127.0.0.1'), near, () => {}));
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

describe("on the user's Mosquitto", () => {
  beforeAll(async () => (core = await startTestCore()));
  afterAll(() => core.close());

  test('a board is live under our name, and so are one below its prefix and one with its own birth and will', async () => {
    const { file, board } = custom('alive/pump');
    await addKeptDevice(core, 'home', 'home-hub', { port, topic_prefix: 'home' });
    await addKeptDevice(core, 'poolpump', 'pool-pump', { port, topic_prefix: 'home/pool/pump', ...file });
    const watcher = await adminClient(core);
    await watcher.subscribeAsync(`poolpump/${VOLTS}`);
    await livesOnce('poolpump', 'pool-pump', { url, prefix: 'home/pool/pump', ...board });
    await livesOnce('home', 'home-hub', { url, prefix: 'home' });
    expect(watcher.received).toEqual([`poolpump/${VOLTS} 3.3`, `poolpump/${VOLTS} 3.4`]);
    expect(mosquitto.log().match(/ as wirebench-/g)).toHaveLength(1);
  });

  test('what is retained gives presence and values but no history, also after the broker was down', async () => {
    const board = await boardClient(core, 'old-lamp', { url });
    await addKeptDevice(core, 'oldlamp', 'old-lamp', { port });
    const values = { 'switch/relay/state': { text: 'OFF' } };
    await state('oldlamp').toMatchObject({ presence: 'online', version: 'v7', ip: '192.0.2.9', values });
    await board.publishAsync('old-lamp/switch/relay/command', 'TOGGLE', { qos: 1 });
    await board.say('simulated', 'true');
    await board.say(VOLTS, '1');
    await expect.poll(() => historyOf(core, 'oldlamp')).toEqual([`oldlamp/${VOLTS} 1`]);

    await mosquitto.stop();
    await problem('oldlamp').toContain('cannot be reached: nothing listens there');
    expect((await switchOn('oldlamp')).body.code).toBe('device_offline');
    await mosquitto.admit(HOUSE);
    await boardClient(core, 'old-lamp', { url });
    await state('oldlamp').toMatchObject({ presence: 'online', simulated: false });
  });

  test('it serves only while the native link does not', async () => {
    await addKeptDevice(core, 'both', 'both-ways', { port });
    await awaited('both');
    const native = openMirror(core, 'both');
    const board = await boardClient(core, 'both-ways', { url });
    await board.publishAsync('esphome/discover/both-ways', '{"ip":"192.0.2.77"}');
    await state('both').toMatchObject({ ip: '192.0.2.77' });
    await switchOn('both');
    await native.close();
    await board.say(VOLTS, '2');
    await expect.poll(() => historyOf(core, 'both')).toEqual(['both/status online', `both/${VOLTS} 2`]);
    expect([native.commands.length, board.received]).toEqual([1, []]);
  });

  test("TLS is checked against the file's certificate authority", async () => {
    const tls = { port: tlsPort, certificate_authority: authority };
    await addKeptDevice(core, 'safe', 'safe-one', tls);
    await addKeptDevice(core, 'misnamed', 'misnamed', { ...tls, broker: 'localhost' });
    await livesOnce('safe', 'safe-one', { url });
    await problem('misnamed').toContain('cannot be reached');
  });

  test.each([
    ['refused', { password: 'not-the-password' }, 'refused the user name and password in its file'],
    ['secretless', { password: '!secret cellar' }, 'The secret cellar is missing'],
    ['copycat', { topic_prefix: 'home' }, 'The device home has the same MQTT prefix'],
    ['greedy', { topic_prefix: '"a/#"' }, 'holds a wildcard'],
  ])('the page of a %s board says why it is not reached', async (name, mqtt, reason) => {
    await addKeptDevice(core, name, name, { port, ...mqtt });
    await problem(name).toContain(reason);
    expect((await core.api.get(`devices/${name}/state`)).text).not.toContain('not-the-password');
  });

  test('a broker is not called for boards that are to be left alone', async () => {
    await addKeptDevice(core, 'alone', 'alone', { port, username: 'loner' }, { imported: { leavesBoardsAlone: true } });
    await addKeptDevice(core, 'later', 'later', { port, username: 'latecomer' });
    await problem('later').toContain('refused');
    await problem('alone').toBe('');
  });
});

test('entities with topics outside the prefix, or with no name, are at their usual endpoints', async () => {
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  core = await startTestCore();
  onTestFinished(() => (vi.unstubAllEnvs(), core.close()));
  const entities = `switch:
  - { platform: gpio, pin: 26, name: Relay, command_topic: cellar/pump/set }
sensor:
  - { platform: adc, pin: 34, name: Volts, state_topic: cellar/volts }
  - { platform: adc, pin: 35, name: "" }
`;
  await addKeptDevice(core, 'meter', 'water-meter', { port }, { entities });
  await core.features.devices.resolved('meter');
  const board = await boardClient(core, 'water-meter', { url });
  await board.subscribeAsync('cellar/pump/set');
  await board.publishAsync('cellar/volts', '5', { retain: true });
  await board.say('sensor/water-meter/state', '6');
  const values = { [VOLTS]: { text: '5' }, 'sensor/water-meter/state': { text: '6' } };
  await state('meter').toMatchObject({ presence: 'online', values });
  await switchOn('meter');
  await expect.poll(() => board.received).toEqual(['cellar/pump/set ON']);
});

describe.each(['external', 'built-in'])('on our own %s broker', (kind) => {
  const isExternal = kind === 'external';
  const at = () => ({ port: core.services.broker.port });
  beforeAll(async () => {
    const external = `mqtt://${HOUSE.username}:${HOUSE.password}@127.0.0.1:${port}`;
    core = await startTestCore({ mqtt: isExternal ? { url: external } : {} });
  });
  afterAll(() => core.close());

  test.each([
    ['differs from its name', 'gardengate', 'garden-gate', 'garden-gate'],
    ['is its name', 'shed', 'shed', 'shed'],
    ['is below its name', 'barn', 'big-barn', 'barn/v2'],
  ])('nothing comes twice when the prefix %s', async (_case, name, hostname, prefix) => {
    await addKeptDevice(core, name, hostname, { ...at(), topic_prefix: prefix });
    await livesOnce(name, hostname, { prefix });
  });

  test('nor when the prefix is its name and it has a birth and a will of its own', async () => {
    const { file, board } = custom('porch/status');
    await addKeptDevice(core, 'porch', 'porch', { ...at(), ...file });
    await livesOnce('porch', 'porch', board);
  });

  test('nor when the file reaches that broker by another way', async () => {
    await addKeptDevice(core, 'loft', 'loft', { port: await proxyTo(at().port) });
    await problem('loft').toContain("names Wirebench's own broker");
    await livesOnce('loft', 'loft');
  });

  test("a prefix that is another device's name is refused", async () => {
    await addKeptDevice(core, 'demo2', 'demo', at());
    await problem('demo2').toContain('belongs to the device demo');
  });

  if (isExternal) return;
  test('a shared sign-in has the topics of its own devices and no others, and stays connected', async () => {
    const other = { username: 'demo', password: 'annex-door-9' };
    await addKeptDevice(core, 'annex', 'the-annex', { ...at(), ...other });
    const [admin, board] = [await adminClient(core), await boardClient(core, 'garden-gate')];
    const annex = await boardClient(core, 'the-annex', other);
    await state('annex').toMatchObject({ presence: 'online' });
    const { broker } = core.services;
    expect(broker.status().refusals).toEqual([]);
    await expect(mqttClient(core, { ...HOUSE, password: other.password })).rejects.toThrow(/authorized/);

    const foreign = ['demo/x', 'the-annex/x', 'esphome/discover/the-annex', 'esphome/discover/demo', 'firmware/x'];
    for (const filter of [...foreign.slice(0, 3), '#', '+/x', 'notifications/x'])
      await expect(board.subscribeAsync(filter), filter).rejects.toThrow();
    await board.subscribeAsync(['nobodys/x', 'shed/x']);
    await admin.subscribeAsync('#');
    await admin.publishAsync('nobodys/x', 'private', { qos: 1 });
    for (const topic of [...foreign, 'elsewhere']) await board.publishAsync(topic, 'forged', { qos: 1, retain: true });
    await board.publishAsync('shed/x', 'shared', { qos: 1 });
    await expect.poll(() => admin.received).toContain('shed/x shared');
    await expect.poll(() => board.received).toEqual(['shed/x shared']);
    expect(admin.received.filter((line) => line.includes('forged'))).toEqual([]);

    await core.api.post('devices/annex/delete');
    await expect.poll(() => annex.connected).toBe(false);
    await expect(mqttClient(core, other)).rejects.toThrow(/authorized/);
    expect(board.connected).toBe(true);
  });

  test('a board with a shared sign-in and no file is adopted by what it announces, and is known after a restart', async () => {
    const board = await boardClient(core, 'new-plug');
    const announce = (hostname, id, stat_t) => {
      const said = { name: id, stat_t, avty_t: `${hostname}/status`, unit_of_meas: 'W', dev: { ids: 'a4cf12000001' } };
      return board.publishAsync(`homeassistant/sensor/${hostname}/${id}/config`, JSON.stringify(said), {
        retain: true,
        qos: 1,
      });
    };
    const adopt = async (hostname) => (await core.api.post('fleet/find/adopt', { hostname })).body;
    await addKeptDevice(core, 'vault', 'the-vault', { ...at(), username: 'keeper' });
    for (const [hostname, topic] of [
      ['thief', 'demo/debug'],
      ['burglar', 'the-vault/debug'],
    ]) {
      await announce(hostname, 'loot', topic);
      expect((await adopt(hostname)).code).toBe('topics_taken');
    }
    await announce('new-plug', 'power', 'new-plug/sensor/power/state');
    expect((await adopt('new-plug')).data).toMatchObject({ name: 'newplug', hostname: 'new-plug' });
    await announce('new-plug', 'peak', 'meters/peak');
    await state('newplug').toMatchObject({ subsystems: [{ name: 'power' }, { name: 'peak' }] });

    const again = { dataFolder: core.dataFolder, mqtt: at() };
    await core.close();
    core = await startTestCore(again);
    await (await boardClient(core, 'new-plug')).publishAsync('meters/peak', '40');
    await state('newplug').toMatchObject({ presence: 'online', values: { 'sensor/peak/state': { text: '40' } } });
  });

  test('the sign-in in a file that names another broker is not taken', async () => {
    const far = { username: 'far', password: 'far-door-3' };
    await addKeptDevice(core, 'far', 'far', { port, ...far });
    await expect(mqttClient(core, far)).rejects.toThrow(/authorized/);
  });
});
