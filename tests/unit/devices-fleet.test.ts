import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lanAddresses } from '@core/broker/lan-addresses';
import { PacketMeter } from '@core/broker/packet-meter';
import { batteryOf } from '@shared/devices/keep-alive';
import { storeMessage } from '@core/features/telemetry/logs';
import { keepPayload, textOfPayload, valueOfText } from '@shared/links/payload';
import { presenceOf } from '@shared/devices/presence';
import { dateWriter } from '@shared/text/zoned-dates';

test('any payload can be given back byte for byte after a trip through JSON', () => {
  const texts = fc.oneof(
    fc.json(),
    fc.string({ unit: 'binary' }),
    fc.constantFrom('-0', '1e999', ' 1', '"x"', '\ufeff1', '{"__proto__":1}'),
  );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array(),
        texts.map((text) => Buffer.from(text)),
      ),
      (bytes) => {
        const kept = JSON.parse(JSON.stringify(keepPayload(bytes)));
        expect(Buffer.from(textOfPayload(kept), kept.encoding)).toEqual(Buffer.from(bytes));
      },
    ),
    { seed: 3, numRuns: 500 },
  );
});

test('a payload that looks like a number is kept as parsing would keep it', () => {
  const edges = ['0', '-0', '-', '00', '0.0', '-0.5', '0.000001', '0.0000001', '1.', '.5', '1.2.3', '999999999999999'];
  fc.assert(
    fc.property(fc.oneof(fc.stringMatching(/^-?\d{0,9}\.?\d{0,9}$/), fc.stringMatching(/^[-.019]{0,9}$/)), (text) => {
      const value = valueOfText(text);
      const raw = value === text || JSON.stringify(value) === text ? undefined : text;
      expect(keepPayload(Buffer.from(text))).toEqual({ value, raw });
    }),
    { seed: 4, numRuns: 2000, examples: edges.map((text) => [text]) },
  );
});

test("a reading's row is written just as JSON.stringify would", () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.string({ unit: 'binary' }),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (binId, endpoint, value) => {
        const message = { device: 'barn', endpoint, type: 'reading', ts: 17, payload: { value } };
        const row = { ts: 17, binId, data: { topic: `barn/${endpoint}`, value } };
        expect(storeMessage({ allData: { addJson: (json) => json } }, binId, message)).toBe(JSON.stringify(row));
      },
    ),
    { seed: 5, numRuns: 200 },
  );
});

test('the packet meter finds the longest packet however the stream is cut', () => {
  const packetOf = (length) => {
    const header = [0x30];
    for (let rest = length; header.length === 1 || rest > 0; rest >>= 7)
      header.push((rest & 127) | (rest > 127 ? 128 : 0));
    return Buffer.concat([Buffer.from(header), Buffer.alloc(length, 0xff)]);
  };
  fc.assert(
    fc.property(
      fc.array(fc.nat(20_000), { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 300 }),
      (lengths, cut) => {
        const stream = Buffer.concat(lengths.map(packetOf));
        const meter = new PacketMeter();
        let longest = 0;
        for (let at = 0; at < stream.length; at += cut)
          longest = Math.max(longest, meter.longestIn(stream.subarray(at, at + cut)));
        expect(longest).toBe(Math.max(...lengths));
      },
    ),
    { seed: 4, numRuns: 50 },
  );
});

test.each([
  ['online', { connected: true, lastKeepAlive: 90 }],
  ['online', { connected: true }],
  ['late', { connected: true, lastKeepAlive: 80 }],
  ['online', { connected: true, lastKeepAlive: 10, listeningSince: 95 }],
  ['offline', { lastSeen: 99 }],
  ['offline', { sleeps: true }],
  ['asleep', { sleeps: true, lastSeen: 90, lastKeepAlive: 90 }],
  ['late', { sleeps: true, lastSeen: 80, lastKeepAlive: 80 }],
  ['offline', { sleeps: true, lastSeen: 60, lastKeepAlive: 60 }],
])('at time 100, with a keep-alive due every 10, a device is %s given %o', (presence, signs) => {
  expect(presenceOf({ keepAliveMs: 10, listeningSince: 0, ...signs }, 100)).toBe(presence);
});

test.each([
  [{ volts: 3.75 }, undefined, 50],
  [{ volts: 13.8 }, undefined, 100],
  [{ volts: 2.9 }, undefined, 0],
  [{ volts: 1.1 }, undefined, undefined],
  [{ volts: 1.1, usualVolts: 3.4 }, undefined, 0],
  [{ volts: 8, usualVolts: 11.9 }, undefined, 0],
  [{ volts: 2.5 }, { emptyVolts: 2, fullVolts: 3 }, 50],
  [{ volts: 3.75, percent: 7 }, undefined, 7],
])('a battery at %o in the range %o is at %s percent', (reading, range, percent) => {
  expect(batteryOf(reading, range).percent).toBe(percent);
});

test('export dates follow a zone through its change of clocks', () => {
  const write = dateWriter('Europe/Madrid');
  expect(
    ['2026-03-28T23:00:00Z', '2026-03-29T00:59:59.900Z', '2026-03-29T01:00:05Z'].map(
      (iso) => write(Date.parse(iso)).date,
    ),
  ).toEqual(['2026-03-29 00:00:00', '2026-03-29 01:59:59', '2026-03-29 03:00:05']);
});

test('the ISO time of an export is the same instant in every zone', () => {
  const zones = fc.constantFrom('UTC', 'America/St_Johns', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Europe/Madrid');
  fc.assert(
    fc.property(zones, fc.integer({ min: 1e12, max: 3e12 }), (zone, time) => {
      expect(Date.parse(dateWriter(zone)(time).iso_time)).toBe(time);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('boards are given the Wi-Fi address, not that of a container bridge or of loopback', () => {
  const at = (address, internal = false) => [{ family: 'IPv4', address, internal }];
  const interfaces = {
    lo: at('127.0.0.1', true),
    docker0: at('172.17.0.1'),
    eth0: at('169.254.3.3'),
    wlan0: at('192.168.1.9'),
  };
  expect(lanAddresses(interfaces)).toEqual(['192.168.1.9', '169.254.3.3', '172.17.0.1']);
});
