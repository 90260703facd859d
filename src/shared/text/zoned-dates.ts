const MINUTE_MS = 60_000;

/** A time in one zone. The hour that comes twice in autumn has one `date`, which only `iso_time` tells apart. */
export interface ZonedTime {
  date: string;
  iso_time: string;
}

const pad = (number: number, length = 2) => String(Math.floor(number)).padStart(length, '0');

/** Intl is slow, so it is asked once for each minute. */
export function dateWriter(timeZone: string): (time: number) => ZonedTime {
  // Swedish dates are written in the ISO order, with a space before the time.
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  let minute = NaN;
  let [prefix, isoPrefix, offset] = ['', '', ''];
  return (time) => {
    if (Math.floor(time / MINUTE_MS) !== minute) {
      minute = Math.floor(time / MINUTE_MS);
      prefix = format.format(time);
      isoPrefix = prefix.replace(' ', 'T');
      const ahead = Date.parse(`${isoPrefix}Z`) / MINUTE_MS - minute;
      offset = `${ahead < 0 ? '-' : '+'}${pad(Math.abs(ahead) / 60)}:${pad(Math.abs(ahead) % 60)}`;
    }
    const rest = time - minute * MINUTE_MS;
    const seconds = pad(rest / 1000);
    return { date: `${prefix}:${seconds}`, iso_time: `${isoPrefix}:${seconds}.${pad(rest % 1000, 3)}${offset}` };
  };
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
