import { useState } from 'react';
import { joinPath } from '@shared/files/files';
import { plural } from '../../ui/format';
import { toast, toastError } from '../../ui/toasts';
import { uploadFile } from './file-actions';

export interface Upload {
  /** From the folder that it is put in. */
  path: string;
  file: File;
}

async function filesUnder(entry: FileSystemEntry): Promise<Upload[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[] = [];
  // A reader gives a folder's entries a batch at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
}

/** Dropped files, and the files inside dropped folders. */
export async function droppedFiles({ items }: DataTransfer): Promise<Upload[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : Promise.resolve(file ? [{ path: file.name, file }] : []);
  });
  return (await Promise.all(found)).flat();
}

/** Sends files one after another. One that fails is named, and the rest go on. */
export function useUploads() {
  const [progress, setProgress] = useState<{ name: string; done: number; total: number; cancel(): void }>();
  async function upload(folder: string, uploads: Upload[]) {
    const stop = new AbortController();
    let stored = 0;
    for (const [done, { path, file }] of uploads.entries()) {
      setProgress({ name: file.name, done, total: uploads.length, cancel: () => stop.abort() });
      try {
        if (await uploadFile(joinPath(folder, path), file, stop.signal)) stored++;
      } catch (error) {
        if (stop.signal.aborted) break;
        toastError(error, `${file.name} was not uploaded`);
      }
    }
    setProgress(undefined);
    if (stored > 0) toast(`Uploaded ${plural(stored, 'file')}`);
  }
  return { progress, upload };
}
