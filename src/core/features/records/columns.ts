import { fieldsOf, labelOf, type EntityDescription, type FieldSchema } from '@shared/entities/description';

export interface Column {
  path: string[];
  field: FieldSchema;
}

/** The store's own bookkeeping, as exports and API answers have it. Passing it over loses nothing. */
const BOOKKEEPING = new Set(['_updated', '_revision', '_labels', '_sortedAs']);

/** Equal for headings that differ only in case, spacing and punctuation. */
export const plainHeading = (heading: string) =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export const isBookkeeping = (heading: string) => BOOKKEEPING.has(heading);

/** Finds the field that a heading means: by name or label, in any case and spacing, or `parent.child`. */
export function columnFinder({ schema, idField }: EntityDescription): (heading: string) => Column | undefined {
  const columns: Column[] = fieldsOf(schema).flatMap(([name, field]) => [
    { path: [name], field },
    ...fieldsOf(field, schema).map(([child, childField]) => ({ path: [name, child], field: childField })),
  ]);
  if (!idField && !schema.properties?.id) columns.push({ path: ['id'], field: { type: 'string' } });
  if (!schema.properties?.created) columns.push({ path: ['created'], field: { type: 'string' } });
  const exact = new Map(columns.map((column) => [column.path.join('.'), column]));
  const loose = new Map([
    ...columns.flatMap((column) =>
      (column.field.headings ?? []).map((other) => [plainHeading(other), column] as const),
    ),
    ...columns.map(
      (column) =>
        [plainHeading(column.path.length === 1 ? labelOf(column.path[0]!, column.field) : ''), column] as const,
    ),
    ...columns.map((column) => [plainHeading(column.path.join('')), column] as const),
  ]);
  loose.delete('');
  return (heading) => exact.get(heading) ?? (isBookkeeping(heading) ? undefined : loose.get(plainHeading(heading)));
}
