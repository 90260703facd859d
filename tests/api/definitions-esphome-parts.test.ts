import { afterAll, beforeAll, expect, test } from 'vitest';
import { readSource } from '@shared/definitions/import/source';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';

let core, api;
beforeAll(async () => {
  core = await startTestCore();
  ({ api } = core);
});
afterAll(() => core.close());

const saving = (name, components, more) =>
  api.post('devicedefinitions', {
    name,
    board: 'ESP32 DevKitC',
    config: { components: [...network(), ...components] },
    ...more,
  });

test("ESPHome's components are listed with their types, units, defaults, choices, ranges and pins", async () => {
  const { items } = (await api.get('devicecomponents')).data;
  const listed = (type) => items.find((item) => item.type === type);
  expect(new Set(items.map(({ type }) => type)).size).toBe(items.length);
  expect(listed('sensor.sht4x').pins.map(({ name }) => name)).toEqual(['sda', 'scl']);
  expect(listed('sensor.sht4x').params.properties).toMatchObject({
    temperature: { type: 'object', unit: '°C' },
    precision: { enum: ['High', 'Med', 'Low'], default: 'High' },
    heater_max_duty: { type: 'number', minimum: 0, maximum: 0.05 },
  });
  expect(listed('output.esp8266_pwm').chips).toEqual(['ESP8266']);
  const { data } = await api.get('devicecomponents/sensor.sht4x');
  expect(data.params.properties.temperature.properties.accuracy_decimals.default).toBe(2);
  expect((await api.get('devicecomponents/sensor.nothing')).status).toBe(404);
});

test('a part with no parameters gets its pins, bus, hub and readings, and saving it again changes nothing', async () => {
  const { data } = await saving('bare', [part('sensor.dht'), part('sensor.ads1115'), part('sensor.sht4x', {}, 'Air')]);
  const { config } = readSource((await api.get('devicedefinitions/bare/yaml')).data.yaml);
  expect([config.i2c.length, config.ads1115.length]).toEqual([1, 1]);
  expect(config.sensor[0]).toMatchObject({ platform: 'dht', pin: expect.stringMatching(/^GPIO/), humidity: {} });
  expect(
    (await api.get('devicedefinitions/bare/problems')).data.filter(({ severity }) => severity === 'error'),
  ).toEqual([]);
  const subsystems = (await api.get('devicedefinitions/bare/subsystems')).data;
  expect(subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => endpoint))).toContain(
    'sensor/air_humidity/state',
  );
  expect((await api.post('devicedefinitions/bare', { config: data.config })).data.config).toEqual(data.config);
});

test.each([
  [part('sensor.sht40'), 'config.components.2.type', /Perhaps sensor.sht4x/],
  [part('external_components', { source: 'github://x/y' }), 'config.components.2.type', /no component/],
  [part('sensor.dht', { model: 'DHT99' }), 'config.components.2.params.model', /DHT11/],
])('%j is refused, with the cause at its field', async (bad, field, message) => {
  const { status, text } = await saving('bad', [bad]);
  expect([status, JSON.parse(text).fieldErrors[field][0]]).toEqual([400, expect.stringMatching(message)]);
});

test("a secret among a part's settings is in no list", async () => {
  const [bindkey, key] = ['eef418daf699a0c188f3bfd17e4565d9', 'yAnz5TF+lXXJte14tji3zlMNq+hd2rYUIgJBgB3fBmk='];
  await saving('keys', [part('sensor.xiaomi_lywsd03mmc', { bindkey }), part('api', { encryption: { key } })]);
  const { text } = await api.get('devicedefinitions');
  const { yaml, secrets } = (await api.get('devicedefinitions/keys/yaml')).data;
  for (const secret of [bindkey, key])
    expect([text, yaml, secrets].map((each) => each.includes(secret))).toEqual([false, false, true]);
});

test("nor is one that a substitution puts among an imported entry's, and the listed item can be sent back", async () => {
  const yaml = `substitutions: {api_token: s3cr3t-t0ken}\nesphome: {name: a}\nesp32: {board: esp32dev}\nsyslog: {tag: "x-\${api_token}"}\n`;
  await api.post('imports/esphome', { name: 'tokens', yaml });
  const { text, data } = await api.get('devicedefinitions?search=name:tokens');
  expect(text).not.toContain('s3cr3t');
  expect((await api.post('devicedefinitions/tokens', data.items[0])).data.yaml).toBe(yaml);
});
