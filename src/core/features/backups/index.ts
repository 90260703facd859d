import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AppError, notFound } from '@shared/api/errors';
import { BACKUP_EXTENSION, BACKUPS_FOLDER, backupPath, backupScratch, writeBackup } from '../../backup/archive';
import { stageRestore, takeRestoreNote } from '../../backup/restore';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import type { Actor } from '../../store/record-source';

/** Long enough for the answer to leave before the server closes. */
const RESTART_DELAY_MS = 100;

export async function startBackups(context: FeatureContext): Promise<void> {
  const { paths, events, restart } = context.services;
  const folder = join(paths.data, BACKUPS_FOLDER);
  const note = await takeRestoreNote(paths.data);
  if (note) events.record('backups/restore', note.actor, { backup: note.backup, at: note.at });

  const names = async () =>
    (existsSync(folder) ? await readdir(folder) : []).filter((name) => name.endsWith(BACKUP_EXTENSION));

  async function pathOf(name: string): Promise<string> {
    if (!(await names()).includes(name)) throw notFound(`There is no backup "${name}"`);
    return join(folder, name);
  }

  async function describe(name: string) {
    const { size, mtime } = await stat(join(folder, name));
    return { id: name, size, created: mtime.toISOString() };
  }

  async function restore(file: string, backup: string, actor: Actor) {
    if (!restart) throw new AppError(409, 'cannot_restart', 'Use "wirebench restore" for this data folder.');
    await stageRestore(paths.data, file, { backup, actor });
    // Into the log that is being replaced, and so into the safety copy.
    events.record('backups/restore', actor, { backup });
    setTimeout(restart, RESTART_DELAY_MS);
    return { restarting: true };
  }

  context.route('GET backups', async () => Promise.all((await names()).sort().reverse().map(describe)));
  context.route('POST backups', async ({ actor }) => {
    const path = backupPath(paths.data, 'manual');
    await events.flush();
    await writeBackup(paths.data, path);
    events.record(`backups/create/${basename(path)}`, actor, {});
    return describe(basename(path));
  });
  context.route('GET backups/:name', async ({ param }) =>
    downloadReply(param('name'), createReadStream(await pathOf(param('name')))),
  );
  context.route('POST backups/:name/restore', async ({ param, actor }) =>
    restore(await pathOf(param('name')), param('name'), actor),
  );
  context.route('POST restore', async ({ stream, actor }) => {
    const scratch = await backupScratch(paths.data);
    try {
      await pipeline(stream, createWriteStream(join(scratch, 'upload')));
      return await restore(join(scratch, 'upload'), 'an uploaded file', actor);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
  for (const method of ['GET', 'POST'] as const) {
    context.route(`${method} backups/:name/delete`, async ({ param, actor }) => {
      await rm(await pathOf(param('name')));
      events.record(`backups/delete/${param('name')}`, actor, {});
      return deletedReply();
    });
  }
}
