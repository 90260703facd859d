import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startTestCore } from '../support/core';
import { deviceClient, stateOf } from '../support/mqtt';
import { wirebench } from '../support/peers';

const QOS1 = { qos: 1 };
const HOUR = 3600_000;
const YEAR = 366 * 24 * HOUR;

/** Sets the clock that this process sees. It runs on from there. */
function moveClock(by) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, advanceTimeDelta: 1 });
  vi.setSystemTime(now + by);
}
afterEach(() => vi.useRealTimers());

async function ownCore(options) {
  const core = await startTestCore(options);
  onTestFinished(() => core.close());
  return core;
}

async function say(core, endpoint, ...payloads) {
  const board = await deviceClient(core, 'demo');
  for (const payload of payloads) await board.publishAsync(`demo/${endpoint}`, String(payload), QOS1);
  await board.endAsync();
}

async function runRetention({ services, features }) {
  for (const name of ['telemetry', 'events']) await services.settings.sections.get(name).set({ keepDays: 30 });
  await Promise.all([features.telemetry.logs.allData.flush(), services.events.flush()]);
}

const valuesIn = async (core, query = '') =>
  (await core.api.get(`/api/v1/allData?${query}`)).data.items.map(({ data }) => data.value);

test('a clock that is a year ahead deletes nothing, while it runs or when it starts', async () => {
  const first = await ownCore();
  await say(first, 'n', 1, 2);
  moveClock(YEAR);
  await runRetention(first);
  await first.close();

  const second = await ownCore({ dataFolder: first.dataFolder });
  await runRetention(second);
  expect(await valuesIn(second)).toEqual([2, 1]);
  expect((await second.api.get('events?search=accounts/create')).data.total).toBe(1);
  expect((await second.api.get('telemetry')).data.clockAheadDays).toBe(366);

  await second.api.post('telemetry/confirm-clock');
  await expect.poll(() => valuesIn(second)).toEqual([]);
});

test('what came while the clock was years behind is not deleted once it is right', async () => {
  const core = await ownCore();
  await say(core, 'n', 1);
  moveClock(-20 * YEAR);
  await say(core, 'n', 2);
  moveClock(20 * YEAR);
  await say(core, 'n', 3);
  await runRetention(core);
  expect(await valuesIn(core)).toEqual([3, 2, 1]);
});

test('with the clock set back an hour, rows stay in the order in which they came, also after a restart', async () => {
  const first = await ownCore();
  for (const endpoint of ['n', 'debug']) await say(first, endpoint, 1, 2);
  await first.api.post('groups', { name: 'earlier' });
  await first.api.post('tasks', { name: 'tick' });
  await first.api.post('tasks/tick/run?wait=1');
  moveClock(-HOUR);
  const { data: run } = await first.api.post('tasks/tick/run?wait=1');
  for (const endpoint of ['n', 'debug']) await say(first, endpoint, 3, 4);
  await first.api.post('groups', { name: 'later' });
  await first.close();

  const core = await ownCore({ dataFolder: first.dataFolder });
  expect(await valuesIn(core)).toEqual([4, 3, 2, 1]);
  expect(await valuesIn(core, 'itemsPerPage=3&page=1')).toEqual([1]);
  expect(await valuesIn(core, 'orderBy=ts')).toEqual([3, 4, 1, 2]);
  expect((await core.api.get('telemetry/alldata?format=json')).body.map(({ value }) => value)).toEqual([1, 2, 3, 4]);
  expect((await core.api.get('devices/demo/log?lines=3')).data.map(({ text }) => text)).toEqual(['2', '3', '4']);
  const { items } = (await core.api.get('events?orderBy=created&orderDirection=desc')).data;
  expect(items[0].path).toBe('groups/create/later');
  await core.api.post('groups', { name: 'last' });
  await core.api.post('groups/later', { admin: false });
  const groups = (await core.api.get('groups?orderBy=created&orderDirection=desc&itemsPerPage=3')).data.items;
  expect(groups.map(({ id }) => id)).toEqual(['last', 'later', 'earlier']);
  expect((await core.api.get('taskruns')).data.items[0].id).toBe(run.id);
});

test('presence and alerts go by the time that has passed, whatever the clock says', async () => {
  const core = await ownCore();
  await core.api.post('devices/demo', { substitutions: { modes: { eco: {} } } });
  await say(core, 'keepalive', '{}');
  moveClock(10 * HOUR);
  await expect.poll(() => stateOf(core, 'demo')).toMatchObject({ presence: 'asleep', alerts: [] });
  moveClock(-11 * HOUR);
  const { lastSeen } = await stateOf(core, 'demo');
  expect(Math.abs(Date.now() - lastSeen)).toBeLessThan(HOUR / 2);

  await say(core, 'keepalive', '{"interval":0.05}');
  moveClock(-HOUR);
  await expect
    .poll(() => stateOf(core, 'demo'))
    .toMatchObject({ presence: 'offline', alerts: [{ kind: 'missed-keepalive' }] });
  await say(core, 'keepalive', '{}');
  await expect.poll(() => stateOf(core, 'demo')).toMatchObject({ presence: 'asleep', alerts: [] });
});

test('a folder stays locked when the clock is put right', async () => {
  moveClock(-YEAR);
  const core = await ownCore();
  vi.useRealTimers();
  const { output } = await wirebench(['repair', '--data', core.dataFolder]);
  expect(output).toContain('is open in another Wirebench');
});
