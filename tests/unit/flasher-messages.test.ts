import { ESPLoader } from 'esptool-js';
import { describe, expect, test } from 'vitest';
import { CONNECT_ATTEMPTS } from '@shared/flasher/bootloader';
import { COMPRESSION_LEVEL } from '@shared/flasher/codecs';
import { Command, ROM_BAUD_RATE } from '@shared/flasher/protocol';
import { intoFirmware } from '@shared/flasher/reset';
import { SlipDecoder, slipEncode } from '@shared/flasher/slip';
import { SimulatedBoard } from '@simulator/board/board';
import { boardPort } from '@simulator/board/board-port';
import { sampleImage } from '@simulator/board/sample-image';
import { flashBoard } from '../support/boards';

const INITIALIZE = 'Failed to initialize. Try resetting your device or holding the BOOT button while clicking INSTALL.';
const WRITE = 'Error writing the device. Check that the USB connection and serial port are correctly configured.';
const [MAGIC_REGISTER, SPI_COMMAND_REGISTER] = [0x40001000, 0x3ff42000];

/** Flashes a board whose answers pass through `tamper(answer, request)`, which gives the packets to deliver. */
function flashTampered(tamper) {
  const board = new SimulatedBoard({ chip: 'ESP32' });
  const honest = boardPort('test', board);
  const [requests, answers] = [new SlipDecoder(), new SlipDecoder()];
  let request;
  const port = {
    ...honest,
    async open(baudRate, listener) {
      const onData = (bytes) => {
        for (const answer of answers.push(bytes))
          for (const packet of tamper(Buffer.from(answer), request)) listener.onData(slipEncode(packet));
      };
      const link = await honest.open(baudRate, { ...listener, onData });
      return {
        ...link,
        write(bytes) {
          for (const packet of requests.push(bytes)) request = Buffer.from(packet);
          return link.write(bytes);
        },
      };
    },
  };
  return flashBoard(board, sampleImage('ESP32'), { port, baudRate: ROM_BAUD_RATE });
}

const on = (command, change) => (answer, request) => (request?.[1] === command ? change(answer, request) : [answer]);
const register = (address, value) =>
  on(Command.readReg, (answer, request) => {
    if (request.readUInt32LE(8) === address) answer.writeUInt32LE(value, 4);
    return [answer];
  });
const strayAnswer = (...status) => Buffer.from([1, 0x7f, 2, 0, 0, 0, 0, 0, ...status]);

describe.concurrent('a board that misbehaves is named by its cause', () => {
  test.each([
    [/Unexpected CHIP magic value .*Failed to autodetect chip type/, INITIALIZE, register(MAGIC_REGISTER, 0x1234)],
    [
      /Failed to start stub\. Unexpected response/,
      INITIALIZE,
      on(Command.memEnd, (answer) => [answer.toString() === 'OHAI' ? Buffer.from('NOPE') : answer]),
    ],
    [/unsupported command error/, INITIALIZE, on(Command.memBegin, () => [strayAnswer(1, 5)])],
    [/invalid response/, INITIALIZE, on(Command.memBegin, () => Array(100).fill(strayAnswer(0, 0)))],
    [/SPI command did not complete in time/, INITIALIZE, register(SPI_COMMAND_REGISTER, 1 << 18)],
    [/^Timeout$/, INITIALIZE, on(Command.memBegin, () => [])],
    [/invalid response/, WRITE, on(Command.deflateBegin, () => Array(100).fill(strayAnswer(0, 0)))],
  ])('%s', async (hint, message, tamper) => {
    await expect(flashTampered(tamper)).rejects.toMatchObject({
      code: message === WRITE ? 'write_failed' : 'failed_initialize',
      message,
      hint: expect.stringMatching(hint),
    });
  });
});

// The rest come from esptool-js, so these fail if an upgrade changes them.
const loader = () =>
  new ESPLoader({
    transport: { getInfo: () => '' },
    baudrate: ROM_BAUD_RATE,
    terminal: { clean() {}, write() {}, writeLine() {} },
  });

test('the constants of the flasher', () => {
  expect([ROM_BAUD_RATE, CONNECT_ATTEMPTS, COMPRESSION_LEVEL, intoFirmware({})[0][1]]).toEqual([115_200, 7, 9, 100]);
  expect(loader()).toMatchObject({
    ESP_RAM_BLOCK: 6144,
    FLASH_WRITE_SIZE: 16_384,
    DEFAULT_TIMEOUT: 3000,
    ERASE_REGION_TIMEOUT_PER_MB: 30_000,
    ERASE_WRITE_TIMEOUT_PER_MB: 40_000,
    MD5_TIMEOUT_PER_MB: 8000,
    CHIP_ERASE_TIMEOUT: 120_000,
    MAX_TIMEOUT: 240_000,
  });
});

test("the loader's own refusals", async () => {
  const esp32 = Object.assign(loader(), { chip: { CHIP_NAME: 'ESP32', FLASH_SIZES: { '4MB': 0x20 } }, IS_STUB: true });
  await expect(esp32.runSpiflashCommand(0x9f, new Uint8Array(), 33)).rejects.toThrow('more than 32 bits');
  await expect(esp32.runSpiflashCommand(0x9f, new Uint8Array(65), 0)).rejects.toThrow('more than 64 bytes');
  await expect(esp32.softReset(false)).rejects.toThrow('Soft resetting is currently only supported on ESP8266');
  expect(() => esp32.parseFlashSizeArg('3MB')).toThrow('Flash size 3MB is not supported by this chip type');
});
