const MINUTE_MS = 60_000;

/** Writes times as `YYYY-MM-DD HH:mm:ss` in one zone. Intl is slow, so it is asked once for each minute. */
export function dateWriter(timeZone: string): (time: number) => string {
  // Swedish dates are written in the ISO order, with a space before the time.
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  let minute = NaN;
  let prefix = '';
  return (time) => {
    if (Math.floor(time / MINUTE_MS) !== minute) {
      minute = Math.floor(time / MINUTE_MS);
      prefix = format.format(time);
    }
    return `${prefix}:${String(Math.floor((time - minute * MINUTE_MS) / 1000)).padStart(2, '0')}`;
  };
}
