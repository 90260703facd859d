import { stringify } from 'csv-stringify/sync';
import { csvCell } from '@shared/text/csv-cell';
import { describeSchema } from '@shared/entities/describe';
import { fieldsOf } from '@shared/entities/description';
import type { Entity, Fields } from '@shared/entities/entity';
import type { ListQuery } from '@shared/api/list-query';
import type { RecordSource } from '../../store/record-source';

const CHUNK_LENGTH = 64 * 1024;

export async function* matchingItems(
  source: RecordSource,
  query: ListQuery,
  withSecrets: boolean,
): AsyncGenerator<Fields> {
  if (source.each) return yield* source.each(query) as AsyncIterable<Fields>;
  const items = (await source.list({ ...query, all: true })).items as Fields[];
  // Read at once, so that a record deleted during the download does not break it off.
  yield* withSecrets ? ((await Promise.all(items.map(({ id }) => source.read(String(id))))) as Fields[]) : items;
}

export async function* inChunks(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let chunk = '';
  for await (const piece of pieces) {
    if ((chunk += piece).length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export async function* jsonText(items: AsyncIterable<Fields>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const { _labels, ...item } of items) {
    yield `${separator}\n${JSON.stringify(item)}`;
    separator = ',';
  }
  yield '\n]\n';
}

export async function* csvText(items: AsyncIterable<Fields>, { schema, idField }: Entity): AsyncGenerator<string> {
  const fields = new Map(fieldsOf(describeSchema(schema)).filter(([, field]) => !field.writeOnly));
  const columns = [...new Set([...(idField ? [] : ['id']), ...fields.keys(), 'created'])];
  // Text in a field of any type is written as JSON, so that "12" and 12 stay apart.
  const untyped = new Set(
    [...fields].flatMap(([name, field]) => (field.type || field.anyOf || field.enum ? [] : [name])),
  );
  const line = (cells: unknown[]) =>
    stringify([cells.map(csvCell)], { record_delimiter: 'windows', quoted_match: /^\s|\s$|[\r\n;\t|]/ });
  // The byte-order mark tells Excel that this is UTF-8.
  yield `\ufeff${line(columns)}`;
  for await (const item of items)
    yield line(columns.map((name) => (untyped.has(name) ? JSON.stringify(item[name]) : item[name])));
}
