const HOUR_MS = 3600_000;

export const RANGES = [
  { value: '15m', label: 'Last 15 minutes', ms: HOUR_MS / 4 },
  { value: '1h', label: 'Last hour', ms: HOUR_MS },
  { value: '24h', label: 'Last 24 hours', ms: 24 * HOUR_MS },
  { value: '7d', label: 'Last 7 days', ms: 7 * 24 * HOUR_MS },
  { value: '30d', label: 'Last 30 days', ms: 30 * 24 * HOUR_MS },
  { value: '1y', label: 'Last year', ms: 365 * 24 * HOUR_MS },
  { value: 'all', label: 'Everything' },
  { value: 'custom', label: 'Between two times' },
];

/** `from` and `to` count only for `custom`. They are what a `datetime-local` input holds. */
export interface TimeRange {
  range: string;
  from: string;
  to: string;
}

/** An end that is left out is open. */
export function boundsOf({ range, from, to }: TimeRange, now: number): { from?: number; to?: number } {
  // The last minute that is named counts in full.
  if (range === 'custom') return { from: Date.parse(from) || undefined, to: Date.parse(to) + 59_999 || undefined };
  const ms = RANGES.find(({ value }) => value === range)?.ms;
  return { from: ms && now - ms };
}
