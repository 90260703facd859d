import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { signIn, startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { get, post } from '../support/kits';
import { addDevice, adminClient, deviceClient } from '../support/mqtt';
import { logFlash, PNG, reportOf, stepOf, untilStep, writeOrder } from '../support/work-orders';

const [OLD, NEW] = ['24:0a:c4:00:00:01', '24:0a:c4:00:00:02'];
const RELAY = 'switch/relay/state';

let core;
beforeAll(async () => {
  core = await startTestCore();
  await post(core, 'sites', { name: 'Farm', timeZone: 'Asia/Tokyo' });
  const config = { components: [...network(), part('relay', { pin: 26 })] };
  const steps = [
    { do: 'set', endpoint: RELAY, value: 'ON', ask: 'Switch it on.' },
    { do: 'expect', endpoint: RELAY, value: 'ON', seconds: 0.1 },
  ];
  await post(core, 'devicedefinitions', { name: 'plain', board: 'ESP32 DevKitC', config });
  await post(core, 'devicedefinitions', {
    name: 'checked',
    board: 'ESP32 DevKitC',
    config,
    checks: [{ name: 'Relay', steps }],
  });
});
afterAll(() => core.close());

async function orderFor(kind, device, deviceDefinition = 'plain') {
  if (!core.features.devices.devices.get(device)) await addDevice(core, device, { deviceDefinition, site: 'Farm' });
  return writeOrder(core, [{ kind, device }]);
}

const versionOf = (device) => core.features.devices.configurationOf(device).version;

async function comeOnline(device, version = versionOf(device)) {
  const board = await deviceClient(core, device);
  const say = (endpoint, payload) => board.publishAsync(`${device}/${endpoint}`, payload, { retain: true, qos: 1 });
  await say('status', 'online');
  await say('version', version);
  return say;
}

const add = (order, entry) => core.api.post(`workorders/${order.id}/entries`, entry);
const isDone = ({ state }) => state === 'done';

describe('evidence', () => {
  test('a verified flash and the right version tick a step, and a second window hears of it', async () => {
    const order = await orderFor('install', 'gate');
    const window = await adminClient(core);
    await window.subscribeAsync('notifications/workorders/#');
    await logFlash(core, 'gate', '24:0a:c4:00:01:01');
    const say = await comeOnline('gate', 'v-old');
    expect(await stepOf(core, order)).toMatchObject({
      state: 'open',
      evidence: { flash: { outcome: 'passed' }, online: null },
      here: { wrongVersion: 'v-old' },
    });
    await say('version', versionOf('gate'));
    const { evidence, simulated } = await untilStep(core, order, 0, isDone);
    expect(simulated).toBe(false);
    expect(evidence).toEqual({
      flash: expect.objectContaining({ mac: '24:0a:c4:00:01:01', user: 'admin@example.com', at: expect.any(String) }),
      online: expect.objectContaining({ version: versionOf('gate') }),
    });
    await expect.poll(() => window.received.at(-1)).toContain('"state":"done"');
    expect((await get(core, 'workorders?search=state:done')).items.map(({ id }) => id)).toEqual([order.id]);

    await post(core, 'devicedefinitions/plain', { checks: (await get(core, 'devicedefinitions/checked')).checks });
    expect((await stepOf(core, order)).state).toBe('done');
    await post(core, 'devicedefinitions/plain', { checks: [] });
  });

  test("an older flash, another device's, a failed one, and what was said before or by a user tick nothing", async () => {
    await addDevice(core, 'well', { deviceDefinition: 'plain' });
    await addDevice(core, 'other', { deviceDefinition: 'plain' });
    await logFlash(core, 'well', '24:0a:c4:00:02:01');
    await comeOnline('well');
    const order = await orderFor('install', 'well');
    await logFlash(core, 'other', '24:0a:c4:00:02:02');
    await comeOnline('other');
    expect(await stepOf(core, order)).toMatchObject({ state: 'open', entries: [] });

    await logFlash(core, 'well', '24:0a:c4:00:02:01', { result: 'failed', error: 'The cable came out.' });
    expect(await stepOf(core, order)).toMatchObject({ state: 'open', problem: 'Flash failed. The cable came out.' });

    await logFlash(core, 'well', '24:0a:c4:00:02:01');
    await (await adminClient(core)).publishAsync('well/version', versionOf('well'), { qos: 1 });
    expect(await stepOf(core, order)).toMatchObject({ state: 'open', evidence: { online: null } });
    await comeOnline('well');
    const { id } = await untilStep(core, order, 0, isDone);

    await post(core, `workorders/${order.id}`, { steps: [{ id, kind: 'install', device: 'demo' }] });
    const changed = await reportOf(core, order);
    expect([changed.steps[0].state, changed.steps[0].entries.length, changed.former.length]).toEqual(['open', 0, 3]);
  });

  test('a replacement needs another board, and the old one that is left on cannot answer for it', async () => {
    await addDevice(core, 'pump', { deviceDefinition: 'plain' });
    await post(core, 'passports', { device: 'pump', mac: OLD, chip: 'ESP32' });
    const order = await orderFor('replace', 'pump');
    await logFlash(core, 'pump', OLD);
    const oldBoard = await comeOnline('pump');
    expect((await stepOf(core, order)).problem).toContain(`${OLD} is the board that was to be replaced`);
    await logFlash(core, 'pump', NEW);
    await oldBoard('keepalive', JSON.stringify({ fw_version: versionOf('pump') }));
    expect((await stepOf(core, order)).state).toBe('open');
    await comeOnline('pump');
    expect((await untilStep(core, order, 0, isDone)).evidence.flash).toMatchObject({ mac: NEW, replaces: [OLD] });
  });

  test('without a passport the flash log tells the old board, which a trial on a simulated one does not hide', async () => {
    await addDevice(core, 'mill', { deviceDefinition: 'plain' });
    await logFlash(core, 'mill', '24:0a:c4:00:09:01');
    await post(core, 'passports/24:0a:c4:00:09:01/delete');
    await logFlash(core, 'mill', '02:00:00:00:09:02', { simulated: true });
    const order = await orderFor('replace', 'mill');
    await logFlash(core, 'mill', '24:0a:c4:00:09:01');
    expect((await stepOf(core, order)).evidence.flash.outcome).toBe('refused');
  });

  test("a flash made here counts though this computer's clock is behind the order", async () => {
    const order = await orderFor('update', 'late');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3600_000 });
    await logFlash(core, 'late', '24:0a:c4:00:03:01').finally(() => vi.useRealTimers());
    expect((await stepOf(core, order)).evidence.flash.outcome).toBe('passed');
  });

  test("its definition's checks must all pass, and one that is passed over does not", async () => {
    const order = await orderFor('install', 'barn', 'checked');
    const run = () => core.api.post(`workorders/${order.id}/steps/${order.steps[0].id}/checks`);
    const asked = () => vi.waitUntil(async () => (await get(core, 'devices/barn/checks'))?.question);
    expect((await run()).body.code).toBe('not_online');
    await logFlash(core, 'barn', '24:0a:c4:00:04:01');
    const say = await comeOnline('barn');
    expect(await stepOf(core, order)).toMatchObject({ state: 'open', evidence: { online: {}, checks: null } });

    await run();
    expect(await asked()).toBe('Switch it on.');
    await post(core, 'devices/barn/checks/answer', { answer: 'skip' });
    const skipped = await untilStep(core, order, 0, ({ problem, checking }) => problem && !checking);
    expect([skipped.state, skipped.problem]).toEqual(['open', expect.stringContaining('"Relay" was not run')]);
    await run();
    await asked();
    await say(RELAY, 'ON');
    expect((await untilStep(core, order, 0, isDone)).evidence.checks.text).toBe('1 of 1 checks passed.');
  });

  test('simulated evidence counts, says that it is, and gives way to real', async () => {
    const order = await orderFor('install', 'mock');
    await logFlash(core, 'mock', '02:00:00:00:05:01', { simulated: true });
    await post(core, 'devices/mock/simulation');
    expect(await untilStep(core, order, 0, isDone)).toMatchObject({
      simulated: true,
      evidence: { flash: { simulated: true }, online: { simulated: true } },
    });
    expect(await get(core, `workorders/${order.id}`)).toMatchObject({ state: 'done', simulated: true });
    await logFlash(core, 'mock', '24:0a:c4:00:05:02');
    await comeOnline('mock');
    const real = await untilStep(core, order, 0, ({ simulated }) => !simulated);
    expect([real.state, real.evidence.flash.mac]).toEqual(['done', '24:0a:c4:00:05:02']);
  });

  test('"not done" withdraws the evidence, and only a new flash brings it back', async () => {
    const order = await orderFor('install', 'shed');
    const step = order.steps[0].id;
    await logFlash(core, 'shed', '24:0a:c4:00:06:01');
    await comeOnline('shed');
    await untilStep(core, order, 0, isDone);
    expect((await add(order, { type: 'notDone', step, text: ' ' })).body.fieldErrors).toEqual({ text: ['Required'] });
    await add(order, { type: 'notDone', step, text: 'Wrong wall' });
    await comeOnline('shed');
    const { steps, withdrawn } = await reportOf(core, order);
    expect([steps[0].state, steps[0].problem, withdrawn.length]).toEqual(['open', 'Marked as not done: Wrong wall', 2]);
    await add(order, { type: 'byHand', step, text: 'Moved it' });
    expect((await stepOf(core, order)).state).toBe('byHand');
    await logFlash(core, 'shed', '24:0a:c4:00:06:01');
    await comeOnline('shed');
    await untilStep(core, order, 0, isDone);
  });

  test('no route writes evidence', async () => {
    const order = await orderFor('install', 'wish');
    const forged = { order: order.id, step: order.steps[0].id, type: 'flash', outcome: 'passed' };
    const answers = [
      await add(order, forged),
      await add(order, { type: 'note', step: forged.step, text: 'x', outcome: 'passed' }),
      await add(order, { type: 'tick', step: forged.step }),
      await core.api.post('work-entries', forged),
      await core.api.post('records/work-entries/import?format=json&commit=true', Buffer.from(JSON.stringify([forged]))),
    ];
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 404, 405]);
    await post(core, `workorders/${order.id}`, { state: 'done', steps: [{ ...order.steps[0], state: 'done' }] });
    expect(await stepOf(core, order)).toMatchObject({ state: 'open', entries: [] });
  });
});

describe('steps of its own', () => {
  test('each takes what it asks for, and a reading out of range leaves it open', async () => {
    const order = await writeOrder(core, [
      { id: 't', kind: 'tick', text: 'Lock the gate' },
      { id: 'n', kind: 'note', text: 'State of the cable' },
      { id: 'r', kind: 'reading', text: 'Battery', unit: 'V', min: 0, max: 4.2 },
      { id: 'p', kind: 'photo', text: 'The box' },
    ]);
    const states = async () => (await reportOf(core, order)).steps.map(({ state }) => state).join();
    await add(order, { type: 'note', step: 't', text: 'Only a remark' });
    await add(order, { type: 'reading', step: 'r', value: 4.3 });
    expect(await states()).toBe('open,open,open,open');
    await add(order, { type: 'tick', step: 't' });
    expect((await add(order, { type: 'tick', step: 't' })).body.code).toBe('step_done');
    await add(order, { type: 'note', step: 'n', text: 'Chewed' });
    await add(order, { type: 'reading', step: 'r', value: 0 });
    const { photo } = await post(core, `workorders/${order.id}/photos?step=p`, PNG);
    expect(await states()).toBe('done,done,done,done');
    const { bytes, headers } = await core.api.get(`workorders/${order.id}/photos/${photo}`);
    expect([bytes, headers.get('content-type')]).toEqual([PNG, 'image/png']);

    await post(core, `workorders/${order.id}`, { closed: true });
    expect((await add(order, { type: 'note', text: 'Late' })).body.code).toBe('order_closed');
  });

  test.each([
    ['an SVG', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'), /JPEG, PNG or/],
    ['an empty file', Buffer.alloc(0), /JPEG, PNG or WebP/],
    ['one past the limit', Buffer.concat([PNG, Buffer.alloc(10 * 1024 * 1024)]), /at most 10 MB/],
  ])('%s is no photo', async (_, bytes, cause) => {
    const order = await writeOrder(core, [{ kind: 'photo', text: 'The box' }]);
    expect((await core.api.post(`workorders/${order.id}/photos`, bytes)).body.error).toMatch(cause);
    expect((await reportOf(core, order)).general).toEqual([]);
  });

  test.each([
    [{ site: 'Moon' }, 'site: There is no site "Moon"'],
    [{ steps: [] }, 'An order needs a step'],
    [{ steps: [{ kind: 'install', device: 'nobody' }] }, 'steps.0.device: There is no device "nobody"'],
    [{ steps: [{ kind: 'note' }] }, 'steps.0.text: Required'],
    [{ steps: [{ kind: 'reading', text: 'V', min: 2, max: 1 }] }, 'Must not be below the lowest'],
    [{ steps: ['a', 'b'].map((text) => ({ id: 'x', kind: 'tick', text })) }, 'Two steps have the same id'],
  ])('an order with %j is refused', async (fields, cause) => {
    await expect(writeOrder(core, [{ kind: 'tick', text: 'x' }], fields)).rejects.toThrow(cause.replaceAll('"', '\\"'));
  });
});

test('a technician works through an order and adds a spare that is flashed already, and a viewer only reads', async () => {
  const [technician, viewer] = await Promise.all(
    ['technician', 'viewer'].map(async (type) => {
      const credentials = { username: `${type}@example.com`, password: 'long enough' };
      await post(core, 'accounts', { ...credentials, type });
      return signIn(core.url, credentials);
    }),
  );
  const order = await writeOrder(core, [{ id: 't', kind: 'tick', text: 'Lock the gate' }]);
  const path = `workorders/${order.id}`;
  await addDevice(core, 'spare', { deviceDefinition: 'plain' });
  await logFlash(core, 'spare', '24:0a:c4:00:07:01');
  await comeOnline('spare');
  const statuses = async (api) => [
    (await api.get(`${path}/report`)).status,
    (await api.post(`${path}/entries`, { type: 'tick', step: 't' })).status,
    (await api.post(`${path}/steps`, { device: 'spare' })).status,
    (await api.post(`${path}/steps/t/delete`)).status,
    (await api.post(path, { title: 'Mine' })).status,
  ];
  expect(await statuses(viewer)).toEqual([200, 403, 403, 403, 403]);
  expect(await statuses(technician)).toEqual([200, 200, 200, 409, 403]);
  const spare = await stepOf(core, order, 1);
  expect(spare).toMatchObject({ state: 'done', addedBy: 'technician@example.com' });
  expect((await technician.post(`${path}/steps/${spare.id}/delete`)).status).toBe(200);
});

test('evidence follows a rename and outlasts a restart, and goes with an order that is erased', async () => {
  const order = await orderFor('install', 'before');
  await logFlash(core, 'before', '24:0a:c4:00:08:01');
  await comeOnline('before');
  await untilStep(core, order, 0, isDone);
  await post(core, 'devices/before', { name: 'after' });
  const erased = await writeOrder(core, [{ kind: 'tick', text: 'x' }]);
  await add(erased, { type: 'note', text: 'Gone soon' });
  await post(core, `workorders/${erased.id}/delete`);
  await post(core, 'trash/erase', { ids: (await get(core, 'trash')).items.map(({ id }) => id) });
  await core.close();
  core = await startTestCore({ dataFolder: core.dataFolder });
  expect(await stepOf(core, order)).toMatchObject({ device: 'after', state: 'done', entries: [{}, {}] });
  expect((await get(core, `work-entries?search=order:${erased.id}`)).total).toBe(0);
});
