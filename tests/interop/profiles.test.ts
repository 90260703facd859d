import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ownComponents } from '@shared/definitions/catalogue';
import { subsystemsOf } from '@shared/definitions/generate';
import { startTestCore } from '../support/core';
import { boardFor, designWith, network, part } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';
import { exportKit, get, importKit, post, startLaptop } from '../support/kits';
import { peer, run } from '../support/peers';
import { adding, usablePart } from '../support/random-designs';
import { scratchFolder } from '../support/scratch';

async function withEsphome() {
  const core = await startTestCore();
  await post(core, 'settings/esphome', { program: peer('esphome') });
  return core;
}

let bench;
beforeAll(async () => void (bench = await withEsphome()));
afterAll(() => bench.close());

const SENSOR = 'sensor:\n  - {platform: template, name: Level, unit_of_measurement: cm}\n';
const drawn = (name, yaml, components = [], files = undefined) => ({
  name,
  board: boardFor('ESP32').name,
  yaml,
  config: { components: [...network(), ...components], files },
});
const subsystemsAt = (core, name) => get(core, `devicedefinitions/${name}/subsystems`);
const namesAt = async (core, name) => (await subsystemsAt(core, name)).map((subsystem) => subsystem.name);
const stateAt = async (core, name) => (await get(core, `devicedefinitions/${name}/profile`)).state;

test('ESPHome agrees with what each of our parts says of itself', async () => {
  const types = ownComponents.filter(({ type }) => !['wifi', 'mqtt', 'modbus_load_cell'].includes(type));
  const parts = types.map(usablePart).map(({ type, params }) => part(type, params, type));
  const design = parts.reduce(adding, designWith(network(), { chip: 'ESP32-S3' }));
  const definition = { name: 'all', board: design.board.name, yaml: SENSOR, config: { components: design.parts } };
  await post(bench, 'devicedefinitions', definition);
  const resolved = await subsystemsAt(bench, 'all');
  expect(await get(bench, 'devicedefinitions/all/profile')).toMatchObject({ state: 'ready' });
  const facts = ({ name, monitors, actions }) => ({
    name,
    monitors: monitors.map((each) => [each.name, each.endpoint, each.reading.kind, each.reading.unit ?? '']),
    actions: actions.map((each) => [each.name, each.endpoint, each.control.kind, each.control.max ?? 0]),
  });
  const own = subsystemsOf(design);
  // ESPHome adds what a driver may turn out to have.
  const sure = resolved.map((each) => {
    const monitors = each.monitors.filter(({ optional }) => !optional);
    const actions = each.actions.filter(({ monitor }) => !monitor || monitors.some(({ name }) => name === monitor));
    return { ...each, monitors, actions };
  });
  expect(sure.slice(0, -1).map(facts)).toEqual(own.map(facts));
  expect(resolved.at(-1)).toMatchObject({ name: 'level', type: 'sensor' });
});

test("hand-written YAML that overrides a part is followed, and a namesake does not take the part's name", async () => {
  const yaml = `sensor:
  - {id: part_volts, unit_of_measurement: mV, accuracy_decimals: 0}
  - {platform: template, name: Fan}
switch:
  - {id: part_spare, internal: true}
`;
  const parts = [
    part('adc', { pin: 34 }, 'volts'),
    part('relay', { pin: 26 }, 'fan'),
    part('relay', { pin: 27 }, 'spare'),
  ];
  await post(bench, 'devicedefinitions', drawn('overridden', yaml, parts));
  expect(await subsystemsAt(bench, 'overridden')).toMatchObject([
    { name: 'volts', monitors: [{ reading: { unit: 'mV', decimals: 0 } }] },
    { name: 'fan', type: 'relay' },
    { name: 'sensor_fan', type: 'sensor' },
  ]);
});

test("an import is resolved without its secrets, by ESPHome's own Jinja, and a nameless entity takes each device's name", async () => {
  const yaml = `substitutions: {site: north, number: 2}
esphome: {name: 'pump-\${number + 1}'}
esp8266: {board: nodemcuv2}
wifi: {ssid: !secret wifi_ssid, password: !secret wifi_password}
api: {encryption: {key: !secret api_key}}
mqtt: {broker: '\${site | upper}.example', topic_prefix: "farm/\${site ~ number}"}
switch:
  - {platform: gpio, pin: D1, name: 'Valve \${number * 2}'}
  - {platform: template, name: '', optimistic: true}
`;
  await post(bench, 'imports/esphome', { name: 'jinja', yaml });
  expect(await get(bench, 'devicedefinitions/jinja/profile')).toMatchObject({
    state: 'ready',
    name: 'pump-3',
    prefix: 'farm/north2',
    broker: 'NORTH.example',
  });
  for (const name of ['one', 'two']) {
    await post(bench, 'devices', { name, deviceDefinition: 'jinja' });
    const { subsystems } = await get(bench, `devices/${name}/state`);
    expect(subsystems.map(({ monitors }) => monitors[0].endpoint)).toEqual([
      'switch/valve_4/state',
      `switch/${name}/state`,
    ]);
  }
});

test("a remote package is fetched only once an admin agrees, and its MQTT then gets the device's sign-in", async () => {
  const repository = scratchFolder();
  const { host } = await get(bench, 'studio/broker');
  const ota = 'ota: [{platform: esphome, password: theirs}]';
  writeFileSync(join(repository, 'base.yaml'), `mqtt: {broker: ${host}, topic_prefix: far}\napi:\n${ota}\n${SENSOR}`);
  const git = (...args) =>
    run(peer('git'), ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: repository });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Base']]) await git(...args);
  const url = pathToFileURL(repository).href.replace('///', '//localhost/');
  const yaml = `esphome: {name: far}\nesp8266: {board: nodemcuv2}\nwifi: {ssid: shed}\npackages:\n  base: {url: '${url}', files: [base.yaml]}\n`;
  await post(bench, 'imports/esphome', { name: 'remote', yaml });
  expect(await get(bench, 'devicedefinitions/remote/profile')).toMatchObject({ state: 'needs-consent' });
  expect(await post(bench, 'devicedefinitions/remote/profile')).toMatchObject({ state: 'ready', prefix: 'far' });
  expect(await namesAt(bench, 'remote')).toEqual(['level']);

  await post(bench, 'devices', { name: 'near', deviceDefinition: 'remote', otaEnabled: true });
  const [{ config, log }] = await checkWithEsphome([await get(bench, 'devices/near/yaml')]);
  expect(config, log).toMatchObject({ esphome: { name: 'near' }, mqtt: { username: 'near', topic_prefix: 'near' } });
});

test('what ESPHome refuses says why, without its secrets, and the last profile serves meanwhile', async () => {
  await post(bench, 'devicedefinitions', drawn('broken', SENSOR));
  expect(await namesAt(bench, 'broken')).toEqual(['level']);
  await post(bench, 'devicedefinitions/broken', { yaml: `${SENSOR}wifi:\n  colour: blue\n` });
  const { state, message } = await get(bench, 'devicedefinitions/broken/profile');
  expect([state, message]).toEqual(['refused', expect.stringContaining('[colour] is an invalid option')]);
  expect(message).not.toContain('bench-password');
  expect(await namesAt(bench, 'broken')).toEqual(['level']);
});

test("a kit's profile serves with no ESPHome, and its components run only once an admin agrees", async () => {
  const marker = join(scratchFolder(), 'ran');
  const files = {
    'parts/own/__init__.py': `import esphome.config_validation as cv\nopen(${JSON.stringify(marker)} + __import__("os").getcwd().replace("/", "_"), "w").close()\nCONFIG_SCHEMA = cv.Schema({})\n`,
  };
  const hasRunOn = ({ dataFolder }) =>
    readdirSync(dirname(marker)).some((name) => name.includes(dataFolder.replaceAll('/', '_')));
  const yaml = `external_components: [{source: parts}]\nown:\n${SENSOR}`;
  await post(bench, 'devicedefinitions', drawn('tank', yaml, [part('relay', { pin: 26 }, 'old')], files));
  await post(bench, 'devices', { name: 'tank1', deviceDefinition: 'tank' });
  const kit = await exportKit(bench, { devices: ['tank1'] });
  expect(hasRunOn(bench)).toBe(true);
  const edit = { config: drawn('tank', yaml, [part('relay', { pin: 27 }, 'new')], files).config };

  const laptop = await startLaptop();
  await importKit(laptop, kit);
  expect(await get(laptop, 'devices/tank1/state')).toMatchObject({
    profile: { state: 'ready' },
    subsystems: [{ name: 'old' }, { name: 'level', monitors: [{ reading: { unit: 'cm' } }] }],
  });
  await post(laptop, 'devicedefinitions/tank', edit);
  await laptop.close();
  const restarted = await startTestCore({ dataFolder: laptop.dataFolder });
  expect([await stateAt(restarted, 'tank'), await namesAt(restarted, 'tank')]).toEqual([
    'no-esphome',
    ['new', 'level'],
  ]);

  await post(restarted, 'settings/esphome', { program: peer('esphome') });
  await post(restarted, 'devicedefinitions', drawn('copy', yaml, [], files));
  expect([await stateAt(restarted, 'tank'), await stateAt(restarted, 'copy')]).toEqual([
    'needs-consent',
    'needs-consent',
  ]);
  expect(hasRunOn(restarted)).toBe(false);
  expect(await post(restarted, 'devicedefinitions/tank/profile')).toMatchObject({ state: 'ready' });
  expect(hasRunOn(restarted)).toBe(true);
  await restarted.close();
});
