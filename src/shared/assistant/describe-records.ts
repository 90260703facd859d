import { fieldsOf, type EntityDescription, type FieldSchema } from '../entities/description';
import { maskSecrets } from '../secrets/secret-fields';
import { redactor } from '../secrets/redactor';

const DEEPEST = 3;
const LONGEST_IN_LIST = 400;

function typeOf(field: FieldSchema, root: FieldSchema, depth: number): string {
  if (field.enum) return `one of ${field.enum.join('|')}`;
  if (field.anyOf) return field.anyOf.map((option) => String(option.const ?? option.type)).join('|');
  if (field.items) return `list of ${typeOf(field.items, root, depth + 1)}`;
  if (field.properties && depth < DEEPEST) return `{${describeFields(field, root, depth + 1)}}`;
  return String(field.type ?? 'any');
}

/** A schema in far fewer characters than its JSON. */
export function describeFields(schema: FieldSchema, root = schema, depth = 0): string {
  const described = fieldsOf(schema, root).map(([name, field]) => {
    const isBounded = field.minimum !== undefined && Math.abs(field.maximum ?? Infinity) < Number.MAX_SAFE_INTEGER;
    const facts = [
      typeOf(field, root, depth),
      isBounded && `${field.minimum} to ${field.maximum}`,
      field.default === undefined && schema.required?.includes(name) && 'required',
      field.default !== undefined &&
        typeof field.default !== 'object' &&
        !field.secret &&
        `default ${JSON.stringify(field.default)}`,
      field.readOnly && 'read-only',
      field.secret && 'hidden',
      field.refersTo && `id in ${field.refersTo}`,
    ];
    return `${name} (${facts.filter(Boolean).join(', ')})`;
  });
  return described.join(', ');
}

export const describeRecord = ({ schema }: EntityDescription, record: unknown) =>
  redactor.json(maskSecrets(record, schema));

/** So that one long record leaves room for the others. */
function shortened(value: unknown): unknown {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  if (text.length <= LONGEST_IN_LIST) return value;
  if (typeof value === 'string') return `${value.slice(0, LONGEST_IN_LIST)}…`;
  return `[${Object.keys(value as object).length} entries left out; the record has them]`;
}

function describeRow({ schema }: EntityDescription, record: object): string {
  const fields = Object.entries(redactor.data(maskSecrets(record, schema)) as object);
  return JSON.stringify(Object.fromEntries(fields.map(([name, value]) => [name, shortened(value)])));
}

export function describeList(entity: EntityDescription, page: { items: object[]; total: number }, search?: string) {
  return [
    `The list "${entity.name}". Fields: ${describeFields(entity.schema)}`,
    `${page.items.length} of ${page.total} ${entity.plural}${search ? ` that match "${search}"` : ''}:`,
    ...page.items.map((item) => describeRow(entity, item)),
  ].join('\n');
}
