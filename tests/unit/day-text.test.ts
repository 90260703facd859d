import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOrderOf, parseDay } from '@shared/text/day-text';

const days = fc.date({ min: new Date('1900-01-01'), max: new Date('2199-12-31'), noInvalidDate: true });

test('a day reads the same in every common spelling', () => {
  const spellings = [
    ['en-GB', {}, 'day'],
    ['en-US', {}, 'month'],
    ['de-DE'],
    ['ja-JP'],
    ['en-GB', { dateStyle: 'medium' }],
    ['en-US', { dateStyle: 'full' }],
  ].map(([locale, style, order]) => [new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...style }), order]);
  fc.assert(
    fc.property(days, (date) => {
      const day = date.toISOString().slice(0, 10);
      for (const [format, order] of spellings) expect(parseDay(format.format(date), order)).toBe(day);
      expect(parseDay(`${day} 00:00:00`)).toBe(day);
    }),
    { seed: 1 },
  );
});

test.each(['2027-02-29', '31/31/2027', '1/2/27', '46000', '2027-02-28 14:00', '2.28.2027', ''])(
  '"%s" is no day',
  (text) => expect(() => parseDay(text, 'day')).toThrow('is not a day'),
);

test('the order comes from the days that can be read only one way, if they agree', () => {
  expect(dayOrderOf(['01/02/2027', '2027-02-13', '13 Feb 2027', '13.02.2027'])).toBeUndefined();
  expect(dayOrderOf(['01/02/2027', '02/13/2027'])).toBe('month');
  expect(dayOrderOf(['13/02/2027', '02/13/2027'])).toBeUndefined();
});
