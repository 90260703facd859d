import fc from 'fast-check';
import { ImprovSerial } from 'improv-wifi-serial-sdk/dist/serial.js';
import { expect, test } from 'vitest';
import { decodeCall, encodeCall, encodePacket, PacketReader, PacketType } from '@shared/flasher/improv/packets';
import { SentPasswords } from '@shared/flasher/improv/sent-passwords';
import { hostOf, webAddressIn } from '@shared/flasher/improv/status';
import { SIMULATED_PASSWORD } from '@shared/flasher/simulated-board';
import { SimulatedBoard } from '@simulator/board/board';

const SEEDED = { seed: 17, numRuns: 300 };
const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });

function* pieces(whole, lengths) {
  for (let at = 0, turn = 0; at < whole.length; turn++) yield whole.slice(at, (at += lengths[turn % lengths.length]));
}

function readAll(bytes, lengths) {
  const reader = new PacketReader();
  const read = [...pieces(bytes, lengths)].map((piece) => reader.push(piece));
  return { packets: read.flatMap(({ packets }) => packets), log: String(Buffer.concat(read.map(({ log }) => log))) };
}

test('packets and log come apart, wherever a packet begins and the stream is cut', () => {
  const packet = fc.record({ type: fc.nat(255), data: fc.uint8Array({ maxLength: 255, size: 'max' }) });
  const log = fc.oneof(fc.string(), fc.constantFrom('IMP', 'IMPROV', 'IMPROV\x02', '[C][improv]: é\r\n'));
  const property = fc.property(fc.array(fc.tuple(log, packet)), sizes, (parts, lengths) => {
    const bytes = parts.flatMap(([text, { type, data }]) => [...Buffer.from(text), ...encodePacket(type, data)]);
    expect(readAll(Uint8Array.from(bytes), lengths)).toEqual({
      packets: parts.map(([, each]) => each),
      log: parts.map(([text]) => `${text}\n`).join(''),
    });
  });
  fc.assert(property, SEEDED);
});

test('a packet with one bit wrong is not taken, and hides none that follows', () => {
  const damaged = encodePacket(PacketType.result, encodeCall(3, ['ESPHome', '2026.10.0']));
  for (let bit = 0; bit < (damaged.length - 1) * 8; bit++) {
    const bytes = Uint8Array.of(...damaged, ...encodePacket(PacketType.state, [2]));
    bytes[bit >> 3] ^= 1 << (bit & 7);
    const reader = new PacketReader();
    expect([...reader.push(bytes).packets, ...reader.skipUnfinished().packets]).toEqual([
      { type: PacketType.state, data: Uint8Array.of(2) },
    ]);
  }
});

test('a call comes back as it was, and other bytes never give more than they hold', () => {
  const texts = fc.array(fc.string({ unit: 'binary', maxLength: 12 }), { maxLength: 5 });
  const property = fc.property(fc.nat(255), texts, fc.uint8Array({ max: 6 }), (command, each, junk) => {
    expect(decodeCall(encodeCall(command, each))).toEqual({ command, texts: each });
    const call = decodeCall(junk);
    if (call) expect(encodeCall(call.command, call.texts)).toEqual(junk.slice(0, 2 + junk[1]));
  });
  fc.assert(property, SEEDED);
  expect(() => encodeCall(1, ['x'.repeat(255)])).toThrow('too long');
});

test('a password is masked in a log that comes in any pieces, and the rest is let through', () => {
  const property = fc.property(fc.stringMatching(/^[a-z é]{8,30}$/), sizes, (word, lengths) => {
    const passwords = new SentPasswords();
    const stream = passwords.stream();
    passwords.add(`x${word}x`);
    const log = `KEY=x${word}x\nAGAIN 'x${word}x'\nx${word}`;
    const shown =
      [
        ...pieces(
          log,
          lengths.map((length) => 1 + (length % 20)),
        ),
      ]
        .map(stream.push)
        .join('') + stream.end();
    expect(shown).toBe("KEY=••••••••\nAGAIN '••••••••'\n••••••••");
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['http://192.168.1.9:80', true, '192.168.1.9'],
  ['HTTPS://pump.local/start', true, 'pump.local'],
  ['https://maker.example/setup?ip=10.0.0.2', true, 'plug.local'],
  ['http://maker.example@10.0.0.2', false, 'plug.local'],
  ['javascript:alert(1)', false, 'plug.local'],
  ['file:///etc/hosts', false, 'plug.local'],
  ['http://', false, 'plug.local'],
])('%s: is a link %s, and the board is at %s', (url, isLink, host) => {
  expect([webAddressIn(url) !== undefined, hostOf({ name: 'plug', urls: [url] })]).toEqual([isLink, host]);
});

test("Improv's own SDK sets up the simulated board, with the bytes that we would send", async () => {
  const board = new SimulatedBoard({ chip: 'ESP32-C3', mac: '02:00:00:ab:cd:ef', improv: true });
  const sent = [];
  let link;
  const port = {
    readable: new ReadableStream({
      start: (input) => (link = board.connect({ onData: (bytes) => input.enqueue(bytes) })),
    }),
    writable: new WritableStream({ write: (bytes) => (sent.push(bytes), link.write(bytes)) }),
  };
  const sdk = new ImprovSerial(port, { log() {}, debug() {}, error: expect.unreachable });
  expect(await sdk.initialize(30_000)).toMatchObject({
    name: 'simulated-abcdef',
    chipFamily: 'ESP32-C3',
    version: '1.0',
  });
  expect(await sdk.scan()).toEqual([
    { name: 'Simulated guests', rssi: -71, secured: false },
    { name: 'Simulated workshop', rssi: -48, secured: true },
  ]);
  await expect(sdk.provision('Bärn', 'wröng password')).rejects.toBe('UNABLE_TO_CONNECT');
  await sdk.provision('Simulated hidden', SIMULATED_PASSWORD);
  expect(sdk.nextUrl).toBe('http://192.0.2.10');
  const ours = [[2], [3], [4], [1, ['Bärn', 'wröng password']], [1, ['Simulated hidden', SIMULATED_PASSWORD]]];
  expect(sent.slice(-5)).toEqual(ours.map((call) => encodePacket(PacketType.command, encodeCall(...call))));
  await expect(sdk.getHostname()).rejects.toBe('UNKNOWN_RPC_COMMAND');
  await sdk.close();
});
