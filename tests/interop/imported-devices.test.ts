import { expect, test } from 'vitest';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { chips } from '@shared/definitions/chips';
import { movedToBoard } from '@shared/definitions/editing';
import { generate, subsystemsOf } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition } from '@shared/definitions/import/importing';
import { missingFrom } from '@shared/definitions/import/needs';
import { mayPublish } from '@core/broker/access-rules';
import { boardFor, boards, cores, designFrom, designWith, identity, network } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';

const imported = (yaml, files = {}) => ({ ...designFrom(importDefinition('kind', yaml, boards, cores)), files });
const device = { ...identity, otaPassword: 'our-ota-password' };

const BOARD = 'esp8266:\n  board: nodemcuv2\nwifi:\n  ssid: shed\n';
const ESPHOME = 'name: shed\nname_add_mac_suffix: true\n';
const MQTT = `topic_prefix: home/shed
birth_message: {topic: home/shed/alive, payload: 'yes'}
on_connect:
  mqtt.publish: {topic: home/shed/hello, payload: hi}
`;
const OTA = '- platform: esphome\n  password: theirs\n';
const SWITCH = 'switch:\n  - {platform: gpio, pin: D1, name: Pump, state_topic: home/shed/pump}\n';
const under = (key, text) => `${key}:\n${text.replace(/^(?=.)/gm, '  ')}`;
const SECTIONS = under('esphome', ESPHOME) + under('mqtt', MQTT) + under('ota', OTA) + 'api:\n';

const LAYOUTS = {
  'one file': [SECTIONS],
  'an inline package': [under('packages', under('base', SECTIONS))],
  'a package chosen by a substitution': [
    'substitutions:\n  site: farm\npackages:\n  - !include {file: "sites/${site}.yaml", vars: {part: base}}\n',
    {
      'sites/farm.yaml': 'packages:\n  base: !include ../${part}.yaml\n',
      'base.yaml': SECTIONS,
    },
  ],
  'a merged include': ['<<: !include base.yaml\n', { 'base.yaml': SECTIONS }],
  'an include for each section': [
    'esphome: !include a.yaml\nmqtt:\n  <<: !include b.yaml\nota: !include c.yaml\napi:\n',
    { 'a.yaml': ESPHOME, 'b.yaml': MQTT, 'c.yaml': OTA },
  ],
};

const topicsIn = (value) =>
  Object.entries(value ?? {}).flatMap(([key, inner]) =>
    typeof inner === 'object' ? topicsIn(inner) : /(^|_)topic$/.test(key) ? inner : [],
  );

test('however an imported file is laid out, its device speaks only under its name, has our OTA password and never reboots itself', async () => {
  const designs = Object.values(LAYOUTS).map(([yaml, files]) => imported(yaml + BOARD + SWITCH, files));
  const configurations = designs.map((design) => generate(design, device));
  const results = await checkWithEsphome(configurations);
  for (const [at, layout] of Object.keys(LAYOUTS).entries()) {
    const { config, log } = results[at];
    expect(config, `${layout}: ${log}`).toMatchObject({
      esphome: { name: 'unit7', name_add_mac_suffix: false },
      api: { reboot_timeout: '0s' },
      ota: [{ password: 'our-ota-password' }],
      mqtt: { broker: '192.0.2.10', username: 'unit7', password: 'broker-password', topic_prefix: 'unit7' },
    });
    const topics = topicsIn(config);
    expect(topics, layout).toEqual(
      expect.arrayContaining(['unit7/alive', 'unit7/hello', 'unit7/pump', 'unit7/version']),
    );
    expect(topics.filter((topic) => !mayPublish({ role: 'device', username: 'unit7' }, topic))).toEqual([]);
    expect(subsystemsOf(designs[at])[0].monitors[0].endpoint).toBe('pump');
    expect(configurations[at].brokerHost).toBe('192.0.2.10');
    expect(missingFrom(designs[at]).includes).toEqual([]);
    expect(
      checkDesign(designs[at]).map(({ rule }) => rule),
      layout,
    ).toEqual([]);
  }
});

test("a file with a broker and sign-in of its own keeps its topics, and a drawn definition's package gets our OTA password", async () => {
  const own = imported(under('esphome', ESPHOME) + under('mqtt', `broker: 192.0.2.99\nusername: me\n${MQTT}`) + BOARD);
  const drawn = designWith(network(), { chip: 'ESP8266', yaml: under('packages', under('base', under('ota', OTA))) });
  const [kept, merged] = await checkWithEsphome([generate(own, device), generate(drawn, device)]);
  expect(kept.config?.mqtt, kept.log).toMatchObject({ username: 'me', topic_prefix: 'home/shed' });
  expect(merged.config?.ota, merged.log).toMatchObject([{ password: 'our-ota-password' }]);
});

test('an ESP8266 file that is moved to an ESP32 is accepted there, on the pins that the editor showed', async () => {
  const design = imported(`substitutions:\n  lamp: D7\n  label: D2\nesphome:\n  name: shed\n${BOARD}
i2c: {sda: D2, scl: D1}
status_led:
  pin: {number: D0, inverted: true}
output:
  - {platform: esp8266_pwm, id: lamp, pin: "\${lamp}"}
switch:
  - {platform: gpio, name: "\${label}", pin: D5}
sensor:
  - {platform: adc, name: Level, pin: A0}
`);
  const [board, chip] = [boardFor('ESP32'), chips.ESP32];
  const { parts, moves } = movedToBoard(design, board, chip);
  const movedTo = (param) => moves.find((move) => move.param === param).to;
  const moved = imported(editedSource({ ...design, board, chip, parts }));
  expect(moved.parts.map(({ params }) => params.pin)).toEqual([
    undefined,
    13,
    14,
    movedTo('pin'),
    undefined,
    { number: 16, inverted: true },
  ]);
  const [{ config, log }] = await checkWithEsphome([generate(moved, identity)]);
  expect(config, log).toMatchObject({
    i2c: [{ sda: movedTo('sda'), scl: movedTo('scl') }],
    status_led: { pin: { number: 16 } },
    switch: [{ name: 'D2', pin: { number: 14 } }],
  });
});
