import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { base64In } from '@shared/devices/binary-files';
import type { Configuration } from '@shared/devices/configuration';
import { resolveInside } from '../../paths/resolve-inside';
import { readIfPresent } from '../../store/durable-files';

export const PROJECT_FILE = 'wirebench-device.yaml';

export type Project = Pick<Configuration, 'yaml' | 'secrets' | 'files'>;

/** Lays a configuration out as ESPHome reads it. Unchanged files keep their dates, and so their build caches. */
export async function writeProject(folder: string, { yaml, secrets, files }: Project): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries({ ...files, 'secrets.yaml': secrets, [PROJECT_FILE]: yaml })) {
    const path = await resolveInside(folder, name);
    const base64 = base64In(text);
    const content = base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64');
    if ((await readIfPresent(path))?.equals(content)) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o600 });
  }
}
