import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { needsBuild, type Choices, type ExportRequest, type Readiness, type Selection } from '@shared/kits/kit';
import { SYSTEM, type Actor } from '../../store/record-source';
import type { BuildJob } from '../firmware';
import type { JobsOfKind } from '../jobs';
import type { Contents } from './format/contents';
import type { OpenKit } from './format/envelope';
import { exportKit, type Job } from './export/export-kit';
import { importKit, unpackKit } from './import/import-kit';
import type { KitParts } from './parts';
import { planImport } from './import/plan';
import { choose, readinessOf } from './export/selection';
import { removeScratch } from './import/uploads';

type Work = Omit<Job, 'scratch'>;

/** What the routes and the command line do with kits. */
export class Kits {
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly imports: JobsOfKind<{ upload?: string }>;

  constructor(
    private readonly parts: KitParts,
    private readonly scratchFolder: string,
  ) {
    this.imports = parts.jobs.define({
      name: 'import',
      queue: () => this.turns,
      // Neither the opened kit nor its passphrase is kept, so only the user can take it up again.
      interrupted: 'Wirebench stopped during the import. Import the kit again to finish it.',
    });
  }

  /** Exports and imports take turns, so that each sees the whole of the one before. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.add(work);
  }

  async newScratch(): Promise<string> {
    await mkdir(this.scratchFolder, { recursive: true });
    return mkdtemp(join(this.scratchFolder, 'kit-'));
  }

  async check(selection: Selection, actor = SYSTEM): Promise<Readiness> {
    return readinessOf(await choose(this.parts, selection, actor));
  }

  /** Queues a build for each device whose firmware is missing or stale. */
  async build(selection: Selection, actor: Actor): Promise<BuildJob[]> {
    const queued = [];
    for (const { device, state } of (await this.check(selection, actor)).devices) {
      if (needsBuild(state)) queued.push(await this.parts.firmware.builds.request(device, actor));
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

  async preview(contents: Contents, choices: Choices, actor = SYSTEM) {
    return (await planImport(this.parts, contents, choices, actor)).preview;
  }

  /** `open` and `close` run in the import's turn. It can be cancelled until it begins to change records. */
  import(
    source: { upload?: string; open(): Promise<Contents>; close?(): Promise<void> },
    choices: Choices,
    { actor, onProgress }: Work,
  ) {
    const job = { title: 'Import a kit', data: { upload: source.upload } };
    return this.imports.run(job, actor, async (run) => {
      const contents = await source.open();
      const { kind, devices } = contents.manifest;
      await run.save(
        {},
        { title: `Import a ${kind} kit of ${devices.length === 1 ? devices[0]!.name : `${devices.length} devices`}` },
      );
      const result = await importKit(this.parts, contents, choices, {
        actor,
        signal: run.signal,
        onProgress(step, share) {
          if (step !== run.job.message) run.log(step);
          run.progress(step, 100 * share);
          onProgress?.(step, share);
        },
      });
      await source.close?.();
      return [result, result.changesNothing ? 'All of it was here already.' : 'Imported.'];
    });
  }

  private async withScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    const scratch = await this.newScratch();
    return work(scratch).finally(() => removeScratch(scratch));
  }
}
