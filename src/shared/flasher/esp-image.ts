import { chips, type Chip } from '../definitions/chips';
import { xorChecksum } from './protocol';

export const IMAGE_MAGIC = 0xe9;
export const HEADER_LENGTH = 24;
export const APP_DESCRIPTOR_MAGIC = 0xabcd5432;
export const ANY_REVISION = 0xffff;
export const PARTITION_MAGIC = 0x50aa;
export const PARTITION_TABLE_OFFSET = 0x8000;

/** Images for chips that are not in the table are known too, so that a refusal can name the chip. */
export const IMAGE_KINDS: Record<string, Chip['image']> = {
  'ESP32-H21': { id: 25, bootloaderAt: 0 },
  'ESP32-H4': { id: 28, bootloaderAt: 0x2000 },
  'ESP32-E22': { id: 31, bootloaderAt: 0 },
  'ESP32-S31': { id: 32, bootloaderAt: 0x2000 },
  ...Object.fromEntries(Object.values(chips).map(({ family, image }) => [family, image])),
};

export const bootloaderOffset = (chip: string) => IMAGE_KINDS[chip]?.bootloaderAt ?? 0;
export const BOOTLOADER_PLACES = [...new Set(Object.keys(IMAGE_KINDS).map(bootloaderOffset))].sort((a, b) => a - b);

/** A bootloader or an application. */
export interface EspImage {
  chip: string;
  isApp: boolean;
  /** The first and the last revision of the chip that it runs on, as 301 for v3.1. */
  revisions: [number, number];
  truncated: boolean;
  checksumMatches: boolean;
  /** Where each one's data starts and ends. */
  segments: [number, number][];
  checksumAt: number;
  /** With the SHA-256 after the checksum, if it has one. */
  length: number;
}

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
const isEsp8266Entry = (address: number) => address >= 0x40100000 && address < 0x40110000;

/** Reads the image that starts at the first byte, if one does. */
export function readImage(bytes: Uint8Array): EspImage | undefined {
  const [magic, count = 0, flashMode = 0] = bytes;
  if (bytes.length < HEADER_LENGTH || magic !== IMAGE_MAGIC || count < 1 || count > 16 || flashMode > 5)
    return undefined;
  const view = viewOf(bytes);
  const chipId = view.getUint16(12, true);
  const chip = isEsp8266Entry(view.getUint32(4, true))
    ? 'ESP8266'
    : (Object.keys(IMAGE_KINDS).find((name) => IMAGE_KINDS[name]!.id === chipId) ?? `chip with id ${chipId}`);
  const isApp = bytes.length >= 36 && view.getUint32(32, true) === APP_DESCRIPTOR_MAGIC;
  // Old tools leave the last one at 0.
  const revisions: EspImage['revisions'] = [view.getUint16(15, true), view.getUint16(17, true) || ANY_REVISION];
  const segments: EspImage['segments'] = [];
  const cutShort = {
    chip,
    isApp,
    revisions,
    segments,
    truncated: true,
    checksumMatches: false,
    checksumAt: 0,
    length: 0,
  };

  let at = chip === 'ESP8266' ? 8 : HEADER_LENGTH;
  let checksum = 0xef;
  while (segments.length < count) {
    if (at + 8 > bytes.length) return cutShort;
    const end = at + 8 + view.getUint32(at + 4, true);
    if (end > bytes.length) return cutShort;
    checksum = xorChecksum(bytes.subarray(at + 8, end), checksum);
    segments.push([at + 8, end]);
    at = end;
  }
  const checksumAt = at | 0xf;
  const digestLength = chip !== 'ESP8266' && bytes[23] === 1 ? 32 : 0;
  if (checksumAt + digestLength >= bytes.length) return cutShort;
  const length = checksumAt + 1 + digestLength;
  return { ...cutShort, truncated: false, checksumMatches: bytes[checksumAt] === checksum, checksumAt, length };
}

/** Where a whole flash's partition table puts the first application. */
export function firstAppOffset(flash: Uint8Array): number | undefined {
  const view = viewOf(flash);
  const isEntry = (at: number) => at + 32 <= flash.length && view.getUint16(at, true) === PARTITION_MAGIC;
  // A large bootloader pushes the table back by whole sectors.
  for (let table = PARTITION_TABLE_OFFSET; table <= 0x10000; table += 0x1000) {
    const apps: number[] = [];
    for (let at = table; at < table + 0xc00 && isEntry(at); at += 32) {
      if (flash[at + 2] === 0) apps.push(view.getUint32(at + 4, true));
    }
    if (apps.length > 0) return Math.min(...apps);
  }
  return undefined;
}
