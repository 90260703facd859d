import { badRequest } from '../api/errors';
import { dateWriter } from '../text/zoned-dates';

/** Only the page knows which times it shows, and in which zone. It says so in the search, as `_times:"created@Europe/Madrid"`. */
export const SHOWN_TIMES = '_times';

/** Part of a time such as `2027-02-28 13:40:05`. A bare number would be found in nearly every one. */
export const isTimeLike = (word: string) => /^[\d: -]*\d[:-]\d[\d: -]*$/.test(word);

export function withShownTimes(search: string, fields: string[]): string {
  if (fields.length === 0 || !search.split(/[\s"]/).some(isTimeLike)) return search;
  return `${SHOWN_TIMES}:"${fields.join()}@${Intl.DateTimeFormat().resolvedOptions().timeZone}" ${search}`;
}

/** Gives a record's times as the cells of that page have them. */
export function shownTimesReader(term: string): (item: unknown) => string {
  const [fields = '', zone = 'UTC'] = term.split('@');
  let write: ReturnType<typeof dateWriter>;
  try {
    write = dateWriter(zone);
  } catch {
    throw badRequest(`"${zone}" is not a time zone such as UTC or Europe/Madrid`);
  }
  return (item) =>
    fields
      .split(',')
      .map((field) => Date.parse(String((item as Record<string, unknown>)[field])))
      .flatMap((time) => (Number.isNaN(time) ? [] : write(time).date))
      .join('\n');
}
