import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, renameWithRetries, syncFolder } from '../store/durable-files';
import type { Actor } from '../store/record-source';
import {
  backedUpEntries,
  BACKUPS_FOLDER,
  backupPath,
  backupScratch,
  unpackBackup,
  writeBackup,
  type ReportProgress,
} from './archive';

/** The unpacked backup's folder is renamed at each step, so that a restore cut short by a crash goes on where it was. */
const stepFolder = (folder: string, step: 'ready' | 'clearing' | 'moving') =>
  join(folder, BACKUPS_FOLDER, `.restore-${step}`);

export const restoreIsUnderway = (folder: string) =>
  existsSync(stepFolder(folder, 'clearing')) || existsSync(stepFolder(folder, 'moving'));

/** A restore replaces the event log, so who asked for it travels with the restored data. */
const NOTE_FILE = 'restored.json';

interface RestoreNote {
  backup: string;
  actor: Actor;
}

/** The note of a restore that has not been logged yet. It is given only once. */
export async function takeRestoreNote(folder: string): Promise<(RestoreNote & { at: string }) | undefined> {
  const text = await readIfPresent(join(folder, NOTE_FILE));
  await rm(join(folder, NOTE_FILE), { force: true });
  return text?.length ? (JSON.parse(text.toString()) as RestoreNote & { at: string }) : undefined;
}

/** Checks and unpacks a backup. It replaces the data when the folder is next opened. */
export async function stageRestore(
  folder: string,
  file: string,
  note: RestoreNote,
  report?: ReportProgress,
): Promise<void> {
  const scratch = await backupScratch(folder);
  try {
    await unpackBackup(file, scratch, report);
    await writeFile(join(scratch, NOTE_FILE), JSON.stringify({ ...note, at: new Date().toISOString() }));
    await rm(stepFolder(folder, 'ready'), { recursive: true, force: true });
    await renameWithRetries(scratch, stepFolder(folder, 'ready'));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Needs the folder's lock, and nothing in it open. Answers with the backup taken of what was there. */
export async function finishRestore(folder: string, report?: ReportProgress): Promise<string | undefined> {
  const [ready, clearing, moving] = [
    stepFolder(folder, 'ready'),
    stepFolder(folder, 'clearing'),
    stepFolder(folder, 'moving'),
  ];
  let safetyCopy: string | undefined;
  if (existsSync(ready)) {
    try {
      if ((await backedUpEntries(folder)).length > 0)
        await writeBackup(folder, (safetyCopy = backupPath(folder, 'before-restore')), report);
    } catch (error) {
      // Without the safety copy there is no restore, now or by surprise at a later start.
      await rm(ready, { recursive: true, force: true });
      throw error;
    }
    await renameWithRetries(ready, clearing);
  }
  if (existsSync(clearing)) {
    for (const name of await backedUpEntries(folder)) await rm(join(folder, name), { recursive: true, maxRetries: 5 });
    await renameWithRetries(clearing, moving);
  }
  if (existsSync(moving)) {
    for (const name of await readdir(moving)) await renameWithRetries(join(moving, name), join(folder, name));
    await syncFolder(folder);
    await rm(moving, { recursive: true });
  }
  return safetyCopy;
}
