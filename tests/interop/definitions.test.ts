import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownComponents, findComponent, runsOn } from '@shared/definitions/catalogue';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { chips } from '@shared/definitions/chips';
import { firstDefinition } from '@shared/definitions/first-definition';
import { generate, subsystemsOf } from '@shared/definitions/generate';
import { importDefinition } from '@shared/definitions/import/importing';
import { partName } from '@shared/definitions/part';
import { withParams } from '@shared/definitions/wiring';
import {
  boards,
  cores,
  designFrom,
  designWith,
  fullIdentity,
  identity,
  network,
  networked,
  part,
  starterDesigns,
} from '../support/designs';
import { checkWithEsphome, writeConfiguration } from '../support/esphome-check';
import { peer, run } from '../support/peers';
import { adding, errorsIn, randomDesign, usablePart } from '../support/random-designs';

/** The editor gives these warnings itself, and its user may accept them. */
const ABOUT_A_CHOSEN_PIN = /strapping|USB-Serial-JTAG|PSRAM/;

function textsIn(value, keyPattern) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    keyPattern.test(key) && typeof inner === 'string' ? inner : textsIn(inner, keyPattern),
  );
}

/** Accepted without a warning, and with each topic of each subsystem both in the configuration and in the C++. */
async function expectAccepted(designs, device = identity) {
  const results = await checkWithEsphome(
    designs.map((design) => generate(design, device)),
    { generate: true },
  );
  for (const [index, { config, log, cpp }] of results.entries()) {
    const design = designs[index];
    const label = `${design.name} ${index} on ${design.chip.family}`;
    expect
      .soft(
        log.split(/^(?=WARNING)/m).filter((entry) => entry && !(config && ABOUT_A_CHOSEN_PIN.test(entry))),
        label,
      )
      .toEqual([]);
    if (!config) continue;
    const endpoints = subsystemsOf(design).flatMap(({ actions, monitors }) => [...actions, ...monitors]);
    const topics = [...endpoints.map(({ endpoint }) => endpoint), 'version'].map(
      (endpoint) => `${device.name}/${endpoint}`,
    );
    const resolved = textsIn(config, /topic$/);
    expect
      .soft(
        topics.filter((topic) => !resolved.includes(topic) || !cpp.includes(`"${topic}"`)),
        label,
      )
      .toEqual([]);
  }
  return results;
}

const starter = (name) => starterDesigns.find((design) => design.name === name);

test("a bare board's first definition suits its chip, flash and cable, and has no warning", async () => {
  const firstFor = (chip, flashSize = 4 * 2 ** 20, isOnNativeUsb = false) =>
    designFrom(firstDefinition('first', { chip, flashSize, isOnNativeUsb }, WIFI, { boards, cores }));
  const WIFI = { ssid: 'bench', password: 'bench-password' };
  const designs = Object.keys(chips).flatMap((chip) => (chips[chip].wifi ? firstFor(chip) : []));
  designs.push(
    firstFor('ESP32-S3', 8 * 2 ** 20),
    firstFor('ESP32-S2', undefined, true),
    firstFor('ESP32-C3', undefined, true),
  );
  expect(designs.flatMap(checkDesign).filter(({ acknowledged }) => !acknowledged)).toEqual([]);
  const results = await checkWithEsphome(designs.map((design) => generate(design, identity)));
  expect(results.filter(({ config }) => !config).map(({ log }) => log)).toEqual([]);
  const sizes = results.map(({ config }) => config.esp32?.flash_size ?? '4MB');
  expect(sizes.filter((size) => size !== '4MB')).toEqual(['8MB']);
  expect(results.at(-1).config.logger.hardware_uart).toBe('USB_SERIAL_JTAG');
  expect(firstFor('ESP8266', 2 ** 20).board.config.esphome_board).toBe('esp01_1m');
  expect(() => firstFor('ESP32-H2')).toThrow('An ESP32-H2 has no Wi-Fi');
});

test('`esphome config` accepts demo', async () => {
  const { code, output } = await run(peer('esphome'), [
    'config',
    writeConfiguration(generate(starter('demo'), identity)),
  ]);
  expect(output).toContain('Configuration is valid');
  expect([code, output.includes('WARNING')]).toEqual([0, false]);
});

test('ESPHome refuses what our checks refuse, and its warnings are heard', async () => {
  const mistakes = [
    [part('relay', { pin: 34 })],
    [part('adc', { pin: 23 })],
    [part('relay', { pin: 4 }), part('pir', { pin: 4 })],
    [part('deep_sleep', { wakeup_pin: 23 })],
  ];
  const designs = mistakes.map((parts) => designWith([...network(), ...parts]));
  expect(designs.map((design) => errorsIn(design).length)).toEqual([1, 1, 1, 1]);
  const strapped = [[], ['strapping:12']].map((acknowledged) =>
    designWith([{ ...part('relay', { pin: 12 }), acknowledged }]),
  );
  const results = await checkWithEsphome([...designs, ...strapped].map((design) => generate(design, identity)));
  expect(results.map(({ config }) => config !== null)).toEqual([false, false, false, false, true, true]);
  expect(results.slice(4).map(({ log }) => log)).toEqual([expect.stringContaining('strapping'), '']);
});

test('every starter definition is accepted, alone and for a device with everything set', async () => {
  await expectAccepted(starterDesigns);
  const results = await expectAccepted(starterDesigns, fullIdentity);
  const { config, cpp } = results[starterDesigns.indexOf(starter('waste-bin'))];
  expect(config.select[0].options).toEqual(['summer', 'low "sun"']);
  expect(config.wireguard.address).toBe('10.8.0.7');
  for (const text of [
    'from = "23:30:00"',
    '>= 150;',
    '{ 80, 20 }',
    generate(starter('waste-bin'), fullIdentity).version,
  ])
    expect(cpp).toContain(text);
});

test.each(Object.values(chips))('every component is accepted on an $family', async (chip) => {
  const empty = () => networked(chip.family);
  const designs = [empty()];
  for (const component of ownComponents.slice(2).filter((candidate) => runsOn(candidate, chip))) {
    const added =
      chip.wake.length === 0 && component.type === 'deep_sleep' ? part('deep_sleep') : usablePart(component);
    if (errorsIn(adding(designs.at(-1), added)).length > 0) designs.push(empty());
    designs.push(adding(designs.pop(), added));
  }
  expect(designs.flatMap(errorsIn)).toEqual([]);
  await expectAccepted(designs);
});

test('30 random designs that pass our checks are accepted', async () => {
  const first = Number(process.env.WIREBENCH_SEED ?? 1);
  const designs = Array.from({ length: 30 }, (_, offset) => randomDesign(first + offset));
  expect(Math.min(...designs.map(({ parts }) => parts.length))).toBeGreaterThan(4);
  await expectAccepted(designs);
});

test('an SSID, password or name arrives as typed, or is refused', async () => {
  const tricky = [
    'on',
    '22:00:00',
    '01234567',
    '20182018.',
    '!x',
    'a$b',
    '$apn',
    '${apn}',
    '${1 + 1}',
    '<% x %>$',
    `it's "q" #`,
    '😀 café',
    '*a',
    '&a',
    '~',
    'null',
    '=',
    '<<',
    ' pad ',
    'a\\n',
    '- a',
    'a: b',
    'None',
    '1e3',
    '0x1F',
    'a/b',
    '\uFEFFx',
  ];
  const pieces = fc.oneof(fc.constantFrom(...tricky), fc.string({ unit: 'grapheme', maxLength: 4 }), fc.string());
  const texts = [
    ...tricky,
    ...fc
      .sample(fc.array(pieces, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: 20 })
      .map((list) => list.join('')),
  ];
  const fields = findComponent('wifi').schema.shape;
  const orElse = (schema, text, fallback) => (text && schema.safeParse(text).success ? text : fallback);
  const cases = texts.map((text) => ({
    ssid: orElse(fields.ssid, text, 'refused'),
    password: orElse(fields.password, text, orElse(fields.password, text.repeat(8).slice(0, 16), 'refused-too')),
    name: orElse(partName, text, 'refused'),
  }));
  expect(cases.filter(({ ssid }) => ssid === 'refused').length).toBeLessThan(6);
  const designs = cases.map(({ name, ...wifi }) =>
    designWith([part('wifi', wifi), part('mqtt'), part('relay', { pin: 4 }, name)], { chip: 'ESP8266' }),
  );
  const results = await checkWithEsphome(
    designs.map((design) => generate(design, { ...identity, substitutions: { apn: 'em' } })),
  );
  const arrived = results.map(({ config, log }) =>
    config
      ? { ssid: config.wifi.networks[0].ssid, password: config.wifi.networks[0].password, name: config.switch[0].name }
      : log,
  );
  expect(arrived).toEqual(cases);
});

test('an imported file with an edit and an added part is accepted for a device', async () => {
  const yaml = readFileSync(join(import.meta.dirname, '../unit/fixtures/greenhouse.yaml'), 'utf8');
  const imported = designFrom(importDefinition('greenhouse', yaml, boards, cores));
  const parts = imported.parts.map((each) =>
    each.name === 'Door' ? withParams(each, { pull: 'down', pin: 19 }) : each,
  );
  const supplied = {
    secrets: { wifi_password: 'a$b-12345' },
    files: {
      'common/base.yaml': 'logger:\nbutton: !include ../../buttons.yaml\n',
      '../buttons.yaml': '- platform: restart\n  name: Restart\n',
    },
  };
  const design = adding(adding({ ...imported, ...supplied, parts }, part('sen55')), part('keep_alive'));
  expect(errorsIn(design)).toEqual([]);
  const [{ config, log }] = await checkWithEsphome([generate(design, fullIdentity)]);
  expect(config, log).toMatchObject({ esphome: { name: 'unit7' }, mqtt: { username: 'unit7', topic_prefix: 'unit7' } });
  expect(config.binary_sensor.map(({ pin }) => [pin.number, pin.mode.pullup])).toEqual([
    [19, false],
    [23, true],
  ]);
  expect(config.button.map(({ name }) => name).sort()).toEqual(['Restart', 'keep alive send']);
  expect([config.i2c.length, config.ota.length, config.mqtt.on_connect[0].then.length]).toEqual([1, 1, 4]);
});

test('the log goes to the port that the board is flashed by, also for a board that was stored without saying which', async () => {
  const on = (chip, config) => {
    const design = designWith(network(), { chip });
    return generate({ ...design, board: { ...design.board, config: config ?? design.board.config } }, identity);
  };
  const results = await checkWithEsphome([
    ...['ESP32-C3', 'ESP32-S2', 'ESP32-S3'].map((chip) => on(chip)),
    on('ESP32-C3', { esphome_board: 'esp32-c3-devkitm-1' }),
    on('ESP32-C3', { esphome_board: 'seeed_xiao_esp32c3' }),
    on('ESP32-S3', { esphome_board: 'esp32-s3-devkitc-1', hardware_uart: 'USB_SERIAL_JTAG' }),
  ]);
  const [uart, usb] = ['UART0', 'USB_SERIAL_JTAG'];
  expect(results.map(({ config }) => config.logger.hardware_uart)).toEqual([uart, uart, uart, uart, usb, usb]);
});
