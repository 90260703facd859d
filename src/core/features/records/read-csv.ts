import { type EntityDescription } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { AppError, badRequest, messageOf } from '@shared/api/errors';
import { isPlainObject } from '@shared/values';
import { pacedMap, pacer } from '../../pacer';
import { cellValue, isNumeric } from './cell-value';
import { columnFinder, isBookkeeping, type Column } from './columns';
import { readLines, type Line } from './csv-lines';
import { decimalMarkOf, type DecimalMark } from '@shared/text/number-text';
import { MAX_IMPORT_ROWS, tooManyRows, type ReadRow, type RowReader } from './read-rows';
import { findTotals } from './totals-rows';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_SEARCH_ROWS = 50;

const DOUBTFUL_TOTALS =
  'It looks like a row of totals, but does not add up the rows above. Remove it, or move it up if it is a record';

/** The header is the row, under any of the delimiters, that names the most fields. What stands above it is a title. */
async function findHeader(text: string, entity: EntityDescription) {
  const columnOf = columnFinder(entity);
  const candidates: { delimiter: string; line: Line; columns: (Column | undefined)[]; score: number }[] = [];
  for (const delimiter of DELIMITERS) {
    await readLines(text.slice(0, 256 * 1024), { delimiter, skip_records_with_error: true }, (line) => {
      const columns = line.cells.map((cell) => (cell.length > 200 ? undefined : columnOf(cell)));
      candidates.push({ delimiter, line, columns, score: new Set(columns.filter(Boolean)).size });
      return line.number < HEADER_SEARCH_ROWS;
    });
  }
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best?.score) {
    const names = Object.keys(entity.schema.properties ?? {}).join(', ');
    throw badRequest(`No header row was found. One of the first rows must name the columns, such as: ${names}`);
  }
  const twice = best.columns.find((column, at) => column && best.columns.indexOf(column) !== at);
  if (twice) throw badRequest(`Two columns mean "${twice.path.join('.')}". Remove or rename one.`);
  return best;
}

/** Where nothing is quoted, each line is a row, so a file far past the limit need not be parsed to be refused. */
function isFarTooLong(text: string): boolean {
  const rowStart = /\n[^\s,;|]/g;
  for (let rows = 0; rowStart.test(text); rows++) if (rows > 1.5 * MAX_IMPORT_ROWS) return !text.includes('"');
  return false;
}

export const readCsv: RowReader = async (text, entity, decimal) => {
  if (isFarTooLong(text)) throw tooManyRows();
  const { delimiter, line: header, columns } = await findHeader(text, entity);
  const headerText = header.cells.join('\n');
  const body: Line[] = [];
  try {
    await readLines(text, { delimiter }, (line) => {
      if (line.number > header.number && line.cells.join('\n') !== headerText) body.push(line);
      return body.length <= MAX_IMPORT_ROWS;
    });
  } catch (error) {
    throw error instanceof AppError ? error : badRequest(`This is not readable CSV. ${messageOf(error)}`);
  }
  if (body.length > MAX_IMPORT_ROWS) throw tooManyRows();

  // One number of each shape says as much about the decimal mark as all of them.
  const shapes = new Set<string>();
  await pacedMap(body, ({ cells }) => {
    for (const [at, column] of columns.entries())
      if (column && isNumeric(column.field)) shapes.add((cells[at] ?? '').replace(/(?<=\d)\d|[1-9]/g, '1'));
  });
  const numbers = [...shapes];
  // Programs that separate with commas write decimal points.
  const plainPoints = delimiter === ',' && !numbers.some((cell) => cell.includes(','));
  const mark = decimal ?? decimalMarkOf(numbers) ?? (plainPoints ? '.' : undefined);
  const totals = await findTotals(body, mark);
  const rows: ReadRow[] = [];
  const pause = pacer();
  for (const line of body) {
    if (totals.certain.has(line)) continue;
    const row = readLine(line, header.cells, columns, entity, mark);
    rows.push(line === totals.doubtful ? { ...row, error: DOUBTFUL_TOTALS } : row);
    await pause();
  }
  return {
    rows,
    ignoredColumns: header.cells.filter((heading, at) => heading && !columns[at] && !isBookkeeping(heading)),
    totalsRows: [...totals.certain].map(({ number }) => number),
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
      if (value === null && (child !== undefined || column.field.secret || name === 'created')) continue;
      const siblings = isPlainObject(fields[name]) ? fields[name] : {};
      fields[name] = child === undefined ? value : { ...siblings, [child]: value };
    } catch (error) {
      problems.push(`${headings[at]}: ${messageOf(error)}`);
    }
  }
  return { row: number, fields, error: problems.join('; ') || undefined };
}
