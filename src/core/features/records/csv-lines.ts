import { finished } from 'node:stream/promises';
import { Parser, type Options } from 'csv-parse';
import { tooLarge } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';
import { formatCount } from '@shared/text/counts';
import { pacer } from '../../pacer';
import { MAX_IMPORT_ROWS, tooManyRows } from './read-rows';

export interface Line {
  /** As a spreadsheet numbers its rows. */
  number: number;
  cells: string[];
}

/** Small, since a row with another number of cells than the first costs the parser an error object. */
const PIECE_LENGTH = 1024;
/** Empty ones included: a spreadsheet may write all of its million. */
const MAX_LINES = 20 * MAX_IMPORT_ROWS;
/** As many as a spreadsheet has. */
const MAX_CELLS = 16_384;

/** The rows that are not empty, read between other work. `onLine` answers false once it has had enough. */
export async function readLines(text: string, options: Options, onLine: (line: Line) => boolean): Promise<void> {
  let [number, wantsMore, readSinceRow] = [0, true, 0];
  const parser = new Parser({
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    ...options,
    on_record(cells: string[]) {
      number++;
      readSinceRow = 0;
      if (number > MAX_LINES) throw tooManyRows();
      if (cells.length > MAX_CELLS) throw tooLarge(`Row ${number} has more than ${formatCount(MAX_CELLS)} cells`);
      if (wantsMore && cells.some((cell) => cell.trim())) wantsMore = onLine({ number, cells });
      return null;
    },
  }).resume();
  const ended = finished(parser);
  ended.catch(() => {});
  const pause = pacer();
  for (let at = 0; at < text.length && !parser.errored; await pause()) {
    // Never between the halves of a surrogate pair.
    const end = at + PIECE_LENGTH + (text.codePointAt(at + PIECE_LENGTH - 1)! > 0xffff ? 1 : 0);
    if ((readSinceRow += PIECE_LENGTH) > limits.jsonBodyBytes)
      throw tooLarge(`Row ${number + 1} holds more than ${inMegabytes(limits.jsonBodyBytes)}. Is a quote left open?`);
    await new Promise((resolve) => parser.write(text.slice(at, end), resolve));
    if (!wantsMore) return;
    at = end;
  }
  parser.end();
  await ended;
}
