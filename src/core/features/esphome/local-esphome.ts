import { readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Configuration } from '@shared/definitions/configuration';
import { messageOf } from '@shared/api/errors';
import { WINDOWS_DEVICE } from '@shared/files/plain-name';
import { readIfPresent } from '../../store/durable-files';
import { noteAddr2line } from './addr2line';
import { artifactNames, keepTail, type Artifacts, type BackEnd, type Job } from './back-end';
import { BuildError, failedBuild, unavailable } from './build-error';
import { buildEnvironment, shareDownloads } from './build-folders';
import { findProgram, IS_WINDOWS, isProgram, outputOf } from './programs';
import { PROJECT_FILE, writeProject } from './project';
import { runInProject } from './strays';

export const programInVenv = (venv: string, name: string) =>
  IS_WINDOWS ? join(venv, 'Scripts', `${name}.exe`) : join(venv, 'bin', name);

/** The `esphome` program on this computer. */
export class LocalEsphome implements BackEnd {
  readonly venv: string;
  private found?: { version: string; location: string };

  constructor(
    private readonly folder: string,
    private readonly chosenProgram: () => string,
  ) {
    this.venv = join(folder, 'venv');
  }

  forget(): void {
    this.found = undefined;
  }

  async describe() {
    const chosen = this.chosenProgram();
    const own = programInVenv(this.venv, 'esphome');
    const location = chosen || ((await isProgram(own)) ? own : await findProgram('esphome'));
    if (!location) {
      throw unavailable('ESPHome is not installed.', 'Settings can install it, which needs the internet once.');
    }
    if (!(await isProgram(location))) {
      throw unavailable(`There is no ESPHome at ${location}.`, 'Correct or clear its path under Settings.');
    }
    if (this.found?.location === location) return this.found;
    const version = /Version: (\S+)/.exec((await outputOf(location, ['version'])) ?? '')?.[1];
    if (!version) throw unavailable(`${location} does not run as ESPHome.`, 'Install it anew under Settings.');
    return (this.found = { version, location });
  }

  async save(device: string, configuration: Configuration): Promise<void> {
    await writeProject(this.projectOf(device), configuration);
  }

  async compile({ device, configuration, signal, onLine }: Job): Promise<Artifacts> {
    const { location, version } = await this.describe();
    const cwd = await writeProject(this.projectOf(device), configuration);
    const log = keepTail(onLine);
    const env = buildEnvironment(this.projectOf(device), device);
    await shareDownloads(env.ESPHOME_DATA_DIR, join(this.folder, 'downloads'));
    const code = await runInProject(location, ['compile', PROJECT_FILE], { cwd, env, signal, onLine: log.onLine });
    if (code !== 0) throw failedBuild(code, log.lines);
    try {
      // Where the images land depends on the toolchain, and ESPHome notes it here.
      const storage = await readFile(join(env.ESPHOME_DATA_DIR, 'storage', `${PROJECT_FILE}.json`), 'utf8');
      const output = dirname((JSON.parse(storage) as { firmware_bin_path: string }).firmware_bin_path);
      const { factory, ota } = artifactNames(configuration);
      await noteAddr2line(this.folder, output, env.ESPHOME_DATA_DIR);
      return {
        esphomeVersion: version,
        factory: await readFile(join(output, factory)),
        ota: await readFile(join(output, ota)),
        elf: await readIfPresent(join(output, 'firmware.elf')),
      };
    } catch (error) {
      throw new BuildError({ kind: 'toolchain', message: 'ESPHome left no firmware image.', hint: messageOf(error) });
    }
  }

  /** Sends an image over the air, and says whether the device took it. */
  async upload({ device, configuration, signal, onLine }: Job, address: string, image: Buffer): Promise<boolean> {
    const { location } = await this.describe();
    // Not the device's project, in which a build may be running.
    const project = join(this.folder, 'uploads', device);
    try {
      const cwd = await writeProject(project, configuration);
      await writeFile(join(cwd, 'update.bin'), image);
      const args = ['upload', PROJECT_FILE, '--device', address, '--file', 'update.bin'];
      const env = { ESPHOME_DATA_DIR: join(cwd, '.esphome') };
      return (await runInProject(location, args, { cwd, env, signal, onLine })) === 0;
    } finally {
      await rm(project, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  private projectOf(device: string): string {
    // ESPHome names its own folders after the device too, so another name here would not help.
    if (IS_WINDOWS && WINDOWS_DEVICE.test(device)) {
      throw unavailable(`Windows allows no folder named "${device}".`, 'Use another name, or a remote builder.');
    }
    return join(this.folder, 'projects', device);
  }
}
