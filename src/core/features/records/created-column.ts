import { dayOrderOf, parseDay, type DayOrder } from '@shared/text/day-text';
import { messageOf } from '@shared/api/errors';
import { pacedMap, pacer } from '../../pacer';
import type { ReadRow } from './read-rows';

const TIME = /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([AP]M)?\s*(Z|UTC|GMT|[+-]\d\d:?\d\d)?$/i;

const dayPartOf = (text: string) => text.replace(TIME, '');

/** A day, with or without a time. One without a zone is in this computer's, as lists show it. */
function parseInstant(text: string, order?: DayOrder): string {
  const day = parseDay(dayPartOf(text), order);
  const [, hour = '0', minute = '00', second = '00', fraction = '', half, zone = ''] = TIME.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = /^[a-z]/i.test(zone) ? 'Z' : zone.replace(/(?<=\d\d):?(?=\d\d$)/, ':');
  const time = `${String(hours).padStart(2, '0')}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const instant = new Date(`${day}T${time}${offset}`);
  if (Number.isNaN(instant.getTime())) throw new Error(`"${text}" is not a time such as 2027-02-28 17:30`);
  return instant.toISOString();
}

/** Puts the time at which each record was created into the form in which it is stored. */
export async function readCreated(rows: ReadRow[]): Promise<void> {
  const dated = rows.filter(({ fields }) => fields.created != null && fields.created !== '');
  const textOf = ({ fields }: ReadRow) => String(fields.created).trim();
  const order = dayOrderOf(new Set(await pacedMap(dated, (row) => dayPartOf(textOf(row)))));
  for (const row of rows) if (row.fields.created === '') delete row.fields.created;
  const pause = pacer();
  for (const row of dated) {
    await pause();
    try {
      row.fields.created = parseInstant(textOf(row), order);
    } catch (error) {
      row.error = [row.error, `created: ${messageOf(error)}`].filter(Boolean).join('; ');
    }
  }
}
