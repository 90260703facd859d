import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Configuration } from '@shared/devices/configuration';
import { resolveInside } from '../../paths/resolve-inside';
import { readIfPresent } from '../../store/durable-files';

export const PROJECT_FILE = 'wirebench-device.yaml';

/** Lays a configuration out as ESPHome reads it. Unchanged files keep their dates, and so their build caches. */
export async function writeProject(folder: string, { yaml, secrets, files }: Configuration): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries({ ...files, 'secrets.yaml': secrets, [PROJECT_FILE]: yaml })) {
    const path = await resolveInside(folder, name);
    if ((await readIfPresent(path))?.toString() === text) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { mode: 0o600 });
  }
}
