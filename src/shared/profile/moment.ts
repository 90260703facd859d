import { z } from 'zod';

export type MomentParts = 'date' | 'time' | 'datetime';

const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
export const FIELDS_OF = { date: FIELDS.slice(0, 3), time: FIELDS.slice(3), datetime: FIELDS };
export const MOMENT_EXAMPLES = { date: '2027-02-28', time: '06:30:00', datetime: '2027-02-28T06:30:00' };

/** ESPHome's `{year, month, …}` as ISO 8601 with no zone, which is also what a date input holds. */
export function textOfMoment(moment: Record<string, unknown>): string {
  const joined = (fields: readonly string[], separator: string) =>
    fields.every((field) => typeof moment[field] === 'number')
      ? fields.map((field) => String(moment[field]).padStart(2, '0')).join(separator)
      : [];
  return [joined(FIELDS_OF.date, '-'), joined(FIELDS_OF.time, ':')].flat().join('T');
}

/** Takes either spelling, and gives ESPHome's. */
export function momentSchema(parts: MomentParts) {
  const error = `Must be such as ${MOMENT_EXAMPLES[parts]}, in the device's own time and from 1970 to 3000`;
  const iso = {
    date: z.iso.date({ error }),
    time: z.iso.time({ error }),
    datetime: z.iso.datetime({ local: true, error }),
  };
  const asText = z.union([z.string(), z.record(z.string(), z.unknown()).transform(textOfMoment)], { error });
  return asText
    .transform((text) => text.trim().replace(' ', 'T'))
    .pipe(iso[parts].regex(/^[\dT:-]+$/, error))
    .transform((text) => {
      const numbers = text.split(/\D/).map(Number);
      return Object.fromEntries(FIELDS_OF[parts].map((field, at) => [field, numbers[at] ?? 0]));
    })
    .refine(({ year = 1970 }) => year >= 1970 && year <= 3000, error);
}
