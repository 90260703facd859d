import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { FlashError } from '@shared/flasher/flash-error';
import { SimulatedBoard } from '@simulator/board/board';
import { boardPort } from '@simulator/board/board-port';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';
import { flashBoard, holds, MiB } from '../support/boards';

const image = sampleImage('ESP32');
const esp32 = (options = {}) => new SimulatedBoard({ chip: 'ESP32', ...options });
const failure = (flashing) =>
  flashing.then(
    () => expect.unreachable(),
    (error) => error,
  );
const isBlank = (board) => holds(board, Buffer.alloc(board.memory.size, 0xff));

describe.concurrent('a flash', () => {
  test.each(CHIP_FAMILIES)('resets, writes, verifies and restarts an %s', async (chip) => {
    const board = new SimulatedBoard({ chip });
    const states = new Set();
    const result = await flashBoard(board, sampleImage(chip), { onProgress: ({ state }) => states.add(state) });
    expect(result).toMatchObject({
      board: { chip, mac: board.mac, flashSize: 4 * MiB },
      restarted: true,
      warnings: [],
    });
    expect([...states]).toEqual(['initializing', 'preparing', 'writing', 'finished']);
    expect(holds(board, sampleImage(chip))).toBe(true);
    expect(board).toMatchObject({ isInDownloadMode: false, isConnected: false });
  });

  test.each(['ESP32', 'ESP8266'])(
    'resets an %s only once before writing, though its answers trickle in',
    async (chip) => {
      const board = new SimulatedBoard({ chip });
      const cable = boardPort('test', board);
      let [arrived, downloadStarts] = [Promise.resolve(), 0];
      function open(baudRate, listener) {
        function onData(bytes) {
          if (Buffer.from(bytes).includes('waiting for download')) downloadStarts++;
          arrived = arrived.then(() => sleep(8)).then(() => listener.onData(bytes));
        }
        return cable.open(baudRate, { ...listener, onData });
      }
      await flashBoard(board, sampleImage(chip), { port: { ...cable, open } });
      expect([downloadStarts, holds(board, sampleImage(chip))]).toEqual([1, true]);
    },
  );

  test.each([
    ['ESP32-C3', 0x1001],
    ['ESP32-S3', 0x1001],
    ['ESP32-S2', 0x0002],
    ['ESP32-C6', 0x1001],
    ['ESP32-H2', 0x1001],
    ['ESP32-P4', 0x1001],
  ])('keeps the rate of an %s on native USB', async (chip, usbProductId) => {
    const board = new SimulatedBoard({ chip });
    board.boot(true);
    const port = { ...boardPort('test', board), info: { path: 'usb', usbVendorId: 0x303a, usbProductId } };
    expect((await flashBoard(board, sampleImage(chip), { port, before: 'no-reset' })).baudRate).toBe(115_200);
    expect(holds(board, sampleImage(chip))).toBe(true);
  });

  test.each([
    [100, 199, 'firmware.bin is for an ESP32-P4 of revision v1.0 to v1.99, and this one is v3.1.'],
    [302, 0xffff, 'of revision v3.2 and later'],
    [300, 399, undefined],
  ])('a P4 takes an image for revisions %i to %i only if it is one of them', async (first, last, refusal) => {
    const board = new SimulatedBoard({ chip: 'ESP32-P4' });
    const built = sampleImage('ESP32-P4');
    built.writeUInt16LE(first, 0x2000 + 15);
    built.writeUInt16LE(last, 0x2000 + 17);
    const flashing = flashBoard(board, built);
    await (refusal ? expect(flashing).rejects.toThrow(refusal) : flashing);
    expect(holds(board, built)).toBe(!refusal);
  });

  test('writes only the sectors that differ', async () => {
    const board = esp32();
    board.memory.bytes.set(image);
    for (const sector of [0x11, 0x12, 0x3f]) board.memory.bytes[sector * 0x1000 + 5] ^= 0xff;
    expect((await flashBoard(board, image)).bytesWritten).toBe(3 * 0x1000);
    expect(holds(board, image)).toBe(true);
    expect((await flashBoard(board, image)).bytesWritten).toBe(0);
  });

  test('writes all of other firmware, though it samples it, and keeps to sectors again where the two agree', async () => {
    const [board, wanted] = [esp32(), sampleImage('ESP32', MiB)];
    board.memory.bytes.set(wanted);
    const agreed = new Set([0x52, 0x69, 0x6a]);
    for (let sector = 0x20; sector < 0x70; sector++) if (!agreed.has(sector)) board.memory.bytes[sector * 0x1000] ^= 1;
    // 0x52 is not sampled and is written needlessly; 0x69 is, so its group is looked at sector by sector.
    expect((await flashBoard(board, wanted)).bytesWritten).toBe((0x50 - 2) * 0x1000);
    expect(holds(board, wanted)).toBe(true);
  });

  test('keeps what lies beyond the image, unless asked to erase it', async () => {
    const board = esp32();
    board.memory.bytes[2 * MiB] = 7;
    await flashBoard(board, image);
    expect(board.memory.bytes[2 * MiB]).toBe(7);
    const states = new Set();
    await flashBoard(board, image, { eraseAll: true, onProgress: ({ state }) => states.add(state) });
    expect(board.memory.bytes[2 * MiB]).toBe(0xff);
    expect(states).toContain('erasing');
    expect(holds(board, image)).toBe(true);
  });

  test('keeps what lies between parts, and takes a length that is no multiple of four', async () => {
    const board = esp32();
    board.memory.bytes[0x9000] = 7;
    const parts = [
      { name: 'bootloader.bin', offset: 0x1000, bytes: image.subarray(0x1000, 0x7000) },
      { name: 'partitions.bin', offset: 0x8000, bytes: image.subarray(0x8000, 0x8041) },
      { name: 'app.bin', offset: 0x10000, bytes: image.subarray(0x10000) },
    ];
    expect((await flashBoard(board, null, { partsFor: async () => parts })).warnings).toEqual([]);
    expect(parts.every(({ bytes, offset }) => holds(board, bytes, offset))).toBe(true);
    expect(board.memory.bytes[0x9000]).toBe(7);
  });

  test('hands over a backup before it changes anything', async () => {
    const board = esp32({ flashSize: MiB });
    board.memory.bytes.set(sampleImage('ESP32', 0x20000, 'old'));
    const before = Buffer.from(board.memory.bytes);
    let backup;
    await flashBoard(board, image, { eraseAll: true, saveBackup: async (bytes) => (backup = bytes) });
    expect(before.equals(backup)).toBe(true);
  });
});

describe.concurrent('before a byte is written, it refuses', () => {
  test.each([
    ['the wrong chip', {}, sampleImage('ESP32-C3'), 'Your ESP32 board is not supported.'],
    ['an image too large', { flashSize: MiB }, sampleImage('ESP32', MiB + 16), "doesn't fit in the available flash"],
    ['a truncated file', {}, image.subarray(0, image.length - 1), 'is truncated'],
    ['an empty file', {}, Buffer.alloc(0), 'is empty'],
    ['an app-only image', {}, sampleApp('ESP32', 0x20000), 'app-only'],
    ['an encrypted ESP32', { faults: ['encrypted'] }, image, 'flash encryption'],
    ['an encrypted S2', { chip: 'ESP32-S2', faults: ['encrypted'] }, sampleImage('ESP32-S2'), 'flash encryption'],
  ])('%s', async (_, options, bytes, message) => {
    const board = esp32(options);
    const error = await failure(flashBoard(board, bytes, { eraseAll: true }));
    expect(error.code).toBe('not_supported');
    expect(error.message).toContain(message);
    expect(isBlank(board)).toBe(true);
    expect(board.isConnected).toBe(false);
  });

  test('a board that is not approved, which goes back to its own firmware', async () => {
    const board = esp32();
    const approve = () => Promise.reject(new FlashError('cancelled', 'No'));
    expect((await failure(flashBoard(board, image, { approve }))).code).toBe('cancelled');
    expect(isBlank(board)).toBe(true);
    expect(board.isInDownloadMode).toBe(false);
  });
});

describe.concurrent('faults', () => {
  test.each([
    ['noise', 460_800],
    ['slow-adapter', 230_400],
  ])('%s makes it step down to %i baud', async (fault, baudRate) => {
    const board = esp32({ faults: [fault] });
    expect((await flashBoard(board, image)).baudRate).toBe(baudRate);
    expect(holds(board, image)).toBe(true);
  });

  test('a corrupt write never counts as done', async () => {
    const error = await failure(flashBoard(esp32({ faults: ['corrupt-write'] }), image));
    expect(error).toMatchObject({ code: 'write_failed', message: 'MD5 of file does not match data in flash!' });
  });

  test('a write that is corrupt once is mended', async () => {
    const board = esp32({ faults: ['corrupt-write'] });
    const onProgress = ({ message }) => message.startsWith('Trying again') && board.faults.clear();
    await flashBoard(board, image, { onProgress });
    expect(holds(board, image)).toBe(true);
  });

  test('a board that never enters download mode gets the BOOT hint', async () => {
    const error = await failure(flashBoard(esp32({ faults: ['no-download-mode'] }), image, { connectAttempts: 1 }));
    expect(error).toMatchObject({ code: 'failed_initialize', hint: 'Failed to connect with the device' });
    expect(error.message).toContain('holding the BOOT button');
  });

  test('an unplug frees the port, and a retry goes on from there', async () => {
    const board = esp32({ faults: ['unplug'] });
    const error = await failure(flashBoard(board, image));
    expect(error).toMatchObject({ code: 'write_failed', hint: expect.stringContaining('unplugged') });
    const retry = await flashBoard(board, image);
    expect(retry.bytesWritten).toBeLessThan(image.length - 0x10000);
    expect(holds(board, image)).toBe(true);
  });

  test('an unplug ends a flash that waits for an answer from the user', async () => {
    const board = esp32();
    const approve = () => new Promise(() => board.unplug());
    expect((await failure(flashBoard(board, image, { approve }))).hint).toContain('unplugged');
  });

  test.each([
    ['initializing', 'Nothing was written'],
    ['preparing', 'Nothing was written'],
    ['writing', 'only partly written'],
  ])('a cancel while %s frees the port, and a retry works', async (when, hint) => {
    const board = esp32();
    const cancel = new AbortController();
    const onProgress = ({ state, percent = 1 }) => state === when && percent > 0 && cancel.abort();
    const error = await failure(flashBoard(board, image, { signal: cancel.signal, onProgress }));
    expect(error).toMatchObject({ code: 'cancelled', hint: expect.stringContaining(hint) });
    expect(board.isConnected).toBe(false);
    await flashBoard(board, image);
    expect(holds(board, image)).toBe(true);
  });

  test('a cancel does not wait for a port that has stopped taking bytes', async () => {
    const cancel = new AbortController();
    let closed = false;
    const link = { write: () => new Promise(() => cancel.abort()), close: async () => (closed = true) };
    const port = { info: { path: 'stuck' }, open: async () => link };
    expect((await failure(flashBoard(null, image, { port, signal: cancel.signal }))).code).toBe('cancelled');
    expect(closed).toBe(true);
  });

  test('a port that has gone by the retry was unplugged, though only silence told of it', async () => {
    const first = boardPort('test', esp32({ faults: ['noise'] }));
    const opens = [first.open, () => Promise.reject(new FlashError('failed_initialize', 'There is no such port.'))];
    const port = { info: first.info, open: (...args) => opens.shift()(...args) };
    const error = await failure(flashBoard(null, image, { port }));
    expect(error).toMatchObject({ code: 'write_failed', hint: expect.stringContaining('unplugged') });
    expect(error.hint).toContain('There is no such port.');
  });

  test('a board swapped in during a retry is left alone', async () => {
    const boards = [esp32({ faults: ['noise'] }), esp32()];
    const ports = boards.map((board) => boardPort('test', board));
    const port = { info: ports[0].info, open: (...args) => ports.shift().open(...args) };
    expect((await failure(flashBoard(null, image, { port }))).hint).toBe('Another board is now on this port.');
    expect(isBlank(boards[1])).toBe(true);
  });
});
