import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeLog } from '@shared/assistant/describe-log';
import { SECRET_MASK } from '@shared/entities/entity';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import { redactor } from '@shared/secrets/redactor';

const SEEDED = { seed: 8, numRuns: 200 };

describe('a secret that nobody has told of', () => {
  test.each([
    [
      'plain YAML',
      'wifi:\n  ssid: shop\n  password: my hunter2 phrase # old\n  fast_connect: true',
      'fast_connect: true',
    ],
    ['quoted YAML', `password: "a\\"hunter2"\nota_password: 'it''s hunter2'\nnext: 1`, 'next: 1'],
    ['a YAML list', '- password: hunter2\n  ssid: shop', 'ssid: shop'],
    ['a YAML flow', 'ap: {ssid: shop, password: hunter2}', 'ssid: shop'],
    ['a YAML block', 'password: |\n  one\n\n  hunter2\nnext: 1', 'next: 1'],
    ['the next line', 'password:\n  hunter2\nnext: 1', 'next: 1'],
    ['a string over two lines', 'password: "one\n  hunter2"\nnext: 1', 'next: 1'],
    ['a value that starts as a comment does', 'password=#hunter2', 'password'],
    ['a substitution', 'substitutions:\n  a: hunter2\n  name: bin\nwifi:\n  password: ${a}', 'name: bin'],
    ['an anchor', '.shared: &one hunter2\nwifi:\n  password: *one', '*one'],
    ["ESPHome's API key", 'api:\n  encryption:\n    key: "hunter2hunter2"', 'encryption'],
    ['Windows line ends', 'password: hunter2\r\nnext: 1\r\n', '\r\nnext: 1\r\n'],
    ['JSON', '{"user":"ann","apiKey":"hunter2","n":1}', '"n":1'],
    ['nested JSON', '{"secrets":{"a":["}"],"b":"hunter2"},"n":1}', '"n":1'],
    ['indented JSON', '{\n  "secrets": {\n    "a": "hunter2"\n  },\n  "n": 1\n}', '"n": 1'],
    ['JSON in JSON', JSON.stringify({ payload: JSON.stringify({ token: 'hunter2', n: 1 }) }), 'n\\":1'],
    ['YAML in JSON', JSON.stringify({ yaml: 'wifi:\n  password: hunter2\n  ssid: shop' }), 'ssid: shop'],
    ['a log', "[C][wifi:123]:   Password: 'hunter2'\n[C][wifi:124]:   Channel: 6", 'Channel: 6'],
    ['a concealed log', "[D][wifi]: Joining with \x1b[5m'hunter2'\x1b[6m now", 'now'],
    ['a query', 'GET /a?user=ann&access_token=hunter2&page=2', '&page=2'],
    ['a URL', 'mqtt://ann:hunter2@broker.local:1883', '@broker.local:1883'],
    ['a header', 'curl -H "Authorization: Bearer hunter2hunter2"', 'curl'],
    ['a command line', 'mosquitto_sub --password hunter2 -t a', '-t a'],
    ['a sentence', 'My Wi-Fi password is hunter2, why does it fail?', 'why does it fail?'],
    ['a topic', 'bin7/config/wifi_password: hunter2', 'bin7/config'],
    ['generated C++', '  wifi_ap.set_password("hunter2");\n#define OTA_PASSWORD "hunter2b"', 'wifi_ap.set_password'],
    ['a private key', '-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----\nnext', 'next'],
    ['a WireGuard key', `Peer ${'hunter2'.padEnd(43, 'A')}= is up`, 'is up'],
    ["one of Wirebench's tokens", 'Use wb_hunter2hunter2hunter2 here', 'here'],
    ['a repeat of a named one', 'password: hunter2\nCould not join with hunter2', 'Could not join'],
  ])('is taken out of %s', (_name, text, kept) => {
    const masked = redactor.text(text);
    expect(masked).not.toContain('hunter2');
    expect(masked).toContain(kept);
    expect(redactor.text(masked)).toBe(masked);
  });

  test.each([
    ['a.ts', "const apiKey = 'hunter2';"],
    ['a.ts', "const token: string = process.env.TOKEN ?? 'hunter2';"],
    ['a.ts', "const password =\n  'hunter2';"],
    ['a.ts', 'fetch(`/a?token=hunter2`, { headers: { authorization: `Basic hunter2` } });'],
    ['a.ts', '// password: hunter2'],
    ['a.ts', 'const yaml = `\nwifi:\n  password: hunter2\n`;'],
    ['a.tsx', '<Login password="hunter2" />'],
    ['bins/secrets.yaml', 'anything: hunter2'],
    ['.env', 'export ANYTHING=hunter2'],
  ])('is taken out of %s: %s', (file, text) => {
    expect(redactor.text(text, file)).not.toContain('hunter2');
  });

  test('is taken out of data, and out of a coloured log', () => {
    const data = [
      { a: { wifiPassword: 12345678 } },
      { key: 'mqtt_token', value: 'hunter2' },
      { note: 'x:\n  psk: hunter2' },
    ];
    expect(redactor.json(data)).not.toMatch(/hunter2|12345678/);
    expect(describeLog(['\x1b[0;32mpassword\x1b[0m: hunter2'])).toBe(`password: ${SECRET_MASK}`);
  });
});

test.each([
  [undefined, 'wifi:\n  password: !secret wifi_password\n  ssid: ${name}\nkey: visit\nmax_tokens: 100'],
  [undefined, 'The password is wrong. The secret "wifi_password" has no value yet. Bypass: on. Basic configuration'],
  ['a.ts', "keys: {\n  password: { type: 'string', secret: true },\n  token: {\n    type: 'string',\n  },\n}"],
  [
    'a.tsx',
    'const token = await signIn(user, password);\nfunction f(secret: string) {}\n<Row key={item.identifier1} />',
  ],
])('what holds no secret stays as it is (%s)', (file, text) => {
  expect(redactor.text(text, file)).toBe(text);
});

test('a known secret is found anywhere, however it is quoted', () => {
  const secret = fc.string({ minLength: 8, unit: fc.constantFrom(...`abcXYZ019"'\\/é%&`) });
  fc.assert(
    fc.property(fc.uniqueArray(secret, { minLength: 1 }), fc.string(), (secrets, filler) => {
      const forms = secrets.flatMap((each) => [each, JSON.stringify(each).slice(1, -1), encodeURIComponent(each)]);
      const masked = redactor.with(secrets).text(forms.join(filler));
      expect(forms.filter((form) => masked.includes(form))).toEqual([]);
    }),
    SEEDED,
  );
});

test('every line stays on its line', () => {
  const pieces = [
    'password',
    'key',
    ': ',
    '=',
    '"',
    "'",
    '`',
    '\\',
    '\n',
    '\r\n',
    '  ',
    '|',
    '{',
    '}',
    'abcd1234',
    '\u2028',
  ];
  const text = fc
    .array(fc.constantFrom(...pieces, '-----BEGIN PRIVATE KEY-----'), { size: 'medium' })
    .map((all) => all.join(''));
  fc.assert(
    fc.property(text, fc.constantFrom(undefined, 'a.ts', '.env'), (original, file) => {
      expect(redactor.with(['1234\nabcd']).text(original, file).match(/\r?\n/g)).toEqual(original.match(/\r?\n/g));
    }),
    SEEDED,
  );
});

test('no secret survives in a line, plain or quoted', () => {
  const secret = fc.string({ unit: fc.constantFrom(...'ab1$.*(\\\'"é'), minLength: 4 });
  fc.assert(
    fc.property(fc.array(secret, { minLength: 1, maxLength: 3 }), (secrets) => {
      const knowing = redactor.with(secrets);
      for (const value of secrets) {
        for (const form of [value, value.replaceAll("'", "''"), JSON.stringify(value).slice(1, -1)]) {
          expect(knowing.text(`SAW: ${form} END`)).toBe('SAW: •••••••• END');
        }
      }
    }),
    { seed: 5 },
  );
});

test('a short secret hides itself but not the words that contain it', () => {
  expect(redactor.with(['em', '']).text('apn: em, system')).toBe('apn: ••••••••, system');
});

test.each([
  ['a plain word in a package', { files: { 'a.yaml': 'wifi_pass: sunny' } }, ['sunny']],
  ['a number, as it is typed', { yaml: 'password: 0123' }, ['0123']],
  ['an unquoted one that reads as a tag', { yaml: 'password: !abc' }, ['!abc']],
  ['one in a file that does not parse', { files: { 'a.yaml': 'token: hunter2\n\t[' } }, ['hunter2']],
  ["a device's, under any name", { yaml: 'password: $a', substitutions: { a: 'sunny', b: 'bin' } }, ['sunny']],
  ['references in a ring', { yaml: 'a: x$b\nb: y$a\npsk: $a' }, ['x$b', 'y$a']],
  ['two addresses', { yaml: 'a: ftp://me:one@x ftp://me:two@y' }, ['one', 'two']],
  ['no label, flag or name of a secret', { yaml: 'key: A\nuse_password: true\npassword: !secret wifi' }, []],
])("a definition's secrets include %s", (_name, design, secrets) => {
  expect(secretsOfDesign(design)).toEqual(secrets);
});
