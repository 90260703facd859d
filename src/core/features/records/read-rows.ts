import type { EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { badRequest, tooLarge } from '@shared/errors';
import type { DecimalMark } from '@shared/number-text';

export const MAX_IMPORT_ROWS = 100_000;
export const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

export interface ReadRow {
  row: number;
  fields: Fields;
  error?: string;
}

export interface ReadFile {
  rows: ReadRow[];
  ignoredColumns: string[];
}

export type RowReader = (text: string, entity: EntityDescription, decimal?: DecimalMark) => ReadFile;

export const tooManyRows = () =>
  tooLarge(`One import takes at most ${MAX_IMPORT_ROWS.toLocaleString('en')} rows. Split the file.`);

export function textOfImport(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw badRequest('This file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
  }
}
