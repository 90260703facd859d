import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Stamp } from '@shared/firmware/stamp/stamp';
import { sha256Of } from '../../sha256';
import { stampProgram, withBuildId } from '../firmware';
import type { BuiltProgram } from './twin-builder';

/** Leaves a device's copy of an image's program in its folder. */
export async function stampTwin(image: string, values: Stamp, folder: string): Promise<BuiltProgram> {
  const program = await readFile(image);
  const stamp = withBuildId(values, sha256Of(program));
  const path = join(folder, 'stamped');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await rm(path, { force: true });
  await writeFile(path, stampProgram(program, stamp), { mode: 0o700 });
  // The linker signs every program there, and one that no longer matches does not start.
  if (process.platform === 'darwin') await promisify(execFile)('codesign', ['--force', '--sign', '-', path]);
  return { path, version: stamp.texts.version!, buildId: stamp.texts.build };
}
