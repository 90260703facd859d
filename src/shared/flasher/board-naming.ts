import { z } from 'zod';
import { deviceTemplateSchema } from '../entities/device';

/** How a batch turns each blank board into a device. */
export const boardNamingSchema = deviceTemplateSchema.extend({
  pattern: z
    .string()
    .regex(/^[a-z0-9]*#+[a-z0-9]*$/, 'Lower case chars or numbers, with # for each digit of the count: barn###')
    .max(31, 'At most 31 characters')
    .optional()
    .meta({ description: 'Such as barn###. Without it, each board is given a name' }),
});

export type BoardNaming = z.output<typeof boardNamingSchema>;

/** The one after the highest that is taken. A gap stays one, since its label may still be on a box. */
export function nextName(pattern: string, taken: Iterable<string>): string {
  const numbered = new RegExp(`^${pattern.replace(/#+/, (digits) => `(\\d{${digits.length},})`)}$`);
  let highest = 0n;
  for (const name of taken) {
    const number = BigInt(numbered.exec(name)?.[1] ?? 0);
    if (number > highest) highest = number;
  }
  return pattern.replace(/#+/, (digits) => String(highest + 1n).padStart(digits.length, '0'));
}
