import { chips, isEsp8266, type ChipFamily } from '@shared/definitions/chips';
import { Command, joinBytes, ROM_REPEATS, words, xorChecksum } from '@shared/flasher/protocol';
import type { BoardFault } from '@shared/flasher/board-faults';
import { FlashWrite, type FlashMemory } from './flash-memory';
import { Registers } from './registers';

/** The board as its loader sees it. */
export interface LoaderHost {
  chip: ChipFamily;
  macBytes: Uint8Array;
  memory: FlashMemory;
  faults: ReadonlySet<BoardFault>;
  sendPacket(packet: Uint8Array): Promise<void>;
  setBaudRate(baudRate: number): void;
  runFirmware(): void;
  onWritten(bytes: number): void;
}

const Failure = {
  unknownToRom: 0x05,
  badLength: 0xc0,
  badChecksum: 0xc1,
  badRange: 0xc4,
  notWriting: 0xc6,
  badDeflate: 0xc7,
  unknownToStub: 0xff,
};
const ROM_SYNC_VALUE = 0x20120707;
const HEADER = 8;
const DATA_HEADER = 16;

interface Request {
  command: number;
  checksum: number;
  body: Uint8Array;
  word(index: number): number;
}

/** Download mode: the ROM's loader and, once a flasher has uploaded and started one, the stub's. */
export class Loader {
  private isStub = false;
  private write?: FlashWrite;
  private readonly registers: Registers;

  constructor(private readonly host: LoaderHost) {
    const { chip, macBytes, faults, memory } = host;
    this.registers = new Registers(chips[chip], macBytes, faults.has('encrypted'), memory.size);
  }

  async receive(packet: Uint8Array): Promise<void> {
    // Shorter packets are noise, or the acknowledgements of a read.
    if (packet.length < HEADER || packet[0] !== 0) return;
    const view = Buffer.from(packet.buffer, packet.byteOffset, packet.length);
    const body = view.subarray(HEADER);
    const word = (index: number) => (body.length >= index * 4 + 4 ? body.readUInt32LE(index * 4) : 0);
    const request = { command: view[1]!, checksum: view.readUInt32LE(4), body, word };
    if (view.readUInt16LE(2) !== body.length) return this.answer(request, { failure: Failure.badLength });
    return this.execute(request);
  }

  private async execute(request: Request): Promise<void> {
    const { host } = this;
    const { word } = request;
    switch (request.command) {
      case Command.sync:
        for (let count = 0; count < ROM_REPEATS; count++)
          await this.answer(request, { value: this.isStub ? 0 : ROM_SYNC_VALUE });
        return;
      case Command.readReg:
        return this.answer(request, { value: this.registers.read(word(0)) });
      case Command.writeReg:
        this.registers.write(word(0), word(1), word(2));
        await this.answer(request);
        if (this.registers.isWatchdogSet) host.runFirmware();
        return;
      case Command.memBegin:
      case Command.spiAttach:
      case Command.spiSetParams:
        return this.answer(request);
      case Command.memData:
        return this.answer(request, { failure: damageOf(request) });
      case Command.memEnd:
        await this.answer(request);
        this.isStub = true;
        return host.sendPacket(Buffer.from('OHAI'));
      case Command.changeBaudRate:
        if (word(0) < 300) return this.answer(request, { failure: Failure.badLength });
        await this.answer(request);
        return host.setBaudRate(word(0));
      case Command.flashBegin:
      case Command.deflateBegin:
        if (!host.memory.holds(word(3), word(0))) return this.answer(request, { failure: Failure.badRange });
        this.write = new FlashWrite(host.memory, word(3), word(0), request.command === Command.deflateBegin);
        return this.answer(request);
      case Command.flashData:
      case Command.deflateData:
        return this.answer(request, { failure: damageOf(request) || (await this.writeBlock(request)) });
      case Command.flashEnd:
      case Command.deflateEnd:
        if (this.write && host.faults.has('corrupt-write')) host.memory.bytes[this.write.offset]! ^= 1;
        this.write = undefined;
        await this.answer(request);
        return word(0) === 0 ? host.runFirmware() : undefined;
      case Command.flashMd5: {
        if (!host.memory.holds(word(0), word(1))) return this.answer(request, { failure: Failure.badRange });
        const digest = host.memory.md5(word(0), word(1));
        return this.answer(request, { data: this.isStub ? digest : Buffer.from(digest.toString('hex')) });
      }
      case Command.securityInfo:
        return this.answerSecurityInfo(request);
      default:
        return this.isStub ? this.executeInStub(request) : this.refuse(request);
    }
  }

  private async executeInStub(request: Request): Promise<void> {
    const { memory } = this.host;
    const [offset, length, packetSize] = [request.word(0), request.word(1), request.word(2)];
    switch (request.command) {
      case Command.eraseFlash:
        memory.erase(0, memory.size);
        return this.answer(request);
      case Command.eraseRegion:
        if (!memory.holds(offset, length)) return this.answer(request, { failure: Failure.badRange });
        memory.erase(offset, length);
        return this.answer(request);
      case Command.readFlash:
        if (!memory.holds(offset, length) || !packetSize) return this.answer(request, { failure: Failure.badRange });
        await this.answer(request);
        for (let at = offset; at < offset + length; at += packetSize) {
          await this.host.sendPacket(memory.bytes.subarray(at, Math.min(at + packetSize, offset + length)));
        }
        return this.host.sendPacket(memory.md5(offset, length));
      case Command.runUserCode:
        return this.host.runFirmware();
      default:
        return this.refuse(request);
    }
  }

  private async writeBlock({ body }: Request): Promise<number> {
    const { write } = this;
    if (!write) return Failure.notWriting;
    if (!(await write.add(body.subarray(DATA_HEADER)))) return Failure.badDeflate;
    this.host.onWritten(write.written);
    return 0;
  }

  private answerSecurityInfo(request: Request): Promise<void> {
    const { chip, faults } = this.host;
    const form = chips[chip].rom.securityInfo;
    if (!form) return this.refuse(request);
    const short = words(0, faults.has('encrypted') ? 1 : 0, 0);
    return this.answer(request, {
      data: form === 'short' ? short : joinBytes([short, words(chips[chip].image.id!, 0)]),
    });
  }

  /** The ROM says so several times, and not under the command's own number, which is how flashers tell an old chip. */
  private async refuse(request: Request): Promise<void> {
    if (this.isStub) return this.answer(request, { failure: Failure.unknownToStub });
    for (let count = 0; count < ROM_REPEATS; count++)
      await this.answer({ ...request, command: Command.sync }, { failure: Failure.unknownToRom });
  }

  private answer({ command }: Request, { value = 0, data, failure = 0 }: Answer = {}): Promise<void> {
    const status = new Uint8Array(this.isStub || isEsp8266(chips[this.host.chip]) ? 2 : 4);
    status.set([failure ? 1 : 0, failure]);
    const body = data ? joinBytes([data, status]) : status;
    return this.host.sendPacket(joinBytes([Uint8Array.of(1, command, body.length, 0), words(value), body]));
  }
}

interface Answer {
  value?: number;
  data?: Uint8Array;
  failure?: number;
}

const damageOf = ({ body, checksum }: Request) =>
  xorChecksum(body.subarray(DATA_HEADER)) === checksum ? 0 : Failure.badChecksum;
