import { createCipheriv, createHash } from 'node:crypto';
import type { ChipFamily } from '@shared/definitions/chips';
import {
  APP_DESCRIPTOR_MAGIC,
  bootloaderOffset,
  IMAGE_KINDS,
  IMAGE_MAGIC,
  PARTITION_MAGIC,
  PARTITION_TABLE_OFFSET,
} from '@shared/flasher/esp-image';
import { ERASED, words, xorChecksum } from '@shared/flasher/protocol';

const APP_OFFSET = 0x10000;

/** Repeatable bytes that deflate to about 70%, as machine code does. */
function filler(length: number, seed: string): Buffer {
  const key = createHash('md5').update(seed).digest();
  const bytes = createCipheriv('aes-128-ctr', key, key).update(Buffer.alloc(length));
  for (let index = 0; index < length; index++) bytes[index] = (bytes[index]! % 44) * 3;
  return bytes;
}

/** A well-formed image of exactly `size` bytes, a multiple of 16, with one segment of filler. */
function image(chip: ChipFamily, size: number, seed: string, isApp: boolean): Buffer {
  const is8266 = chip === 'ESP8266';
  const headerLength = is8266 ? 8 : 24;
  const digestLength = is8266 ? 0 : 32;
  const segment = filler(size - headerLength - 8 - 16 - digestLength, seed);
  const entry = is8266 ? 0x40100000 : 0x40080000;
  const bytes = Buffer.alloc(size);
  bytes.set([IMAGE_MAGIC, 1, 2, 0x20, ...words(entry)]);
  if (!is8266) {
    bytes[8] = 0xee;
    bytes.writeUInt16LE(IMAGE_KINDS[chip]!.id!, 12);
    bytes.writeUInt16LE(0xffff, 17);
    bytes[23] = 1;
    if (isApp) segment.fill(0, 0, 256).writeUInt32LE(APP_DESCRIPTOR_MAGIC);
  }
  bytes.set(words(entry, segment.length), headerLength);
  bytes.set(segment, headerLength + 8);
  const signed = bytes.subarray(0, size - digestLength);
  signed[signed.length - 1] = xorChecksum(segment);
  if (!is8266) bytes.set(createHash('sha256').update(signed).digest(), signed.length);
  return bytes;
}

export const sampleApp = (chip: ChipFamily, size: number, seed = '') => image(chip, size, seed, true);

/** Laid out like a factory image, but with filler for code: it is for simulated boards, and starts on no real one. */
export function sampleImage(chip: ChipFamily, size = 256 * 1024, seed = ''): Buffer {
  const flash = Buffer.alloc(size, ERASED);
  const appOffset = chip === 'ESP8266' ? 0x1000 : APP_OFFSET;
  flash.set(image(chip, chip === 'ESP8266' ? 0xc00 : 0x6000, 'bootloader', false), bootloaderOffset(chip));
  flash.set(sampleApp(chip, size - appOffset, seed), appOffset);
  if (chip !== 'ESP8266') {
    const entry = Buffer.alloc(32);
    entry.set(words(PARTITION_MAGIC, APP_OFFSET, 0x1c0000));
    entry.write('factory', 12);
    flash.set(entry, PARTITION_TABLE_OFFSET);
  }
  return flash;
}
