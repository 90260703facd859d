import { load } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { ownComponents } from '@shared/definitions/catalogue';

let core, api;
beforeAll(async () => {
  core = await startTestCore();
  api = core.api;
});
afterAll(() => core.close());

const BOARD = 'ESP32 DevKitC';
const create = (name, components, rest) =>
  api.post('devicedefinitions', { name, board: BOARD, config: { components }, ...rest });

const FILE = `# The shed\r\nesphome:\r\n  name: shed\r\nesp8266:\r\n  board: d1_mini\r\n<<: !include common/base.yaml\r\nwifi:\r\n  ssid: !secret ssid\r\n  password: inline-password\r\nswitch:\r\n  - platform: gpio\r\n    name: Pump\r\n    pin: D1 # by the door\r\n`;

test('the starter workspace has boards for five chips, and definitions without errors', async () => {
  const boards = (await api.get('deviceBoards?all=1')).data.items;
  expect(new Set(boards.map(({ core: name }) => name)).size).toBe(5);
  expect(boards.find(({ name }) => name === BOARD).ports).toHaveLength(38);
  const definitions = (await api.get('devicedefinitions')).data.items;
  expect(definitions.map(({ name }) => name)).toContain('demo');
  expect(definitions.filter(({ errors }) => errors > 0)).toEqual([]);
});

test('the catalogue lists our 28 components first, with their parameters and subsystems', async () => {
  const { items } = (await api.get('devicecomponents')).data;
  expect(items.length).toBeGreaterThan(950);
  expect(items.slice(0, 28).map(({ type }) => type)).toEqual(ownComponents.map(({ type }) => type));
  expect(items.find(({ type }) => type === 'adc').params.properties.attenuation.default).toBe('auto');
  expect(items.find(({ type }) => type === 'mpr121').monitors).toHaveLength(12);
});

test('the YAML keeps the password in the secrets, and unnamed parts get names of their own', async () => {
  await create('two', [...network(), part('relay', { pin: 'GPIO26' }), part('relay', { pin: 27 })]);
  const { yaml, secrets } = (await api.get('devicedefinitions/two/yaml')).data;
  expect(yaml).not.toContain('bench-password');
  expect(load(secrets).device_wifi_password).toBe('bench-password');
  expect((await api.get('devicedefinitions/two/subsystems')).data.map(({ name }) => name)).toEqual([
    'relay',
    'relay_2',
  ]);
});

test.each([
  ['an unknown type', [part('laser')], {}, 'config.components.0.type'],
  ['a misspelt parameter', [part('relay', { pim: 4 })], {}, 'config.components.0.params'],
  ['a short Wi-Fi password', [part('wifi', { password: 'short' })], {}, 'config.components.0.params.password'],
  ['names with the same topics', [part('relay', {}, 'Fan'), part('relay', {}, 'fan')], {}, 'config.components.1.name'],
  ["an SDK that the board's core lacks", [], { board: 'ESP8266 NodeMCU', sdk: 'esphome-arduino' }, 'sdk'],
  ['an unknown board', [], { board: 'nothing' }, 'board'],
  ['broken YAML', [], { yaml: 'a: [1' }, 'yaml'],
  ['a file outside the build folder', [], { config: { files: { 'a/../../x.yaml': '' } } }, 'config.files'],
])('refuses %s', async (_, components, rest, field) => {
  const { status, body } = await create('refused', components, rest);
  expect([status, Object.keys(body.fieldErrors)]).toEqual([400, [field]]);
});

test('a design with mistakes can be saved, and they are listed', async () => {
  expect((await create('draft', [...network(), part('relay', { pin: 34 })])).data.errors).toBe(1);
  expect((await api.get('devicedefinitions/draft/problems')).data).toMatchObject([
    { rule: 'input-only', part: 'relay' },
  ]);
});

test('an SDK that a core offers cannot be deleted', async () => {
  const [sdk] = (await api.get('devicesdks?search=name:esphome')).data.items;
  expect((await api.post(`devicesdks/${sdk.id}/delete`)).status).toBe(409);
  expect((await api.get('deviceboards/ESP8266 NodeMCU/sdks')).data).toEqual(['esphome']);
});

test('secrets reach no list, event or notification, and a listed item can be sent back', async () => {
  const heard = [];
  core.services.broker.bus.subscribe('notifications/#', ({ payload }) => heard.push(String(payload)));
  const config = {
    components: [part('wifi', { ssid: 'x', password: 'hush-hush-1' })],
    secrets: { key: 'hush-2' },
    files: { 'a.yaml': 'p: hush-3' },
  };
  await api.post('devicedefinitions', { name: 'hidden', board: BOARD, config, yaml: 'api:\n  password: hush-4\n' });
  const list = await api.get('devicedefinitions?search=name:hidden');
  expect((await api.post('devicedefinitions/hidden', list.data.items[0])).data.config).toEqual(config);
  await expect.poll(() => heard.join()).toContain('hidden');
  await expect.poll(async () => (await api.get('events')).text).toContain('devicedefinitions/update/hidden');
  expect(list.text + heard.join() + (await api.get('events')).text).not.toContain('hush');
});

test('each save is a revision that can be read back', async () => {
  const { data: first } = await api.get('devicedefinitions/demo');
  await api.post('devicedefinitions/demo', { yaml: 'web_server:\n' });
  const { data: revisions } = await api.get('devicedefinitions/demo/revisions');
  expect(revisions).toMatchObject([{ revision: 2, user: 'admin@example.com' }, { revision: 1 }]);
  expect((await api.get('devicedefinitions/demo/revisions/1')).data.config).toEqual(first.config);
  expect((await api.get('devicedefinitions/demo/revisions/9')).status).toBe(404);
});

describe('importing', () => {
  test('lists what is missing, and exports the same text', async () => {
    const { data } = await api.post('imports/esphome', { name: 'shed', yaml: `\uFEFF${FILE}` });
    expect(data.missing).toEqual({ secrets: ['ssid'], includes: ['common/base.yaml'], boards: [] });
    expect((await api.get('devicedefinitions/shed/yaml')).data.yaml).toBe(`\uFEFF${FILE}`);
    expect((await api.get('devicedefinitions')).text).not.toContain('inline-password');
  });

  test('a change to a part reaches the text, and a change to the text reaches the parts', async () => {
    const { config } = (await api.post('imports/esphome', { name: 'barn', yaml: FILE })).data;
    config.components[1].params.pin = 4;
    expect((await api.post('devicedefinitions/barn', { config })).data.yaml).toBe(FILE.replace('D1', 'GPIO4'));
    const { data } = await api.post('devicedefinitions/barn', { yaml: FILE.replace('D1', 'D5') });
    expect(data.config.components[1].params.pin).toBe(14);
  });

  test.each([
    ['a syntax error', 'esphome:\n  name: a\n b: 1\n', 400, 'line 3, column 2'],
    ['an empty file', '# nothing\n', 400, 'empty'],
    ['a file past the limit', `a: ${'x'.repeat(2_100_000)}`, 413, '2 MB'],
  ])('refuses %s', async (_, yaml, status, text) => {
    const answer = await api.post('imports/esphome', { name: 'bad', yaml });
    expect([answer.status, answer.body.error]).toEqual([status, expect.stringContaining(text)]);
  });
});
