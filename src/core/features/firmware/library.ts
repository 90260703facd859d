import { isSupportedChip } from '@shared/definitions/chips';
import type { Firmware, FirmwareFields } from '@shared/entities/firmware';
import { AppError } from '@shared/api/errors';
import { checkPlacement, inspectFirmware, type FirmwarePart } from '@shared/flasher/firmware-check';
import { FlashError } from '@shared/flasher/flash-error';
import { fileNameOf, type Manifest } from '@shared/flasher/manifest';
import { sha256Of } from '../../sha256';
import type { Collection } from '../../store/collection';
import type { Actor } from '../../store/record-source';
import type { ElfStore } from './elf-store';
import { type FileStore } from './file-store';

export type FirmwareDetails = Omit<FirmwareFields, 'builds' | 'size' | 'hash'>;

export interface ChipBuild {
  chipFamily: string;
  parts: FirmwarePart[];
}

const badFirmware = (message: string) => new AppError(400, 'bad_firmware', message);

/** Runs one of the flasher's checks, and turns its refusal into the API's. */
export function checked<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof FlashError ? badFirmware([error.message, error.hint].filter(Boolean).join(' ')) : error;
  }
}

/** Every firmware that was built, imported or read from a board. */
export class Library {
  constructor(
    readonly records: Collection<FirmwareFields>,
    readonly files: FileStore,
    readonly elfs: ElfStore,
  ) {}

  async add(details: FirmwareDetails, chipBuilds: ChipBuild[], actor: Actor): Promise<Firmware> {
    const builds = [];
    for (const { chipFamily, parts } of chipBuilds) {
      const stored = [];
      for (const { name, offset, bytes } of parts) {
        stored.push({ path: name, offset, size: bytes.length, sha256: await this.files.put(bytes) });
      }
      builds.push({ chipFamily, parts: stored });
    }
    return this.record(details, builds, actor);
  }

  async importImage(name: string, bytes: Buffer, actor: Actor): Promise<Firmware> {
    const parts = [{ name, offset: 0, bytes }];
    const { chip } = checked(() => inspectFirmware(parts));
    if (!chip) throw badFirmware(`${name} is not a firmware image for an ESP chip.`);
    if (!isSupportedChip(chip)) throw badFirmware(`Chip ${chip} is not supported`);
    const details = { name: name.replace(/\.bin$/i, '') || name, version: '', source: 'import' as const };
    return this.add(details, [{ chipFamily: chip, parts }], actor);
  }

  /** `uploaded` gives the hash of each part, by its path in the manifest. Builds for other chips are left out. */
  async importManifest(manifest: Manifest, uploaded: Map<string, string>, actor: Actor): Promise<Firmware> {
    const supported = manifest.builds.filter(({ chipFamily }) => isSupportedChip(chipFamily));
    if (supported.length === 0) throw badFirmware(`Chip ${manifest.builds[0]!.chipFamily} is not supported`);
    const builds: Firmware['builds'] = [];
    for (const { chipFamily, serialType, parts: listed } of supported) {
      const parts: (FirmwarePart & { sha256: string })[] = [];
      for (const { path, offset } of listed) {
        const sha256 = uploaded.get(path);
        if (!sha256) throw badFirmware(`The manifest names ${path}. Choose that file together with it.`);
        parts.push({ name: fileNameOf(path), offset, sha256, bytes: await this.files.get(sha256, path) });
        // At each part, so that no more is ever loaded than a flash can hold.
        checked(() => checkPlacement(parts));
      }
      const { chip = chipFamily } = checked(() => inspectFirmware(parts));
      if (chip !== chipFamily) throw badFirmware(`The manifest lists an ${chip} image under ${chipFamily}.`);
      builds.push({
        chipFamily,
        serialType,
        parts: parts.map(({ name, offset, sha256, bytes }) => ({ path: name, offset, size: bytes.length, sha256 })),
      });
    }
    return this.record({ name: manifest.name, version: manifest.version, source: 'import' }, builds, actor);
  }

  async isIntact(firmware: FirmwareFields): Promise<boolean> {
    const reads = filesOf(firmware).map((hash) => this.files.get(hash, firmware.name));
    return (await Promise.allSettled(reads)).every(({ status }) => status === 'fulfilled');
  }

  /** Files of records in the trash stay, since those can be brought back. */
  async removeUnusedFiles(): Promise<void> {
    const kept = this.records.withTrash();
    await this.files.removeAllBut(new Set(kept.flatMap(filesOf)));
    await this.elfs.removeAllBut(kept.map(({ elf }) => elf));
  }

  private async record(details: FirmwareDetails, builds: Firmware['builds'], actor: Actor): Promise<Firmware> {
    const parts = builds.flatMap((build) => build.parts);
    const hash =
      parts.length === 1 ? parts[0]!.sha256 : sha256Of(parts.map((part) => `${part.offset} ${part.sha256}`).join('\n'));
    const size = parts.reduce((total, part) => total + part.size, 0);
    const isSame = (item: Firmware) =>
      item.hash === hash &&
      item.source === details.source &&
      item.name === details.name &&
      item.version === details.version &&
      item.builds.every(({ serialType }, at) => serialType === builds[at]?.serialType);
    // Each build and each backup is an event of its own, though its file is stored once.
    const known = ['build', 'image', 'backup'].includes(details.source) ? undefined : this.records.all().find(isSame);
    return known ?? this.records.create({ ...details, builds, size, hash }, actor);
  }
}

export const filesOf = ({ builds, attachments }: FirmwareFields) => [
  ...builds.flatMap(({ parts }) => parts.map((part) => part.sha256)),
  ...Object.values(attachments ?? {}),
];
