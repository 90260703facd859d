import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkPorts } from '@core/features/definitions/board-ports';
import { esphomeBoard, esphomeBoards, fitsSearch } from '@shared/definitions/boards/esphome-boards';
import { findBoard } from '@shared/definitions/boards/find-board';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { pinUses } from '@shared/definitions/checks/pin-uses';
import { pinLabel } from '@shared/definitions/design';
import { movedToBoard } from '@shared/definitions/editing';
import { preview } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition } from '@shared/definitions/import/importing';
import { deviceBoard } from '@shared/entities/device-board';
import { detour } from '../../src/renderer/features/definitions/canvas/wire-route';
import { boards, cores, designFrom, designWith, network, networked, part } from '../support/designs';
import { adding, errorsIn } from '../support/random-designs';

const on = (board, components = network()) => designFrom({ name: 'test', board, config: { components } });
const imported = (yaml) => importDefinition('test', yaml, boards, cores);
const relayOn = (pin) => `switch:\n  - platform: gpio\n    name: Pump\n    pin: ${pin}\n`;

test("each of ESPHome's boards is a valid device board with a name of its own", () => {
  const names = [...esphomeBoards(), ...boards].map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  expect(names.length).toBeGreaterThan(340);
  for (const { id, chip } of esphomeBoards()) {
    const { board } = findBoard(id, { boards, cores });
    expect(deviceBoard.schema.parse(board)).toEqual(board);
    checkPorts(board.ports, chip);
  }
});

test.each([
  ['xiao c6', ['seeed_xiao_esp32c6']],
  ['D1_MINI pro', ['d1_mini_pro']],
  ['h2', ['esp32-h2-devkitm-1']],
  ['ESP32H2', ['esp32-h2-devkitm-1']],
])('a search for "%s" finds %j', (search, ids) => {
  const found = esphomeBoards().filter(({ id, name, chip }) => fitsSearch(search, [id, name, chip.family]));
  expect(found.map(({ id }) => id)).toEqual(ids);
});

test("parts go to the board's own bus pins and to pins that it names, also after a move", () => {
  const added = [part('bh1750'), part('mhz19'), part('relay'), part('adc')];
  const design = added.reduce(adding, on('seeed_xiao_esp32c6'));
  const labels = (parts) => pinUses({ ...design, parts }).map(({ gpio }) => pinLabel(design, gpio));
  expect(labels(design.parts).slice(0, 4)).toEqual([
    'GPIO22 (D4/SDA)',
    'GPIO23 (D5/SCL)',
    'GPIO16 (D6/TX)',
    'GPIO17 (D7/RX)',
  ]);
  expect(checkDesign(design)).toEqual([]);
  const { parts } = movedToBoard(
    designWith([part('relay', { pin: 10 })], { chip: 'ESP32-C3' }),
    design.board,
    design.chip,
  );
  expect(labels(parts)).toEqual([expect.stringMatching(/\(D\d/)]);
  expect(labels(movedToBoard(designWith([part('bh1750')]), design.board, design.chip).parts)).toEqual([
    'GPIO22 (D4/SDA)',
    'GPIO23 (D5/SCL)',
  ]);
  expect(checkDesign(on('seeed_xiao_esp32c6', [...network(), part('relay', { pin: 10 })]))).toMatchObject([
    {
      severity: 'warning',
      message: 'GPIO10 has no name on the Seeed Studio XIAO ESP32C6, which may not bring it out.',
    },
  ]);
});

test("an SPI part of ESPHome's goes to the board's SPI pins", () => {
  const { parts } = adding(on('seeed_xiao_esp32c6'), part('sensor.max31865'));
  expect(parts.at(-1).params).toMatchObject({ clk_pin: 19, miso_pin: 20, mosi_pin: 18 });
});

test('a core is made for a chip that has none, under a name that is free', () => {
  const taken = [{ name: 'esp32-c6', sdks: ['esphome'], config: { chip: 'ESP32-C3' } }];
  expect(findBoard('um_tinyc6', { boards: [], cores: taken })).toMatchObject({
    board: { core: 'esp32-c6 2' },
    core: { name: 'esp32-c6 2', sdks: ['esphome'], config: { chip: 'ESP32-C6' } },
  });
});

test.each([
  ['esp32: {board: seeed_xiao_esp32c3}', 'D1', 'Seeed Studio XIAO ESP32C3', 3],
  ['esp8266: {board: d1}', 'D3', 'WEMOS D1 R1', 5],
  ['esp8266: {board: d1_mini}', 'LED', 'WeMos D1 R2 and mini', 2],
  ['esp8266: {board: nodemcuv2}', 'D1', 'ESP8266 NodeMCU', 5],
  ['esp32: {board: esp32dev}', 'SCK', 'ESP32 DevKitC', 18],
  ['esp32: {board: um_tinyc6}', 'GPIO2', 'Unexpected Maker TinyC6', 2],
  ['esp32: {variant: esp32h2}', '4', 'Espressif ESP32-H2-DevKit', 4],
])('a file with "%s" has its pin %s on the %s, as GPIO%i', (platform, pin, board, gpio) => {
  const yaml = `${platform}\n${relayOn(pin)}`;
  const definition = imported(yaml);
  expect([definition.board, definition.config.components[0].params.pin]).toEqual([board, gpio]);
  const design = designFrom(definition);
  expect(checkDesign(design).filter(({ rule }) => /board|foreign/.test(rule))).toEqual([]);
  expect(editedSource(design)).toBe(yaml);
});

test.each([
  ['esp32: {board: seeed_xiao_esp32c3}', 'ESP32-C3 DevKitM-1', {}, 3],
  ['esp8266: {board: d1}', 'ESP8266 NodeMCU', { pin: 5 }, 1],
])(
  'what the first release made of D1 with "%s" does not rewrite the file, but an edit does',
  (platform, board, params, gpio) => {
    const yaml = `${platform}\n${relayOn('D1')}`;
    const fresh = imported(yaml);
    const [relay] = fresh.config.components;
    const { pin: _pin, ...others } = relay.params;
    const components = [{ ...relay, params: { ...others, ...params } }];
    const stored = designFrom({ name: 'old', board, yaml, config: { components, imported: { board } } });
    expect([stored.parts[0].params.pin, editedSource(stored)]).toEqual([gpio, yaml]);
    expect(editedSource(designFrom({ ...fresh, config: { ...fresh.config, components } }))).not.toContain('D1');
  },
);

test('a file that moves to another board of its chip keeps its GPIOs where the names differ', () => {
  const definition = imported(`esp8266:\n  board: d1_mini\n${relayOn('D1')}status_led:\n  pin: D5\n`);
  expect(editedSource(designFrom({ ...definition, board: 'd1' }))).toBe(
    `esp8266:\n  board: d1\n${relayOn('GPIO5')}status_led:\n  pin: D5\n`,
  );
});

test("only a board from ESPHome's list is named in an ESP32's configuration", () => {
  expect(preview(designWith(network())).yaml).not.toContain('board:');
  expect(preview(on('esp32-c5-devkitc1-n16r4')).yaml).toMatch(/board: esp32-c5-devkitc1-n16r4\n.*\n +flash_size: 16MB/);
  expect(esphomeBoard('constructor')).toBeUndefined();
});

test.each(['ESP32-H2', 'ESP32-P4'])('an %s says that it has no Wi-Fi, unless it has another way', (chip) => {
  const said = { rule: 'no-wifi', message: expect.stringContaining(`An ${chip} has no Wi-Fi. Use Ethernet`) };
  expect(errorsIn(designWith(network(), { chip }))).toMatchObject([{ ...said, part: 0 }]);
  expect(errorsIn(designWith([part('mqtt')], { chip }))).toMatchObject([said]);
  const design = designWith(network(), { chip });
  const parts = errorsIn(design)[0].mend.apply();
  expect([parts.map(({ type }) => type), errorsIn({ ...design, parts })]).toEqual([['mqtt', 'ethernet'], []]);
  expect(errorsIn(networked(chip))).toEqual([]);
  expect(errorsIn(designWith(network(), { chip, yaml: 'esp32_hosted: {variant: esp32c6}' }))).toEqual([]);
});

test('a chip with no RMT unit refuses an LED strip by that name', () => {
  expect(errorsIn(adding(networked('ESP32-C2'), part('neopixel')))).toMatchObject([
    { message: 'An ESP32-C2 has no RMT unit, which this part needs.' },
  ]);
});

test('no wire from a part beside, over or under the board crosses the board', () => {
  const board = { width: 180, height: 400 };
  const isInside = (x, y) => x > 0 && x < board.width && y > 0 && y < board.height;
  const point = fc.record({ x: fc.integer({ min: -400, max: 600 }), y: fc.integer({ min: -300, max: 700 }) });
  const pins = fc.record({ x: fc.constantFrom(-4, 184), y: fc.integer({ min: 40, max: 370 }) });
  fc.assert(
    fc.property(point, fc.constantFrom(1, -1), pins, fc.nat(20), (from, facing, pin, lane) => {
      fc.pre(!isInside(from.x, from.y));
      const corners = detour(from, facing, pin, board, lane) ?? [from, pin];
      for (const [at, to] of corners.slice(1).entries()) {
        const { x, y } = corners[at];
        for (let share = 0; share <= 1; share += 0.02)
          expect(isInside(x + (to.x - x) * share, y + (to.y - y) * share)).toBe(false);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
