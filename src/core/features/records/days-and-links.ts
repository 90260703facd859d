import { dayOrderOf, parseDay } from '@shared/text/day-text';
import { mapFields, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { messageOf } from '@shared/api/errors';
import { pacer } from '../../pacer';
import type { References } from '../../store/references';
import type { ReadRow } from './read-rows';

const isDay = ({ format }: FieldSchema) => format === 'date';
const isLink = ({ refersTo, type }: FieldSchema) => refersTo !== undefined && type === 'string';
const plain = (title: string) => title.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** Finds the id that a cell means: the id itself, or the title of just one record, in any letter case. */
function linkReader(references: References) {
  const byList = new Map<string, Map<string, string[]>>();
  return (text: string, list: string): string => {
    const target = references.find(list);
    if (!target || target.get(text)) return text;
    if (!byList.has(list)) {
      const byTitle = new Map<string, string[]>();
      for (const item of target.all()) {
        const title = plain(target.titleOf(item));
        byTitle.set(title, [item.id, ...(byTitle.get(title)?.slice(0, 1) ?? [])]);
      }
      byList.set(list, byTitle);
    }
    const [id = text, other] = byList.get(list)!.get(plain(text)) ?? [];
    if (other) throw new Error(`Several ${target.description.plural} are called "${text}". Give the id, such as ${id}`);
    return id;
  };
}

/** Puts days and links, as a spreadsheet holds them, into the form in which they are stored. */
export async function readDaysAndLinks(rows: ReadRow[], schema: FieldSchema, references: References): Promise<void> {
  if (!/"format":"date"|"refersTo":/.test(JSON.stringify(schema))) return;
  const pace = pacer();
  const days = new Set<string>();
  for (const { fields } of rows) {
    await pace();
    mapFields(fields, schema, isDay, (text) => days.add(String(text)));
  }
  const order = dayOrderOf(days);
  const idOf = linkReader(references);
  for (const row of rows) {
    await pace();
    row.fields = mapFields(
      row.fields,
      schema,
      (field) => isDay(field) || isLink(field),
      (value, { refersTo }, path) => {
        try {
          return refersTo ? idOf(String(value), refersTo) : parseDay(String(value), order);
        } catch (error) {
          row.error = [row.error, `${path.join('.')}: ${messageOf(error)}`].filter(Boolean).join('; ');
          return value;
        }
      },
    ) as Fields;
  }
}
