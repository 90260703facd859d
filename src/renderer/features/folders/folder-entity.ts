import { describeEntity } from '@shared/entities/describe';
import { folderEntity } from '@shared/entities/folder';

export const FOLDERS = describeEntity(folderEntity);

export const UNLINK_NOTE =
  'Its files are not touched. Its definitions and devices stay, with the files as they are now.';
