/** Espressif's serial bootloader protocol, as far as the flasher and the simulated board share it. */
export const Command = {
  flashBegin: 0x02,
  flashData: 0x03,
  flashEnd: 0x04,
  memBegin: 0x05,
  memEnd: 0x06,
  memData: 0x07,
  sync: 0x08,
  writeReg: 0x09,
  readReg: 0x0a,
  spiSetParams: 0x0b,
  spiAttach: 0x0d,
  changeBaudRate: 0x0f,
  deflateBegin: 0x10,
  deflateData: 0x11,
  deflateEnd: 0x12,
  flashMd5: 0x13,
  securityInfo: 0x14,
  eraseFlash: 0xd0,
  eraseRegion: 0xd1,
  readFlash: 0xd2,
  runUserCode: 0xd3,
} as const;

export const ROM_BAUD_RATE = 115_200;
/** How many times the ROM answers a sync, and a command that it does not know. */
export const ROM_REPEATS = 8;
/** The smallest part of the flash that can be erased. */
export const SECTOR_SIZE = 0x1000;
export const ERASED = 0xff;
/** The most that the protocol's 24-bit flash addresses and their extension reach on the supported chips. */
export const MAX_FLASH_SIZE = 32 * 1024 * 1024;

/** 32-bit little-endian words, of which most commands consist. */
export function words(...values: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(values.length * 4));
  values.forEach((value, index) => view.setUint32(index * 4, value, true));
  return new Uint8Array(view.buffer);
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((total, piece) => total + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

/** The checksum of data packets and of image segments. */
export function xorChecksum(bytes: Uint8Array, seed = 0xef): number {
  let sum = seed;
  for (let index = 0; index < bytes.length; index++) sum ^= bytes[index]!;
  return sum;
}

export const hexAddress = (address: number) => `0x${address.toString(16)}`;

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KB` : `${Number((bytes / 1024 / 1024).toFixed(2))} MB`;
}
