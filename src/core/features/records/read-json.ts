import { isPlainObject } from '@shared/entities/description';
import { valueAt } from '@shared/search';
import { parseJson } from '../../http/request-body';
import { columnFinder, isStamp } from './columns';
import { MAX_IMPORT_ROWS, tooManyRows, type ReadRow, type RowReader } from './read-rows';

/** A list of records, an answer of the API, one record, or one record a line. */
function recordsIn(text: string): unknown[] {
  if (/^\s*\{.*\}[ \t\r]*\n\s*\{/.test(text)) {
    return text.split('\n').flatMap((line, at) => (line.trim() ? [parseJson(line, `Line ${at + 1}`)] : []));
  }
  const value = parseJson(text, 'The file');
  const wrapsAList = isPlainObject(value) && (Object.keys(value).length === 1 || 'total' in value);
  const lists = wrapsAList ? [valueAt(value, 'data.items'), value.items, value.data] : [value];
  return lists.find(Array.isArray) ?? [value];
}

export const readJson: RowReader = (text, entity) => {
  const records = recordsIn(text);
  if (records.length > MAX_IMPORT_ROWS) throw tooManyRows();
  const columnOf = columnFinder(entity);
  const ignored = new Set<string>();
  const rows = records.map((record, at): ReadRow => {
    const row: ReadRow = { row: at + 1, fields: {} };
    if (!isPlainObject(record)) return { ...row, error: 'A record must be a JSON object' };
    for (const [key, value] of Object.entries(record)) {
      const [name, child] = columnOf(key)?.path ?? [];
      if (name === undefined || child !== undefined) {
        if (!isStamp(key)) ignored.add(key);
      } else if (Object.hasOwn(row.fields, name)) {
        row.error = `Two keys mean "${name}"`;
      } else {
        row.fields[name] = value;
      }
    }
    return row;
  });
  return { rows, ignoredColumns: [...ignored] };
};
