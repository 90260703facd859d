import { decode, encode } from 'dns-packet';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressCheck } from '@core/network/mdns-addresses';
import { Announcements, MAX_BOARDS } from '@core/network/mdns-announcements';

const SEEDED = { seed: 17, numRuns: 200 };

function recordsOf(hostname, { type = '_esphomelib._tcp.local', txt = ['version=2026.10.0'], port = 6053 } = {}) {
  const [name, target] = [`${hostname}.${type}`, `${hostname}.local`];
  return [
    { type: 'PTR', name: type, data: name },
    { type: 'SRV', name, data: { target, port } },
    { type: 'TXT', name, data: txt.map((entry) => Buffer.from(entry)) },
    { type: 'A', name: target, data: '192.168.1.9' },
  ].map((record) => ({ ...record, ttl: 120 }));
}

function heard(records) {
  const announcements = new Announcements();
  for (const record of records) announcements.add(record);
  return announcements;
}

test.each([
  ['192.168.1.9', '192.168.1.9', true],
  ['10.4.0.9', '192.168.1.1', true],
  ['198.51.100.9', '198.51.100.1', true],
  ['169.254.7.7', '169.254.7.7', true],
  ['192.168.1.5', '192.168.1.5', true],
  ['192.168.1.5', '192.168.1.9', false],
  ['169.254.7.7', '192.168.1.9', false],
  ['203.0.113.9', '203.0.113.9', false],
  ['127.0.0.1', '127.0.0.1', false],
  ['0.0.0.0', '192.168.1.9', false],
  ['224.0.0.251', '192.168.1.9', false],
  ['255.255.255.255', '192.168.1.9', false],
])('a board at %s, says %s: %s', (address, sender, isBelieved) => {
  const own = ['127.0.0.1/8', '192.168.1.5/24', '198.51.100.5/24'];
  const entries = own.map((cidr) => ({ family: 'IPv4', cidr, address: cidr.split('/')[0] }));
  expect(addressCheck({ all: entries })(address, sender)).toBe(isBelieved);
});

test('records give the same boards in any order', () => {
  const web = { type: '_http._tcp.local', port: 80 };
  const records = [...recordsOf('Pump'), ...recordsOf('pump', web), ...recordsOf('gate', web)];
  const property = fc.property(fc.shuffledSubarray(records, { minLength: records.length }), (shuffled) => {
    expect(heard(shuffled).boards()).toMatchObject([
      { hostname: 'gate', port: 80, hasApi: false },
      { hostname: 'pump', port: 6053, hasApi: true },
    ]);
  });
  fc.assert(property, SEEDED);
});

test('what has not come is asked for, except of a printer, and a goodbye takes a board away', () => {
  const [pointer, place, details, address] = recordsOf('pump');
  const printer = recordsOf('printer', { type: '_http._tcp.local', txt: ['path=/'] })[2];
  const missing = (...records) =>
    heard(records)
      .missing()
      .map(({ type }) => type);
  expect([missing(pointer), missing(place, details), missing(printer)]).toEqual([['TXT', 'SRV'], ['A'], []]);
  expect(heard([place, details, address, { ...pointer, ttl: 0 }]).boards()).toEqual([]);
});

test('text is cleaned and cut, and a senseless name, port or MAC is not taken', () => {
  const txt = [`friendly_name=\x1b\u202e${'x'.repeat(200)}`, 'mac=not-one', '__proto__=1'];
  const [board, ...others] = heard([
    ...recordsOf('a', { txt }),
    ...recordsOf('b', { port: 0 }),
    ...recordsOf('<c>'),
  ]).boards();
  expect([board.friendlyName, board.mac, others]).toEqual(['x'.repeat(120), undefined, []]);
});

test('the list has a limit, and web servers do not use it up', () => {
  const many = (type, txt) =>
    Array.from({ length: 1500 }, (_, at) => recordsOf(`${type[1]}${at}`, { type, txt })).flat();
  expect(heard([...many('_http._tcp.local', []), ...many('_esphomelib._tcp.local')]).boards()).toHaveLength(MAX_BOARDS);
});

test('a damaged packet that still decodes leads to no error, and to no question that cannot be sent', () => {
  const whole = encode({ type: 'response', answers: recordsOf('pump') });
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 3 });
  const property = fc.property(changes, (each) => {
    const bytes = Buffer.from(whole);
    for (const [at, value] of each) bytes[at] = value;
    let answers;
    try {
      ({ answers } = decode(bytes));
    } catch {
      return fc.pre(false);
    }
    const announcements = heard(answers);
    const names = [
      ...announcements.missing().map(({ name }) => name),
      ...announcements.boards().map(({ hostname }) => hostname),
    ];
    for (const name of names) expect(name).toMatch(/^[\w-]{1,63}(\.[\w-]{1,63})*$/);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});
