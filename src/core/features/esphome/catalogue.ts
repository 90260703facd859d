import { existsSync, readFileSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { provideCatalogue, type CatalogueFile } from '@shared/definitions/esphome/facts';
import { keepTail } from './back-end';
import type { OwnComponents } from './own-components';
import { runProgram } from './programs';
import { PROJECT_FILE, writeProject } from './project';

const LONGEST_MS = 15 * 60_000;
const BOARD = 'esphome: {name: catalogue}\nesp32: {variant: esp32}\n';

const versionIn = (text: string) => /"version":\s*"([^"]+)"/.exec(text)?.[1];

/** The facts of ESPHome's components: those that come with the app, or those made here from another version of it. */
export class Catalogue {
  private readonly shipped: string;
  private readonly remade: string;
  private readonly stopping = new AbortController();
  private following?: { version: string; ended: Promise<void> };

  constructor(
    appFolder: string,
    private readonly folder: string,
    private readonly ownComponents: OwnComponents,
  ) {
    this.shipped = join(appFolder, 'resources', 'catalogue', 'esphome.json');
    this.remade = join(folder, 'catalogue.json');
    this.provide();
  }

  private get path(): string {
    return existsSync(this.remade) ? this.remade : this.shipped;
  }

  private provide(): void {
    provideCatalogue(() => JSON.parse(readFileSync(this.path, 'utf8')) as CatalogueFile);
  }

  async unless(version?: string): Promise<CatalogueFile | null> {
    const text = await readFile(this.path, 'utf8');
    return versionIn(text) === version ? null : (JSON.parse(text) as CatalogueFile);
  }

  /** Makes it that of this ESPHome, which is tried once for each version. Until then the present one serves. */
  follow(esphome: { version: string; location: string }): Promise<void> {
    const { version } = esphome;
    if (this.following?.version !== version) {
      const earlier = this.following?.ended.catch(() => {});
      this.following = { version, ended: Promise.resolve(earlier).then(() => this.remake(esphome)) };
    }
    return this.following.ended;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.following?.ended.catch(() => {});
  }

  private async remake({ version, location }: { version: string; location: string }): Promise<void> {
    if (versionIn(await readFile(this.path, 'utf8')) === version) return;
    if (versionIn(await readFile(this.shipped, 'utf8')) === version) await rm(this.remade);
    else await this.make(location);
    this.provide();
  }

  private async make(program: string): Promise<void> {
    const cwd = join(this.folder, 'cataloguing');
    const log = keepTail(() => {});
    try {
      await writeProject(
        cwd,
        await this.ownComponents.around({ yaml: BOARD, secrets: '', files: {} }, { wirebench_catalogue: {} }),
      );
      const signal = AbortSignal.any([this.stopping.signal, AbortSignal.timeout(LONGEST_MS)]);
      const env = { ESPHOME_DATA_DIR: join(cwd, '.esphome') };
      await runProgram(program, ['config', PROJECT_FILE], { cwd, env, signal, onLine: log.onLine });
      if (!existsSync(join(cwd, 'catalogue.json'))) throw new Error(log.lines.at(-1) ?? 'ESPHome wrote no catalogue');
      await rename(join(cwd, 'catalogue.json'), this.remade);
    } finally {
      await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}
