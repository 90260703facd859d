import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stampImage, withBuildId } from '@core/features/firmware/stamp-image';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { generate } from '@shared/definitions/generate';
import { importDefinition } from '@shared/definitions/import/importing';
import { readSource } from '@shared/definitions/import/source';
import { settingsSchema } from '@shared/definitions/settings';
import { stampBlock } from '@shared/firmware/stamp/block';
import { imageFor, stampedIn, updateTargetIn } from '@shared/firmware/stamp/shared-image';
import { boards, cores, designFrom, designWith, identity, network, part } from '../support/designs';
import { stampableImages, stampIn } from '../support/stamps';

const wifi = [
  { ssid: 'Barn $1', password: 'hay: "and" straw' },
  { ssid: 'guest', password: '' },
];
const staticAddress = { address: '192.0.2.7', gateway: '192.0.2.1', subnet: '255.255.255.0' };
const stamp = { texts: { name: 'unit7' }, network: { wifi, broker: { host: 'hub', port: 1883 } }, settings: {} };
const imported = (yaml, config) => {
  const definition = importDefinition(
    'shed',
    `esphome:\n  name: shed\nesp32:\n  board: esp32dev\n${yaml}`,
    boards,
    cores,
  );
  return designFrom({ ...definition, config: { ...definition.config, ...config } });
};
const imageOf = (design, who) => imageFor(design, who, generate(design, who));

describe('an image is refused, with the cause,', () => {
  const { ota } = stampableImages('ESP32');
  const signature = Buffer.concat([Buffer.alloc(4096, 0xff), Buffer.alloc(1216, 0xe7)]);
  test.each([
    ['with no marker', stampableImages('ESP32', { blocks: [] }).ota, /no marker/],
    ['with two', stampableImages('ESP32', { blocks: [0x400, 0x2000] }).factory, /two markers/],
    ['with a signature sector', Buffer.concat([ota, signature]), /signed/],
    [
      'with a signature straight after it',
      Buffer.concat([stampableImages('ESP8266').ota, Buffer.alloc(260, 7)]),
      /signed/,
    ],
    ['that is cut short', ota.subarray(0, 0x8000), /no whole image/],
  ])('%s', (_, image, cause) => expect(() => stampImage(image, stamp)).toThrow(cause));

  test.each([
    [{ texts: { name: 'x'.repeat(32) } }, /name has 32 bytes, and 31 fit/],
    [{ network: { wifi: [{ ssid: 'ä'.repeat(17), password: '' }] } }, /Wi-Fi network has 34 bytes/],
    [{ texts: { password: 'x'.repeat(3000) } }, /full before the MQTT password/],
    [{ texts: { ota: 'a\0b' } }, /zero byte/],
  ])('for a value that does not fit: %#', (values, cause) =>
    expect(() => stampImage(ota, { ...stamp, ...values })).toThrow(cause),
  );
});

test('whatever is stamped reads back, a stamp replaces the one before, and other values are another build', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 1 }).filter((each) => !each.includes('\0') && each.length < 9);
  const { factory } = stampableImages('ESP32-C6');
  const earlier = stampImage(factory, stamp);
  fc.assert(
    fc.property(text, fc.stringMatching(/^[ -~]{0,64}$/), fc.float({ noNaN: true }), (ssid, password, limit) => {
      const values = { texts: { name: 'a' }, network: { wifi: [{ ssid, password }] }, settings: { limit } };
      const stamped = stampImage(factory, values);
      expect(stampIn(stamped)).toEqual({ name: 'a', ssid0: ssid, psk0: password, 'setting limit': String(limit) });
      expect(stampImage(earlier, values).equals(stamped)).toBe(true);
      expect(withBuildId(values, 'image').texts.build).not.toBe(withBuildId(stamp, 'image').texts.build);
    }),
    { seed: 16, numRuns: 40 },
  );
});

test('the largest site and the most settings fit, with a fallback as large', () => {
  const most = {
    wifi: Array(4).fill({ ssid: 's'.repeat(32), password: 'p'.repeat(63) }),
    address: staticAddress,
    broker: { host: 'h'.repeat(40), port: 1883 },
  };
  const settings = Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`threshold_${at}`, -1234.5678]));
  const texts = {
    name: 'n'.repeat(31),
    user: 'n'.repeat(31),
    password: 'p'.repeat(32),
    ota: 'o'.repeat(64),
    version: 'v'.repeat(12),
    build: 'b'.repeat(12),
  };
  expect(stampIn(stampBlock({ texts, network: most, fallback: most, settings }))['setting threshold_15']).toBe(
    '-1234.5678',
  );
});

const DESIGNS = {
  drawn: designWith([...network(), part('keep_alive')]),
  'imported, with its passwords in secrets and substitutions': imported(
    'substitutions:\n  key: !secret wifi_password\nwifi:\n  ssid: home\n  password: ${key}\n  ap:\n    password: rescue-me\nmqtt:\n  discovery: false\nota:\n  - platform: esphome\n    password: its-own-ota\n',
    { secrets: { wifi_password: 'bench-password' } },
  ),
  'imported, with its networks in a package': imported('packages:\n  base: !include base.yaml\n', {
    files: {
      'base.yaml':
        'wifi:\n  networks:\n    - {ssid: home, password: bench-password}\n    - {ssid: attic, priority: 2}\nmqtt:\n  discovery: false\n',
    },
  }),
};

describe.each(Object.entries(DESIGNS))('%s', (_, design) => {
  const other = {
    ...identity,
    name: 'other',
    wifi,
    staticAddress,
    otaPassword: 'ota-password',
    broker: { host: 'hub', port: 1999, password: 'other-password' },
    substitutions: { unused: 'x' },
  };

  test("a site's networks and a device's address replace the definition's", () => {
    const { network: used, texts } = stampedIn(generate(design, other));
    expect(used).toEqual({
      wifi,
      address: { ...staticAddress, dns: '192.0.2.1' },
      broker: { host: 'hub', port: 1999 },
    });
    expect(texts).toMatchObject({ user: 'other', password: 'other-password', ota: 'ota-password' });
    expect(updateTargetIn(generate(design, other))).toEqual({
      port: 3232,
      password: 'ota-password',
      isEncrypted: false,
    });
  });

  test('devices with other names, passwords, sites and updates share an image with no secret', () => {
    const [first, second] = [identity, other].map((who) => imageOf(design, who));
    expect([first.ownBuild, second.configuration]).toEqual([undefined, first.configuration]);
    expect(JSON.stringify(first.configuration)).not.toMatch(
      /-password"|bench-pass|broker-pass|rescue-me|its-own|unit7|192\.0/,
    );
    expect(stampedIn(generate(design, identity)).network.wifi.at(-1).password).toBe('bench-password');
  });
});

test.each([
  [
    'a substitution',
    { yaml: 'substitutions:\n  gain: "2"\nsensor:\n  - {platform: uptime, name: "${gain}"}\n' },
    { substitutions: { gain: '3' } },
    /own value for gain/,
  ],
  [
    'WireGuard',
    {},
    { wireguard: { address: '10.8.0.2', privateKey: 'k', peerEndpoint: 'v', peerPort: 1, peerPublicKey: 'p' } },
    /WireGuard/,
  ],
  ['a key', { yaml: `api:\n  encryption:\n    key: ${btoa('k'.repeat(32))}\n` }, {}, /secret that cannot be stamped/],
])('a device with %s says why it needs its own build', (_, definition, own, why) => {
  expect(imageOf(designWith(network(), definition), { ...identity, ...own }).ownBuild).toMatch(why);
});

test.each([
  ['only a hotspot', 'wifi:\n  ap: {}\n', true],
  ['a remote package', 'packages:\n  base: github://maker/boards/base.yaml\n', false],
])("a file with %s gets its site's Wi-Fi", (_, yaml, isShared) => {
  const [design, placed] = [imported(yaml), { ...identity, wifi }];
  expect(stampedIn(generate(design, placed)).network.wifi).toEqual(wifi);
  expect(imageOf(design, placed).configuration.version === imageOf(design, identity).configuration.version).toBe(
    isShared,
  );
});

test("a site's time zone goes to the clocks that name none", () => {
  const design = designWith([...network(), part('keep_alive', { include_date: true })], {
    yaml: 'time:\n  - {platform: sntp, id: utc, timezone: UTC}\n',
  });
  const { time } = readSource(generate(design, { ...identity, timeZone: 'Europe/Madrid' }).yaml).config;
  expect(time.map(({ timezone }) => timezone)).toEqual(['Europe/Madrid', 'UTC']);
});

test('a setting is refused for a default out of its range, and a design for a target that it lacks', () => {
  const faults = (setting) =>
    settingsSchema.safeParse([{ name: 'a', ...setting }]).error?.issues.map(({ message }) => message);
  expect(faults({ default: 9, max: 5 })).toEqual(['Must be at most 5']);
  expect(faults({ default: 0, sets: 'interval' })).toEqual(['Must be at least 0.1', 'Required']);
  const rulesWith = (target) =>
    checkDesign(
      designWith([...network(), part('adc', { pin: 34 }, 'level')], {
        yaml: 'interval:\n  - interval: 1s\n    then:\n      - lambda: ESP_LOGI("x", "%f", id(setting_factor).state);\n',
        settings: ['interval', 'factor'].map((sets) => ({ name: sets, default: 1, sets, target })),
      }),
    ).map(({ rule }) => rule);
  expect([rulesWith('part_level'), rulesWith('part_gone')]).toEqual([[], ['setting-target', 'setting-target']]);
});
