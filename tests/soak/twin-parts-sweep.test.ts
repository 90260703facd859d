import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { binaryContent } from '@shared/definitions/binary-files';
import { ownComponents } from '@shared/definitions/catalogue';
import { subsystemsOf } from '@shared/definitions/generate';
import { calibrated } from '@shared/definitions/readings/calibration';
import { designWith, network, part } from '../support/designs';
import { adding, errorsIn, usablePart } from '../support/random-designs';
import { addDevice, BUILD, startTwinCore } from '../support/twins';

const OLD_FILTERS = [{ calibrate_linear: ['0 -> 0', '1 -> 3'] }, { offset: 1 }];
/** What those made of the raw values 10 and 30, and the weights that were on the cell. */
const TAKEN = [
  { reading: 16, actual: 0 },
  { reading: 46, actual: 50 },
];

const PARAMS = {
  keep_alive: { interval: '1s', battery: 'adc', counter: 'pulse_counter', include_date: true },
  deep_sleep: { run_duration: 3600, sleep_duration: 600 },
  pulse_counter: { update_interval: '200ms' },
  adc: { multiply: 2 },
  hx711: { tare: 1000, counts_per_kg: 500 },
  modbus_load_cell: { multiply: 0.5, readings: { value: calibrated(OLD_FILTERS, [], TAKEN) } },
  neopixel: { num_leds: 3, default_transition_length: '0s', effects: ['Rainbow', 'Pulse'] },
  pca9685: { address: '0x41' },
  pir: { hold: '1s' },
  relay: { inverted: true, restore_mode: 'RESTORE_DEFAULT_OFF' },
};

function designOf(chip, types, yaml) {
  const added = ownComponents.filter(({ type }) => types.includes(type)).map((component) => usablePart(component));
  const parts = added.map(({ type, params }) => part(type, { ...params, ...PARAMS[type] }, type));
  // The keep-alive names other parts, so it comes last.
  const inOrder = parts.sort((a, b) => Number(a.type === 'keep_alive') - Number(b.type === 'keep_alive'));
  return inOrder.reduce(adding, designWith(network(), { chip, yaml }));
}

/** The chip has no UART left for the load cell. An ESP8266 also has drivers of its own for PWM and LED strips. */
const ON_ESP8266 = ['modbus_load_cell', 'neopixel', 'ledc', 'relay'];
const ON_S3 = ownComponents
  .map(({ type }) => type)
  .filter((type) => !['wifi', 'mqtt', 'modbus_load_cell'].includes(type));
const FONT = readFileSync('/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf');
const onExpander = (number) => ({ pin: { pcf8574: 'part_ports', number } });
/** As a script would send them: the save completes them. */
const ESPHOME_PARTS = [
  part('sensor.sht4x', { update_interval: '200ms' }, 'Air'),
  part('sensor.dallas_temp', { update_interval: '200ms', filters: [{ offset: -1.5 }] }, 'Probe'),
  part('pcf8574', {}, 'ports'),
  part('switch.gpio', onExpander(0), 'Fan'),
  part('gpio_binary_sensor', onExpander(1), 'Door'),
  part('font', { file: 'mono.ttf' }),
  part('display.ssd1306_i2c', {
    lambda: 'it.print(0, 0, id(part_font), "Hi"); ESP_LOGI("oled", "drew %.1f", id(part_probe).state);',
  }),
];
const designs = {
  many: designOf('ESP32-S3', ON_S3),
  small: designOf('ESP8266', ON_ESP8266, 'preferences:\n  flash_write_interval: 100ms\n'),
};
const pinOf = (design, type) => design.parts.find((each) => each.type === type).params.pin;

let core;
const benches = {};
beforeAll(async () => {
  core = await startTwinCore();
  for (const [name, { board, parts, yaml }] of Object.entries(designs)) {
    const more = name === 'many' && {
      components: [...parts, ...ESPHOME_PARTS],
      files: { 'mono.ttf': binaryContent('', FONT) },
    };
    benches[name] = await addDevice(
      core,
      { name },
      { name, board: board.name, yaml, sharedImage: name === 'many', config: { components: parts, ...more } },
    );
  }
});
afterAll(() => core.close());

test('the two programs hold every part', () => {
  const types = Object.values(designs).flatMap(({ parts }) => parts.map(({ type }) => type));
  expect(new Set(types)).toEqual(new Set(ownComponents.map(({ type }) => type)));
  expect(Object.values(designs).flatMap(errorsIn)).toEqual([]);
});

describe.each(['firmware', 'virtual'])('the %s engine', (engine) => {
  const isTwin = engine === 'firmware';
  beforeAll(async () => {
    for (const bench of Object.values(benches)) await bench.start(engine, isTwin ? {} : { intervalSeconds: 1 });
  }, BUILD.timeout);

  test('reports the version of its configuration, with no keep-alive too, and is marked as simulated', async () => {
    const { version } = (await core.api.get('devices/small/yaml')).data;
    expect(benches.small.last('version')).toBe(version);
    expect(await benches.small.state()).toMatchObject({ presence: 'online', simulated: true, firmware: 'current' });
    const { items } = (await core.api.get('/api/v1/allData?search=binId:small&all=1')).data;
    expect(items.length).toBeGreaterThan(0);
    expect(items.filter(({ simulated }) => !simulated)).toEqual([]);
  });

  test.each(Object.keys(designs))('every monitor of %s speaks unasked, unless it waits for an event', async (name) => {
    const monitors = subsystemsOf(designs[name]).flatMap((subsystem) => subsystem.monitors);
    const silent = () =>
      monitors
        .filter(({ endpoint, waitsForEvent }) => !waitsForEvent && !benches[name].last(endpoint))
        .map(({ endpoint }) => endpoint);
    await expect.poll(silent).toEqual([]);
  });

  test('every sensor with no filter reports what it is set to, to its own precision', async () => {
    const { many } = benches;
    const plain = subsystemsOf(designs.many).filter(({ type }) => !['adc', 'hx711', 'pulse_counter'].includes(type));
    const sensors = plain.flatMap(({ monitors }) => monitors).filter(({ endpoint }) => endpoint.startsWith('sensor/'));
    expect(sensors.length).toBeGreaterThan(30);
    for (const { endpoint } of sensors) await many.set(endpoint, 12.3456);
    const expected = sensors.map(({ endpoint, reading }) => [endpoint, (12.3456).toFixed(reading.decimals)]);
    await expect.poll(() => sensors.map(({ endpoint }) => [endpoint, many.last(endpoint)])).toEqual(expected);
    await many.set('sensor/bh1750/state', 'nan');
    await many.says('sensor/bh1750/state', 'nan');
  });

  test("ESPHome's parts read, filter, obey on an expander's pins, and draw", async () => {
    const { many } = benches;
    await many.set('sensor/air_humidity/state', 41.5);
    await many.says('sensor/air_humidity/state', '41.50');
    await many.set('binary_sensor/door/state', 'ON');
    await many.says('binary_sensor/door/state', 'ON');
    await many.send('switch/fan/command', 'ON');
    await many.says('switch/fan/state', 'ON');
    if (!isTwin) return;
    await many.set('sensor/probe/state', 20);
    await many.says('sensor/probe/state', '18.5');
    await expect.poll(many.log).toContain('drew 18.5');
  });

  test('on/off inputs report both ways', async () => {
    const { many } = benches;
    for (const name of ['gpio_binary_sensor', 'pir', 'mpr121_channel_0', 'mpr121_channel_11', 'dfplayer_busy']) {
      for (const value of ['ON', 'OFF']) {
        await many.set(`binary_sensor/${name}/state`, value);
        await many.says(`binary_sensor/${name}/state`, value);
      }
    }
  });

  test('the NFC reader is silent until a tag comes, and says when it goes', async () => {
    const { many } = benches;
    expect(many.all('text_sensor/nfc_tag/state')).toEqual([]);
    await many.set('text_sensor/nfc_tag/state', '74-10-37-9A');
    await many.says('text_sensor/nfc_tag/state', '74-10-37-9A');
    await many.set('text_sensor/nfc_tag/state', '');
    await many.says('text_sensor/nfc_tag/state', '');
  });

  test.each(Object.keys(designs))('the relay, PWM output and strip of %s obey', async (name) => {
    const bench = benches[name];
    for (const [command, state] of [
      ['ON', 'ON'],
      ['TOGGLE', 'OFF'],
      ['on', 'ON'],
      ['OFF', 'OFF'],
    ]) {
      await bench.send('switch/relay/command', command);
      await bench.says('switch/relay/state', state);
      if (isTwin) await bench.output(`pin/GPIO${pinOf(designs[name], 'relay')}`).toBe(state === 'OFF');
    }

    await bench.send('number/ledc_level/command', '101');
    await bench.send('number/ledc_level/command', '25');
    await expect.poll(() => bench.all('number/ledc_level/state')).toEqual(['0.000000', '25.000000']);
    if (isTwin) await bench.output('output/part_ledc_output').toBe(0.25);

    await bench.send('light/neopixel/command', '{"state":"ON","brightness":255,"color":{"r":255,"g":0,"b":0}}');
    await bench.says(
      'light/neopixel/state',
      '{"state":"ON","brightness":255,"color":{"r":255,"g":0,"b":0},"effect":"None"}',
    );
    if (isTwin) await bench.output('light/part_neopixel').toEqual(['#ff0000', '#ff0000', '#ff0000']);
    await bench.send('light/neopixel/command', '{"effect":"Rainbow"}');
    await bench.says('light/neopixel/state', '{"state":"ON","effect":"Rainbow"}');
    if (isTwin) await bench.output('light/part_neopixel').toSatisfy((colours) => new Set(colours).size === 3);
    await bench.send('light/neopixel/command', '{"state":"OFF"}');
    await bench.says('light/neopixel/state', '{"state":"OFF","effect":"None"}');
    if (isTwin) await bench.output('light/part_neopixel').toEqual(['#000000', '#000000', '#000000']);
  });

  test('the servo and the PCA9685 move', async () => {
    const { many } = benches;
    for (const [position, duty] of [
      [100, 0.12],
      [-100, 0.03],
      [0, 0.075],
    ]) {
      await many.send('number/servo_position/command', String(position));
      await many.says('number/servo_position/state', String(position));
      if (isTwin) await many.output('output/part_servo_output').toBeCloseTo(duty, 4);
    }
    await many.send('button/servo_detach/command', 'PRESS');
    if (isTwin) await many.output('output/part_servo_output').toBe(0);
    await many.send('number/pca9685_level/command', '40');
    await many.says('number/pca9685_level/state', '40');
    if (isTwin) await many.output('output/part_pca9685_output').toBeCloseTo(0.4, 4);
  });

  test('the air conditioner takes its mode, fan speed and temperature', async () => {
    const { many } = benches;
    expect(
      ['mode', 'fan_mode', 'target_temperature'].map((key) => many.last(`climate/ir_climate/${key}/state`)),
    ).toEqual(['off', 'auto', '24']);
    for (const [key, command, state] of [
      ['mode', 'cool', 'cool'],
      ['mode', 'fan_only', 'fan_only'],
      ['mode', 'heat_cool', 'heat_cool'],
      ['fan_mode', 'high', 'high'],
      ['target_temperature', '21', '21'],
    ]) {
      await many.send(`climate/ir_climate/${key}/command`, command);
      await expect.poll(() => many.last(`climate/ir_climate/${key}/state`)).toBe(state);
    }
    if (isTwin) await many.output('remote_transmitter/part_ir_climate_transmitter').toBe(5);
  });

  test('the player takes its volume and a track', async () => {
    const { many } = benches;
    const written = async () => Object.entries((await many.view()).outputs).find(([at]) => at.startsWith('uart/'))?.[1];
    if (isTwin) await expect.poll(written).toContain('7E FF 06 06 01 00 1E');
    await many.send('number/dfplayer_volume/command', '12');
    await many.send('number/dfplayer_track/command', '7');
    await many.send('button/dfplayer_pause/command', 'PRESS');
    await many.says('number/dfplayer_volume/state', '12');
    await many.says('number/dfplayer_track/state', '7');
    if (isTwin) await expect.poll(written).toMatch(/06 06 01 00 0C .* 06 03 01 00 07 .* 06 0E 01 00 00 /);
  });

  test('keep-alives come by themselves and when asked for', async () => {
    const { many } = benches;
    await many.says(
      'keepalive',
      JSON.stringify({ fw_version: many.last('version') ?? '*', voltage: ['*'], contributions: '*', date: '*' }),
    );
    const { date } = JSON.parse(many.last('keepalive'));
    expect(Math.abs(Date.parse(date) - Date.now())).toBeLessThan(60_000);
    const before = many.all('keepalive').length;
    for (let press = 0; press < 40; press++) await many.send('button/keep_alive_send/command', 'PRESS');
    await expect.poll(() => many.all('keepalive').length).toBeGreaterThanOrEqual(before + 40);
  });

  if (isTwin)
    test('filters work on what the inputs read', async () => {
      const { many, small } = benches;
      await many.set('sensor/adc/state', 1.9);
      await many.says('sensor/adc/state', '3.8');
      await many.set('sensor/hx711/state', 2250);
      await many.says('sensor/hx711/state', '2.5');
      for (const [raw, weight] of [
        [10, '0'],
        [30, '50'],
        [31, '52.5'],
      ]) {
        await small.set('sensor/modbus_load_cell/state', raw);
        await small.says('sensor/modbus_load_cell/state', weight);
      }
      await many.set('sensor/pulse_counter_total/state', 41);
      await many.says('keepalive', '{"voltage":[3.8],"contributions":41}');
      await many.set('sensor/pulse_counter/state', 600);
      await many.says('sensor/pulse_counter/state', '600');
      await many.says('sensor/pulse_counter_total/state', '45..');
    });

  if (isTwin)
    test('it lists what was stood in for, and says when an action needs the real driver', async () => {
      const { many } = benches;
      const { standIns, skippedActions } = (await many.view()).manifest;
      expect(standIns).toEqual(
        expect.arrayContaining([
          { component: 'sensor.adc', name: 'adc' },
          { component: 'wifi', name: null },
        ]),
      );
      expect(standIns.map(({ component }) => component)).not.toContain('switch.gpio');
      expect(skippedActions).toEqual(['mhz19.calibrate_zero']);
      await many.send('button/mhz19_calibrate/command', 'PRESS');
      await expect.poll(many.log).toContain('mhz19.calibrate_zero needs the real driver');
    });

  if (isTwin)
    test('an ESP8266 keeps a relay through a power cut', async () => {
      const { small } = benches;
      await expect
        .poll(async () => {
          await small.send('switch/relay/command', 'ON');
          await small.says('switch/relay/state', 'ON');
          // As on a board, a cut before the next write to flash loses the value.
          await sleep(300);
          await small.post({ power: false });
          await small.says('status', 'offline');
          small.forget();
          await small.post({ power: true });
          await small.says('switch/relay/state', '*');
          return small.last('switch/relay/state');
        })
        .toBe('ON');
    });

  test('sleep durations are set over MQTT and kept through a sleep, and 0 keeps it awake', async () => {
    const { many } = benches;
    await many.send('number/deep_sleep_sleep_duration/command', '0');
    await many.says('number/deep_sleep_sleep_duration/state', '0');
    await many.send('number/deep_sleep_run_duration/command', '1800');
    await many.says('number/deep_sleep_run_duration/state', '1800');
    await many.send('button/deep_sleep_sleep/command', 'PRESS');
    await many.send('number/servo_position/command', '33');
    await many.says('number/servo_position/state', '33');
    many.forget();
    await many.send('number/deep_sleep_sleep_duration/command', '1');
    await many.send('button/deep_sleep_sleep/command', 'PRESS');
    await expect.poll(() => many.all('status')).toEqual(['offline', 'online']);
    await many.says('number/deep_sleep_run_duration/state', '1800');
    await many.says('number/deep_sleep_sleep_duration/state', '1');
    await many.says('number/servo_position/state', '0');
  });
});
