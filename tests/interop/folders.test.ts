import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PROJECT_FILE, writeProject } from '@core/features/esphome/project';
import { fingerprint, folderOf, gitIn, HOUSE, writeFiles } from '../support/folders';
import { get, post } from '../support/kits';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { benchFor, BUILD, startTwinCore } from '../support/twins';

const remote = (url) => `substitutions: {name: plug}\npackages:\n  maker: {url: "${url}", files: [plug.yaml]}\n`;
let core, root, untouched;

beforeAll(async () => {
  const maker = folderOf({ 'plug.yaml': 'esphome: {name: "${name}-mini"}\nesp8266: {board: esp01_1m}\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'A plug']]) gitIn(maker)(...args);
  root = folderOf({
    ...HOUSE,
    'pool-pump.yaml': `${HOUSE['pool-pump.yaml']}    state_topic: house/pump
    on_turn_on: [mqtt.publish: { topic: house/news, payload: Pumping }]
mqtt:
  broker: mqtt.invalid
  birth_message: { topic: house/here, payload: pump }
`,
    // First by name, and nothing listens there.
    'a-offline.yaml': remote('http://127.0.0.1:1/maker.git').replace('name: plug', 'name: far'),
    'bought.yaml': remote(`file://localhost${maker}`),
  });
  untouched = fingerprint(root);
  core = await startTwinCore();
  await post(core, 'folders', { name: 'house', path: root, connect: false });
});
afterAll(() => core.close());

const configurations = async () =>
  Object.fromEntries((await get(core, 'folders/house/contents')).configurations.map((each) => [each.path, each]));

test('ESPHome resolves each in the background, and tells what only it can see', async () => {
  await expect
    .poll(async () => Object.values(await configurations()).map(({ state }) => state), BUILD)
    .not.toContain('resolving');
  await expect.poll(configurations).toMatchObject({
    'a-offline.yaml': { state: 'problem', cause: expect.stringMatching(/^It needs a remote package/) },
    'bought.yaml': { state: 'ready', hostname: 'plug-mini' },
    'pool-pump.yaml': { state: 'ready' },
    'porch.yml': { state: 'ready' },
    'shed/meter.yaml': { state: 'ready' },
  });
  expect(core.features.devices.configurationOf('plug').chip).toBe('ESP8266');
  expect((await get(core, 'devices/porchlight/state')).subsystems.map(({ name }) => name).sort()).toEqual([
    'lamp',
    'uptime',
  ]);
  expect(await post(core, 'studio/check', await get(core, 'devicedefinitions/meter'))).toEqual({
    available: true,
    problems: [],
  });
});

test('the copy that is built means to ESPHome what the folder means', async () => {
  async function meaning(cwd, file) {
    const env = { ...process.env, ESPHOME_DATA_DIR: scratchFolder(), PYTHONDONTWRITEBYTECODE: '1' };
    const { code, stdout, output } = await run(peer('esphome'), ['config', '--show-secrets', file], { cwd, env });
    expect(code, output).toBe(0);
    return stdout.replaceAll(cwd.replace(/\/$/, ''), '');
  }
  const copy = await writeProject(scratchFolder(), core.features.devices.configurationOf('porchlight'));
  const [ours, theirs] = await Promise.all([meaning(copy, PROJECT_FILE), meaning(root, 'porch.yml')]);
  expect(ours).toBe(theirs);
});

test('a board with a broker and topics of its own has a twin, which an edit of a package makes outdated and an update current', async () => {
  const pump = await benchFor(core, 'poolpump').start();
  await post(core, 'devices/poolpump/subsystems/pump/actions/switch', { value: true });
  await pump.says('switch/pump/state', 'ON');
  await pump.says('house/news', 'Pumping');
  expect((await pump.state()).firmware).toBe('current');
  expect(fingerprint(root)).toEqual(untouched);

  const path = 'common/base.yaml';
  writeFiles(root, { [path]: readFileSync(join(root, path), 'utf8').replace('name: Uptime', 'name: Age') });
  await expect.poll(async () => (await pump.state()).firmware).toBe('outdated');
  await post(core, 'ota', { devices: ['poolpump'] });
  await expect.poll(async () => (await get(core, 'ota'))[0].state, BUILD).toMatch(/done|failed/);
  expect((await get(core, 'ota'))[0]).toMatchObject({ state: 'done' });
  await pump.says('sensor/age/state', '*');
  expect((await pump.state()).firmware).toBe('current');
  expect(readdirSync(root, { recursive: true }).sort()).toEqual(Object.keys(untouched).sort());

  // The same program, as a board that is reached over the native API alone.
  const port = core.features.simulations.deviceTwins.get('poolpump').twin.ports[6053];
  const { name } = await post(core, 'fleet/adopt', { address: `127.0.0.1:${port}` });
  await expect
    .poll(() => get(core, `devices/${name}/state`))
    .toMatchObject({
      version: (await pump.state()).version,
      health: { startedAt: expect.any(Number), resetReason: 'restart' },
    });
  expect((await get(core, `devices/${name}/state`)).subsystems.map(({ label }) => label).sort()).toEqual([
    'Age',
    'Pump',
  ]);
});
