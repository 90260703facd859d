import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainOpenFailure } from '@core/serial/native-port';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { adapterName, baudRatesFor } from '@shared/flasher/adapters';
import { changedRuns } from '@shared/flasher/changed-sectors';
import { inspectFirmware } from '@shared/flasher/firmware-check';
import { FlashError } from '@shared/flasher/flash-error';
import { parseManifest } from '@shared/flasher/manifest';
import { Telnet } from '@shared/flasher/rfc2217';
import { SlipDecoder, slipEncode } from '@shared/flasher/slip';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';

const seeded = { seed: 5, numRuns: 100 };
const inspect = (bytes, offset = 0) => inspectFirmware([{ name: 'firmware.bin', offset, bytes }]);

test.each(CHIP_FAMILIES)('an %s image is known by its chip, and refused when cut anywhere', (chip) => {
  const image = sampleImage(chip, 0x14000);
  expect(inspect(image)).toEqual({ chip, warnings: [] });
  // An ESP8266 image that ends with its first sector is a whole program.
  const length = fc.integer({ min: chip === 'ESP8266' ? 0x1001 : 1, max: image.length - 1 });
  fc.assert(
    fc.property(length, (end) => void expect(() => inspect(image.subarray(0, end))).toThrow('is truncated')),
    { ...seeded, examples: [[0x1001], [0x1010], [0x7800], [0x8010], [0x9000], [0x10000], [0x10008]] },
  );
});

test.each(CHIP_FAMILIES.filter((chip) => chip !== 'ESP8266'))('an %s app goes at its own offset only', (chip) => {
  expect(() => inspect(sampleApp(chip, 0x20000))).toThrow('app-only');
  expect(inspect(sampleApp(chip, 0x20000), 0x10000).chip).toBe(chip);
});

test.each([
  ['\x7fELF\x01\x01', 'an ELF file'],
  ['PK\x03\x04', 'a ZIP archive'],
  ['<!doctype html><title>Not found</title>', 'text'],
])('a file that starts with %j is named for what it is', (start, what) => {
  expect(() => inspect(Buffer.from(start, 'latin1'))).toThrow(`firmware.bin is ${what}`);
});

test('a damaged image and unknown data get a warning', () => {
  const damaged = sampleImage('ESP32');
  damaged[0x20000] ^= 1;
  expect(inspect(damaged).warnings).toEqual([expect.stringContaining('0x10000 fails its own checksum')]);
  expect(inspect(Buffer.alloc(9000, 1)).warnings).toEqual([expect.stringContaining('no ESP firmware image')]);
});

test('parts may neither overlap nor start inside a sector', () => {
  const part = (name, offset) => ({ name, offset, bytes: Buffer.alloc(0x1800, 1) });
  expect(() => inspectFirmware([part('b', 0x2000), part('a', 0x1000)])).toThrow('a runs into b');
  expect(() => inspectFirmware([part('a', 0x1100)])).toThrow('cannot go at 0x1100');
  expect(() => inspectFirmware([part('a', 2 ** 40)])).toThrow("doesn't fit");
});

test('no damage to the headers gets past the check as anything but a refusal', () => {
  const image = sampleImage('ESP32-C3', 0x11000);
  const place = fc.tuple(fc.constantFrom(0, 0x8000, 0x10000), fc.nat(40)).map(([base, at]) => base + at);
  const damage = fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 6 });
  fc.assert(
    fc.property(damage, (changes) => {
      const bytes = Buffer.from(image);
      for (const [at, value] of changes) bytes[at] = value;
      try {
        return Array.isArray(inspect(bytes).warnings);
      } catch (error) {
        return error instanceof FlashError;
      }
    }),
    seeded,
  );
});

test('the changed runs are exactly the sectors that differ', async () => {
  const md5 = (bytes) => createHash('md5').update(bytes).digest('hex');
  const sectors = fc.array(fc.tuple(fc.constantFrom(0xff, 1, 2), fc.constantFrom(0xff, 0xff, 1)), { maxLength: 70 });
  await fc.assert(
    fc.asyncProperty(sectors, async (pairs) => {
      const [wanted, found] = [0, 1].map((side) =>
        Buffer.concat(pairs.map((pair) => Buffer.alloc(0x1000, pair[side]))),
      );
      const runs = await changedRuns(wanted, md5, async ({ start, end }) => md5(found.subarray(start, end)));
      const covered = pairs.map((_, index) =>
        runs.some(({ start, end }) => start <= index * 0x1000 && index * 0x1000 < end),
      );
      expect(covered).toEqual(pairs.map(([a, b]) => a !== b));
    }),
    { ...seeded, numRuns: 40, size: 'max' },
  );
});

const awkwardBytes = fc.array(fc.constantFrom(0xc0, 0xdb, 0xdc, 0xdd, 0xff, 0xfa, 0xf0, 1), { minLength: 1 });

test('a SLIP packet survives noise before it and any split', () => {
  fc.assert(
    fc.property(awkwardBytes, awkwardBytes, fc.nat(30), (noise, packet, split) => {
      const stream = Uint8Array.of(...noise, ...slipEncode(Uint8Array.from(packet)));
      const decoder = new SlipDecoder();
      const packets = [...decoder.push(stream.subarray(0, split)), ...decoder.push(stream.subarray(split))];
      expect([...packets.at(-1)]).toEqual(packet);
    }),
    seeded,
  );
});

test('telnet carries data and settings a byte at a time', () => {
  fc.assert(
    fc.property(awkwardBytes, awkwardBytes, (data, value) => {
      const heard = { data: [], settings: [] };
      const receiver = new Telnet(() => {}, {
        onData: (bytes) => heard.data.push(...bytes),
        onSetting: (...setting) => heard.settings.push(setting),
      });
      const sender = new Telnet((bytes) => bytes.forEach((byte) => receiver.receive(Uint8Array.of(byte))), {});
      sender.offerOptions();
      sender.sendSetting(1, value);
      sender.sendData(Uint8Array.from(data));
      expect(heard).toEqual({ data, settings: [[1, value]] });
    }),
    seeded,
  );
});

test('a manifest may have a byte order mark and hex offsets, and a bad one names its fault', () => {
  const manifest = (offset) =>
    Buffer.from(
      `\ufeff${JSON.stringify({ name: 'a', builds: [{ chipFamily: 'ESP32', parts: [{ path: 'a', offset }] }] })}`,
    );
  expect(parseManifest(manifest('0x10000'), 'manifest.json').builds[0].parts[0].offset).toBe(0x10000);
  expect(() => parseManifest(manifest(-1), 'manifest.json')).toThrow(
    expect.objectContaining({
      code: 'fetch_manifest_failed',
      hint: expect.stringContaining('builds.0.parts.0.offset'),
    }),
  );
});

test('an adapter has a name and a ladder of rates', () => {
  expect(adapterName({ usbVendorId: 0x1a86, usbProductId: 0x7523 })).toBe('WCH CH340');
  expect(baudRatesFor({ usbVendorId: 0x0403 })).toEqual([2_000_000, 921_600, 460_800, 230_400, 115_200]);
  expect(baudRatesFor({}, 250_000)).toEqual([250_000, 230_400, 115_200]);
});

test.each([
  ['linux', 'Error: Permission denied, cannot open /dev/ttyUSB0', 'dialout'],
  ['linux', 'Error Resource temporarily unavailable Cannot lock port', 'Another program'],
  ['win32', 'Opening COM3: Access denied', 'Another program'],
  ['win32', 'Opening COM3: File not found', 'plugged in'],
])('on %s, "%s" is explained', (platform, cause, hint) => {
  expect(explainOpenFailure('port', new Error(cause), platform).hint).toContain(hint);
});
