import { formatCount } from './counts';

/** The first few, and how many more there are. */
export function someNames(names: readonly string[], shown = 8): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}

// Made on first use, since that loads the collation tables.
let collator: Intl.Collator | undefined;

/** `bay 2` comes before `bay 10`. */
export const naturalOrder = (a: string, b: string) =>
  (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
