import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

export const folderName = z.string().trim().min(1, 'Required').max(64);

export const folderEntity = defineEntity({
  name: 'folders',
  singular: 'linked folder',
  plural: 'linked folders',
  idField: 'name',
  schema: z.object({
    name: folderName.meta({ search: true }),
    path: z
      .string()
      .trim()
      .min(1, 'Required')
      .max(4096)
      .meta({ search: true, monospace: true, size: 2, hint: 'On the computer that runs Wirebench' }),
    connect: z.boolean().default(true).meta({
      label: 'Connect to its boards',
      hint: 'At the addresses, and with the keys, that their files give. Nothing is flashed',
    }),
    /** Its `path` is then below the data folder. */
    uploaded: z.boolean().optional().meta({ readOnly: true, hidden: true }),
  }),
});

export type FolderFields = z.output<typeof folderEntity.schema>;
export type Folder = ItemOf<typeof folderEntity>;
