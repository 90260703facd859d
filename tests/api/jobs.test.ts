import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM } from '@core/store/record-source';
import { JOBS_TOPIC } from '@shared/jobs/job';
import { memberOf, signIn, startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { everythingIn, exportKit, get, importKit, ok, post, sendKit, startBench } from '../support/kits';
import { mqttClient } from '../support/mqtt';
import { isRunning } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const jobsIn = async (core, search = '') => (await get(core, `jobs?all=1&search=${search}`)).items;
const logOf = async (core, id) => (await get(core, `jobs/${id}/log`)).lines;

describe('the list', () => {
  let core;
  beforeAll(async () => (core = await startBench()));
  afterAll(() => core.close());
  const report = (id, more) => core.api.post('jobs/reports', { id, kind: 'flash', data: { port: 'COM3' }, ...more });

  test('a build is pushed as it goes, with its progress and log, and only admins see or stop it', async () => {
    const pushed = [];
    onTestFinished(core.services.broker.bus.subscribe(JOBS_TOPIC, ({ payload }) => pushed.push(JSON.parse(payload))));
    core.esphome.behave({ lines: ['[3/12] Building C object'], hang: true });
    const { id } = await post(core, 'devices/demo/build');
    await expect.poll(() => pushed.at(-1)).toMatchObject({ id, title: 'Build demo', state: 'running', percent: 25 });
    expect(await logOf(core, id)).toContain('[3/12] Building C object');
    expect(await get(core, 'jobs/under-way')).toMatchObject([{ id, user: 'admin@example.com' }]);

    const member = await memberOf(core, 'guest');
    for (const refused of [member.get('jobs'), member.get(`jobs/${id}/log`), member.post(`jobs/${id}/cancel`)])
      expect((await refused).status).toBe(403);
    expect((await post(core, `jobs/${id}/cancel`)).state).toBe('cancelled');
    expect(pushed.at(-1).state).toBe('cancelled');
    expect((await core.api.post('jobs/none/cancel')).status).toBe(404);
  });

  test('cancelling an update stops the build that it began, but not one that it only joined', async () => {
    await post(core, 'devices', { name: 'remote', deviceDefinition: 'demo', otaEnabled: true });
    async function cancelledUpdate() {
      const [{ job }] = await post(core, 'ota', { devices: ['remote'] });
      await expect.poll(async () => (await get(core, 'jobs/under-way')).length).toBe(2);
      await post(core, `jobs/${job}/cancel`);
    }
    await cancelledUpdate();
    await expect.poll(() => get(core, 'jobs/under-way')).toEqual([]);
    const { id } = await post(core, 'devices/remote/build');
    await cancelledUpdate();
    expect(await get(core, 'jobs/under-way')).toMatchObject([{ id }]);
    await post(core, `jobs/${id}/cancel`);
  });

  test('a runner outside is told of a cancel, and its job ends when it says so', async () => {
    await ok(report('outside', { message: 'Writing', percent: 40, lines: ['Connecting', 'Writing'] }));
    const cancelled = post(core, 'jobs/outside/cancel');
    await expect.poll(async () => (await ok(report('outside'))).cancel).toBe(true);
    await ok(report('outside', { state: 'cancelled', message: 'Cancelled. Partly written.' }));
    expect(await cancelled).toMatchObject({ state: 'cancelled', message: 'Cancelled. Partly written.' });
    await ok(report('outside', { state: 'succeeded' }));
    expect((await get(core, 'jobs/outside')).state).toBe('cancelled');
    expect(await logOf(core, 'outside')).toEqual(['Connecting', 'Writing']);
  });

  test('a bad report is refused by name', async () => {
    const [build] = await jobsIn(core, 'kind:build');
    for (const [answer, status, text] of [
      [report('../up'), 400, 'id: Must be 1 to 64'],
      [report('new', { kind: 'build' }), 400, 'kind: Must be one of: flash'],
      [report('new', { data: {} }), 400, 'port'],
      [report(build.id), 409, 'another kind'],
    ])
      expect(await answer).toMatchObject({ status, text: expect.stringContaining(text) });
  });

  test('a batch lasts while a board is worked on, counts a retry once, and runs again for the next board', async () => {
    const board = (id, port, state) => ok(report(id, { state, data: { port, batch: 'b', logged: false } }));
    const batches = async () => (await jobsIn(core, 'kind:batch')).map(({ state, message }) => `${state}: ${message}`);
    await board('first', 'COM1');
    await board('second', 'COM2', 'failed');
    await expect.poll(batches).toEqual(['running: 1 under way, 1 failed']);
    await board('first', 'COM1', 'succeeded');
    await expect.poll(batches).toEqual(['failed: 1 written but not checked, 1 failed']);
    await board('retry', 'COM2');
    await board('retry', 'COM2', 'succeeded');
    await expect.poll(batches).toEqual(['succeeded: 2 written but not checked']);
  });

  test('a kit import is a job, and one that is cancelled before its records has changed nothing', async () => {
    const kit = await exportKit(core);
    const laptop = await startTestCore();
    onTestFinished(() => laptop.close());
    const before = everythingIn(laptop);
    const { data: upload } = await laptop.api.post('kits/imports', kit);
    let release;
    void laptop.features.kits.inTurn(() => new Promise((resolve) => (release = resolve)));
    const applied = laptop.api.post(`kits/imports/${upload.id}/apply`, { prefer: 'kit' });
    await expect.poll(() => jobsIn(laptop)).toMatchObject([{ kind: 'import', state: 'queued' }]);
    await post(laptop, `jobs/${(await jobsIn(laptop))[0].id}/cancel`);
    release();
    expect(await applied).toMatchObject({ status: 409, body: { code: 'cancelled' } });

    const stop = laptop.services.broker.bus.subscribe(JOBS_TOPIC, ({ payload }) => {
      const { id, state } = JSON.parse(payload);
      if (state === 'running') setImmediate(() => laptop.features.jobs.cancel(id));
    });
    expect((await sendKit(laptop, kit, 'apply', { prefer: 'kit' })).body.code).toBe('cancelled');
    stop();
    expect(everythingIn(laptop)).toBe(before);

    await importKit(laptop, kit, { prefer: 'kit' });
    expect((await jobsIn(laptop))[0]).toMatchObject({ title: 'Import a field kit of 2 devices', state: 'succeeded' });
  });

  test('only the newest ended jobs of a kind are kept', async () => {
    const kind = core.features.jobs.define({ name: 'brief', kept: 2, interrupted: '' });
    for (const title of ['a', 'b', 'c'])
      await kind.start({ title, data: {} }, SYSTEM, async () => ({ message: '' })).ended;
    await expect.poll(async () => (await jobsIn(core, 'kind:brief')).map(({ title }) => title)).toEqual(['c', 'b']);
  });

  test('an object may be named "jobs", as before there were any', async () => {
    await post(core, 'objects', { name: 'jobs', keys: { task: { type: 'string' } } });
    await post(core, 'apis', { name: 'jobs', template: 'automatic-crud', object: 'jobs' });
    expect((await get(core, '/api/v1/jobs')).total).toBe(0);
  });
});

test('after SIGKILL each job is resumed where that is safe, and otherwise marked interrupted', async () => {
  const [dataFolder, esphome] = [scratchFolder(), esphomeDouble()];
  await addAdmin(dataFolder);
  async function start(args) {
    const server = await serve(dataFolder, { args, env: { WIREBENCH_ESPHOME: esphome.program } });
    onTestFinished(() => server.stop());
    return { ...server, api: await signIn(server.url) };
  }
  let core = await start();
  const stepOf = async (name) => (await get(core, 'ota')).find(({ device }) => device === name);
  const uploads = () => esphome.calls().filter((call) => call.startsWith('upload'));
  for (const name of ['sent', 'sending', 'edited'])
    await post(core, 'devices', { name, deviceDefinition: 'demo', otaEnabled: true });

  esphome.behave({ upload: 'sent' });
  await post(core, 'ota', { devices: ['sent'] });
  await expect.poll(async () => (await stepOf('sent')).state, { timeout: 30_000 }).toBe('waiting');
  esphome.behave({ upload: 'hang' });
  await post(core, 'ota', { devices: ['sending'] });
  await expect.poll(async () => (await stepOf('sending')).log.join(), { timeout: 30_000 }).toContain('50%');
  esphome.behave({ hang: true });
  const build = await post(core, 'devices/demo/build');
  await expect.poll(async () => (await logOf(core, build.id)).at(-1)).toMatch(/^child/);
  const compiler = Number((await logOf(core, build.id)).at(-1).split(' ')[1]);
  await post(core, 'ota', { devices: ['edited'] });
  await expect.poll(() => jobsIn(core, 'state:queued')).toMatchObject([{ title: 'Build edited' }]);
  await post(core, 'devices/edited', { otaEnabled: false });
  await post(core, 'jobs/reports', { id: 'cable', kind: 'flash', data: { port: 'COM3', device: 'demo', batch: 'b' } });

  await core.stop('SIGKILL');
  expect(isRunning(compiler)).toBe(true);
  esphome.behave({ upload: 'sent' });
  // The broker's port is in each configuration.
  core = await start(['--mqtt-port', String(core.mqttPort)]);

  await expect.poll(() => get(core, `builds/${build.id}`), { timeout: 30_000 }).toMatchObject({ state: 'succeeded' });
  expect(isRunning(compiler)).toBe(false);
  await expect.poll(async () => (await stepOf('sending')).state, { timeout: 30_000 }).toBe('waiting');
  expect(uploads().map((call) => /(\w+)\.local/.exec(call)[1])).toEqual(['sent', 'sending', 'sending']);
  for (const name of ['sent', 'sending']) {
    const [{ buildId, configurationVersion }] = (await get(core, `firmwares?search=device:${name}`)).items;
    const password = (await get(core, `devices/${name}`)).mqttPassword;
    const board = await mqttClient(core, { url: `mqtt://127.0.0.1:${core.mqttPort}`, username: name, password });
    await board.publishAsync(`${name}/build`, buildId);
    await board.publishAsync(`${name}/version`, configurationVersion);
  }
  await expect.poll(() => get(core, 'jobs/under-way')).toEqual([]);

  const ends = Object.fromEntries((await jobsIn(core)).map((job) => [job.title, job]));
  const changed = { state: 'interrupted', message: expect.stringContaining('configuration has changed') };
  expect(ends).toMatchObject({
    'Build demo': { state: 'succeeded', resumed: 1 },
    'Update sent over the air': { state: 'succeeded', resumed: 1 },
    'Update sending over the air': { state: 'succeeded', resumed: 1 },
    'Build edited': changed,
    'Update edited over the air': changed,
    'Flash demo on COM3': { state: 'interrupted' },
    'Batch b': { state: 'interrupted' },
  });
  expect(await logOf(core, ends['Build sent'].id)).toContain('INFO A test double plays the compiler');
  await expect
    .poll(async () => (await get(core, 'flashes?orderBy=device')).items.map(({ device, result }) => [device, result]))
    .toEqual([
      ['demo', 'failed'],
      ['sending', 'written'],
      ['sent', 'written'],
    ]);
});

test('an update is not sent long after it was asked for, but one that was sent counts if the device told its build', async () => {
  const before = await startBench();
  for (const [name, upload, step] of [
    ['sent', 'sent', 'Waiting for the device'],
    ['unsent', 'hang', 'Sending'],
  ]) {
    before.esphome.behave({ upload });
    await post(before, 'devices', { name, deviceDefinition: 'demo', otaEnabled: true });
    const [{ job }] = await post(before, 'ota', { devices: [name] });
    await expect.poll(async () => (await get(before, `jobs/${job}`)).message).toContain(step);
  }
  const [{ buildId, configurationVersion: version }] = (await get(before, 'firmwares?search=device:sent')).items;
  await before.features.jobs.suspend();
  for (const [endpoint, payload] of Object.entries({ build: buildId, version }))
    await before.services.broker.bus.publish(`sent/${endpoint}`, payload, { retain: true });
  await before.close();

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const core = await startTestCore({ dataFolder: before.dataFolder });
  onTestFinished(() => core.close());
  await expect
    .poll(() => jobsIn(core, 'kind:update'))
    .toMatchObject([
      { device: 'unsent', state: 'interrupted', message: expect.stringContaining('more than an hour ago') },
      { device: 'sent', state: 'succeeded' },
    ]);
});
