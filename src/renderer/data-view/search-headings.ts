import { labelOf, type FieldSchema } from '@shared/entities/description';

const plain = (heading: string) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Lets a filter name a column by its heading: `Status:online` is sent as `presence:online`. */
export function withFieldNames(
  search: string,
  columns: { field: string; label?: string }[],
  schema: FieldSchema,
): string {
  const fields = new Map(
    columns.map(({ field, label }) => [plain(label ?? labelOf(field, schema.properties?.[field])), field]),
  );
  return search.replace(/"[^"]*"?|(?<=^|\s)([\p{L}\p{N}_]+):/gu, (term, key?: string) => {
    const field = key && !Object.hasOwn(schema.properties ?? {}, key) && fields.get(plain(key));
    return field ? `${field}:` : term;
  });
}
