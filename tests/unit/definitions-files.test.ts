import { expect, test } from 'vitest';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { pinUses } from '@shared/definitions/checks/pin-uses';
import { chips } from '@shared/definitions/chips';
import { designOf, gpioOf } from '@shared/definitions/design';
import { generate, preview } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition } from '@shared/definitions/import/importing';
import { missingFrom } from '@shared/definitions/import/needs';
import { canEdit, withParams } from '@shared/definitions/wiring';
import { boardFor, boards, cores, designFrom, designWith, identity, network, part } from '../support/designs';
import { readSource } from '@shared/definitions/import/source';

const imported = (yaml, files = {}) => ({ ...designFrom(importDefinition('a', yaml, boards, cores)), files });

test.each(['\n', '\r\n'])('an edit adds no final newline to a file without one, with %j between lines', (newline) => {
  const yaml = ['esp32:', '  board: esp32dev', 'switch:', '  - platform: gpio', '    pin: 4'].join(newline);
  const design = imported(yaml);
  expect(preview(design).yaml).toBe(yaml);
  expect(preview({ ...design, parts: [withParams(design.parts[0], { pin: 18 })] }).yaml).toBe(yaml.replace('4', '18'));
});

test("an ESP8266's pin names are rewritten for an ESP32, and those that cannot be are named at their lines", () => {
  const yaml = `esp8266:
  board: nodemcuv2
packages: [!include more.yaml]
display:
  - {platform: lcd_gpio, data_pins: [D1, {number: D2}], lambda: 'it.print("D1");'}
sensor:
  - {platform: ct_clamp_like, pin: A0}
`;
  const design = imported(yaml, { 'more.yaml': 'status_led:\n  pin: D4\n' });
  const moved = { ...design, board: boardFor('ESP32'), chip: chips.ESP32 };
  const edited = editedSource(moved);
  expect(readSource(edited).config.display).toEqual([
    { platform: 'lcd_gpio', data_pins: ['GPIO5', { number: 'GPIO4' }], lambda: 'it.print("D1");' },
  ]);
  const named = checkDesign(imported(edited, design.files)).filter(({ rule }) => rule === 'foreign-pin-name');
  expect(named.map(({ message }) => message.split(' is ')[0]).sort()).toEqual([
    `A0 in line ${edited.split('\n').findIndex((line) => line.includes('A0')) + 1} of the YAML`,
    'D4 in line 2 of more.yaml',
  ]);
});

test('an include is named by substitutions and vars, each time that its file is included', () => {
  const yaml = `substitutions: !include names.yaml
packages:
  site: !include sites/\${site}.yaml
  one: !include {file: room.yaml, vars: {room: hall}}
  two: !include {file: room.yaml, vars: {room: $site}}
`;
  const files = { 'names.yaml': 'site: farm\n', 'room.yaml': 'sensor: !include rooms/${room}.yaml\n' };
  expect(missingFrom(imported(yaml, files)).includes).toEqual([
    'sites/farm.yaml',
    'rooms/hall.yaml',
    'rooms/farm.yaml',
  ]);
});

test('files that include each other are read once', () => {
  const loop = '<<: [!include a.yaml, !include a.yaml]\npackages: [!include {file: a.yaml, vars: {x: "${x}x"}}]\n';
  const design = imported(loop, { 'a.yaml': `${loop}mqtt:\n` });
  expect(missingFrom(design).includes).toEqual([]);
  expect(generate(design, identity).files['a.yaml']).toContain('username: unit7');
});

test('a topic that our broker would refuse is named', () => {
  const design = imported('esphome:\n  name: a\nmqtt:\n  log_topic: logs/a\n');
  expect(checkDesign(design).find(({ rule }) => rule === 'foreign-topic').message).toContain('logs/a');
});

test('a pin that hand-written YAML overrides is the one that is drawn and checked', () => {
  const parts = [
    ...network(),
    part('relay', { pin: 4 }, 'Pump'),
    part('relay', { pin: 18 }, 'Fan'),
    part('bh1750'),
    part('sen55'),
  ];
  const yaml = (pin) =>
    `switch:\n  - id: part_pump\n    pin: {number: ${pin}}\ni2c:\n  - id: i2c_21_22\n    sda: GPIO25\n`;
  const design = designWith(parts, { yaml: yaml(26) });
  expect(pinUses(design).map(({ gpio, part: owner }) => `${owner?.type} ${gpio}`)).toEqual([
    'relay 26',
    'relay 18',
    'bh1750 25',
    'bh1750 22',
    'sen55 25',
    'sen55 22',
  ]);
  expect(design.parts.slice(2, 4).map((each) => canEdit(design, each, 'pin'))).toEqual([false, true]);
  expect(checkDesign(design)).toEqual([]);
  expect(checkDesign(designWith(parts, { yaml: yaml(34) }))).toMatchObject([{ rule: 'input-only', part: 2 }]);
});

test.each([
  ['ESP8266', 17],
  ['ESP32', undefined],
])('on a stored %s board, a port named A0 with no GPIO is %s', (chip, gpio) => {
  const board = { ...boardFor(chip), ports: [{ name: 'A0', type: 'I' }] };
  const design = designOf(
    { name: 'a' },
    board,
    cores.find(({ name }) => name === board.core),
  );
  expect(gpioOf(design.board.ports[0])).toBe(gpio);
});
