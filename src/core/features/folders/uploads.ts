import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ListedFolder } from '@shared/api/routes/folders';
import type { FolderFields } from '@shared/entities/folder';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';
import { duplicateId } from '../../store/record-shape';
import type { Actor } from '../../store/record-source';
import { unpackZip } from './folder-zip';

/** Below the data folder. */
const UPLOADS = 'folders';

/** `followed` answers once the definitions and devices have followed the new folder. */
export function addUploadRoute(
  context: FeatureContext,
  folders: Collection<FolderFields>,
  followed: (folder: { id: string }, actor: Actor) => Promise<ListedFolder>,
): void {
  const { paths } = context.services;
  context.route('POST imports/folder', async ({ query, stream, actor }) => {
    if (folders.get(query.name)) throw duplicateId('name');
    const path = `${UPLOADS}/${randomBytes(8).toString('hex')}`;
    try {
      await unpackZip(stream, join(paths.data, path));
      await folders.create({ ...query, path, uploaded: true }, actor);
    } catch (error) {
      await rm(join(paths.data, path), { recursive: true, force: true });
      throw error;
    }
    return followed({ id: query.name }, actor);
  });
}

/** An uploaded folder's files go once it has left the trash. */
export async function removeUnusedUploads(dataFolder: string, folders: Collection<FolderFields>): Promise<void> {
  const used = new Set(folders.withTrash().map(({ path }) => path));
  for (const name of await readdir(join(dataFolder, UPLOADS)).catch(() => []))
    if (!used.has(`${UPLOADS}/${name}`)) await rm(join(dataFolder, UPLOADS, name), { recursive: true, force: true });
}
