import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Build } from '@shared/firmware/build';
import { needsBuild, type Choices, type ExportRequest, type Readiness, type Selection } from '@shared/kits/kit';
import type { Actor } from '../../store/record-source';
import type { Contents } from './contents';
import type { OpenKit } from './envelope';
import { exportKit, type Job } from './export-kit';
import { importKit, unpackKit } from './import-kit';
import type { KitParts } from './parts';
import { planImport } from './plan';
import { choose, readinessOf } from './selection';
import { removeScratch } from './uploads';

type Work = Omit<Job, 'scratch'>;

/** What the routes and the command line do with kits. */
export class Kits {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly parts: KitParts,
    private readonly scratchFolder: string,
  ) {}

  /** Exports and imports take turns, so that each sees the whole of the one before. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }

  async newScratch(): Promise<string> {
    await mkdir(this.scratchFolder, { recursive: true });
    return mkdtemp(join(this.scratchFolder, 'kit-'));
  }

  async check(selection: Selection): Promise<Readiness> {
    return readinessOf(await choose(this.parts, selection));
  }

  /** Queues a build for each device whose firmware is missing or stale. */
  async build(selection: Selection, actor: Actor): Promise<{ build: Build; ended: Promise<void>; cancel(): void }[]> {
    const { devices, firmware } = this.parts;
    const queued = [];
    for (const { device, state } of (await this.check(selection)).devices) {
      if (needsBuild(state)) queued.push(await firmware.queue.request(device, devices.configurationOf(device), actor));
    }
    return queued;
  }

  export(request: ExportRequest, target: string, work: Work) {
    return this.withScratch((scratch) =>
      this.inTurn(() => exportKit(this.parts, request, target, { ...work, scratch })),
    );
  }

  /** Unpacks a kit for as long as `use` takes. */
  withContents<T>(kit: OpenKit, work: Work, use: (contents: Contents) => Promise<T>): Promise<T> {
    return this.withScratch(async (scratch) => use(await unpackKit(this.parts, kit, { ...work, scratch })));
  }

  async preview(contents: Contents, choices: Choices) {
    return (await planImport(this.parts, contents, choices)).preview;
  }

  import(contents: Contents, choices: Choices, work: Work) {
    return importKit(this.parts, contents, choices, work);
  }

  private async withScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    const scratch = await this.newScratch();
    return work(scratch).finally(() => removeScratch(scratch));
  }
}
