import { textOfCsvCell } from '@shared/text/csv-cell';
import { resolveSchema, type FieldSchema } from '@shared/entities/description';
import { quoteLongIntegers } from '@shared/text/json-text';
import { parseJson } from '../../http/parse-json';
import { parseNumber, type DecimalMark } from '@shared/text/number-text';

/** Spreadsheets save a ticked box in the language of their menus. */
const YES = /^(true|t|yes|y|1|x|on|wahr|ja|vrai|oui|verdadero|s[ií]|vero|verdadeiro|sim|waar)$/i;
const NO = /^(false|f|no|n|0|off|falsch|nein|faux|non|falso|não|onwaar|nee)$/i;

export const isNumeric = ({ type }: FieldSchema) => type === 'number' || type === 'integer';

/** The value that a CSV cell means for a field. Throws with the reason if it means none. */
export function cellValue(cell: string, schema: FieldSchema, root: FieldSchema, mark?: DecimalMark): unknown {
  const field = resolveSchema(schema, root);
  const text = textOfCsvCell(cell);
  const choices =
    field.enum ?? field.anyOf?.flatMap((option) => (option.const === undefined ? [] : [option.const])) ?? [];
  const choice =
    choices.find((option) => String(option) === text) ??
    choices.find((option) => String(option).toLowerCase() === text.toLowerCase());
  if (choice !== undefined) return choice;
  if (field.type === 'string') return text;
  if (isNumeric(field)) return parseNumber(text, mark);
  if (field.type === 'boolean') {
    if (!YES.test(text) && !NO.test(text)) throw new Error(`"${text}" is neither yes nor no`);
    return YES.test(text);
  }
  if (field.type === 'array' && !text.startsWith('[')) {
    const entries = text.split(/[;|\n]/.test(text) ? /[;|\n]/ : ',').map((entry) => entry.trim());
    return entries.filter(Boolean).map((entry) => cellValue(entry, field.items ?? {}, root, mark));
  }
  // A field of any type is exported as JSON; one typed by hand may be plain text.
  return field.type || /^([[{"]|(true|false|-?(0|[1-9]\d*)(\.\d+)?)$)/.test(text)
    ? parseJson(quoteLongIntegers(text), 'The cell')
    : text;
}
