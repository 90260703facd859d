import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@shared/api/errors';
import { isPlainObject } from '@shared/values';
import { readIfPresent, replaceFile } from './durable-files';
import { COLLECTIONS_FOLDER } from './store';
import { MIGRATIONS, type Migration } from '../migrations';

export const FORMAT_FILE = 'wirebench.json';

export interface FolderFormat {
  format: number;
  /** Set until the starter workspace is all there, so that an interrupted first run is taken up again. */
  starting?: true;
}

export const formatAfter = (migrations: Migration[]) => migrations.length + 1;

/** The folder's format, or nothing for a new folder. Changes nothing, and refuses what this version cannot open. */
export async function readFormat(folder: string, newest = formatAfter(MIGRATIONS)): Promise<FolderFormat | undefined> {
  const path = join(folder, FORMAT_FILE);
  const text = (await readIfPresent(path))?.toString();
  if (text === undefined && !existsSync(join(folder, COLLECTIONS_FOLDER))) return undefined;
  const stated = parseFormat(text);
  if (!stated) {
    throw new AppError(
      500,
      'unknown_format',
      `${path} is missing or damaged, so the format of this data is unknown. Put it back from a backup.`,
    );
  }
  if (stated.format > newest) {
    const message = `This data was written by a newer Wirebench (format ${stated.format}; this one reads up to ${newest}). Update Wirebench. Nothing was changed.`;
    throw new AppError(409, 'newer_format', message);
  }
  return stated;
}

function parseFormat(text = ''): FolderFormat | undefined {
  try {
    const stated: unknown = JSON.parse(text);
    return isPlainObject(stated) && Number.isInteger(stated.format) && Number(stated.format) > 0
      ? (stated as unknown as FolderFormat)
      : undefined;
  } catch {
    return undefined;
  }
}

export function writeFormat(folder: string, format: FolderFormat): Promise<void> {
  return replaceFile(join(folder, FORMAT_FILE), `${JSON.stringify(format)}\n`);
}

/** It holds Wi-Fi passwords, so other users of the computer stay out. */
export async function makeDataFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}
