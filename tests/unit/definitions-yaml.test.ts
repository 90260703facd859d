import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { chips } from '@shared/definitions/chips';
import { generate, preview, subsystemsOf } from '@shared/definitions/generate';
import { importDefinition } from '@shared/definitions/import/importing';
import { withinOneFolder } from '@shared/definitions/import/one-folder';
import { missingFrom } from '@shared/definitions/import/needs';
import { readSource } from '@shared/definitions/import/source';
import { withParams } from '@shared/definitions/wiring';
import { ListPatch, patchYaml, REMOVE, Replace } from '@shared/definitions/yaml/patching';
import { readYaml } from '@shared/definitions/yaml/reading';
import {
  boardFor,
  boards,
  cores,
  designFrom,
  designWith,
  fullIdentity,
  identity,
  network,
  part,
} from '../support/designs';

const meaningOf = (yaml) => readSource(yaml).config;

describe('generating', () => {
  const configOf = (parts, yaml, device = identity) =>
    meaningOf(generate(designWith([...network(), ...parts], { yaml }), device).yaml);

  test('the version changes with a secret that the YAML does not show', () => {
    const [first, same, other] = ['password-1', 'password-1', 'password-2'].map((password) =>
      generate(designWith([part('wifi', { ssid: 'x', password }), part('mqtt')]), identity),
    );
    expect(first.version).toBe(same.version);
    expect(first.version).not.toBe(other.version);
  });

  test("no secret of a device's is in its YAML, and all are listed for masking", () => {
    const { yaml, secretValues, brokerHost } = generate(
      designWith(network(), { yaml: 'wifi:\n  ap:\n    password: typed-in\n' }),
      fullIdentity,
    );
    const hidden = ['bench-password', 'broker-password', 'ota-password', fullIdentity.wireguard.privateKey];
    expect(secretValues.sort()).toEqual([...hidden, 'typed-in'].sort());
    expect(hidden.slice(0, 3).filter((value) => yaml.includes(value))).toEqual([]);
    expect(brokerHost).toBe('192.0.2.10');
  });

  test('parts on the same pins share one bus', () => {
    const cell = (address) => part('modbus_load_cell', { tx_pin: 16, rx_pin: 17, address }, `cell ${address}`);
    const config = configOf([part('bh1750'), part('sen55', { sda: 21, scl: 22 }), cell(1), cell(2)]);
    expect([config.i2c.length, config.modbus.length, config.modbus_controller.length]).toEqual([1, 1, 2]);
    expect(config.uart).toMatchObject([{ baud_rate: 19_200, stop_bits: 2 }]);
  });

  test('outputs of different frequencies never share a timer', () => {
    const { output } = configOf([
      part('servo', { pin: 4 }, 'a'),
      part('ledc', { pin: 13 }),
      part('servo', { pin: 14 }, 'b'),
    ]);
    expect(output.map(({ channel }) => channel)).toEqual([0, 2, 1]);
  });

  test('hand-written YAML merges by key and by id, and can remove', () => {
    const yaml =
      'logger: !remove\nswitch:\n  - id: !extend part_a\n    icon: mdi:fan\n  - id: !remove part_b\n  - {platform: restart, name: R}\nmqtt:\n  on_connect:\n    then:\n      - delay: 1s\n';
    const config = configOf([part('relay', { pin: 4 }, 'a'), part('relay', { pin: 13 }, 'b')], yaml);
    expect(config).not.toHaveProperty('logger');
    expect(config.switch).toMatchObject([{ id: 'part_a', pin: 'GPIO4', icon: 'mdi:fan' }, { platform: 'restart' }]);
    expect(config.mqtt.on_connect.map((automation) => Object.keys(automation.then[0]))).toEqual([
      ['wait_until'],
      ['delay'],
    ]);
  });

  test("a device's substitutions and modes replace the hand-written defaults", () => {
    const { substitutions } = configOf(
      [],
      'substitutions:\n  apn: old\n  own: 1\n  modes: [{name: old}]\n',
      fullIdentity,
    );
    expect(substitutions).toMatchObject({ apn: 'em', own: 1, modes: fullIdentity.modes });
  });
});

const FILE = readFileSync(join(import.meta.dirname, 'fixtures/greenhouse.yaml'), 'utf8');
const importing = (yaml) => designFrom(importDefinition('greenhouse', yaml, boards, cores));

describe.each([
  ['as typed', FILE],
  ['with CRLF and a BOM', `\uFEFF${FILE.replace('---\n', '').replaceAll('\n', '\r\n')}`],
  ['without a last line break', FILE.trimEnd()],
])('an imported file %s', (_, text) => {
  const design = importing(text);
  const editing = (name, change) =>
    preview({ ...design, parts: design.parts.flatMap((each) => (each.name === name ? change(each) : each)) }).yaml;

  test('exports the same text', () => expect(preview(design).yaml).toBe(text));

  test('has its entries as parts, through anchors and substitutions', () => {
    expect(Object.fromEntries(design.parts.map(({ name, params }) => [name, params]))).toMatchObject({
      wifi: { ssid: 'Back garden' },
      'Greenhouse window': { pin: 23, pull: 'up', inverted: true },
      Fan: { pin: 26, restore_mode: 'RESTORE_DEFAULT_OFF' },
      Pump: { pin: 27 },
      heater: { pin: 25, inverted: true },
      Light: { sda: 21, scl: 22 },
    });
    expect(missingFrom(design)).toEqual({ secrets: ['wifi_password'], includes: ['common/base.yaml'], boards: [] });
  });

  test('changes only the edited value', () => {
    expect(editing('Pump', (each) => withParams(each, { pin: 4 }))).toBe(text.replace('pin: 27', 'pin: 4'));
  });

  test.each([
    ['Door', { pull: 'none' }, (config) => (config.binary_sensor[0].pin.mode = 'INPUT')],
    ['Fan', { restore_mode: 'ALWAYS_ON' }, (config) => (config.switch[0].restore_mode = 'ALWAYS_ON')],
    ['Fan', { inverted: true }, (config) => (config.switch[0].pin = { number: 'GPIO26', inverted: true })],
    ['heater', { pin: 4, inverted: false }, (config) => (config.switch[2].pin = { number: 'GPIO4', inverted: false })],
    ['wifi', { ssid: 'on' }, (config) => (config.wifi.ssid = 'on')],
    ['mqtt', { broker: '' }, (config) => (config.mqtt = { on_connect: config.mqtt.on_connect })],
  ])('an edit of %s with %o changes the meaning of nothing else', (name, changes, expectedChange) => {
    const expected = structuredClone(meaningOf(text));
    expectedChange(expected);
    const yaml = editing(name, (each) => withParams(each, changes));
    expect(structuredClone(meaningOf(yaml))).toEqual(expected);
    expect(yaml).toContain('# The window has the same kind of contact.');
    expect(/[^\r]\n/.test(yaml)).toBe(!text.includes('\r'));
  });

  test('removing a part that others took values from leaves them as they were', () => {
    expect(meaningOf(editing('Door', () => [])).binary_sensor).toEqual(meaningOf(text).binary_sensor.slice(1));
  });
});

test('imported entities keep the topics that ESPHome gives them', () => {
  const endpoints = subsystemsOf(importing(FILE)).map(({ monitors }) => monitors[0].endpoint);
  expect(endpoints).toEqual([
    'binary_sensor/door/state',
    'binary_sensor/greenhouse_window/state',
    'switch/fan/state',
    'switch/pump/state',
    'sensor/light/state',
  ]);
});

test('a file whose lines end in a lone CR can be edited', () => {
  const design = importing(FILE.replaceAll('\n', '\r'));
  const parts = design.parts.map((each) => (each.name === 'Pump' ? withParams(each, { inverted: true }) : each));
  expect(meaningOf(preview({ ...design, parts }).yaml).switch[1].pin).toEqual({ number: 27, inverted: true });
});

test('includes are followed through supplied files, and those from above can move into one folder', () => {
  const files = {
    '../common/base.yaml': 'wifi: !include "../../net.yaml"\nsensor: !include list.yaml\n',
    '../common/list.yaml': '- name: !secret label\n',
  };
  const design = { ...importing('packages:\n  base: !include {file: ../common/base.yaml}\n'), files };
  expect(missingFrom(design)).toMatchObject({ secrets: ['label'], includes: ['../../net.yaml'] });
  const built = withinOneFolder(generate(design, identity));
  expect(built.yaml).toContain('!include {file: _parent/common/base.yaml}');
  expect(built.files['_parent/common/base.yaml']).toBe(
    'wifi: !include "../../_parent/_parent/net.yaml"\nsensor: !include ../../_parent/common/list.yaml\n',
  );
});

test('an import moved to another chip gets that platform', () => {
  const config = meaningOf(preview({ ...importing(FILE), board: boardFor('ESP8266'), chip: chips.ESP8266 }).yaml);
  expect([config.esp32, config.esp8266]).toEqual([undefined, { board: 'nodemcuv2', restore_from_flash: true }]);
});

test.each([
  ['a:\n\tb: 1\n', /line 2, column 1/],
  ['wifi:\n  ssid: a\n  ssid: b\n', /line 3, column 3: the key "ssid" is there twice/],
  ['a: *gone\n', /line 1, column 4: no anchor ends/],
  ['a: &a [*a]\n', /no anchor ends/],
  ['```yaml\na: 1\n```\n', /Take out the ``` lines/],
  ['a:\n  b:\u00A01\n  c: 2\n', /Line 2 has a no-break space/],
  ['- a\n', /expected sections/],
  ['a: 1\n---\nb: 2\n', /line 3.*second document/],
  [
    `a0: &a0 [1, 1]\n${Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join('')}`,
    /aliases repeat more than/,
  ],
])('%j is refused with the place and the reason', (text, message) => expect(() => readYaml(text)).toThrow(message));

test('a patch does to the text what it would do to the value, whatever the layout', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'd');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.nat(), fc.constantFrom(null, 'on', 'x # y', 'two\nlines\n', 'a, b]', '')),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  /** Follows `steps` into the value, and gives a patch for that place with the value that should result. */
  function change(before, [step, ...steps], after) {
    if (typeof before !== 'object' || before === null || step === undefined) return [new Replace(after), after];
    if (Array.isArray(before)) {
      const at = step % (before.length + 1);
      if (at === before.length) return [[after], [...before, after]];
      const [patch, item] = change(before[at], steps, after);
      return step > 7 && before.length > 1
        ? [new ListPatch(new Map([[at, REMOVE]])), before.toSpliced(at, 1)]
        : [new ListPatch(new Map([[at, patch]])), before.with(at, item)];
    }
    const name = 'abcd'[step % 4];
    const { [name]: inner, ...others } = before;
    const [patch, item] = change(inner, steps, after);
    return step > 7 && Object.keys(others).length > 0
      ? [{ [name]: REMOVE }, others]
      : [{ [name]: patch }, { ...others, [name]: item }];
  }
  const layout = fc.record({
    flowLevel: fc.integer({ min: -1, max: 3 }),
    seqNoIndent: fc.boolean(),
    indent: fc.constantFrom(2, 4),
  });
  fc.assert(
    fc.property(
      value,
      value,
      value,
      fc.array(fc.nat(9), { minLength: 1, maxLength: 4 }),
      layout,
      (shared, other, after, steps, options) => {
        // The same object twice is written as an anchor and an alias.
        const before = { a: shared, b: other, c: [shared, { d: shared }] };
        const [patch, expected] = change(before, steps, after);
        expect(meaningOf(patchYaml(readYaml(dump(before, options)), patch))).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});
