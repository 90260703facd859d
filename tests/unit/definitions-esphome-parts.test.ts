import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { allComponents, componentOf, paramsOf, runsOn } from '@shared/definitions/catalogue';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { refusalsOf } from '@shared/definitions/checks/esphome-checks';
import { chips } from '@shared/definitions/chips';
import { movedToBoard, withPartAdded, withPartRenamed } from '@shared/definitions/editing';
import { freePath } from '@shared/definitions/binary-files';
import { withSettings } from '@shared/definitions/esphome/changing';
import { copiedTogether } from '@shared/definitions/esphome/copying';
import { keyOfPart } from '@shared/definitions/part';
import { withPartCompleted } from '@shared/definitions/esphome/completing';
import { provideCatalogue } from '@shared/definitions/esphome/facts';
import { withValueAt } from '@shared/definitions/esphome/field';
import { fromYamlText, toYamlText } from '@shared/definitions/esphome/json-values';
import { pinsOfferedBy } from '@shared/definitions/expanders';
import { generate, preview } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition, partsAfterReading } from '@shared/definitions/import/importing';
import { readSource } from '@shared/definitions/import/source';
import { searchComponents } from '@shared/definitions/search-components';
import { rewired, withParams } from '@shared/definitions/wiring';
import { expectedEntities } from '@shared/profile/expected-entities';
import { withEntities } from '@shared/profile/subsystems';
import { provideShippedCatalogue } from '../support/catalogue';
import { boardFor, boards, cores, designFrom, designWith, identity, network, part } from '../support/designs';

const SEEDED = { seed: 15, numRuns: 60 };
const dropping = (types, options) =>
  types.reduce(
    (design, each) => ({ ...design, parts: withPartAdded(design, typeof each === 'string' ? part(each) : each) }),
    designWith(network(), options),
  );
const configOf = (design) => readSource(generate(design, identity).yaml).config;
const errorsIn = (design) => checkDesign(design).filter(({ severity }) => severity === 'error');
const rulesIn = (design) => errorsIn(design).map(({ rule }) => rule);
const changing = (design, index, change) => ({
  ...design,
  parts: design.parts.with(index, change(design.parts[index])),
});
const setting = (design, index, params) => changing(design, index, (each) => withParams(each, params));
const mended = (design) => ({ ...design, parts: errorsIn(design)[0].mend.apply() });

test.each([
  ['SHT41', 'sensor.sht4x'],
  ['ds18b20', 'sensor.dallas_temp'],
  ['HC-SR04', 'ultrasonic'],
  ['mcp23017', 'mcp23017'],
  ['bme280 spi', 'sensor.bme280_spi'],
  ['SH1106 I²C', 'display.ssd1306_i2c'],
  ['1-wire temperature', 'sensor.dallas_temp'],
  ['W5500', 'ethernet'],
  ['relay', 'relay'],
])('a search for "%s" finds %s first', (text, type) => {
  expect(searchComponents(text)[0].type).toBe(type);
});

test('a search finds parts by what they measure, by their bus and by what they are', () => {
  const found = (text) => searchComponents(text).map(({ type }) => type);
  expect(found('humidity')).toEqual(expect.arrayContaining(['dht', 'sensor.sht4x', 'sensor.aht10']));
  expect(found('modbus voltage')).toEqual(expect.arrayContaining(['sensor.pzemac', 'sensor.sdm_meter']));
  expect(found('port expander')).toEqual(expect.arrayContaining(['pcf8574', 'mcp23017']));
  expect(found('oled')).toContain('display.ssd1306_i2c');
});

describe('a bus is made or shared', () => {
  test.each([
    ['i2c', ['sensor.sht4x', 'bh1750', 'display.ssd1306_i2c'], 1],
    ['i2c', ['i2c', 'sensor.sht4x', 'bh1750'], 1],
    ['spi', ['display.max7219', 'sensor.max6675', 'sensor.bme280_spi'], 1],
    ['spi', ['spi', 'sensor.max6675'], 1],
    ['one_wire', ['sensor.dallas_temp', part('sensor.dallas_temp', { index: 1 })], 1],
    ['uart', ['sensor.pmsx003', 'sensor.senseair'], 2],
    ['uart', ['uart', 'sensor.senseair'], 1],
    ['modbus', ['sensor.pzemac', part('sensor.pzemdc', { address: 2 })], 1],
  ])('%s for %j', (section, types, count) => {
    const design = dropping(types);
    expect(errorsIn(design)).toEqual([]);
    expect(configOf(design)[section]).toHaveLength(count);
  });

  test('a display alone leaves MISO free, and a sensor that joins it adds that', () => {
    expect(configOf(dropping(['display.max7219'])).spi[0].miso_pin).toBeUndefined();
    expect(configOf(dropping(['display.max7219', 'sensor.max6675'])).spi[0].miso_pin).toMatch(/^GPIO/);
  });

  test('a second sensor with a fixed address gets the second bus', () => {
    const design = dropping(['sensor.sht4x', 'sensor.sht4x']);
    expect([errorsIn(design), configOf(design).i2c.length]).toEqual([[], 2]);
  });
});

test('a hub is added once, and each output that is driven gets one of its own', () => {
  const design = dropping(['sensor.ads1115', 'sensor.ads1115', 'ledc', 'light.rgb']);
  const { ads1115, output } = configOf(design);
  expect([errorsIn(design), ads1115.length]).toEqual([[], 1]);
  expect(new Set(output.map(({ pin }) => pin)).size).toBe(4);
  expect(new Set(output.map(({ channel }) => channel)).size).toBe(4);
});

test('it asks only for what has no default, until that is set or accepted', () => {
  const asked = (design) =>
    checkDesign(design)
      .filter(({ rule }) => rule === 'stand-in')
      .map(({ message }) => message);
  expect(asked(dropping(['sensor.sht4x']))).toEqual([]);
  const design = dropping(['display.ssd1306_i2c']);
  expect(asked(design)).toEqual([expect.stringContaining('Model (SSD1306_128X64)')]);
  expect(asked(setting(design, 2, { model: 'SH1106_128X64' }))).toEqual([]);
  expect(errorsIn(setting(design, 2, { model: undefined }))[0].message).toBe('Model: It has no default.');
});

test.each([
  ['a pin used twice', ['relay', 'sensor.dht'], (design) => ({ pin: design.parts[2].params.pin }), 'pin-used-twice'],
  ['an output on an input', ['relay', 'switch.gpio'], () => ({ pin: 34 }), 'input-only'],
  ['a pin that is no DAC', ['relay', 'output.esp32_dac'], () => ({ pin: 18 }), 'not-for-this'],
  ['a pin that is not analog', ['relay', 'sensor.adc'], () => ({ pin: 18 }), 'not-analog'],
  ['an address of ours', ['bh1750', 'sensor.sht3xd'], () => ({ address: '0x23' }), 'i2c-address'],
  [
    'a Modbus address',
    ['sensor.pzemac', part('sensor.pzemdc', { address: 2 })],
    () => ({ address: 1 }),
    'modbus-address',
  ],
  [
    'another baud rate',
    ['sensor.pzemac', part('sensor.pzemdc', { address: 2 })],
    () => ({ uart: { baud_rate: 19_200 } }),
    'modbus-settings',
  ],
  ['a hub that has gone', ['relay', 'sensor.ads1115'], () => ({ ads1115_id: 'gone' }), 'no-such-part'],
])('%s is an error', (_, types, change, rule) => {
  const design = dropping(types);
  expect(rulesIn(design)).toEqual([]);
  expect(rulesIn(setting(design, 3, change(design)))).toEqual([rule]);
});

test("a chip's channel is given out once", () => {
  const design = dropping(['output.pca9685', 'output.pca9685']);
  const [first, second] = configOf(design).output;
  expect(second.channel).not.toBe(first.channel);
  const clashing = setting(design, 4, { channel: first.channel });
  expect([rulesIn(clashing), rulesIn(mended(clashing))]).toEqual([['channel'], []]);
});

describe('an expander', () => {
  const design = dropping(['pcf8574', 'relay', 'binary_sensor.gpio', 'sensor.pulse_meter']);
  const pins = pinsOfferedBy(design.parts[2]);
  const wiring = (from, index, pin) => ({ ...from, parts: rewired(from, index, 'pin', pin) });
  const wired = wiring(wiring(setting(design, 4, { pin: 18 }), 3, pins[0]), 4, pins[1]);

  test("takes our parts and ESPHome's, and keeps them through a rename and a change of board", () => {
    expect([pins.length, errorsIn(wired)]).toEqual([8, []]);
    const renamed = { ...wired, ...withPartRenamed(wired, 2, 'ports') };
    const board = boardFor('ESP32-C3');
    const moved = { ...renamed, board, chip: chips['ESP32-C3'], ...movedToBoard(renamed, board, chips['ESP32-C3']) };
    expect(errorsIn(moved)).toEqual([]);
    expect(configOf(moved).switch[0].pin).toEqual({ pcf8574: 'part_ports', number: 0 });
    expect(configOf(moved).binary_sensor[0].pin).toEqual({ pcf8574: 'part_ports', number: 1 });
  });

  test.each([
    ['a pin that is taken', wiring(wired, 4, pins[0]), /already used by relay/],
    ['a pin that it lacks', wiring(wired, 4, { ...pins[0], number: 9 }), /has no P9/],
    ['a part that needs interrupts', wiring(wired, 5, pins[2]), /needs a pin of the board/],
    ['its own absence', { ...wired, parts: wired.parts.toSpliced(2, 1).toSpliced(3, 1) }, /not there/],
  ])('says so of %s, with a mend', (_, broken, message) => {
    expect(errorsIn(broken).map((error) => error.message)).toEqual([expect.stringMatching(message)]);
    expect(errorsIn(mended(broken))).toEqual([]);
  });
});

test('Ethernet takes the place of Wi-Fi, and an RMII PHY takes its fixed pins', () => {
  const design = dropping(['ethernet']);
  expect([design.parts.map(({ type }) => type), errorsIn(design)]).toEqual([['mqtt', 'ethernet'], []]);
  const rmii = dropping([part('ethernet', { type: 'LAN8720' }), 'relay']);
  expect(errorsIn(setting(rmii, 2, { pin: 25 }))[0].message).toMatch(/used by Ethernet \(RXD0\)/);
  expect([19, 21, 22, 25, 26, 27]).not.toContain(rmii.parts[1].params.mdio_pin);
});

test('text stays text, a secret goes to the secrets, and a pin keeps its options when it moves', () => {
  const bindkey = 'eef418daf699a0c188f3bfd17e4565d9';
  const design = dropping([
    part('sensor.xiaomi_lywsd03mmc', { bindkey, temperature: { name: 'Costs $5' } }),
    part('binary_sensor.gpio', { pin: { number: 'GPIO4', inverted: true } }),
  ]);
  const { yaml, secrets } = generate(design, identity);
  expect([yaml.includes(bindkey), secrets.includes(bindkey)]).toEqual([false, true]);
  expect(yaml).toContain('name: !literal Costs $5');
  expect(design.parts[2].params.humidity).toBeUndefined();
  const moved = { ...design, parts: rewired(design, design.parts.length - 1, 'pin', 18) };
  expect(configOf(moved).binary_sensor[0].pin).toEqual({ number: 'GPIO18', inverted: true });
});

test.each([
  [{ update_interval: '5 parsecs' }, 'update_interval', /number and a unit/],
  [{ precision: 'Best' }, 'precision', /High, Med, Low/],
  [{ heater_max_duty: 1 }, 'heater_max_duty', /0 to 0.05/],
  [{ temprature: {} }, 'temprature', /no such setting/],
  [{ temperature: { filters: [{ multiplied: 2 }] } }, 'temperature.filters.0', /no "multiplied"/],
])('%j is refused at its field', (params, path, message) => {
  const [refusal, ...others] = refusalsOf(designWith([]), part('sensor.sht4x', params));
  expect([refusal.path.slice(1).join('.'), others]).toEqual([path, []]);
  expect(refusal.message).toMatch(message);
});

test.each([
  ['sensor.sht4x', { sda: 'D99' }, 'sda', /pin of the board/],
  ['sensor.senseair', { rx_pin: { number: 16, inverted: true } }, 'rx_pin', /add the UART bus as a part/],
  ['lvgl', { widgets: [{ label: { tag: '!include', text: 'x.yaml' } }] }, 'widgets.0.label', /belongs in the YAML/],
])('what %s cannot write of %j is refused, not dropped', (type, params, path, message) => {
  const refusal = refusalsOf(designWith([]), part(type, params)).at(-1);
  expect([refusal.path.slice(1).join('.'), refusal.message]).toEqual([path, expect.stringMatching(message)]);
});

test('the lines of an SPI bus can be given by name', () => {
  const lines = { clk_pin: 'GPIO18', mosi_pin: '23', miso_pin: { number: 19 }, cs_pin: 4 };
  expect(configOf(designWith([part('sensor.max6675', lines)])).spi).toEqual([
    { id: 'spi_18', clk_pin: 'GPIO18', mosi_pin: 'GPIO23', miso_pin: 'GPIO19' },
  ]);
});

describe('a change in the form', () => {
  const inForm = (design, index, change) => ({
    ...design,
    parts: withSettings(design, index, change(design.parts[index].params)),
  });

  test('to a bus that is named takes the lines away, and back again wires them', () => {
    const named = inForm(dropping(['sensor.senseair', 'uart']), 2, (params) => ({ ...params, uart_id: 'part_uart' }));
    expect([errorsIn(named), configOf(named).uart.length]).toEqual([[], 1]);
    const own = inForm(named, 2, (params) => withValueAt(params, ['uart_id'], undefined));
    expect([errorsIn(own), configOf(own).uart.length]).toEqual([[], 2]);
  });

  test('to another variant wires what that needs', () => {
    const rmii = inForm(dropping(['ethernet']), 1, () => ({ type: 'LAN8720' }));
    expect([errorsIn(rmii), configOf(rmii).ethernet.mdc_pin]).toEqual([[], expect.stringMatching(/^GPIO/)]);
  });

  test('that adds an empty row to a list asks for its value', () => {
    const design = inForm(dropping(['select.template']), 2, (params) => ({ ...params, options: ['a', null] }));
    expect(errorsIn(design).map(({ message }) => message)).toEqual([expect.stringMatching(/Fill it in/)]);
  });
});

describe('a copy', () => {
  const pasting = (design, copied) =>
    copiedTogether(design, copied).reduce((each, copy) => ({ ...each, parts: withPartAdded(each, copy) }), design);

  test("has none of its original's ids and names", () => {
    const design = dropping([part('sensor.dht', { id: 'air', temperature: { id: 'warmth', name: 'Warmth' } })]);
    const [original, copy] = configOf(pasting(design, [design.parts[2]])).sensor;
    expect([original.id, original.temperature]).toEqual(['air', { id: 'warmth', name: 'Warmth' }]);
    expect(JSON.stringify(copy)).not.toMatch(/air|warmth/i);
  });

  test.each([
    ['alone', 3],
    ['with its outputs', undefined],
  ])('of a light, %s, drives outputs of its own', (_, end) => {
    const design = dropping(['light.rgb']);
    const pasted = pasting(design, design.parts.slice(2, end));
    const { light, output } = configOf(pasted);
    const driven = new Set(light.flatMap(({ red, green, blue }) => [red, green, blue]));
    expect([errorsIn(pasted), driven.size, output.length]).toEqual([[], 6, 6]);
  });
});

test('a part whose hub was removed is offered another', () => {
  const design = dropping(['sensor.ads1115']);
  const without = { ...design, parts: design.parts.slice(0, 3) };
  expect([rulesIn(without)[0], rulesIn(mended(without))]).toEqual(['no-such-part', []]);
});

test('a chosen file does not replace another of its name', () => {
  const files = { '__.png': 'sun' };
  expect([freePath('晴れ.png', 'sun', files), freePath('曇り.png', 'cloud', files)]).toEqual(['__.png', '___2.png']);
});

test('with no ESPHome, a drawn part has its readings with their units', () => {
  const { parts } = dropping([part('sensor.sht4x', {}, 'Büro'), 'switch.template']);
  const subsystems = withEntities([], undefined, 'unit7', parts.flatMap(expectedEntities));
  expect(
    subsystems.flatMap(({ monitors }) => monitors).map(({ endpoint, reading }) => [endpoint, reading.unit]),
  ).toEqual([
    ['sensor/b__ro_temperature/state', '°C'],
    ['sensor/b__ro_humidity/state', '%'],
    ['switch/template_switch/state', undefined],
  ]);
});

test('any parts that are dropped stay complete, on pins of their own', () => {
  const types = allComponents()
    .filter((each) => each.esphome && runsOn(each, chips['ESP32-S3']))
    .map(({ type }) => type);
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.constantFrom(...types.filter((type) => type.includes('.'))), { minLength: 1, maxLength: 4 }),
      (dropped) => {
        const design = dropping(dropped, { chip: 'ESP32-S3' });
        expect(design.parts.flatMap((each) => refusalsOf(design, each))).toEqual([]);
        expect(JSON.stringify(design.parts)).not.toMatch(/<(pin|ref|file)>/);
        const hasOnlyChosenPins = design.parts.every((each) =>
          Object.values(componentOf(each).pins).every(({ fallback }) => !fallback),
        );
        if (hasOnlyChosenPins) expect(rulesIn(design)).not.toContain('pin-used-twice');
        expect(withPartCompleted(design, design.parts.length - 1).at(-1).type).toBe(design.parts.at(-1).type);
      },
    ),
    SEEDED,
  );
});

test('a value typed as YAML reads back the same', () => {
  const leaf = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.stringMatching(/^[ -~]{1,12}$/),
    fc.record(
      { tag: fc.constantFrom('!lambda', '!include'), text: fc.constant('return 1;') },
      { noNullPrototype: true },
    ),
  );
  const value = fc.oneof(
    leaf,
    fc.array(leaf, { minLength: 1 }),
    fc.dictionary(fc.stringMatching(/^[a-m]{2,6}$/), leaf, { minKeys: 1, noNullPrototype: true }),
  );
  fc.assert(
    fc.property(value, (each) => void expect(fromYamlText(toYamlText(each))).toEqual(each)),
    SEEDED,
  );
});

describe('in an imported file', () => {
  const FILE = `esphome:
  name: cellar
esp32:
  board: esp32dev
i2c:   # the only bus
  sda: GPIO21
  scl: 22
one_wire:
  - platform: gpio
    pin: GPIO4
sensor:
  - platform: dallas_temp
    address: 0x1c0000031edd2a28  # the long probe
    name: "Boiler \${room}"
    filters:
      - offset: 0.5   # measured
      - lambda: !lambda return x;
    on_value:
      - logger.log: changed
  - platform: sht4x
    temperature:
      name: Air
      on_value:
        - logger.log: air
  - platform: home_made
    pin: GPIO5
`;
  const definition = importDefinition('cellar', FILE, boards, cores);
  const design = designFrom(definition);
  const at = (type) => design.parts.findIndex((each) => each.type === type);
  const editing = (type, path, value) =>
    editedSource(changing(design, at(type), (each) => ({ ...each, params: withValueAt(each.params, path, value) })));

  test('each entry is a part, with its values as they are', () => {
    expect(design.parts.map(({ type }) => type)).toEqual([
      'i2c',
      'one_wire.gpio',
      'sensor.dallas_temp',
      'sensor.sht4x',
      'sensor.home_made',
    ]);
    expect(paramsOf(design.parts[1], design.chip).pin).toBe(4);
    expect(design.parts[2].params.address).toBe('0x1c0000031edd2a28');
    expect(preview(design).yaml).toBe(FILE);
  });

  test.each([
    ['sensor.dallas_temp', ['name'], 'Tank ${room}', '"Boiler ${room}"', 'Tank ${room}'],
    ['one_wire.gpio', ['pin'], 18, 'pin: GPIO4', 'pin: GPIO18'],
    ['sensor.dallas_temp', ['filters', 0, 'offset'], 1, 'offset: 0.5', 'offset: 1'],
    ['sensor.sht4x', ['temperature', 'name'], 'Room', 'name: Air', 'name: Room'],
    [
      'sensor.sht4x',
      ['humidity'],
      {},
      '  - platform: home',
      '    humidity:\n      name: sht4x humidity\n  - platform: home',
    ],
    [
      'sensor.dallas_temp',
      ['filters'],
      [{ lambda: { tag: '!lambda', text: 'return x;' } }],
      '      - offset: 0.5   # measured\n',
      '',
    ],
  ])('a change to %s %j touches only its own text', (type, path, value, before, after) => {
    expect(editing(type, path, value)).toBe(FILE.replace(before, after));
  });

  test("an added part joins the file's bus, and keeps off its pins, also those of a component that is not known", () => {
    const added = ['sensor.aht10', 'switch.gpio'].reduce(
      (each, type) => ({ ...each, parts: withPartAdded(each, part(type)) }),
      design,
    );
    expect(configOf(added).i2c).toEqual({ sda: 'GPIO21', scl: 22 });
    for (const pin of [4, 5]) {
      const taking = setting(added, added.parts.length - 1, { pin });
      expect(rulesIn({ ...taking, parts: partsAfterReading(FILE, taking.chip, taking.parts) })).toEqual([
        'pin-used-twice',
      ]);
    }
  });

  test('filters that are moved keep their substitutions, and those that stay their comments', () => {
    const head = 'substitutions:\n  gain: 2\nsensor:\n  - platform: uptime\n    filters:\n';
    const rows = ['offset: 1', 'multiply: ${gain}', 'round: 1  # enough', 'delta: 4'].map((row) => `      - ${row}\n`);
    const file = designFrom(importDefinition('gain', head + rows.join(''), boards, cores));
    const { filters } = file.parts[0].params;
    for (const order of [
      [1, 0, 2, 3],
      [1, 2],
    ])
      expect(editedSource(setting(file, 0, { filters: order.map((row) => filters[row]) }))).toBe(
        head + order.map((row) => rows[row]).join(''),
      );
  });

  test('a part is known again after a save that reorders the parts, and keeps its place through a new name', () => {
    const position = { x: 8, y: 8 };
    const parts = withPartAdded(design, part('sensor.sht4x')).map((each) => ({ ...each, position }));
    const saved = partsAfterReading(
      FILE.replace('Boiler ${room}', 'Tank').replace('  - platform: sht4x', '  - platform: sht4x\n    id: air'),
      design.chip,
      parts,
    );
    expect([saved[0].origin, keyOfPart(saved, 0)]).toEqual([undefined, keyOfPart(parts, parts.length - 1)]);
    expect(saved.map((each) => each.position)).toEqual(parts.map(() => position));
  });

  test('emptying a reading keeps its rule, and another catalogue finds no edit in the same parts', () => {
    expect(editing('sensor.sht4x', ['temperature', 'name'], undefined)).toBe(FILE.replace('      name: Air\n', ''));
    const text = `${FILE}api:\n  actions:\n    - action: flush\n      then: []\n`;
    const stored = JSON.stringify(importDefinition('cellar', text, boards, cores));
    onTestFinished(provideShippedCatalogue);
    provideCatalogue(() => ({ version: '0', components: [], registries: {}, classes: {}, fields: [] }));
    expect(editedSource(designFrom(JSON.parse(stored)))).toBe(text);
  });

  test('a definition of the first release, which has no parts for them, loses none of them', () => {
    const released = designFrom({ ...definition, config: { components: [], imported: { board: definition.board } } });
    expect([editedSource(released), released.parts.length]).toEqual([FILE, 5]);
    expect(editedSource({ ...released, parts: released.parts.slice(0, 4) })).not.toContain('home_made');
  });
});
