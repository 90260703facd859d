import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { ENTITY_SCHEMAS, encodeProtoFields } from 'esphome-client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { gatherReads } from '@core/features/links/native/gathered-reads';
import { commandFor, entityIn, fieldFor, stateIn } from '@core/features/links/native/messages';
import { waitAfter } from '@core/features/links/native/native-link';
import { nativeAddressIn, nativeAddressText } from '@shared/links/native-address';
import { addressBy, nativeSettingsOf } from '@shared/links/native-settings';
import { kinds } from '@shared/profile/kinds';
import { NativeEntities } from '@shared/profile/native-entities';
import { fixed, NativeMessage } from '@shared/profile/native-side';
import { profileSchema } from '@shared/profile/profile';
import { withEntities } from '@shared/profile/subsystems';

const SEEDED = { seed: 6053, numRuns: 200 };
const KEY = Buffer.alloc(32, 7).toString('base64');

const boardWith = (entities, send = () => {}) =>
  new NativeEntities({ name: 'board', friendlyName: '', esphome: '', subDevices: new Map([[1, 'a']]), entities }, send);
const entity = (kind, fields, more) => ({
  kind,
  key: 1,
  deviceId: 0,
  name: 'x',
  objectId: '',
  listed: new NativeMessage(fields),
  ...more,
});
const endpointsOf = ({ profile }, side) =>
  withEntities([], profile, 'board').flatMap((subsystem) => subsystem[side].map(({ endpoint }) => endpoint));

describe('an address', () => {
  test.each([
    ['pool-pump.local', 'pool-pump.local', 6053],
    ['10.0.0.2:6054', '10.0.0.2', 6054],
    ['fe80::1', 'fe80::1', 6053],
    ['[::1]:80', '::1', 80],
  ])('%s is read and written back', (text, host, port) => {
    expect(nativeAddressIn(text)).toEqual({ host, port });
    expect(nativeAddressText({ host, port })).toBe(text);
  });

  test.each(['', 'a:0', 'a:65536', 'a:', 'http://a', 'a b', 'a/b', '[a]:1', 'a..b'])('"%s" is none', (text) =>
    expect(nativeAddressIn(text)).toBeUndefined(),
  );
});

describe("a file's settings", () => {
  const settingsOf = (yaml, more) =>
    nativeSettingsOf({ yaml: `esphome: {name: pump}\n${yaml}`, files: {}, secrets: {}, ...more });

  test.each([
    ['api:', 'pump.local'],
    ['api: {port: 7000}\nwifi: {domain: .lan}', 'pump.lan:7000'],
    ['api:\nethernet: {manual_ip: {static_ip: 10.0.0.2}}', '10.0.0.2'],
    ['api:\nwifi: {use_address: old.local, manual_ip: {static_ip: 10.0.0.2}}', 'old.local'],
    ['api:\nwifi: {networks: [{manual_ip: {static_ip: 10.0.0.3}}, {ssid: b}]}', '10.0.0.3'],
    ['api:\nwifi: {use_address: "${unknown}"}', undefined],
  ])('%j leads to %s', (yaml, address) => expect(addressBy(settingsOf(yaml))).toBe(address));

  test('a key is found through a package, a substitution and a secret', () => {
    const yaml =
      'substitutions: {key: !secret api}\npackages: [!include base.yaml]\ndeep_sleep: {run_duration: 10s, sleep_duration: 5min}';
    const files = { 'base.yaml': 'api:\n  encryption:\n    key: ${key}' };
    expect(settingsOf(yaml, { files, secrets: { api: KEY } })).toMatchObject({
      key: KEY,
      lacksKey: false,
      cycleSeconds: 310,
    });
    expect(settingsOf(yaml, { files })).toMatchObject({ key: undefined, lacksKey: true });
    expect(settingsOf('mqtt: {broker: b}')).toBeUndefined();
  });
});

test.each([
  [0.125, 2, '0.12'],
  [0.375, 2, '0.38'],
  [Math.fround(23.45), 1, '23.5'],
  [-0.04, 1, '-0.0'],
  [2.5, 0, '2'],
  [1250, -2, '1300'],
  [2 ** 80, 1, '1208925819614629174706176.0'],
  [NaN, 1, 'nan'],
  [-Infinity, 1, '-inf'],
])('%d with %d decimals is %s, as in C', (value, decimals, text) => expect(fixed(value, decimals)).toBe(text));

test('the wait doubles up to half a minute, and stays short for a sleeper', () => {
  expect([0, 1, 2, 6, 5000].map((failures) => waitAfter(failures, false, 1))).toEqual([
    500, 1000, 2000, 30_000, 30_000,
  ]);
  expect(waitAfter(20, true, 0)).toBe(1500);
});

test('two toggles that come before the board reports turn it round twice', () => {
  const [sent, pump] = [[], entity('switch')];
  const board = boardWith([pump], (_entity, { state }) => sent.push(state));
  board.report(pump, new NativeMessage({ state: true }), () => {});
  for (const payload of ['TOGGLE', 'toggle', 'sideways']) board.obey('switch/x/command', payload);
  expect(sent).toEqual([false, true]);
});

test('whatever a board calls its entities, each has topics of its own that a broker takes', () => {
  const name = fc.oneof(
    fc.constantFrom('', 'a', 'A', 'a_2', 'a a', 'board'),
    fc.string({ unit: 'binary', maxLength: 200 }),
  );
  const named = fc.record({
    kind: fc.constantFrom('sensor', 'text_sensor', 'switch'),
    name,
    objectId: name,
    deviceId: fc.nat(2),
  });
  const isSound = (rows) => {
    const endpoints = endpointsOf(boardWith(rows.map((row, key) => entity(row.kind, {}, { ...row, key }))), 'monitors');
    expect(new Set(endpoints).size).toBe(rows.length);
    for (const endpoint of endpoints) expect(endpoint).toMatch(/^(sensor|switch)\/[\w-]{1,140}\/state$/);
  };
  fc.assert(fc.property(fc.array(named, { maxLength: 12 }), isSound), SEEDED);
});

test.each(Object.keys(kinds))('a %s with any fields is listed, reported and commanded without a fault', (kind) => {
  const { listEntities, state } = ENTITY_SCHEMAS[kind];
  const fieldNumber = fc.integer({ min: 1, max: 28 });
  const field = fc.oneof(
    fc.tuple(fc.record({ fieldNumber, valueType: fc.constant('varint') }), fc.oneof(fc.nat(63), fc.nat(2 ** 32 - 1))),
    fc.tuple(fc.record({ fieldNumber, valueType: fc.constant('float') }), fc.float()),
    fc.tuple(fc.record({ fieldNumber, valueType: fc.constant('string') }), fc.string()),
  );
  const message = fc
    .array(field, { maxLength: 40, size: 'max' })
    .map((fields) => encodeProtoFields(fields.map((each) => fieldFor(...each))));
  const payload = fc.oneof(
    fc.constantFrom('ON', 'TOGGLE', '5', 'OPEN', '{"state":"ON","color":{"r":1}}'),
    fc.json({ maxDepth: 2 }),
  );
  const isSound = (listing, report, command) => {
    let listed;
    try {
      listed = entityIn(listEntities.messageType, listing);
    } catch (error) {
      // A list of numbers that is cut short ends the connection.
      return void expect(error.code).toMatch(/ERR_OUT_OF_RANGE|VARINT/);
    }
    const board = boardWith([listed], commandFor);
    profileSchema.parse(board.profile);
    const monitors = endpointsOf(board, 'monitors');
    board.report(listed, stateIn(state.messageType, report)?.[1] ?? new NativeMessage(), (endpoint, text) =>
      expect([monitors.includes(endpoint), typeof text]).toEqual([true, 'string']),
    );
    for (const endpoint of endpointsOf(board, 'actions')) board.obey(endpoint, command);
  };
  fc.assert(fc.property(message, message, payload, isSound), { ...SEEDED, numRuns: 40 });
});

test('gathered reads keep their order, and none is lost when the socket closes', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const heard = [];
  const socket = Object.assign(new EventEmitter(), { readableHighWaterMark: 100 });
  socket.on('data', (chunk) => heard.push(chunk)).on('close', () => heard.push('closed'));
  gatherReads(socket);
  for (const chunk of ['a', 'b', 'c']) socket.emit('data', chunk);
  expect(heard).toEqual(['a']);
  vi.advanceTimersByTime(100);
  expect(heard).toEqual(['a', 'b', 'c']);
  socket.emit('data', 'd');
  socket.emit('close');
  expect(heard).toEqual(['a', 'b', 'c', 'd', 'closed']);
});
