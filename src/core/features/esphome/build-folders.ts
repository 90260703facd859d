import { mkdir, symlink } from 'node:fs/promises';
import { join, win32 } from 'node:path';
import { codeOf } from '@shared/api/errors';

/** Where in its data folder ESPHome keeps the libraries, packages and components that it has downloaded. */
const DOWNLOADS = ['pio_components', 'packages', 'external_components'];

/** Tells ESPHome where to build a device. */
export function buildEnvironment(
  projectFolder: string,
  device: string,
  platform = process.platform,
): Record<string, string> & { ESPHOME_DATA_DIR: string } {
  if (platform !== 'win32') return { ESPHOME_DATA_DIR: join(projectFolder, '.esphome') };
  // A path there ends at 260 characters, of which ESP-IDF needs 245. A space, as in many user names, breaks it too.
  const drive = /^[a-z]:\\/i.exec(projectFolder)?.[0] ?? 'C:\\';
  return {
    ESPHOME_DATA_DIR: win32.join(drive, 'wirebench-builds', device),
    ESPHOME_ESP_IDF_PREFIX: process.env.ESPHOME_ESP_IDF_PREFIX ?? win32.join(drive, 'ESPHome', 'idf'),
  };
}

/** Each device has a data folder of its own, so each would download the same libraries again. */
export async function shareDownloads(dataFolder: string, sharedFolder: string): Promise<void> {
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  for (const name of DOWNLOADS) {
    await mkdir(join(sharedFolder, name), { recursive: true });
    // A junction needs no privilege on Windows. A folder that a device already has is left to it.
    await symlink(join(sharedFolder, name), join(dataFolder, name), 'junction').catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
  }
}
