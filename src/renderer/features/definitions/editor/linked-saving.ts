import { AppError, badRequest } from '@shared/api/errors';
import type { FolderLink } from '@shared/entities/device-definition';
import { normalised, folderOf } from '@shared/definitions/import/places';
import { someNames } from '@shared/text/name-lists';
import { sameValue } from '@shared/values';
import { api } from '../../../api/client';
import { confirm } from '../../../ui/confirm';
import type { EditorStore } from './editor-store';
import { followFolder } from './linked-draft';

const changedIn = (after: Record<string, unknown> = {}, before: Record<string, unknown> = {}) =>
  Object.keys(after).filter((name) => !sameValue(after[name], before[name]));

/** Asks first if the save would change a file or a secret that other devices read too. */
export async function mayTouchOthers(store: EditorStore, { folder, path }: FolderLink): Promise<boolean> {
  const { draft, saved } = store.getState();
  const paths = changedIn(draft.config.files, saved.config.files).map((each) => normalised(folderOf(path) + each));
  const secrets = changedIn(draft.config.secrets, saved.config.secrets);
  if (paths.length + secrets.length === 0) return true;
  const { files, configurations } = await api('GET folders/:id/contents', { params: { id: folder } });
  const touched = new Set([
    ...files.flatMap((file) => (paths.includes(file.path) ? file.devices : [])),
    ...configurations.flatMap((each) =>
      each.secrets.some((name) => secrets.includes(name)) ? each.devices.map(({ name }) => name) : [],
    ),
  ]);
  for (const { name } of configurations.find((each) => each.path === path)?.devices ?? []) touched.delete(name);
  if (touched.size === 0) return true;
  return confirm({
    title: `This changes ${someNames([...paths, ...secrets])} for other devices too`,
    note: `${[...touched].join(', ')} will be outdated.`,
    confirm: 'Save for all',
    danger: false,
  });
}

export const isOvertaken = (error: unknown) =>
  error instanceof AppError && ['conflict', 'file_clash'].includes(error.code);

/** After a save that the folder has overtaken. It throws unless the draft can now be saved. */
export async function catchUp(store: EditorStore, { folder, path }: FolderLink): Promise<void> {
  await api('POST folders/:id/check', { params: { id: folder } });
  const stored = await api('GET devicedefinitions/:id', { params: { id: store.getState().draft.name } });
  if (!followFolder(store, stored, { marksClashes: true }))
    throw badRequest(
      `The same lines of ${path} were changed in the folder. Both versions are in the File tab: keep what you want, and save.`,
    );
}
