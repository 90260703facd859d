import { fieldsOf, labelOf, type EntityDescription, type FieldSchema } from '@shared/entities/description';

export interface Column {
  path: string[];
  field: FieldSchema;
}

/** The store sets these, so a file that has them loses nothing when they are passed over. */
const STAMPS = new Set(['id', 'created', 'updated', 'revision']);

const plain = (heading: string) =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export const isStamp = (heading: string) => STAMPS.has(plain(heading));

/** Finds the field that a heading means: by name or label, in any case and spacing, or `parent.child`. */
export function columnFinder({ schema, idField }: EntityDescription): (heading: string) => Column | undefined {
  const columns: Column[] = fieldsOf(schema).flatMap(([name, field]) => [
    { path: [name], field },
    ...fieldsOf(field, schema).map(([child, childField]) => ({ path: [name, child], field: childField })),
  ]);
  if (!idField && !schema.properties?.id) columns.push({ path: ['id'], field: { type: 'string' } });
  const exact = new Map(columns.map((column) => [column.path.join('.'), column]));
  const loose = new Map([
    ...columns.map(
      (column) => [plain(column.path.length === 1 ? labelOf(column.path[0]!, column.field) : ''), column] as const,
    ),
    ...columns.map((column) => [plain(column.path.join('')), column] as const),
  ]);
  loose.delete('');
  // Our own exports have these columns, whatever field is labelled alike.
  for (const stamp of STAMPS) if (!exact.has(stamp) && stamp !== 'id') loose.delete(stamp);
  return (heading) => exact.get(heading) ?? loose.get(plain(heading));
}
