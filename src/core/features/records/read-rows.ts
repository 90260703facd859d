import type { Readable } from 'node:stream';
import type { EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { badRequest, codeOf, tooLarge } from '@shared/api/errors';
import { formatCount } from '@shared/text/counts';
import type { DecimalMark } from '@shared/text/number-text';
import { textUpTo } from '../../http/request-body';

export const MAX_IMPORT_ROWS = 100_000;
const MAX_IMPORT_BYTES = 64 * 1024 * 1024;
const START_LENGTH = 4 * 1024 * 1024;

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
  tooLarge(`One import takes at most ${formatCount(MAX_IMPORT_ROWS)} rows. Split the file.`);

/** `readStart` gets the start of a long file. If that is past a limit already, the rest is never held. */
export async function textOfImport(upload: Readable, readStart?: (text: string) => Promise<unknown>): Promise<string> {
  // Any other fault may come from the cut.
  const ifTooLarge = (error: unknown) => (codeOf(error) === 'too_large' ? Promise.reject(error) : undefined);
  let text = '';
  try {
    for await (const piece of textUpTo(upload, MAX_IMPORT_BYTES, 'An import', true)) {
      if (text.length < START_LENGTH && text.length + piece.length >= START_LENGTH)
        await readStart?.(text + piece).catch(ifTooLarge);
      text += piece;
    }
    return text;
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw badRequest('This file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
  }
}
