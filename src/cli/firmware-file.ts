import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { codeOf } from '@shared/api/errors';
import { checkPlacement, inspectFirmware } from '@shared/flasher/firmware-check';
import { buildFor, type FlashOptions } from '@shared/flasher/flash';
import { FlashError, refusal } from '@shared/flasher/flash-error';
import { parseManifest } from '@shared/flasher/manifest';
import { formatSize, MAX_FLASH_SIZE } from '@shared/flasher/protocol';

async function read(path: string): Promise<Buffer> {
  const stats = await stat(path).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new FlashError('failed_firmware_download', `There is no file ${path}.`) : error;
  });
  if (stats.isDirectory()) throw refusal(`${path} is a folder, not a firmware file.`);
  if (stats.size > MAX_FLASH_SIZE) {
    throw refusal(
      `${basename(path)} doesn't fit in the available flash`,
      `The limit is ${formatSize(MAX_FLASH_SIZE)}.`,
    );
  }
  return readFile(path);
}

/** Loads a `.bin` or a manifest. What is wrong with a `.bin` is reported here, before any board is touched. */
export async function openFirmwareFile(
  path: string,
  { offset, force }: { offset: number; force?: boolean },
): Promise<FlashOptions['partsFor']> {
  const bytes = await read(path);
  if (!/\.json$/i.test(path)) {
    const parts = [{ name: basename(path), offset, bytes }];
    (force ? checkPlacement : inspectFirmware)(parts);
    return async () => parts;
  }
  const { builds } = parseManifest(bytes, basename(path));
  return async (board, port) => {
    const build = buildFor(builds, board, port);
    return Promise.all(
      build.parts.map(async (part) => ({
        name: part.path,
        offset: part.offset,
        bytes: await read(resolve(dirname(path), part.path)),
      })),
    );
  };
}
