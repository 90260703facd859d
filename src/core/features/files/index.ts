import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { badRequest } from '@shared/api/errors';
import { joinPath } from '@shared/files/files';
import type { TrashItem } from '@shared/records/trash';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import { FILES_FOLDER } from '../../open-data-folder';
import { FileTrash } from './file-trash';
import { FileTree, type FileChange } from './file-tree';

/** Throws to keep a file or folder from being deleted, or from being moved `to` another path. */
type Guard = (path: string, to?: string) => void;

export type { FileChange };
export type Files = Awaited<ReturnType<typeof startFiles>>;

export async function startFiles(context: FeatureContext) {
  const { paths, store, events, trashBins } = context.services;
  const root = join(paths.data, FILES_FOLDER);
  await mkdir(root, { recursive: true });
  const trash = new FileTrash(join(paths.data, 'trash'), await store.table<TrashItem>('files.trash'));
  const listeners = new Set<(change: FileChange) => Promise<void>>();
  const eraseListeners = new Set<() => Promise<void>>();
  const guards = new Set<Guard>();
  async function guarded(path: string, to?: string): Promise<string> {
    const { entry } = await tree.locate(path);
    for (const guard of guards) guard(entry.path, to && joinPath(to));
    return path;
  }

  const tree = new FileTree(root, join(paths.data, 'cache', 'uploads'), trash, async (change) => {
    const { kind, path, from, actor } = change;
    events.record(`files/${kind}/${path}`, actor, { path, from });
    for (const listener of listeners) await listener(change);
    const asListed = kind === 'move' ? 'update' : kind === 'restore' ? 'create' : kind;
    notify(context.services, 'files', asListed, path, JSON.stringify({ id: path, path }));
  });
  trashBins.set('files', {
    list: () => trash.list(),
    restore: (id, actor) => tree.restore(id, actor),
    async purge(ids) {
      await trash.erase(ids);
      for (const listener of eraseListeners) await listener();
    },
  });
  context.onDispose(() => trashBins.delete('files'));

  context.route('GET files', () => tree.view(''));
  context.route('GET files/*', async ({ param, query }) => {
    if (!query.download) return tree.view(param('*'));
    const { file, entry } = await tree.locate(param('*'));
    if (entry.type === 'folder') throw badRequest(`"${entry.path}" is a folder. Download its files one by one.`);
    return downloadReply(entry.name, createReadStream(file));
  });
  context.route('POST files/*', ({ param, body, actor }) => tree.save(param('*'), body.content, body.revision, actor));
  context.route('POST fileactions/upload', ({ query, stream, actor }) =>
    tree.upload(query.path, stream, query.overwrite, actor),
  );
  context.route('POST fileactions/folder', ({ body, actor }) => tree.makeFolder(body.path, actor));
  context.route('POST fileactions/move', async ({ body, actor }) =>
    tree.move(await guarded(body.from, body.to), body.to, actor),
  );
  context.route('POST fileactions/delete', async ({ body, actor }) =>
    tree.remove(await guarded(body.path), actor).then(deletedReply),
  );

  return {
    tree,
    trash,
    onErase(listener: () => Promise<void>): () => void {
      eraseListeners.add(listener);
      return () => eraseListeners.delete(listener);
    },
    guard(guard: Guard): () => void {
      guards.add(guard);
      return () => guards.delete(guard);
    },
    /** The change is acknowledged only once the listener is done with it. */
    onChange(listener: (change: FileChange) => Promise<void>): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
