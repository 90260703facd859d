import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { signIn } from '../support/core';
import { get, post } from '../support/kits';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { BUILD } from '../support/twins';

const NAMES = ['one', 'two', 'nap'];
const QUICK = { healthySeconds: 1, timeoutSeconds: 10 };

/** The twins share one image, in which a setting says how each behaves from the second release on. */
const release = (number) => `
esphome:
  on_boot:
    - priority: -100
      then:
        - lambda: |-
            if (${number} == 1) return;
            if (id(fate).state == 1) mqtt::global_mqtt_client->disable();
            if (id(fate).state == 2) abort();
            if (id(fate).state == 3) App.scheduler.set_timeout(id(fate), "restart", 1500, [] { App.safe_reboot(); });
number:
  - {platform: template, id: fate, name: Fate, min_value: 0, max_value: 3, step: 1, optimistic: true, restore_value: true}
text_sensor:
  - {platform: template, name: Release, update_interval: 200ms, lambda: 'return {"${number}"};'}
`;
const FATES = { sound: 0, mute: 1, crashes: 2, restarts: 3 };

const dataFolder = scratchFolder();
const core = {};
let server;

async function start() {
  // A stamped twin has the broker's port in it.
  const args = server ? ['--mqtt-port', String(server.mqttPort)] : [];
  server = await serve(dataFolder, { args, env: { WIREBENCH_ESPHOME: peer('esphome') } });
  core.api = await signIn(server.url);
}

const stateOf = (name) => get(core, `devices/${name}/state`);
const valueOf = async (name, endpoint) => (await stateOf(name)).values[endpoint]?.text;
const releases = () => Promise.all(NAMES.map((name) => valueOf(name, 'sensor/release/state')));
const writtenTo = async (name) => (await get(core, `flashes?search=device:${name} result:written`)).total;
const statesIn = ({ targets }) => targets.map(({ state }) => state);
const rollout = (id) => get(core, `rollouts/${id}`);

async function set(name, subsystem, action, value) {
  await post(core, `devices/${name}/subsystems/${subsystem}/actions/${action}`, { value });
}

async function giveFate(name, fate) {
  await set(name, 'fate', 'set', FATES[fate]);
  await expect.poll(async () => Number(await valueOf(name, 'number/fate/state'))).toBe(FATES[fate]);
}

async function ended(id) {
  await expect.poll(async () => (await rollout(id)).state, BUILD).toMatch(/^(done|halted|paused|undone)$/);
  return rollout(id);
}

const rollOut = async (body) => ended((await post(core, 'rollouts', { ...QUICK, ...body })).id);

beforeAll(async () => {
  await addAdmin(dataFolder);
  await start();
  const components = [
    { type: 'wifi', params: { ssid: 'bench' } },
    { type: 'mqtt' },
    { type: 'deep_sleep', params: { run_duration: 2, sleep_duration: 0 } },
  ];
  const board = (await get(core, 'devicedefinitions/demo')).board;
  await post(core, 'devicedefinitions', {
    name: 'lamp',
    board,
    sharedImage: true,
    config: { components },
    yaml: release(1),
  });
  for (const name of NAMES) {
    await post(core, 'devices', { name, deviceDefinition: 'lamp', otaEnabled: true });
    await post(core, `devices/${name}/simulation`, { engine: 'firmware' });
  }
  await vi.waitFor(async () => expect(await releases()).toEqual(['1', '1', '1']), BUILD);
  await post(core, 'devicedefinitions/lamp', { yaml: release(2) });
}, 600_000);
afterAll(() => server.stop());

test('a wave whose firmware never reaches the broker, or crashes, is put back whole, and the next gets nothing', async () => {
  await giveFate('one', 'mute');
  await giveFate('two', 'crashes');
  const halted = await rollOut({ devices: NAMES, waves: [2], timeoutSeconds: 3 });
  expect(halted).toMatchObject({
    state: 'halted',
    message: expect.stringMatching(/^Wave 1 failed at \w+\. It never came online/),
  });
  expect(statesIn(halted)).toEqual(['restored', 'restored', 'untouched']);
  for (const { device, from } of halted.targets.slice(0, 2))
    expect(await stateOf(device)).toMatchObject({ presence: 'online', version: from.version, firmware: 'outdated' });
  expect([await releases(), await writtenTo('nap')]).toEqual([['1', '1', '1'], 0]);
});

test('a restart within the healthy time fails its wave, earlier waves stay, and an undo takes those back too', async () => {
  await giveFate('one', 'sound');
  await giveFate('two', 'restarts');
  const halted = await rollOut({ devices: NAMES, waves: [1, 1], healthySeconds: 2.5 });
  expect(halted.targets[1].fault).toBe('It restarted, or lost its connection.');
  expect(statesIn(halted)).toEqual(['updated', 'restored', 'untouched']);
  await expect.poll(releases).toEqual(['2', '1', '1']);
  expect((await get(core, 'fleet/firmware')).filter(({ definition }) => definition === 'lamp')).toMatchObject([
    { label: 'Current', devices: { '': ['one'] } },
    { label: 'Revision 1', devices: { '': ['two', 'nap'] } },
  ]);
  await post(core, `rollouts/${halted.id}/undo`);
  expect((await ended(halted.id)).state).toBe('undone');
  await expect.poll(releases).toEqual(['1', '1', '1']);
});

test('it outlives a SIGKILL and a pause, updates no device twice, and sends a sleeper back to sleep', async () => {
  const before = await Promise.all(NAMES.map(writtenTo));
  const { id } = await post(core, 'rollouts', { ...QUICK, devices: NAMES, waves: [1, 1], healthySeconds: 3 });
  await expect.poll(async () => (await rollout(id)).targets[0].message, { interval: 20 }).toMatch(/^Watching/);
  await post(core, `rollouts/${id}/pause`);
  await server.stop('SIGKILL');
  await start();
  expect(statesIn(await ended(id))).toEqual(['updated', 'waiting', 'waiting']);
  await giveFate('two', 'sound');
  await set('nap', 'deep_sleep', 'sleep_duration', 2);
  await expect.poll(async () => (await stateOf('nap')).presence).toBe('asleep');
  await post(core, `rollouts/${id}/resume`);
  expect(await ended(id)).toMatchObject({ state: 'done', targets: NAMES.map(() => ({ state: 'updated' })) });
  expect(await releases()).toEqual(['2', '2', '2']);
  expect(await Promise.all(NAMES.map(writtenTo))).toEqual(before.map((count) => count + 1));
  await expect.poll(async () => (await stateOf('nap')).presence).toBe('asleep');
  await expect.poll(async () => (await stateOf('nap')).presence).toBe('online');
});
