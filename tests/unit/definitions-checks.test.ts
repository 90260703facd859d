import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { CHIP_FAMILIES, chips } from '@shared/definitions/chips';
import { gpioOf } from '@shared/definitions/design';
import { movedToBoard, withPartRenamed } from '@shared/definitions/editing';
import { isUsable, pinOptions, rewired } from '@shared/definitions/wiring';
import { boardFor, designWith, network, part, starterDesigns } from '../support/designs';
import { adding, errorsIn, randomDesign } from '../support/random-designs';

const many = (type, list) => list.map((params, index) => part(type, params, `${type} ${index}`));
const wiredWith = (parts, options) => designWith([...network(), ...parts], options);

describe.each([
  ['pin-used-twice', 'ESP32', [part('relay', { pin: 4 }), part('pir', { pin: 4 })]],
  ['pin-used-twice', 'ESP32', [part('bh1750'), part('mpu6050', { sda: 21, scl: 23 })]],
  ['unwired', 'ESP32', [part('relay')]],
  ['flash', 'ESP32', [part('relay', { pin: 6 })]],
  ['no-such-pin', 'ESP32-C3', [part('relay', { pin: 30 })]],
  ['not-on-board', 'ESP32', [part('pir', { pin: 37 })]],
  ['input-only', 'ESP32', [part('relay', { pin: 34 })]],
  ['no-pull', 'ESP32', [part('gpio_binary_sensor', { pin: 34 })]],
  ['not-analog', 'ESP32', [part('adc', { pin: 23 })]],
  ['adc2', 'ESP32-S3', [part('adc', { pin: 12 })]],
  ['strapping', 'ESP32', [part('relay', { pin: 12 })]],
  ['psram', 'ESP32-S3', [part('relay', { pin: 36 })]],
  ['console', 'ESP8266', [part('relay', { pin: 1 })]],
  ['not-rtc', 'ESP32', [part('deep_sleep', { wakeup_pin: 23 })]],
  ['not-rtc', 'ESP8266', [part('deep_sleep', { wakeup_pin: 4 })]],
  ['wakes-board', 'ESP8266', [part('deep_sleep'), part('relay', { pin: 16 })]],
  ['i2c-address', 'ESP32', [part('hm3301'), part('pca9685')]],
  ['i2c-address', 'ESP32', many('sen55', [{}, {}])],
  ['pca9685-channel', 'ESP32', many('pca9685', [{}, {}])],
  ['too-many-i2c-buses', 'ESP32-C3', [part('bh1750'), part('sen55', { sda: 0, scl: 1 })]],
  [
    'modbus-settings',
    'ESP32',
    many('modbus_load_cell', [
      { tx_pin: 16, rx_pin: 17 },
      { tx_pin: 16, rx_pin: 17, baud_rate: 9600 },
    ]),
  ],
  ['chip-lacks-part', 'ESP32-S2', [part('ble_plant_sensor', { mac_address: 'C4:7C:8D:6A:12:34' })]],
  ['duplicate-name', 'ESP32', [part('relay', { pin: 4 }, 'Fan'), part('relay', { pin: 13 }, 'fan')]],
  ['duplicate-name', 'ESP32', [part('dht', { pin: 4 }, 'air'), part('adc', { pin: 34 }, 'air humidity')]],
  ['only-one', 'ESP32', many('deep_sleep', [{}, {}])],
  ['no-such-part', 'ESP32', [part('keep_alive', { battery: 'gone' })]],
])('%s on an %s', (rule, chip, parts) => {
  test('is found, and its mend leaves nothing wrong', () => {
    const design = wiredWith(parts, { chip });
    const problems = checkDesign(design);
    expect(problems.map((problem) => problem.rule)).toEqual([rule]);
    expect(checkDesign({ ...design, parts: problems[0].mend.apply() })).toEqual([]);
  });
});

test.each([
  [
    'too-many-uarts',
    'ESP32',
    many('mhz19', [
      { tx_pin: 16, rx_pin: 17 },
      { tx_pin: 18, rx_pin: 19 },
      { tx_pin: 25, rx_pin: 26 },
    ]),
  ],
  [
    'too-many-rmt-channels',
    'ESP32-C3',
    [...many('neopixel', [{ pin: 0 }, { pin: 1 }]), part('ir_climate', { pin: 3 })],
  ],
  [
    'too-many-pwm-channels',
    'ESP32-C3',
    many(
      'ledc',
      [0, 1, 3, 4].map((pin) => ({ pin, frequency: 100 + pin })),
    ),
  ],
])('%s is found on the part that is one too many', (rule, chip, parts) => {
  expect(checkDesign(wiredWith(parts, { chip }))).toMatchObject([{ rule, part: parts.length + 1 }]);
});

test('a pin that hand-written YAML uses is taken', () => {
  const design = wiredWith([part('relay', { pin: 4 })], { yaml: 'status_led:\n  pin: GPIO4\n' });
  expect(checkDesign(design)[0].message).toBe('GPIO4 is already used by "status_led" in the YAML.');
});

test('an accepted warning holds only for the pin that it was about', () => {
  const on = (pin) => checkDesign(wiredWith([{ ...part('relay', { pin }), acknowledged: ['strapping:12'] }]))[0];
  expect([on(12).acknowledged, on(15).acknowledged]).toEqual([true, false]);
});

test('with Wi-Fi, only the ADC1 pins are offered to an analog input', () => {
  const design = wiredWith([part('relay', { pin: 32 }), part('adc')]);
  const offered = pinOptions(design, design.parts[3], 'pin').filter(isUsable);
  expect(offered.map(({ gpio }) => gpio).sort()).toEqual([33, 34, 35, 36, 39]);
});

test('new parts get free names, pins, addresses and channels, and share a bus', () => {
  const types = ['relay', 'relay', 'bh1750', 'bh1750', 'pca9685', 'pca9685', 'adc', 'mhz19', 'gpio_binary_sensor'];
  const design = types.reduce((before, type) => adding(before, part(type)), wiredWith([]));
  expect(checkDesign(design)).toEqual([]);
  expect(design.parts.flatMap(({ params }) => params.sda ?? [])).toEqual([21, 21, 21, 21]);
});

test('moving a line of a bus moves it for every part on that bus', () => {
  const parts = rewired(wiredWith([part('bh1750'), part('sen55')]), 2, 'sda', 18);
  expect(parts.slice(2).map(({ params }) => params.sda)).toEqual([18, 18]);
});

test('renaming a part renames what refers to it', () => {
  const parts = [part('keep_alive', { battery: 'cell' }), part('adc', {}, 'cell'), part('adc', {}, 'cell 2')];
  const renamed = withPartRenamed(
    designWith(parts, { yaml: 'sensor: [{id: part_cell}, {id: part_cell_2}]' }),
    1,
    'Pack',
  );
  expect([renamed.parts[0].params.battery, renamed.yaml]).toEqual([
    'Pack',
    'sensor: [{id: part_pack}, {id: part_cell_2}]',
  ]);
});

test('on another board, each part is kept and each wire is good or said to have no pin', () => {
  fc.assert(
    fc.property(fc.nat(1000), fc.constantFrom(...CHIP_FAMILIES), (seed, family) => {
      const design = randomDesign(seed, 15);
      const target = { board: boardFor(family), chip: chips[family] };
      const { parts, moves } = movedToBoard(design, target.board, target.chip);
      expect(parts.map(({ name }) => name)).toEqual(design.parts.map(({ name }) => name));
      const isAnnounced = (problem) => moves.some((move) => move.part === problem.part && move.to === undefined);
      const wrong = errorsIn({ ...design, ...target, parts }).filter(
        ({ param, rule }) => param && rule !== 'i2c-address',
      );
      if (!moves.some(({ to }) => to === undefined)) expect(wrong).toEqual([]);
      else expect(wrong.filter((problem) => problem.rule === 'unwired' && !isAnnounced(problem))).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each(starterDesigns)('the starter definition $name has no problem', (design) => {
  expect(checkDesign(design)).toEqual([]);
});

test.each(CHIP_FAMILIES)("the starter board for the %s agrees with its chip's tables", (family) => {
  const chip = chips[family];
  const ports = boardFor(family).ports.filter((port) => gpioOf(port) !== undefined);
  expect(new Set(ports.map(gpioOf)).size).toBe(ports.length);
  for (const port of ports) {
    const gpio = gpioOf(port);
    expect(chip.gpios).toContain(gpio);
    expect(port, port.name).toMatchObject({
      analog: [...chip.adc1, ...chip.adc2].includes(gpio),
      rtc: chip.wake.includes(gpio),
    });
  }
});
