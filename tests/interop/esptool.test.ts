import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { bootloaderOffset, IMAGE_KINDS } from '@shared/flasher/esp-image';
import { inspectFirmware } from '@shared/flasher/firmware-check';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds, MiB } from '../support/boards';
import { peer, run, wirebench } from '../support/peers';
import { pseudoTerminal } from '../support/pseudo-terminal';
import { scratchFolder } from '../support/scratch';

const NO_RESET = ['--before', 'no-reset', '--after', 'no-reset-stub'];
const esptool = (...args) => run(peer('esptool'), args);

async function served(options, rfc2217 = false) {
  const board = new SimulatedBoard(options);
  const server = await serveBoard(board, { host: '127.0.0.1', port: 0, rfc2217 });
  onTestFinished(server.close);
  return { board, url: server.url };
}

test.each(CHIP_FAMILIES)(
  'esptool writes to a simulated %s, and reads back what we then wrote over it',
  async (chip) => {
    const { board, url } = await served({ chip });
    const image = sampleImage(chip, 0x20000);
    const { code, output } = await esptool('--port', url, ...NO_RESET, 'write-flash', '0', fileWith(image));
    expect(output).toContain(`Connected to ${chip} `);
    expect(output).toContain(board.mac);
    expect(output).toContain('Hash of data verified');
    expect(output).not.toMatch(/warning|unknown ESP/i);
    expect(code).toBe(0);
    expect(holds(board, image)).toBe(true);

    const second = sampleImage(chip, MiB, 'second');
    const ours = await wirebench(['flash', fileWith(second), '--port', url]);
    expect(ours.stdout).toContain(`${chip} ${board.mac}: Wrote`);
    expect(ours.stderr).toBe('');
    // Over a socket esptool reads slowly, so it reads only the end.
    const copy = join(scratchFolder(), 'copy.bin');
    expect((await esptool('--port', url, ...NO_RESET, 'read-flash', '0xfc000', '0x4000', copy)).code).toBe(0);
    expect(readFileSync(copy).equals(second.subarray(0xfc000))).toBe(true);
  },
);

test('esptool notices one changed bit', async () => {
  const { board, url } = await served({ chip: 'ESP32' });
  const file = fileWith(sampleImage('ESP32'));
  await wirebench(['flash', file, '--port', url]);
  board.memory.bytes[0x20000] ^= 1;
  expect((await esptool('--port', url, ...NO_RESET, 'verify-flash', '0', file)).output).toMatch(/digest mismatch/);
});

test('esptool resets the board into download mode over RFC 2217', async () => {
  const { board, url } = await served({ chip: 'ESP8266' }, true);
  expect((await esptool('--port', url, '--chip', 'esp8266', '--no-stub', 'read-mac')).output).toContain(board.mac);
});

test('esptool reads the same backup as we do', async () => {
  const { board, url } = await served({ chip: 'ESP32-C3', flashSize: MiB });
  board.memory.bytes.set(sampleImage('ESP32-C3'));
  const [theirs, ours] = ['theirs.bin', 'ours.bin'].map((name) => join(scratchFolder(), name));
  expect((await esptool('--port', url, ...NO_RESET, 'read-flash', '0', '0x10000', theirs)).code).toBe(0);
  expect((await wirebench(['read-flash', ours, '--port', url])).code).toBe(0);
  expect(readFileSync(theirs).equals(readFileSync(ours).subarray(0, 0x10000))).toBe(true);
  expect(readFileSync(ours).equals(board.memory.bytes)).toBe(true);
});

test('esptool finds our sample application well-formed', async () => {
  const { output } = await esptool('image-info', fileWith(sampleApp('ESP32-S3', 0x8000)));
  expect(output).toContain('ESP32-S3');
  expect(output).toMatch(/Checksum: \S+ \(valid\)\s+Validation hash: \S+ \(valid\)/);
});

test('each chip that esptool knows has our id and bootloader offset, and its image is told from the others', async () => {
  const script = `import json; from esptool.targets import CHIP_DEFS
print(json.dumps([[c.CHIP_NAME, c.IMAGE_CHIP_ID, c.BOOTLOADER_FLASH_OFFSET] for n, c in CHIP_DEFS.items() if n != 'esp8266']))`;
  const known = JSON.parse((await run(peer('python'), ['-c', script])).stdout);
  expect(known.length).toBeGreaterThan(10);
  for (const [chip, id, offset] of known) {
    expect([chip, IMAGE_KINDS[chip].id, bootloaderOffset(chip)]).toEqual([chip, id, offset]);
    const parts = [{ name: 'factory.bin', offset: 0, bytes: sampleImage(chip) }];
    expect(inspectFirmware(parts)).toEqual({ chip, warnings: [] });
  }
});

test('serialport flashes through a pseudo-terminal, twice in a row', async () => {
  const { board, url } = await served({ chip: 'ESP32' });
  const terminal = await pseudoTerminal(board, url);

  for (const seed of ['first', 'second']) {
    const image = sampleImage('ESP32', MiB, seed);
    const { code, output } = await wirebench(['flash', fileWith(image), '--port', terminal, '--before', 'no-reset']);
    expect(output).toContain('Verified by MD5. Reset the board to start it.');
    expect(code).toBe(0);
    expect(holds(board, image)).toBe(true);
  }
});

test('a pseudo-terminal that vanishes in mid-write ends the flash', async () => {
  const { board, url } = await served({ chip: 'ESP32', faults: ['unplug'] });
  const terminal = await pseudoTerminal(board, url);
  const { code, output } = await wirebench(['flash', fileWith(sampleImage('ESP32')), '--port', terminal]);
  expect(output).toContain('The board was unplugged');
  expect(code).toBe(1);
});

test("our RFC 2217 client flashes through pyserial's server", async () => {
  const { board, url } = await served({ chip: 'ESP32' });
  const bridge = spawn(peer('python'), [join(import.meta.dirname, 'fixtures/rfc2217_bridge.py'), url]);
  onTestFinished(() => void bridge.kill());
  let said = '';
  bridge.stdout.on('data', (text) => (said += text));
  await once(bridge.stdout, 'data');
  const image = sampleImage('ESP32');
  const { code } = await wirebench(['flash', fileWith(image), '--port', `rfc2217://127.0.0.1:${said.trim()}`]);
  expect(code).toBe(0);
  expect(holds(board, image)).toBe(true);
  await expect.poll(() => said).toContain('baud rates [9600, 115200, 921600] lines [');
  expect(said).toContain('(True, False)');
});
