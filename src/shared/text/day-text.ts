import { z } from 'zod';

/** Which comes first in a day such as 01/02/2027. */
export type DayOrder = 'day' | 'month';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** Spreadsheets add it to a day. Any other time would be lost, and is refused. */
const MIDNIGHT = /[T ]+(0?0:00(:00(\.0+)?)?Z?|12:00(:00)? ?AM)$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* +/i;

const daySchema = z.iso.date();

function dayOf(year: string, month: string, day: string): string | undefined {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1 : 0;
  return daySchema.safeParse(`${year}-${String(named || month).padStart(2, '0')}-${day.padStart(2, '0')}`).data;
}

/** What the text means with the day first, and with the month first. */
function readingsOf(text: string): Partial<Record<DayOrder, string>> {
  const bare = text.trim().replace(MIDNIGHT, '').replace(WEEKDAY, '');
  const [a = '', b = '', c = '', ...rest] = bare.replace(/(?<=\d)(st|nd|rd|th)\b|\.$/gi, '').split(/[\s,./-]+/);
  if (rest.length > 0) return {};
  if (a.length === 4 && /\d/.test(a)) return { day: dayOf(a, b, c), month: dayOf(a, b, c) };
  // Nobody writes the month first with dots.
  const dotted = /^\d+\. ?\d+\./.test(bare);
  const [day, month] = [dayOf(c, b, a), dotted ? undefined : dayOf(c, a, b)];
  return dotted || /[a-z]/i.test(a + b) ? { day: day ?? month, month: day ?? month } : { day, month };
}

/** The order of a file, if the days that can be read only one way all agree. */
export function dayOrderOf(texts: Iterable<string>): DayOrder | undefined {
  const orders = new Set<DayOrder>();
  for (const text of texts) {
    if (/^\d{4}/.test(text)) continue;
    const { day, month } = readingsOf(text);
    if (!day !== !month) orders.add(day ? 'day' : 'month');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

/** Reads a day as people write it, and answers as `2027-02-28`. `order` settles one that could be read two ways. */
export function parseDay(text: string, order?: DayOrder): string {
  const readings = readingsOf(text);
  const { day, month } = readings;
  if (!day && !month) throw new Error(`"${text}" is not a day such as 2027-02-28`);
  if (!day || !month || day === month) return (day ?? month)!;
  if (!order) throw new Error(`"${text}" could be ${day} or ${month}. Write the year first`);
  return readings[order]!;
}
