import { AppError } from '@shared/api/errors';
import { joinPath, parentOf, type FileEntry } from '@shared/files/files';
import { api } from '../../api/client';
import { askName } from '../../ui/ask-name';
import { confirm, confirmDelete } from '../../ui/confirm';
import { toast } from '../../ui/toasts';

export const moveFile = (from: string, to: string) => api('POST fileactions/move', { body: { from, to } });

/** Answers with the path of what was made. */
export async function askToCreate(type: FileEntry['type'], folder: string): Promise<string | undefined> {
  const name = await askName({
    title: `New ${type}`,
    label: 'Name',
    confirm: 'Create',
    accept: (given) =>
      type === 'folder'
        ? api('POST fileactions/folder', { body: { path: joinPath(folder, given) } })
        : api('POST files/*', {
            params: { '*': joinPath(folder, given) },
            body: { content: /\.json$/i.test(given) ? '{}\n' : '', revision: null },
          }),
  });
  return name && joinPath(folder, name);
}

export const askToRename = ({ name, path }: FileEntry) =>
  askName({
    title: `Rename ${name}`,
    label: 'Name',
    initial: name,
    confirm: 'Rename',
    accept(given) {
      if (/[/\\]/.test(given)) throw new Error('A name cannot hold / or \\. To put it in another folder, use Move.');
      return given === name || moveFile(path, joinPath(parentOf(path), given));
    },
  });

export const askToMove = ({ name, path }: FileEntry) =>
  askName({
    title: `Move ${name}`,
    label: 'To the folder (/ is the top; a new one is created)',
    initial: `/${parentOf(path)}`,
    confirm: 'Move',
    accept: (folder) => joinPath(folder, name) === path || moveFile(path, joinPath(folder, name)),
  });

export async function askToDelete({ name, path, type }: FileEntry): Promise<void> {
  const what = type === 'folder' ? `${name}, with all that is in it` : name;
  if (!(await confirmDelete(`${what}. The trash keeps what you delete.`))) return;
  await api('POST fileactions/delete', { body: { path } });
  toast(`Deleted ${name}`);
}

/** False if the file exists and the user keeps the old one. */
export async function uploadFile(path: string, file: File, signal: AbortSignal): Promise<boolean> {
  const send = (overwrite: boolean) =>
    api('POST fileactions/upload', { query: { path, overwrite }, body: file, signal });
  try {
    await send(false);
  } catch (error) {
    if (!(error instanceof AppError) || error.code !== 'duplicate_id') throw error;
    const note = 'The one that is here now goes to the trash.';
    if (!(await confirm({ title: `Replace ${path}?`, note, confirm: 'Replace', cancel: 'Skip' }))) return false;
    await send(true);
  }
  return true;
}
