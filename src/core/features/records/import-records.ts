import type { Readable } from 'node:stream';
import { describeEntity } from '@shared/entities/describe';
import { maskSecrets } from '@shared/secrets/secret-fields';
import { AppError, badRequest } from '@shared/api/errors';
import type { ImportReport } from '@shared/records/record-import';
import { writableFields } from '../../http/entity-routes';
import { pacedMap } from '../../pacer';
import type { Actor, ImportTarget } from '../../store/record-source';
import type { References } from '../../store/references';
import { readCreated } from './created-column';
import { readDaysAndLinks } from './days-and-links';
import type { DecimalMark } from '@shared/text/number-text';
import { readCsv } from './read-csv';
import { readJson } from './read-json';
import { textOfImport, type ReadFile } from './read-rows';

const ERRORS_LISTED = 200;
const SAMPLE_ROWS = 20;

export interface ImportOptions {
  commit: boolean;
  overwrite: boolean;
  decimal?: DecimalMark;
}

/** Checks every row of a CSV or JSON file, and with `commit` stores all of them or none. */
export async function importRecords(
  target: ImportTarget,
  upload: Readable,
  options: ImportOptions,
  actor: Actor,
  references: References,
): Promise<ImportReport> {
  const { entity } = target;
  const description = describeEntity(entity);
  const read = async (text: string): Promise<ReadFile> => {
    if (!/\S/.test(text)) return { rows: [], ignoredColumns: [] };
    return (/^\s*(\{|\[\s*[{\]])/.test(text) ? readJson : readCsv)(text, description, options.decimal);
  };
  const { rows, ignoredColumns, totalsRows = [] } = await read(await textOfImport(upload, read));
  if (rows.length === 0) throw badRequest('The file holds no records.');
  await readDaysAndLinks(rows, description.schema, references);
  if (!description.schema.properties?.created) await readCreated(rows);

  const readable = rows.filter(({ error }) => !error);
  const updates = options.overwrite
    ? readable.filter(({ fields }) => target.get(String(fields[entity.idField ?? 'id'] ?? ''))).length
    : 0;
  const dryRun = !options.commit || readable.length < rows.length;
  const refused = await target.saveMany(
    await pacedMap(readable, ({ fields }) => writableFields(entity, fields)),
    actor,
    { overwrite: options.overwrite, dryRun, keepCreated: true },
  );
  const errors = [
    ...rows.flatMap(({ row, error }) => (error ? [{ row, error }] : [])),
    ...refused.map(({ index, error }) => ({ row: readable[index]!.row, error: error.message })),
  ].sort((a, b) => a.row - b.row);

  const sample = rows
    .slice(0, SAMPLE_ROWS)
    .map(({ row, fields }) => ({ row, fields: maskSecrets(fields, description.schema) }));
  const report = {
    committed: !dryRun && errors.length === 0,
    creates: rows.length - updates,
    updates,
    ignoredColumns,
    totalsRows,
    errors: errors.slice(0, ERRORS_LISTED),
    errorCount: errors.length,
    sample,
  };
  const [first] = errors;
  if (!options.commit || !first) return report;
  const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  throw new AppError(400, 'invalid_rows', `Nothing was imported. Row ${first.row}: ${first.error}${others}`, {
    details: report,
  });
}
