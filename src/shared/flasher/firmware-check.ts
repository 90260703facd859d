import {
  ANY_REVISION,
  BOOTLOADER_PLACES,
  bootloaderOffset,
  firstAppOffset,
  HEADER_LENGTH,
  IMAGE_MAGIC,
  PARTITION_TABLE_OFFSET,
  readImage,
  type EspImage,
} from './esp-image';
import { refusal } from './flash-error';
import { ERASED, formatSize, hexAddress, MAX_FLASH_SIZE, SECTOR_SIZE } from './protocol';

/** A file and the place in flash where it goes. */
export interface FirmwarePart {
  name: string;
  offset: number;
  bytes: Uint8Array;
}

export interface FirmwareFindings {
  /** Absent when no ESP image was recognised. */
  chip?: string;
  warnings: string[];
}

const LOOKALIKES: [start: string, what: string][] = [
  ['\x7fELF', 'an ELF file'],
  ['PK\x03\x04', 'a ZIP archive'],
  ['\x1f\x8b\x08', 'a gzip archive'],
  ['UF2\n', 'a UF2 file'],
];
const USE_FACTORY = 'Use the merged image, which ESPHome calls firmware.factory.bin.';

const endOf = (part: FirmwarePart) => part.offset + part.bytes.length;

export function checkFit(parts: FirmwarePart[], flashSize: number): void {
  const part = parts.find((candidate) => endOf(candidate) > flashSize);
  if (!part) return;
  throw refusal(
    `${part.name} doesn't fit in the available flash`,
    `It needs ${formatSize(endOf(part))}, and there is room for ${formatSize(flashSize)}.`,
  );
}

const revisionName = (revision: number) => `v${Math.floor(revision / 100)}.${revision % 100}`;

/** Refuses an image that this revision of its chip cannot run. */
export function checkRevision(parts: FirmwarePart[], chip: string, revision: number): void {
  for (const { name, offset, bytes } of parts) {
    const image = readImage(bytes.subarray(Math.max(0, bootloaderOffset(chip) - offset)));
    const [first, last] = image?.revisions ?? [0, ANY_REVISION];
    if (first <= revision && revision <= last) continue;
    const range = last === ANY_REVISION ? 'and later' : `to ${revisionName(last)}`;
    throw refusal(
      `${name} is for an ${chip} of revision ${revisionName(first)} ${range}, and this one is ${revisionName(revision)}.`,
      'Choose a board with this revision in the definition, and build again. ESPHome marks those before v3.0 as ES.',
    );
  }
}

/** Refuses parts that no board could take, whatever they hold. */
export function checkPlacement(parts: FirmwarePart[]): void {
  let previous: FirmwarePart | undefined;
  for (const part of parts.toSorted((a, b) => a.offset - b.offset)) {
    if (part.bytes.length === 0) throw refusal(`${part.name} is empty.`, 'Download or build it again.');
    if (part.offset % SECTOR_SIZE !== 0) {
      throw refusal(`${part.name} cannot go at ${hexAddress(part.offset)}.`, 'An offset is a multiple of 0x1000.');
    }
    if (previous && endOf(previous) > part.offset) {
      throw refusal(`${previous.name} runs into ${part.name} at ${hexAddress(part.offset)}.`, 'Check the offsets.');
    }
    previous = part;
  }
  checkFit(parts, MAX_FLASH_SIZE);
}

/** Refuses firmware that cannot start, and says which chip it is for. */
export function inspectFirmware(parts: FirmwarePart[]): FirmwareFindings {
  checkPlacement(parts);
  const first = parts.reduce((lowest, part) => (part.offset < lowest.offset ? part : lowest));
  const flash = new Uint8Array(Math.max(...parts.map(endOf))).fill(ERASED);
  for (const part of parts) flash.set(part.bytes, part.offset);

  const warnings: string[] = [];
  const imageAt = (offset: number): EspImage | undefined => {
    const part = parts.find((candidate) => candidate.offset <= offset && offset < endOf(candidate));
    if (!part) return undefined;
    const bytes = part.bytes.subarray(offset - part.offset);
    const image = readImage(bytes);
    if (image?.truncated || (bytes[0] === IMAGE_MAGIC && bytes.length < HEADER_LENGTH)) throw truncated(part);
    if (image && !image.checksumMatches) {
      warnings.push(`The image at ${hexAddress(offset)} fails its own checksum, so the board may not start it.`);
    }
    return image;
  };

  let boot: EspImage | undefined;
  const bootOffset = BOOTLOADER_PLACES.find((offset) => (boot = imageAt(offset))) ?? 0;
  const atZero = bootOffset === 0;
  if (!boot) {
    if (first.offset === 0) refuseLookalike(first);
    const [chip] = parts.flatMap((part) => imageAt(part.offset)?.chip ?? []);
    if (!chip) warnings.push(`${first.name} holds no ESP firmware image that Wirebench recognises.`);
    return { chip, warnings };
  }

  const { chip } = boot;
  if (chip === 'ESP8266') {
    // Arduino builds put a small loader first and the application in the second sector.
    if (atZero) imageAt(0x1000);
    return { chip, warnings };
  }
  const appOffset = firstAppOffset(flash);
  if (boot.isApp) {
    const where = hexAddress(bootOffset);
    throw refusal(`${first.name} is an app-only (OTA) image, which cannot start at offset ${where}.`, USE_FACTORY);
  }
  if (atZero && bootloaderOffset(chip) !== 0) {
    throw refusal(
      `${first.name} is an app-only image or a bare bootloader, which cannot start at offset 0.`,
      USE_FACTORY,
    );
  }
  if (bootOffset !== bootloaderOffset(chip)) {
    const [is, belongs] = [bootOffset, bootloaderOffset(chip)].map(hexAddress);
    throw refusal(`The bootloader is at ${is}, and an ${chip} starts from ${belongs}.`, 'Check the offsets.');
  }
  if (appOffset === undefined) {
    if (first.offset === 0 && flash.length <= PARTITION_TABLE_OFFSET + 0xc00) throw truncated(first);
    warnings.push('There is a bootloader but no partition table, so the board may not start.');
  } else if (!imageAt(appOffset)) {
    if (parts.length === 1 && flash.length <= appOffset) throw truncated(first);
    warnings.push(`There is no application at ${hexAddress(appOffset)}, where the partition table expects one.`);
  }
  return { chip, warnings };
}

const truncated = (part: FirmwarePart) =>
  refusal(
    `${part.name} is truncated.`,
    `It ends after ${formatSize(part.bytes.length)}, before its image does. Download or build it again.`,
  );

function refuseLookalike({ name, bytes }: FirmwarePart): void {
  const head = String.fromCharCode(...bytes.subarray(0, 64));
  const what = LOOKALIKES.find(([start]) => head.startsWith(start))?.[1] ?? (/^[ -~\t\r\n]+$/.test(head) && 'text');
  if (what) throw refusal(`${name} is ${what}, not a firmware image.`, USE_FACTORY);
  if (head === '\xff'.repeat(head.length) && bytes.length <= BOOTLOADER_PLACES.at(-1)!)
    throw truncated({ name, bytes, offset: 0 });
}
