import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { filtersOverlap, topicMatches } from '@shared/broker/topics';
import { startTestCore, succeeding } from '../support/core';
import { freePort, mosquittoOn } from '../support/mosquitto';
import { adminClient, deviceClient, mqttClient } from '../support/mqtt';
import { peer, run } from '../support/peers';

let core;
beforeAll(async () => void (core = await startTestCore()));
afterAll(() => core.close());

const post = succeeding(() => core.api);
const retain = (topic, payload) => post('messages', { topic, payload, retain: true, qos: 1 });
const signedIn = ({ name, password }, options) => mqttClient(core, { username: name, password, ...options });
const mosquitto = (tool, { name, password }, args, port = core.services.broker.port) =>
  run(peer(`mosquitto_${tool}`), ['-h', '127.0.0.1', '-p', `${port}`, '-u', name, '-P', password, ...args.split(' ')]);

test("Mosquitto's clients get and send only what the filters name", async () => {
  const account = await post('broker-accounts', {
    name: 'node-red',
    read: ['+/sensor/#'],
    write: ['demo/+/+/command'],
  });
  await retain('demo/switch/relay/state', 'ON');
  await retain('demo/sensor/voltage/state', '12.5');
  expect((await mosquitto('sub', account, '-t # -v -W 1')).stdout).toBe('demo/sensor/voltage/state 12.5\n');
  expect((await mosquitto('sub', account, '-t demo/switch/# -W 1')).stderr).toContain('denied');
  expect((await mosquitto('sub', { ...account, password: 'wrong' }, '-t # -W 1')).stderr).toContain('not authorised');

  const board = await deviceClient(core, 'demo');
  await board.subscribeAsync('demo/switch/relay/+');
  await mosquitto('pub', account, '-t demo/switch/relay/state -m FORGED -r -q 1');
  await mosquitto('pub', account, '-t demo/switch/relay/command -m OFF -q 1');
  await vi.waitFor(() =>
    expect(board.received).toEqual(['demo/switch/relay/state ON', 'demo/switch/relay/command OFF']),
  );
  expect((await core.api.get('broker')).data.refusals.map(({ reason }) => reason)).toEqual([
    'May not publish to demo/switch/relay/state',
    'Wrong password for this broker account',
    'May not subscribe to demo/switch/#',
  ]);
});

test('a change counts on an open connection and for what is queued; a new password and a deletion close it', async () => {
  const account = await post('broker-accounts', { name: 'logger', read: ['yard/#', 'shed/#'] });
  const session = { clientId: 'logger', clean: false };
  let client = await signedIn(account, session);
  await client.subscribeAsync('+/air', { qos: 1 });
  await post('broker-accounts/logger', { read: ['shed/#', 'loft/#'] });
  for (const place of ['yard', 'loft']) await post('messages', { topic: `${place}/air`, payload: '1' });
  await vi.waitFor(() => expect(client.received).toEqual(['loft/air 1']));

  await client.endAsync();
  for (const place of ['yard', 'loft', 'shed']) await post('messages', { topic: `${place}/air`, payload: '2', qos: 1 });
  await post('broker-accounts/logger', { read: ['shed/#'] });
  expect((await mosquitto('sub', account, '-c -i logger -q 1 -t shed/air -v -C 1')).stdout).toBe('shed/air 2\n');

  client = await signedIn(account);
  const [renewed] = await Promise.all([post('broker-accounts/logger/password'), once(client, 'close')]);
  await expect(signedIn(account)).rejects.toThrow('Not authorized');
  client = await signedIn(renewed);
  await Promise.all([post('broker-accounts/logger/delete'), once(client, 'close')]);
  await expect(signedIn(renewed)).rejects.toThrow('Not authorized');
});

test("a wildcard reaches neither a device's log nor the core's own topics, unless the filter names them", async () => {
  const wide = await signedIn(await post('broker-accounts', { name: 'wide', read: ['#'], write: ['#'] }));
  const named = await signedIn(
    await post('broker-accounts', { name: 'logs', read: ['+/debug', 'notifications/sites/#'] }),
  );
  for (const client of [wide, named]) await client.subscribeAsync('#');
  const admin = await adminClient(core);
  await wide.publishAsync('notifications/sites/create/forged', '{}', { qos: 1 });
  await admin.publishAsync('demo/debug', 'a log line', { qos: 1 });
  await post('sites', { name: 'farm', wifi: [] });
  await admin.publishAsync('the/end', 'now');
  await vi.waitFor(() => expect([wide.received.at(-1), named.received.length]).toEqual(['the/end now', 2]));
  expect(wide.received.join()).not.toMatch(/debug|notifications/);
  expect(named.received.map((line) => line.split(' ')[0])).toEqual(['demo/debug', 'notifications/sites/create/farm']);
});

test('only a hash is stored, which no answer has and which an external Mosquitto takes', async () => {
  const account = await post('broker-accounts', { name: 'export', read: ['a/#'], write: ['a/b', 'c'] });
  await post('broker-accounts/export', { hash: 'chosen' });
  const stored = readdirSync(core.dataFolder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  for (const { parentPath, name } of stored)
    expect(readFileSync(join(parentPath, name)).includes(account.password)).toBe(false);
  const answers = ['broker-accounts', 'broker-accounts/export', 'events', 'records/broker-accounts/export?secrets=1'];
  for (const path of answers) expect((await core.api.get(path)).text).not.toContain('$7$');

  const port = await freePort();
  const external = mosquittoOn(port);
  onTestFinished(external.stop);
  await external.load(core.api);
  for (const topic of ['c', 'a/x', 'a/b']) await mosquitto('pub', account, `-t ${topic} -m 1 -r -q 1`, port);
  expect((await mosquitto('sub', account, '-t # -v -W 1', port)).stdout).toBe('a/b 1\n');
});

test.each([
  [{ name: 'demo' }, 'A device signs in as demo'],
  [{ name: 'a@b' }, 'lower-case letters'],
  [{ name: 'bad', read: ['a/#/b'] }, 'a last #'],
  [{ name: 'bad', write: ['a\nuser demo'] }, 'control character'],
])('%j is refused', (account, reason) => expect(post('broker-accounts', account)).rejects.toThrow(reason));

test('two filters overlap if and only if a topic fits both', () => {
  const levels = fc.array(fc.constantFrom('a', 'b', '+'), { minLength: 1, maxLength: 3 });
  const filter = fc.tuple(levels, fc.constantFrom('', '/#')).map(([start, end]) => start.join('/') + end);
  const longer = (starts) => starts.flatMap((start) => [`${start}/a`, `${start}/b`]);
  const topics = [['a', 'b'], longer(['a', 'b']), longer(longer(['a', 'b']))].flat();
  const fitsBoth = (one, other) => topics.some((topic) => topicMatches(one, topic) && topicMatches(other, topic));
  const property = fc.property(filter, filter, (one, other) => filtersOverlap(one, other) === fitsBoth(one, other));
  expect(fc.check(property, { seed: 18, numRuns: 500 }).counterexample).toBeNull();
});
