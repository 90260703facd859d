import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { badRequest } from '@shared/api/errors';
import { joinPath } from '@shared/files/files';
import { notificationTopic } from '@shared/broker/topics';
import type { TrashItem } from '@shared/records/trash';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import { FILES_FOLDER } from '../../open-data-folder';
import { FileTrash } from './file-trash';
import { FileTree, type FileChange } from './file-tree';

const API = '/adminapi/v1';
const flag = z.stringbool().default(false);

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
    await context.bus.publish(
      notificationTopic('files', kind === 'move' ? 'update' : kind === 'restore' ? 'create' : kind, path),
      JSON.stringify({ id: path, path }),
    );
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

  context.route({
    method: 'GET',
    path: `${API}/files`,
    summary: 'List the root of the files',
    handle: () => tree.view(''),
  });
  context.route({
    method: 'GET',
    path: `${API}/files/*`,
    summary: "A folder's entries or a file's text; with download=1, the file itself",
    query: z.object({ download: flag }),
    async handle({ param, query }) {
      if (!query.download) return tree.view(param('*'));
      const { file, entry } = await tree.locate(param('*'));
      if (entry.type === 'folder') throw badRequest(`"${entry.path}" is a folder. Download its files one by one.`);
      return downloadReply(entry.name, createReadStream(file));
    },
  });
  context.route({
    method: 'POST',
    path: `${API}/files/*`,
    summary: 'Save a text file; with a revision only over that version, with null only as a new file',
    body: z.object({ content: z.string(), revision: z.string().nullish() }),
    handle: ({ param, body, actor }) => tree.save(param('*'), body.content, body.revision, actor),
  });
  context.route({
    method: 'POST',
    path: `${API}/fileactions/upload`,
    upload: true,
    summary: 'Store the body as a file',
    query: z.object({ path: z.string(), overwrite: flag }),
    handle: ({ query, stream, actor }) => tree.upload(query.path, stream, query.overwrite, actor),
  });
  context.route({
    method: 'POST',
    path: `${API}/fileactions/folder`,
    summary: 'Create a folder',
    body: z.object({ path: z.string() }),
    handle: ({ body, actor }) => tree.makeFolder(body.path, actor),
  });
  context.route({
    method: 'POST',
    path: `${API}/fileactions/move`,
    summary: 'Rename or move a file or folder',
    body: z.object({ from: z.string(), to: z.string() }),
    handle: async ({ body, actor }) => tree.move(await guarded(body.from, body.to), body.to, actor),
  });
  context.route({
    method: 'POST',
    path: `${API}/fileactions/delete`,
    summary: 'Move a file or folder to the trash',
    body: z.object({ path: z.string() }),
    handle: async ({ body, actor }) => tree.remove(await guarded(body.path), actor).then(deletedReply),
  });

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
