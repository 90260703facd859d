import { z } from 'zod';
import type { FileEntry, FileView } from '../../files/files';
import { answer, defineRoutes, type Raw } from '../route-spec';

const flag = z.stringbool().default(false);

export const fileRoutes = defineRoutes({
  'GET files': { summary: 'List the root of the files', answer: answer<FileView>() },
  'GET files/*': {
    summary: "A folder's entries or a file's text; with download=1, the file itself",
    query: z.object({ download: flag }),
    answer: answer<Raw | FileView>(),
  },
  'GET resources/:id/file': {
    summary: "Download a resource's local file",
    access: 'viewDevices',
    answer: answer<Raw>(),
  },
  'POST files/*': {
    summary: 'Save a text file; with a revision only over that version, with null only as a new file',
    body: z.object({ content: z.string(), revision: z.string().nullish() }),
    answer: answer<FileView>(),
  },
  'POST fileactions/upload': {
    summary: 'Store the body as a file',
    upload: true,
    query: z.object({ path: z.string(), overwrite: flag }),
    answer: answer<FileEntry>(),
  },
  'POST fileactions/folder': {
    summary: 'Create a folder',
    body: z.object({ path: z.string() }),
    answer: answer<FileEntry>(),
  },
  'POST fileactions/move': {
    summary: 'Rename or move a file or folder',
    body: z.object({ from: z.string(), to: z.string() }),
    answer: answer<FileEntry>(),
  },
  'POST fileactions/delete': {
    summary: 'Move a file or folder to the trash',
    body: z.object({ path: z.string() }),
    answer: answer<Raw>(),
  },
});
