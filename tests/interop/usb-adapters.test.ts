import { once } from 'node:events';
import { realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds, MiB } from '../support/boards';
import { peer, run, wirebench } from '../support/peers';
import { pseudoTerminal } from '../support/pseudo-terminal';
import { scratchFolder } from '../support/scratch';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const [DTR, RTS] = [2, 4];
const LINE_NAMES = { 0: 'released', [DTR]: 'boot', [RTS]: 'reset', [DTR | RTS]: 'both' };

let library;
beforeAll(async () => {
  library = join(scratchFolder(), 'usb-adapter.so');
  expect(await run(peer('cc'), ['-shared', '-fPIC', '-Wall', '-o', library, fixture('usb-adapter.c')])).toMatchObject({
    code: 0,
    output: '',
  });
});

async function listening(server, ...address) {
  await once(server.listen(...address), 'listening');
  onTestFinished(() => void server.close());
  return server.address();
}

/** A simulated board behind a pseudo-terminal that has an adapter's lines and USB ids. */
async function rig({ ids, chip = 'ESP32', faults, hasNoBreak, isUsbOtg }) {
  const board = new SimulatedBoard({ chip, faults, flashSize: MiB });
  const seen = { lines: ['both'], printed: '' };
  let link;
  const cable = createServer({ noDelay: true }, (socket) => {
    const onData = (bytes) => {
      seen.printed += Buffer.from(bytes).toString('latin1');
      socket.write(bytes);
    };
    link = board.connect({ onData, onLost: () => socket.destroy() });
    socket.on('data', link.write).on('error', () => {});
  });
  const path = await pseudoTerminal(board, `socket://127.0.0.1:${(await listening(cable, 0, '127.0.0.1')).port}`);
  // Over USB-OTG the board is put into download mode by hand, and a reset by the lines leads back there.
  if (isUsbOtg) board.boot(true, { quiet: true });
  const lines = createServer((socket) =>
    socket.once('data', ([bits]) => {
      if (seen.lines.at(-1) !== LINE_NAMES[bits]) seen.lines.push(LINE_NAMES[bits]);
      if (!isUsbOtg) void link.setLines({ dtr: (bits & DTR) !== 0, rts: (bits & RTS) !== 0 });
      socket.end('.');
    }),
  );
  const folder = scratchFolder();
  const [vendor, product] = ids.split(':');
  const listing = `P: /usb\nN: ttyUSB0\nE: DEVNAME=${realpathSync(path)}\nE: ID_VENDOR_ID=${vendor}\nE: ID_MODEL_ID=${product}\n`;
  writeFileSync(join(folder, 'udevadm'), `#!/bin/sh\necho '${listing}'\n`, { mode: 0o755 });
  const env = {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    LD_PRELOAD: library,
    ADAPTER_TTY: path,
    ADAPTER_IDS: ids,
    ADAPTER_SOCKET: await listening(lines, join(folder, 'lines')),
    ...(hasNoBreak && { ADAPTER_HAS_NO_BREAK: '1' }),
  };
  await run('stty', ['-F', path, 'hupcl']);
  return { board, path, env, seen };
}

const FLASHERS = {
  esptool: (file, { path, env }) =>
    run(peer('python'), [fixture('esptool_on_adapter.py'), '--port', path, 'write-flash', '0', file], { env }),
  wirebench: (file, { path, env }) => wirebench(['flash', file, '--port', path], { env }),
};

/** Flashes a fresh rig, and gives what the board and the adapter saw. */
async function flashedBy(flasher, adapter) {
  const bench = await rig(adapter);
  const image = sampleImage(bench.board.chip, 0x20000);
  const { code, output } = await FLASHERS[flasher](fileWith(image), bench);
  expect(code, output).toBe(0);
  expect(holds(bench.board, image)).toBe(true);
  expect(bench.board.isInDownloadMode, `${flasher} left it in download mode`).toBe(false);
  expect(bench.seen.printed).toContain('Found a bootloader');
  const dropsLinesOnClose = !(await run('stty', ['-F', bench.path, '-a'])).stdout.includes('-hupcl');
  // esptool-js resets an ESP32 once more while it finds out which chip it is.
  const lines = bench.seen.lines.join(' ').replace(/(released both reset boot )\1/, '$1');
  return { lines, dropsLinesOnClose };
}

test.each([
  ['a CH343, which has no break', { ids: '1a86:55d3', hasNoBreak: true }],
  ['a board with no capacitor on EN', { ids: '10c4:ea60', faults: ['no-reset-capacitor'] }],
  ['a CP2102C', { ids: '10c4:ea64', faults: ['no-reset-capacitor'] }],
  ['an S2 on USB-OTG', { ids: '303a:0002', chip: 'ESP32-S2', isUsbOtg: true }],
  ['an S3 on USB-OTG', { ids: '303a:0009', chip: 'ESP32-S3', isUsbOtg: true }],
  ['a P4 on USB-OTG', { ids: '303a:0012', chip: 'ESP32-P4', isUsbOtg: true }],
])('%s is flashed and started, with the lines that esptool sets', async (_name, adapter) => {
  const theirs = await flashedBy('esptool', adapter);
  expect(await flashedBy('wirebench', adapter)).toEqual(theirs);
});
