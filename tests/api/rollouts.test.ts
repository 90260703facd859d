import { afterAll, beforeAll, expect, test } from 'vitest';
import { SYSTEM } from '@core/store/record-source';
import { get, post, startBench } from '../support/kits';
import { addDevice } from '../support/mqtt';
import { ANSWER_SECONDS, scriptedBoard } from '../support/scripted-board';

let core;
beforeAll(async () => void (core = await startBench()));
afterAll(() => core.close());

const start = (body) => post(core, 'rollouts', { healthySeconds: 0, timeoutSeconds: ANSWER_SECONDS, ...body });
const rollout = (id) => get(core, `rollouts/${id}`);
const statesIn = ({ targets }) => targets.map(({ state }) => state);

async function ended({ id }) {
  await expect
    .poll(async () => (await rollout(id)).state, { timeout: 40_000, interval: 20 })
    .toMatch(/^(done|halted|paused|undone)$/);
  return rollout(id);
}

test('the plan says what would change and what stands in the way, and a device that cannot take part is refused by name', async () => {
  await post(core, 'sites', { name: 'far', broker: 'far.example' });
  const tags = ['plan'];
  await scriptedBoard(core, 'zed', { tags });
  await addDevice(core, 'absent', { tags, otaEnabled: true });
  await addDevice(core, 'cabled', { tags });
  await addDevice(core, 'remote', { tags, otaEnabled: true, site: 'far' });
  expect(await post(core, 'rollouts/plan', { tags })).toMatchObject({
    devices: [
      { device: 'zed', wave: 1, warnings: [] },
      {
        device: 'absent',
        wave: 2,
        warnings: [expect.stringMatching(/cannot be put back/), expect.stringMatching(/^It is offline/)],
      },
    ],
    leftOut: [{ device: 'cabled' }, { device: 'remote', reason: expect.stringContaining('far.example') }],
  });
  const refusals = [
    { devices: ['zed', 'cabled'] },
    { devices: ['nobody'] },
    { tags: ['none'] },
    { devices: ['zed'], waves: [0] },
  ];
  expect(await Promise.all(refusals.map(async (body) => (await core.api.post('rollouts', body)).body.error))).toEqual([
    'cabled: Updates over the air are not enabled for it. No rollout was started.',
    'There is no device "nobody"',
    'No device matches.',
    expect.stringMatching(/^waves/),
  ]);

  const halted = await ended(await start({ tags, waves: [] }));
  expect(halted.message).toBe('Wave 1 failed at absent. It did not come online within 3 s. No device was changed.');
  expect(halted.targets[1].advice).toMatch(/^On site/);
});

test('boards are put back from the library, also one whose new firmware never connects', async () => {
  const [first, mute] = [await scriptedBoard(core, 'first'), await scriptedBoard(core, 'mute')];
  mute.fate = 'mute';
  const halted = await ended(await start({ devices: ['first', 'mute'], waves: [] }));
  expect(halted.message).toBe(
    'Wave 1 failed at mute. It never came online within 3 s of the update. Put back: first, mute.',
  );
  for (const [at, board] of [first, mute].entries())
    expect(board.received).toEqual([halted.targets[at].to.version, board.version]);
});

test('a new alert fails a wave, and meanwhile its device cannot be renamed or taken by another', async () => {
  const board = await scriptedBoard(core, 'cell');
  const { id } = await start({ devices: ['cell'], healthySeconds: 60 });
  await expect.poll(async () => (await rollout(id)).targets[0].message).toMatch(/^Watching/);
  expect((await core.api.post('devices/cell', { name: 'other' })).body.code).toBe('device_busy');
  expect((await core.api.post(`rollouts/${id}/delete`)).status).toBe(409);
  expect((await core.api.post('rollouts', { devices: ['cell'] })).text).toContain('It is in another rollout');
  await board.client.publishAsync('cell/keepalive', JSON.stringify({ battery: 3 }));
  expect(await ended({ id })).toMatchObject({
    state: 'halted',
    targets: [{ state: 'restored', fault: expect.stringMatching(/^It raised an alert: Battery/) }],
  });
});

test('a board that cannot be put back is named with what to do, and an undo tries again', async () => {
  const board = await scriptedBoard(core, 'lost');
  board.fate = 'dead';
  await post(core, 'devicedefinitions/lost', { checks: [{ name: 'Waits', steps: [{ do: 'wait', seconds: 0 }] }] });
  const halted = await ended(await start({ devices: ['lost'] }));
  expect(halted).toMatchObject({
    message: expect.stringMatching(/Could not be put back: lost\.$/),
    checks: [{ state: 'skipped', message: expect.stringMatching(/^No twin could run them/) }],
    targets: [{ state: 'stranded', advice: expect.stringContaining('plug it in by USB') }],
  });
  Object.assign(board, { isDead: false, fate: undefined });
  await post(core, `rollouts/${halted.id}/undo`);
  expect(statesIn(await ended(halted))).toEqual(['restored']);
});

test('a configuration that is edited before its turn halts the rollout, and nothing of the edit is sent', async () => {
  const [, late] = [await scriptedBoard(core, 'early'), await scriptedBoard(core, 'late')];
  const started = await start({ devices: ['early', 'late'], healthySeconds: 1 });
  await post(core, 'devicedefinitions/late', { yaml: `${(await get(core, 'devicedefinitions/late')).yaml}debug:\n` });
  const halted = await ended(started);
  expect([statesIn(halted), late.received]).toEqual([['updated', 'untouched'], []]);
  expect(halted.message).toContain('Its configuration has changed since the rollout began.');
});

test('a rollout whose failed check was stored just before a crash halts when it is resumed, and sends nothing', async () => {
  const board = await scriptedBoard(core, 'faulty');
  const { id } = await core.services.store.collections.get('rollouts').create(
    {
      title: 'faulty',
      state: 'paused',
      message: 'Wirebench stopped.',
      user: 'admin',
      devices: ['faulty'],
      healthySeconds: 0,
      checks: [{ definition: 'faulty', state: 'failed', message: '0 of 1 checks passed.' }],
      targets: [
        {
          device: 'faulty',
          simulated: false,
          wave: 1,
          state: 'waiting',
          to: { version: (await get(core, 'devices/faulty/yaml')).version },
        },
      ],
    },
    SYSTEM,
  );
  await post(core, `rollouts/${id}/resume`);
  expect([(await ended({ id })).message, board.received]).toEqual([
    'The checks of faulty failed on its twin. 0 of 1 checks passed. No device was changed.',
    [],
  ]);
});
