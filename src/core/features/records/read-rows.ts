import type { Readable } from 'node:stream';
import type { EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { badRequest, codeOf, tooLarge } from '@shared/errors';
import type { DecimalMark } from '@shared/number-text';
import { readText } from '../../http/request-body';

export const MAX_IMPORT_ROWS = 100_000;
const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

export interface ReadRow {
  row: number;
  fields: Fields;
  error?: string;
}

export interface ReadFile {
  rows: ReadRow[];
  ignoredColumns: string[];
  totalsRows?: number[];
}

export type RowReader = (text: string, entity: EntityDescription, decimal?: DecimalMark) => Promise<ReadFile>;

export const tooManyRows = () =>
  tooLarge(`One import takes at most ${MAX_IMPORT_ROWS.toLocaleString('en')} rows. Split the file.`);

export async function textOfImport(upload: Readable): Promise<string> {
  try {
    return await readText(upload, MAX_IMPORT_BYTES, 'An import', true);
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw badRequest('This file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
  }
}
