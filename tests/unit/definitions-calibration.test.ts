import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { preview, subsystemsOf } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition } from '@shared/definitions/import/importing';
import { calibrated } from '@shared/definitions/readings/calibration';
import { readingsOf, withReadingSettings } from '@shared/definitions/readings/readings';
import { boards, cores, designFrom, designWith, network, part } from '../support/designs';
import { errorsIn } from '../support/random-designs';

/** What the firmware makes of a steady value. */
const through = (filters, raw) =>
  filters.reduce((value, filter) => {
    if ('offset' in filter) return value + filter.offset;
    if ('multiply' in filter) return value * filter.multiply;
    if ('lambda' in filter) return value ** 3 / 100 + value;
    if (!filter.calibrate_linear) return value;
    const { datapoints = filter.calibrate_linear } = filter.calibrate_linear;
    const [[x1, y1], [x2, y2]] = datapoints.map((point) => point.split('->').map(Number));
    return y1 + ((value - x1) * (y2 - y1)) / (x2 - x1);
  }, raw);

const pointsOf = (...pairs) => pairs.map(([reading, actual]) => ({ reading, actual }));

test('whatever filters a sensor has, it reports the true values at both points', () => {
  const linear = fc.constantFrom(
    { offset: -3 },
    { multiply: 2.5 },
    { multiply: -1 },
    { median: { window_size: 3 } },
    { calibrate_linear: ['0 -> 1', '2 -> 5'] },
    { calibrate_linear: { method: 'exact', datapoints: ['1 -> 10', '3 -> 4'] } },
  );
  const own = fc.array(fc.oneof({ arbitrary: linear, weight: 4 }, fc.constant({ lambda: 'cubic' })), { maxLength: 3 });
  const pair = fc.uniqueArray(fc.integer({ min: -20, max: 20 }), { minLength: 2, maxLength: 2 });
  fc.assert(
    fc.property(own, fc.array(linear, { maxLength: 2 }), pair, pair, (filters, later, raws, actuals) => {
      const points = raws.map((raw, at) => ({ reading: through([...filters, ...later], raw), actual: actuals[at] }));
      const result = calibrated(filters, later, points);
      for (const [at, raw] of raws.entries())
        expect(through([...result.filters, ...later], raw)).toBeCloseTo(actuals[at], 2);
    }),
    { seed: 1, numRuns: 300 },
  );
});

const CLAMPED = [{ calibrate_linear: ['0 -> 0', '2 -> 100'] }, { clamp: { min_value: 0, max_value: 100 } }];

test('a new calibration takes the place of the old one, and of no other filter', () => {
  expect(calibrated(CLAMPED, [], pointsOf([75, 80], [25, 20])).filters).toEqual([
    { calibrate_linear: { datapoints: ['0.5 -> 20', '1.5 -> 80'] } },
    CLAMPED[1],
  ]);
  const unknown = [CLAMPED[0], { multiply: '${gain}' }];
  expect(calibrated(unknown, [], pointsOf([1, 2], [3, 4])).filters.slice(0, -1)).toEqual(unknown);
});

test.each([
  [[], [], [1, 0], [1, 5], 'Both readings are the same'],
  [[], [], [1, 5], [2, 5], 'must differ'],
  [CLAMPED, [], [20, 10], [100, 90], '100 is at the limit of a clamp'],
  [[], [{ lambda: 'return x * x;' }], [1, 2], [3, 4], 'hand-written YAML'],
])('%j and then %j, with the points %j and %j, is refused', (filters, later, first, second, refusal) => {
  expect(calibrated(filters, later, pointsOf(first, second)).refusal).toContain(refusal);
});

test("our own sensors' filters follow their scale, and their unit reaches the monitor", () => {
  const value = { filters: [{ multiply: 10 }], unit_of_measurement: '%', accuracy_decimals: 0 };
  const design = designWith([
    ...network(),
    part('adc', { pin: 34, multiply: 2, readings: { value } }),
    part('dht', { pin: 4, readings: { humidity: { filters: [{ offset: 3 }] } } }),
  ]);
  const [adc, dht] = load(preview(design).yaml.replaceAll('!secret', '')).sensor;
  expect(adc).toMatchObject({ ...value, filters: [{ multiply: 2 }, { multiply: 10 }] });
  expect([dht.humidity.filters, dht.temperature.filters]).toEqual([[{ offset: 3 }], undefined]);
  const { reading } = subsystemsOf(design).find(({ type }) => type === 'adc').monitors[0];
  expect(reading).toEqual({ kind: 'number', unit: '%', decimals: 0, typical: [32, 42] });
});

test.each([
  [{ pressure: {} }, 'Pressure: It has no such reading, only temperature, humidity.'],
  [{ humidity: { filters: [{ smooth: 1 }] } }, 'ESPHome has no "smooth" here'],
  [{ humidity: { name: 'Other' } }, 'ESPHome has no such setting here'],
])('the readings %j are an error', (readings, message) => {
  expect(errorsIn(designWith([...network(), part('dht', { pin: 4, readings })]))).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
});

test("a reading of one of ESPHome's parts has the endpoint of its monitor, and knows of hand-written filters", () => {
  const yaml = 'sensor: [{id: part_room, humidity: {filters: [{offset: 2}]}}]';
  const design = designWith([...network(), part('sensor.sht4x', { temperature: {}, humidity: {} }, 'Room')], { yaml });
  expect(readingsOf(design, design.parts[2])).toMatchObject([
    { path: ['temperature'], endpoint: 'sensor/room_temperature/state', later: [] },
    { path: ['humidity'], endpoint: 'sensor/room_humidity/state', later: [{ offset: 2 }] },
  ]);
});

test.each([
  ['dht', 'pin: 4'],
  ['sht4x', 'address: 0x44'],
])('calibrating an imported %s changes only the lines of its calibration', (platform, setting) => {
  const file = (points) => `esp32:
  board: esp32dev
sensor:
  - platform: ${platform}
    ${setting}
    humidity:
      name: Cellar air # by the door
      filters:
        - offset: 1 # measured
${points}`;
  const design = designFrom(importDefinition('cellar', file(''), boards, cores));
  const [reading, ...others] = readingsOf(design, design.parts[0]);
  expect([reading.endpoint, others]).toEqual(['sensor/cellar_air/state', []]);
  const settings = { ...reading.settings, ...calibrated(reading.settings.filters, [], pointsOf([35, 33], [72, 75])) };
  expect(editedSource({ ...design, parts: [withReadingSettings(design.parts[0], reading, settings)] })).toBe(
    file('        - calibrate_linear:\n            datapoints:\n              - 35 -> 33\n              - 72 -> 75\n'),
  );
});
