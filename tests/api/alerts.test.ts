import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { alertsOf, deliveriesOf, webhook } from '../support/alerts';
import { signIn, startTestCore, succeeding } from '../support/core';
import { addDevice, adminClient, deviceClient, mqttClient, stateOf, uidOf } from '../support/mqtt';
import { userIn } from '../support/roles';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const QOS1 = { qos: 1 };
const VOLTS = 'sensor/voltage/state';
const RELAY = { type: 'command', subsystem: 'relay', action: 'switch', value: true, valueOnClear: false };

let core;
const post = succeeding(() => core.api);
beforeAll(async () => void (core = await startTestCore()));
afterAll(() => core.close());

async function ownCore(options) {
  const own = await startTestCore(options);
  onTestFinished(() => own.close());
  return own;
}

/** A connected device, which `say`s readings. */
async function board(name, fields, on = core) {
  if (!on.features.devices.devices.get(name)) await addDevice(on, name, fields);
  const client = await deviceClient(on, name);
  async function say(...payloads) {
    for (const payload of payloads) await client.publishAsync(`${name}/${VOLTS}`, String(payload), QOS1);
  }
  await client.subscribeAsync(`${name}/switch/relay/command`, QOS1);
  await client.publishAsync(`${name}/status`, 'online', QOS1);
  return Object.assign(client, { say });
}

/** A webhook and a rule of one name, for the device of that name. */
async function watched(name, rule, status) {
  const [hook, device] = [await webhook(status), await board(name)];
  await post('notifiers', { name, type: 'webhook', url: hook.url });
  await post('alertrules', { name, endpoint: VOLTS, above: 30, devices: [name], notifiers: [name], ...rule });
  return { hook, device };
}

const firing = (kind, on = core) => expect.poll(async () => (await alertsOf(on, kind)).map(({ device }) => device));
const statesOf = (name, on = core) => expect.poll(async () => (await deliveriesOf(on, name)).map(({ state }) => state));

// prettier-ignore
test.each([
  ['alertrules', { name: 'a', above: 1 }, 'Name a reading'],
  ['alertrules', { name: 'a', endpoint: VOLTS }, 'Give a limit'],
  ['alertrules', { name: 'a', endpoint: 'sensor/+/state', above: 1 }, 'without + or #'],
  ['alertrules', { name: 'a', endpoint: VOLTS, above: 5, below: 4, hysteresis: 1 }, 'could never clear'],
  ['alertrules', { name: 'a', endpoint: VOLTS, condition: 'silent' }, 'forSeconds: Must be more than 0'],
  ['alertrules', { name: 'a', condition: 'offline', notifiers: ['nobody'] }, 'There is no notifier "nobody"'],
  ['alertrules', { name: 'a', condition: 'offline', devices: ['ghost'] }, 'There is no device "ghost"'],
  ['alertrules', { name: 'cleared', condition: 'offline' }, 'the name of an event'],
  ['notifiers', { name: 'a', type: 'webhook', url: 'file:///tmp/x' }, 'Must start with https://'],
  ['notifiers', { name: 'a', type: 'ntfy', url: 'http://127.0.0.1:9' }, 'Must end in the topic'],
  ['notifiers', { name: 'a', type: 'email', host: '127.0.0.1', from: 'a@b.test', to: ['a@b.test\r\nBcc: c@d.test'] }, 'Must be one address'],
  ['fleet/silences', { seconds: 60 }, 'Name a device, a rule or a site'],
])('%s refuses %j', async (path, body, cause) => {
  expect(await core.api.post(path, body)).toMatchObject({ status: 400, body: { error: expect.stringContaining(cause) } });
});

describe('a rule', () => {
  test('tells a webhook when it fires and clears, and its replay finds the same times', async () => {
    const from = Date.now();
    const { hook, device } = await watched('hot', { hysteresis: 2, forSeconds: 0.3 });
    await (await adminClient(core)).publishAsync(`hot/${VOLTS}`, '99', { ...QOS1, retain: true });
    await device.say(20, 'nan', 35.5);
    await expect.poll(hook.titles).toEqual(['hot: voltage is 35.5 V, above 30 V for 0.3 seconds']);
    const [{ since }] = (await stateOf(core, 'hot')).alerts;
    expect(hook.calls[0].body).toMatchObject({
      id: hook.calls[0].headers['idempotency-key'],
      event: 'firing',
      simulated: false,
      alerts: [{ device: 'hot', kind: 'hot', endpoint: VOLTS, since }],
    });
    await device.say(29, '', 40, 27);
    await expect.poll(() => hook.calls.map(({ body }) => body.event)).toEqual(['firing', 'cleared']);

    const past = async (query) => (await core.api.get(`fleet/past-alerts?device=hot&${query}`)).data;
    const [{ until }] = await past(`from=${since + 1}&to=${since + 2}`);
    expect([await past(`to=${since - 1}`), await past(`from=${until + 1}`)]).toEqual([[], []]);
    const { chart } = await post('fleet/alerts/replay', { rule: (await core.api.get('alertrules/hot')).data, from });
    expect(chart.spans).toEqual([{ since, until }]);
    expect(Math.max(...chart.points.map(({ max }) => max)), "a user's message is left out").toBe(40);
  });

  test('follows a rename, a retagging, an edit and a deletion', async () => {
    const { hook, device } = await watched('shed');
    await device.say(40);
    await firing('shed').toEqual(['shed']);
    await post('devices/shed', { name: 'barn', tags: ['Cold'] });
    await post('alertrules/shed', { tags: ['cold'], above: 35 });
    const renamed = await board('barn');
    await renamed.say(41);
    await firing('shed').toEqual(['barn']);
    for (const [change, undo] of [
      [() => post('alertrules/shed', { above: 50 }), () => post('alertrules/shed', { above: 35 })],
      [() => post('devices/barn', { tags: [] }), () => post('devices/barn', { tags: ['cold'] })],
    ]) {
      await change();
      await firing('shed').toEqual([]);
      await undo();
      await renamed.say(42);
      await firing('shed').toEqual(['barn']);
    }
    await post('devices/barn/delete');
    await expect.poll(() => hook.calls.at(-1)?.body.alerts[0].reason).toBe('the device was deleted');
    expect(hook.calls.map(({ body }) => body.event[0]).join('')).toBe('fcfcfc');
  });

  test('excuses no real board because a simulated one of its name was flashed', async () => {
    const device = await board('namesake');
    await post('alertrules', { name: 'gone', condition: 'offline', devices: ['namesake'] });
    const flash = { id: 'simulated-flash', device: 'namesake', port: 'Simulated board 1', simulated: true, seconds: 1 };
    await post('flashes/under-way', flash);
    await device.endAsync(true);
    await firing('gone').toEqual(['namesake']);
  });

  test('makes one message of a site whose devices drop one after another', async () => {
    const hook = await webhook();
    await post('sites', { name: 'Hill' });
    await post('notifiers', { name: 'hill', type: 'webhook', url: hook.url });
    await post('alertrules', {
      name: 'down',
      condition: 'offline',
      forSeconds: 1.5,
      site: 'Hill',
      notifiers: ['hill'],
    });
    const boards = await Promise.all(['h1', 'h2', 'h3'].map((name) => board(name, { site: 'Hill' })));
    await boards[0].endAsync();
    // Further apart than a message waits by itself.
    await new Promise((resolve) => setTimeout(resolve, 900));
    await Promise.all(boards.slice(1).map((each) => each.endAsync()));
    await expect.poll(hook.titles).toEqual(['3 devices at Hill: down']);
    await post('alertrules/down/delete');
    await firing('down').toEqual([]);
  });

  test('is silenced for a time and acknowledged by a technician, which a viewer only sees', async () => {
    const { hook, device } = await watched('loud');
    const [technician, viewer] = [await userIn(core, 'technician'), await userIn(core, 'viewer')];
    const { data: silence } = await technician.post('fleet/silences', { device: 'loud', seconds: 600 });
    await device.say(40, 20, 41);
    await expect.poll(() => alertsOf({ api: viewer }, 'loud')).toMatchObject([{ silencedUntil: silence.until }]);
    expect(await deliveriesOf(core, 'loud')).toEqual([]);
    await technician.post('fleet/silences', { device: 'loud', seconds: 0.1 });
    await expect.poll(hook.titles).toEqual(['loud: voltage is 41 V, above 30 V']);

    await technician.post('fleet/alerts/acknowledge', { device: 'loud', kind: 'loud' });
    expect(await alertsOf({ api: viewer }, 'loud')).toMatchObject([
      { acknowledged: { user: 'technician@example.com' } },
    ]);
  });
});

describe('a delivery', () => {
  test('waits behind a failing server with its id, holds up no other, and keeps the address secret', async () => {
    const [hung, good] = [await webhook(null), await webhook()];
    for (const [name, { url }] of Object.entries({ hung, good }))
      await post('notifiers', { name, type: 'webhook', url });
    const { hook, device } = await watched('flaky', { notifiers: ['hung', 'flaky', 'good'] }, 503);
    await device.say(40, 20);
    await expect.poll(() => good.calls).toHaveLength(2);
    await expect
      .poll(() => deliveriesOf(core, 'flaky'))
      .toMatchObject([{ state: 'waiting', reason: 'The server answered 503 Service Unavailable.' }, { attempts: 0 }]);
    const [first, second] = await deliveriesOf(core, 'flaky');
    await post(`fleet/deliveries/${second.id}/discard`);
    hook.status = 200;
    await statesOf('flaky').toEqual(['discarded', 'sent']);
    expect(new Set(hook.calls.map(({ body }) => body.id))).toEqual(new Set([first.id]));
    expect((await core.api.post(`fleet/deliveries/${first.id}/retry`)).status).toBe(409);
    for (const path of ['notifiers', 'fleet/deliveries', 'events?all=1'])
      expect((await core.api.get(path)).text).not.toContain('8f3a1c');
  });

  test('follows no redirect, and tells of a rollout that halts where that is wanted', async () => {
    const hook = await webhook(307);
    await post('notifiers', { name: 'ops', type: 'webhook', url: hook.url, token: 'tk_0123456789', rollouts: true });
    expect((await core.api.post('notifiers/ops/test')).body.error).toContain('Redirects are not followed');
    expect(hook.calls).toMatchObject([{ headers: { authorization: 'Bearer tk_0123456789' } }]);
    hook.status = 204;
    core.services.events.record(
      'rollouts/halted/r1',
      { user: 'system', from: 'system' },
      { title: 'Pumps', message: 'Wave 2' },
    );
    await expect.poll(() => hook.calls[1]?.body).toMatchObject({ title: 'Rollout halted: Pumps', message: 'Wave 2' });
  });

  test('of a command is undone when the alert clears, and is held back once it loops', async () => {
    const device = await board('pump');
    await post('notifiers', { name: 'relay', ...RELAY });
    await post('alertrules', { name: 'full', endpoint: VOLTS, above: 30, devices: ['pump'], notifiers: ['relay'] });
    const answers = [];
    device.on('message', (_topic, payload) => answers.push(device.say(String(payload) === 'ON' ? 20 : 40)));
    await device.say(40);
    await expect.poll(async () => (await deliveriesOf(core, 'relay'))[0]?.reason).toContain('10 times in 10 minutes');
    await Promise.all(answers);
    expect(device.received.map((line) => line.split(' ')[1]).join()).toBe(Array(10).fill('ON,OFF').join());
  });

  test("of a door's code sends it, though the form made a number of it, and nothing else shows it", async () => {
    const { board: hardware, config } = (await core.api.get('devicedefinitions/demo')).data;
    config.components.push({ type: 'text.template', name: 'code', params: { mode: 'password' } });
    await post('devicedefinitions', { name: 'door', board: hardware, config });
    const device = await board('door', { deviceDefinition: 'door' });
    await device.subscribeAsync('door/text/code/command', QOS1);
    await post('notifiers', { name: 'door', type: 'command', subsystem: 'code', action: 'set', value: 739_146_285 });
    await post('notifiers/door', { valueOnClear: '0582641937' });
    await post('alertrules', { name: 'door', endpoint: VOLTS, above: 30, devices: ['door'], notifiers: ['door'] });
    await device.say(40);
    await expect.poll(() => device.received).toEqual(['door/text/code/command 739146285']);
    for (const path of ['notifiers', 'fleet/deliveries', 'events?all=1', 'support-bundle'])
      expect.soft((await core.api.get(path)).text, path).not.toMatch(/739146285|0582641937/);
  });

  test("of a simulation's alert is labelled, and reaches no real board and no task", async () => {
    const [hook, real] = [await webhook(), await board('valve')];
    await addDevice(core, 'model');
    await post('tasks', { name: 'react' });
    await post('notifiers', { name: 'valve', ...RELAY, device: 'valve' });
    await post('notifiers', { name: 'react', type: 'task', task: 'react' });
    await post('notifiers', { name: 'model', type: 'webhook', url: hook.url });
    const notifiers = ['valve', 'react', 'model'];
    await post('alertrules', { name: 'any', endpoint: VOLTS, above: -1, devices: ['model', 'valve'], notifiers });
    await post('devices/model/simulation', { intervalSeconds: 0.2 });
    await expect.poll(hook.titles).toEqual([expect.stringMatching(/^\[Simulated\] model: /)]);
    for (const name of ['valve', 'react']) await statesOf(name).toEqual(['skipped']);
    expect(real.received).toEqual([]);

    await real.say(1);
    await statesOf('react').toEqual(['sent', 'skipped']);
    expect((await core.api.get('taskruns')).data.items).toMatchObject([
      { trigger: 'alert', status: 'done', params: { alert: { device: 'valve', kind: 'any' } } },
    ]);
    expect(real.received).toEqual(['valve/switch/relay/command ON']);
    await post('devices/model/simulation/stop');
  });
});

test('after SIGKILL an alert is still open, a message goes on under its id, and a task is not run again', async () => {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  async function start() {
    const server = await serve(dataFolder);
    onTestFinished(() => server.stop('SIGKILL'));
    const api = await signIn(server.url);
    const password = (await api.get('devices/demo')).data.mqttPassword;
    const client = await mqttClient(null, { url: `mqtt://127.0.0.1:${server.mqttPort}`, username: 'demo', password });
    return { ...server, api, say: (text) => client.publishAsync(`demo/${VOLTS}`, text, QOS1) };
  }
  const [done, hung] = [await webhook(), await webhook(null)];
  const slow = `import { defineTask } from 'wirebench';
export default defineTask({ run: () => new Promise((resolve) => setTimeout(resolve, 20_000)) });`;
  mkdirSync(join(dataFolder, 'files/custom/tasks'), { recursive: true });
  writeFileSync(join(dataFolder, 'files/custom/tasks/slow.ts'), slow);
  const first = await start();
  for (const [name, { url }] of Object.entries({ done, hung }))
    await first.api.post('notifiers', { name, type: 'webhook', url });
  await first.api.post('notifiers', { name: 'slow', type: 'task', task: 'slow' });
  await first.api.post('alertrules', { name: 'hot', endpoint: VOLTS, above: 30, notifiers: ['done', 'hung', 'slow'] });
  await first.say('40');
  await statesOf('done', first).toEqual(['sent']);
  await expect.poll(() => hung.calls).toHaveLength(1);
  await expect.poll(async () => (await first.api.get('taskruns')).data.items).toMatchObject([{ status: 'running' }]);
  // Its answer comes after all that was decided before it is on disk.
  await first.api.post('fleet/alerts/acknowledge', { device: 'demo', kind: 'hot' });
  const open = await alertsOf(first, 'hot');
  await first.stop('SIGKILL');

  hung.status = 200;
  const second = await start();
  expect(await alertsOf(second, 'hot')).toEqual(open);
  await second.say('41');
  await statesOf('hung', second).toEqual(['sent']);
  expect(hung.calls[1].body).toEqual(hung.calls[0].body);
  await statesOf('slow', second).toEqual(['unknown']);
  await second.say('20');
  await expect.poll(() => done.calls.map(({ body }) => body.event)).toEqual(['firing', 'cleared']);
  expect((await second.api.get('taskruns')).data.total).toBe(1);
});

test('an upgrade makes rules of the two first alerts, once, and keeps what was open and past', async () => {
  const before = await startTestCore();
  const { store, events } = before.services;
  const stored = { message: 'Battery fell to 4%, below the minimum of 20%', since: Date.now() - 5000 };
  const observed = { id: uidOf(before, 'demo'), percent: 4, values: {}, alerts: { 'low-battery': stored } };
  await (await store.table('fleet.observed')).commit(() => ({ put: [observed] }));
  const old = {
    device: 'demo',
    kind: 'missed-keepalive',
    message: 'Missed its keep-alive',
    since: 1,
    simulated: false,
  };
  for (const level of [old.kind, 'cleared'])
    events.record(`alerts/${level}/demo`, { user: 'system', from: 'fleet' }, old);
  await before.close();
  const { dataFolder } = before;
  for (const file of readdirSync(join(dataFolder, 'collections')).filter((name) => name.startsWith('alert')))
    rmSync(join(dataFolder, 'collections', file));

  const upgraded = await ownCore({ dataFolder });
  expect((await upgraded.api.get('fleet/past-alerts')).data).toEqual([
    { ...stored, device: 'demo', kind: 'low-battery', simulated: false },
    { ...old, until: expect.any(Number) },
  ]);
  await upgraded.api.post('alertrules/missed-keepalive/delete');
  await upgraded.api.post('settings/alerts', { minimumBatteryLevel: 0 });
  await firing('low-battery', upgraded).toEqual([]);
  await upgraded.close();
  const later = await ownCore({ dataFolder });
  expect((await later.api.get('alertrules')).data.items).toMatchObject([{ name: 'low-battery' }]);
  expect((await later.api.get('events?search=alerts/low-battery')).data.total).toBe(0);
});
