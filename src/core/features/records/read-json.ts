import { isLongInteger, quoteLongIntegers } from '@shared/text/json-text';
import { tooManyDigits } from '@shared/text/number-text';
import { valueAt } from '@shared/records/search';
import { isPlainObject } from '@shared/values';
import { parseLongJson } from '../../http/parse-json';
import { pacedMap, pacer } from '../../pacer';
import { isNumeric } from './cell-value';
import { columnFinder, isBookkeeping } from './columns';
import { MAX_IMPORT_ROWS, tooManyRows, type ReadRow, type RowReader } from './read-rows';

function refusePast(rows: number): void {
  if (rows > MAX_IMPORT_ROWS) throw tooManyRows();
}

const parse = (json: string, what: string) =>
  parseLongJson(json, what, { prepare: quoteLongIntegers, onOuterList: refusePast });

async function recordsByLine(text: string): Promise<unknown[]> {
  const records: unknown[] = [];
  const pause = pacer();
  for (let [start, number] = [0, 1]; start < text.length; number++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end);
    if (line.trim()) refusePast(records.push(await parse(line, `Line ${number}`)));
    start = end;
    await pause();
  }
  return records;
}

/** A list of records, an answer of the API, one record, or one record a line. */
async function recordsIn(text: string): Promise<unknown[]> {
  if (/^\s*\{.*\}[ \t\r]*\n\s*\{/.test(text.slice(0, 1024 * 1024))) return recordsByLine(text);
  const value = await parse(text, 'The file');
  const wrapsAList = isPlainObject(value) && (Object.keys(value).length === 1 || 'total' in value);
  const lists = wrapsAList ? [valueAt(value, 'data.items'), value.items, value.data] : [value];
  return lists.find(Array.isArray) ?? [value];
}

export const readJson: RowReader = async (text, entity) => {
  const records = await recordsIn(text);
  refusePast(records.length);
  const columnOf = columnFinder(entity);
  const ignored = new Set<string>();
  const rows = await pacedMap(records, (record, at): ReadRow => {
    const row: ReadRow = { row: at + 1, fields: {} };
    if (!isPlainObject(record)) return { ...row, error: 'A record must be a JSON object' };
    for (const [key, value] of Object.entries(record)) {
      const column = columnOf(key);
      const [name, child] = column?.path ?? [];
      if (name === undefined || child !== undefined) {
        // Exports and API answers repeat the field that names a record as its `id`.
        if (!isBookkeeping(key) && key !== 'id') ignored.add(key);
      } else if (Object.hasOwn(row.fields, name)) {
        row.error = `Two keys mean "${name}"`;
      } else if (isNumeric(column!.field) && typeof value === 'string' && isLongInteger(value)) {
        row.error = `${key}: ${tooManyDigits(value)}`;
      } else {
        row.fields[name] = value;
      }
    }
    return row;
  });
  return { rows, ignoredColumns: [...ignored] };
};
