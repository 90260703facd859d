import { parse, type Options } from 'csv-parse/sync';
import { isPlainObject, type EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { badRequest, messageOf } from '@shared/errors';
import { cellValue, isNumeric } from './cell-value';
import { columnFinder, isStamp, type Column } from './columns';
import { decimalMarkOf, type DecimalMark } from '@shared/number-text';
import { MAX_IMPORT_ROWS, tooManyRows, type ReadRow, type RowReader } from './read-rows';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_SEARCH_ROWS = 50;

interface Line {
  /** As a spreadsheet numbers its rows. */
  number: number;
  cells: string[];
}

function linesOf(text: string, delimiter: string, options: Options): Line[] {
  const records = parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    ...options,
  }) as string[][];
  return records
    .map((cells, at) => ({ number: at + 1, cells }))
    .filter(({ cells }) => cells.some((cell) => cell.trim()));
}

/** The header is the row, under any of the delimiters, that names the most fields. What stands above it is a title. */
function findHeader(text: string, entity: EntityDescription) {
  const columnOf = columnFinder(entity);
  const candidates = DELIMITERS.flatMap((delimiter) =>
    linesOf(text.slice(0, 256 * 1024), delimiter, { to: HEADER_SEARCH_ROWS, skip_records_with_error: true }).map(
      (line) => {
        const columns = line.cells.map(columnOf);
        return { delimiter, line, columns, score: new Set(columns.filter(Boolean)).size };
      },
    ),
  );
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best?.score) {
    const names = Object.keys(entity.schema.properties ?? {}).join(', ');
    throw badRequest(`No header row was found. One of the first rows must name the columns, such as: ${names}`);
  }
  const twice = best.columns.find((column, at) => column && best.columns.indexOf(column) !== at);
  if (twice) throw badRequest(`Two columns mean "${twice.path.join('.')}". Remove or rename one.`);
  return best;
}

export const readCsv: RowReader = (text, entity, decimal) => {
  const { delimiter, line: header, columns } = findHeader(text, entity);
  let lines: Line[];
  try {
    lines = linesOf(text, delimiter, { to: MAX_IMPORT_ROWS * 20 });
  } catch (error) {
    throw badRequest(`This is not readable CSV. ${messageOf(error)}`);
  }
  const headerText = header.cells.join('\n');
  const body = lines.filter(({ number, cells }) => number > header.number && cells.join('\n') !== headerText);
  if (body.length > MAX_IMPORT_ROWS || lines.at(-1)!.number >= MAX_IMPORT_ROWS * 20) throw tooManyRows();

  const numbers = body.flatMap(({ cells }) => cells.filter((_, at) => columns[at] && isNumeric(columns[at].field)));
  // Programs that separate with commas write decimal points.
  const plainPoints = delimiter === ',' && !numbers.some((cell) => cell.includes(','));
  const mark = decimal ?? decimalMarkOf(numbers) ?? (plainPoints ? '.' : undefined);
  return {
    rows: body.map((line) => readLine(line, header.cells, columns, entity, mark)),
    ignoredColumns: header.cells.filter((heading, at) => heading && !columns[at] && !isStamp(heading)),
  };
};

function readLine(
  { number, cells }: Line,
  headings: string[],
  columns: (Column | undefined)[],
  entity: EntityDescription,
  mark?: DecimalMark,
): ReadRow {
  const fields: Fields = {};
  const problems: string[] = [];
  const lastHeading = headings.findLastIndex(Boolean);
  if (cells.findLastIndex(Boolean) > lastHeading) {
    problems.push('It has more cells than the header. A value that holds the separator needs quotes around it');
  }
  for (const [at, column] of columns.entries()) {
    if (!column) continue;
    const cell = cells[at] ?? '';
    const [name, child] = column.path as [string, string?];
    try {
      const value = cell === '' ? null : cellValue(cell, column.field, entity.schema, mark);
      // An empty cell clears a field, but never a secret, which an export leaves out.
      if (value === null && (child !== undefined || column.field.secret)) continue;
      const siblings = isPlainObject(fields[name]) ? fields[name] : {};
      fields[name] = child === undefined ? value : { ...siblings, [child]: value };
    } catch (error) {
      problems.push(`${headings[at]}: ${messageOf(error)}`);
    }
  }
  return { row: number, fields, error: problems.join('; ') || undefined };
}
