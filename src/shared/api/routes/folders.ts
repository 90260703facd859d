import { z } from 'zod';
import { folderEntity, folderName, type Folder } from '../../entities/folder';
import type { FileHistory, FolderContents } from '../../folders/folder';
import { crudRoutes } from '../entity-routes';
import { limits } from '../limits';
import { answer, defineRoutes, type Raw } from '../route-spec';

const path = z.string().min(1).max(4096);
const text = z.string().max(limits.yamlBytes);

export type ListedFolder = Folder & { configurations: number; problem?: string };

export const folderRoutes = defineRoutes({
  ...crudRoutes(folderEntity, answer<ListedFolder>()),
  'POST imports/folder': {
    summary: 'Unpack a zip of an ESPHome folder into the data folder, and link it',
    upload: true,
    query: z.object({ name: folderName, connect: z.stringbool().default(true) }),
    answer: answer<ListedFolder>(),
  },
  'GET folders/:id/zip': { summary: 'An uploaded folder as it is now', answer: answer<Raw>() },
  'GET folders/:id/contents': {
    summary: "A folder's configurations with their devices and causes, its missing secrets, and who reads each file",
    answer: answer<FolderContents>(),
  },
  'POST folders/:id/check': {
    summary:
      'Read a folder again, and have ESPHome try once more what it refused. `takeIn` are left-out configurations',
    body: z.object({ takeIn: z.array(path).default([]) }).prefault({}),
    answer: answer<FolderContents>(),
  },
  'POST folders/:id/secrets': {
    summary: 'Write missing secrets into the secrets.yaml that ESPHome looks for each in',
    body: z.record(z.string(), z.string().max(100_000)),
    answer: answer<FolderContents>(),
  },
  'GET folders/:id/file': {
    summary: 'The text of a file of a folder, now or at a commit',
    query: z.object({ path, commit: z.string().optional() }),
    answer: answer<{ text: string }>(),
  },
  'POST folders/:id/file': {
    summary: 'Save an edit of `base`, merged with what has changed since. A clash is a 409 that has both, marked',
    body: z.object({ path, base: text, text }),
    answer: answer<{ text: string }>(),
  },
  'GET folders/:id/history': {
    summary: "A file's commits, newest first, where the folder is in a git repository",
    query: z.object({ path }),
    answer: answer<FileHistory>(),
  },
});
