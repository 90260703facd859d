/** Spreadsheets run a cell that starts with one of these. Apostrophes in front count, so that the escape can be undone. */
const FORMULA_START = /^'*[=+\-@\t\r\n＝＋－＠]/;

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** The text of one CSV cell, before quoting. It is never a formula. */
export function csvCell(value: unknown): string {
  if (value == null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return FORMULA_START.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

/** Undoes the escape of `csvCell`. */
export function textOfCsvCell(cell: string): string {
  return cell.startsWith("'") && FORMULA_START.test(cell) ? cell.slice(1) : cell;
}
