import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { openKit, type Kits } from '@core/features/kits';
import { readFormat } from '@core/store/data-folder';
import { badRequest, codeOf, notFound } from '@shared/api/errors';
import { deviceFilterSchema } from '@shared/devices/device-filter';
import { exportRequestSchema, type KitKind, type Selection, type Side } from '@shared/kits/kit';
import { validate } from '@shared/api/validation';
import { withCore } from './data-folder-option';
import { previewLines, printable, readinessLines, staysBehindLines } from './kit-text';
import { Progress } from './progress';
import { EXIT, stopSignal } from './stop-signal';

export interface CheckArguments {
  data: string;
  device?: string[];
  site?: string;
  tag?: string[];
  location?: string;
  definition?: string[];
  firmware?: string[];
  object?: string[];
  everything?: boolean;
  kind?: KitKind;
  build?: boolean;
}

export interface ExportArguments extends CheckArguments {
  passphraseStdin?: boolean;
  since?: string;
}

export interface ImportArguments {
  data: string;
  passphraseStdin?: boolean;
  dryRun?: boolean;
  prefer?: Side;
}

const actor = { user: 'system', from: 'cli' };
/** The exit code when nothing failed, but firmware is missing or a conflict is open. */
const NEEDS_ATTENTION = 3;

const progress = new Progress();
const onProgress = (message: string, share: number) => progress.show({ message, percent: 100 * share });

function print(lines: string[], write = console.log): void {
  progress.end();
  if (lines.length > 0) write(printable(lines.join('\n')));
}

async function readPassphrase(): Promise<string> {
  if (process.stdin.isTTY) console.error('Type the passphrase, then Enter and Ctrl+D (Ctrl+Z on Windows).');
  return (await text(process.stdin)).replace(/\r?\n$/, '');
}

/** Ctrl+C ends the work at its next safe point, so that nothing is left half done or lying about unencrypted. */
async function withKits(data: string, work: (kits: Kits, signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = stopSignal();
  try {
    await withCore(data, ({ features }) => work(features.kits, signal));
  } catch (error) {
    if (error !== signal.reason) throw error;
    print(['Interrupted.'], console.error);
    process.exitCode = EXIT.interrupted;
  } finally {
    progress.end();
  }
}

async function buildStale(kits: Kits, selection: Selection, signal: AbortSignal): Promise<void> {
  const queued = await kits.build(selection, actor);
  signal.addEventListener('abort', () => queued.forEach((build) => build.cancel()));
  for (const [at, { job, ended }] of queued.entries()) {
    signal.throwIfAborted();
    onProgress(`Building ${job.device}`, at / queued.length);
    await ended;
  }
  signal.throwIfAborted();
}

async function selectionIn({
  data,
  device,
  site,
  tag,
  location,
  definition,
  firmware,
  object,
  everything,
  kind,
}: CheckArguments): Promise<Selection> {
  if (!(await readFormat(data))) throw notFound(`There is no Wirebench data in ${data}`);
  const filter = validate(deviceFilterSchema, { site, tags: tag?.join(','), location });
  return { ...filter, devices: device, definitions: definition, firmware, objects: object, everything, kind };
}

export async function checkKit(options: CheckArguments): Promise<void> {
  const selection = await selectionIn(options);
  await withKits(options.data, async (kits, signal) => {
    if (options.build) await buildStale(kits, selection, signal);
    const readiness = await kits.check(selection);
    print([
      ...readinessLines(readiness),
      ...staysBehindLines(readiness),
      readiness.ready ? 'Ready for offline.' : 'Not ready for offline.',
    ]);
    if (!readiness.ready) process.exitCode = NEEDS_ATTENTION;
  });
}

export async function exportKit(file: string, options: ExportArguments): Promise<void> {
  const target = resolve(file);
  if (!existsSync(dirname(target))) throw notFound(`There is no folder ${dirname(target)}.`);
  if (existsSync(target) && !(await stat(target)).isFile())
    throw badRequest(`${target} is not a file. Give the kit a file name.`);
  const selection = await selectionIn(options);
  const passphrase = options.passphraseStdin ? await readPassphrase() : undefined;
  const request = validate(exportRequestSchema, { ...selection, passphrase, since: options.since });
  await withKits(options.data, async (kits, signal) => {
    if (options.build) await buildStale(kits, selection, signal);
    const { readiness } = await kits.export(request, target, { actor, signal, onProgress });
    const { kind, devices, ready } = readiness;
    const gaps = kind === 'field' ? readinessLines(readiness) : readinessLines({ ...readiness, devices: [] });
    print(
      gaps.map((line) => `Warning: ${line}`),
      console.error,
    );
    print([
      `Wrote ${target}: a ${kind} kit with ${devices.length === 1 ? '1 device' : `${devices.length} devices`}.`,
      ...(kind === 'field' && !ready
        ? ['It is not ready for offline. --build builds the firmware that is missing.']
        : []),
      ...staysBehindLines(readiness),
      ...(passphrase ? [] : ['It holds Wi-Fi passwords in the clear. --passphrase-stdin encrypts it.']),
    ]);
    if (options.build && !ready) process.exitCode = NEEDS_ATTENTION;
  });
}

export async function importKit(
  file: string,
  { data, passphraseStdin, dryRun, prefer }: ImportArguments,
): Promise<void> {
  // First, so that a kit which is refused does not even create the data folder.
  const kit = await openKit(resolve(file), passphraseStdin ? await readPassphrase() : undefined).catch(
    (error: Error) => {
      throw codeOf(error) === 'passphrase_needed'
        ? badRequest(`${error.message} Give it with --passphrase-stdin.`)
        : error;
    },
  );
  await withKits(data, (kits, signal) => {
    const work = { actor, onProgress };
    return kits.withContents(kit, work, async (contents) => {
      const choices = { choices: {}, prefer };
      const preview = await kits.preview(contents, choices);
      print(previewLines(preview));
      if (preview.conflicts.length > 0 && !prefer) {
        print(
          ['Nothing was changed. Choose with --prefer here or --prefer kit, or one by one on the Field kits page.'],
          console.error,
        );
        process.exitCode = NEEDS_ATTENTION;
        return;
      }
      signal.throwIfAborted();
      if (!dryRun) await kits.import({ open: async () => contents }, choices, work);
      print([
        preview.changesNothing
          ? 'All of it is here already. Nothing was changed.'
          : dryRun
            ? 'Nothing was changed.'
            : 'Imported.',
      ]);
    });
  });
}
