import { ESPLoader, type FlashSizeValues } from 'esptool-js';
import { CHIP_FAMILIES, chips, isSupportedChip, type ChipFamily } from '../definitions/chips';
import { isUsbJtag } from './adapters';
import {
  clearForcedDownload,
  finishConnecting,
  mendSpiRegisters,
  protectionOf,
  restartByWatchdog,
  stopWatchdogs,
} from './chip-quirks';
import { refusal } from './flash-error';
import type { PacketTransport } from './packet-transport';
import { Command, joinBytes, ROM_BAUD_RATE, SECTOR_SIZE, words, xorChecksum } from './protocol';
import { pause } from '../waiting';

export const CONNECT_ATTEMPTS = 7;
const PROBE_TIMEOUT = 300;
const READ_PACKETS_IN_FLIGHT = 64;

export interface BoardIdentity {
  chip: ChipFamily;
  mac: string;
  flashSize: number;
}

export interface ConnectOptions {
  /** With `no-reset` the board must already be in download mode. */
  before?: 'default-reset' | 'no-reset';
  connectAttempts?: number;
}

const silence = { clean() {}, write() {}, writeLine() {} };

/** A conversation with a board's bootloader. esptool-js connects and loads the stub; writing and resets are ours. */
export class Bootloader {
  /** Known once connected, and only for a chip whose images depend on it. */
  revision?: number;
  private readonly loader: ESPLoader;

  constructor(private readonly transport: PacketTransport) {
    this.loader = new ESPLoader({ transport, baudrate: ROM_BAUD_RATE, terminal: silence });
    this.loader.constructResetSequence = (mode) =>
      mode === 'no_reset' ? [] : transport.resetsIntoBootloader().map((reset) => ({ transport, reset }));
  }

  async connect({ before, connectAttempts = CONNECT_ATTEMPTS }: ConnectOptions): Promise<BoardIdentity> {
    const { loader } = this;
    await loader.connect(before === 'no-reset' ? 'no_reset' : 'default_reset', connectAttempts);
    const chip = loader.chip.CHIP_NAME;
    if (!isSupportedChip(chip)) {
      throw refusal(`Chip ${chip} is not supported`, `Supported chips: ${CHIP_FAMILIES.join(', ')}.`);
    }
    const protection = await protectionOf(loader, chips[chip]);
    if (protection) {
      throw refusal(`This board has ${protection} turned on.`, 'A plain image would leave it unable to start.');
    }
    mendSpiRegisters(loader, chips[chip]);
    if (isUsbJtag(this.transport.port.info)) await stopWatchdogs(loader, chips[chip]);
    const mac = await loader.chip.readMac(loader);
    if (chips[chip].image.isForRevision) this.revision = await loader.chip.getChipRevision?.(loader);
    await finishConnecting(loader, chips[chip]);
    await loader.runStub();
    const size = await loader.detectFlashSize();
    if (!size) throw new Error('The flash chip does not answer. Disconnect anything wired to its pins.');
    return { chip, mac, flashSize: loader.flashSizeBytes(size as FlashSizeValues) };
  }

  /** Fails when the board cannot be heard at the new rate. */
  async changeBaudRate(baudRate: number): Promise<void> {
    const { loader, transport } = this;
    if (baudRate === transport.baudrate) return;
    await loader.command(Command.changeBaudRate, words(baudRate, transport.baudrate), 0, true, PROBE_TIMEOUT * 3);
    await transport.changeBaudrate(baudRate);
    await pause(50);
    // Not the usual magic word: on a P4 that address is flash, which the stub has not mapped.
    const probe = () => loader.readReg(chips[loader.chip.CHIP_NAME as ChipFamily].rom.mac, PROBE_TIMEOUT);
    await probe().catch(probe);
  }

  /** A board that cannot be reset stays in the stub, and the next connection must find it at the usual rate. */
  async returnToRomBaudRate(): Promise<void> {
    const { baudrate } = this.transport;
    if (baudrate === ROM_BAUD_RATE) return;
    await this.loader.command(Command.changeBaudRate, words(ROM_BAUD_RATE, baudrate), 0, true, PROBE_TIMEOUT);
  }

  md5(offset: number, length: number): Promise<string> {
    return this.loader.flashMd5sum(offset, length);
  }

  async eraseAll(): Promise<void> {
    await this.loader.eraseFlash();
  }

  async write(offset: number, length: number, deflated: Uint8Array, onSent: (share: number) => void): Promise<void> {
    const { loader } = this;
    const timeout = Math.min(loader.timeoutPerMb(loader.ERASE_WRITE_TIMEOUT_PER_MB, length), loader.MAX_TIMEOUT);
    const blocks = await loader.flashDeflBegin(length, deflated.length, offset);
    for (let index = 0; index < blocks; index++) {
      const block = deflated.subarray(index * loader.FLASH_WRITE_SIZE, (index + 1) * loader.FLASH_WRITE_SIZE);
      const packet = joinBytes([words(block.length, index, 0, 0), block]);
      // Sent once only: if just the answer was lost, a second copy would corrupt the board's inflate stream.
      await loader.checkCommand('write to flash', Command.deflateData, packet, xorChecksum(block), 0, timeout);
      onSent((index + 1) / blocks);
    }
    await loader.flashDeflFinish(false, timeout);
  }

  /** The bytes, and the MD5 that the board made of them. */
  async read(offset: number, length: number): Promise<{ bytes: Uint8Array; md5: string }> {
    const { loader, transport } = this;
    const request = words(offset, length, SECTOR_SIZE, READ_PACKETS_IN_FLIGHT);
    await loader.checkCommand('read flash', Command.readFlash, request);
    const bytes = new Uint8Array(length);
    for (let received = 0; received < length;) {
      const packet = await transport.read(loader.DEFAULT_TIMEOUT);
      if (packet.length !== Math.min(SECTOR_SIZE, length - received)) throw new Error('Bytes were lost on the line.');
      bytes.set(packet, received);
      received += packet.length;
      await transport.write(words(received));
    }
    return { bytes, md5: loader.toHex(await transport.read(loader.DEFAULT_TIMEOUT)) };
  }

  async startFirmware(chip: ChipFamily): Promise<void> {
    await clearForcedDownload(this.loader, chips[chip]);
    if (!(await restartByWatchdog(this.loader, chips[chip]))) await this.transport.resetIntoFirmware();
  }
}
