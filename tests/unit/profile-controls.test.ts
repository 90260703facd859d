import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AppError } from '@shared/api/errors';
import { payloadOf, stateAfter } from '@shared/profile/controls';
import { momentSchema, textOfMoment } from '@shared/profile/moment';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 14, numRuns: 100 });

/** The payload for a value, or nothing if it is refused as a bad request. */
function sent(control, value) {
  try {
    return payloadOf({ control, payload: { type: 'str', value: '' } }, value);
  } catch (error) {
    if (error instanceof AppError && error.status === 400) return undefined;
    throw error;
  }
}

const moments = fc.date({ min: new Date('1970-01-01Z'), max: new Date('3000-12-31T23:59:59Z'), noInvalidDate: true });

test('any moment reaches the device field by field, and reads back as it was typed', () =>
  holds(moments, (at) => {
    const [day, clock] = at.toISOString().slice(0, 19).split('T');
    const date = { year: at.getUTCFullYear(), month: at.getUTCMonth() + 1, day: at.getUTCDate() };
    const time = { hour: at.getUTCHours(), minute: at.getUTCMinutes(), second: at.getUTCSeconds() };
    for (const [parts, text, fields] of [
      ['date', day, date],
      ['time', clock, time],
      ['datetime', `${day}T${clock}`, { ...date, ...time }],
    ]) {
      for (const spelling of [text, ` ${text.replace('T', ' ')} `, fields])
        expect(JSON.parse(sent({ kind: 'moment', parts }, spelling))).toEqual(fields);
      expect(textOfMoment(fields)).toBe(text);
    }
  }));

test('a day or a time is taken only if the calendar has it', () => {
  const [date, time] = [momentSchema('date'), momentSchema('time')];
  const between = (min, max) => fc.integer({ min, max });
  holds(between(1965, 3005), between(0, 13), fc.oneof(between(0, 1), between(28, 32)), (year, month, day) => {
    const at = new Date(Date.UTC(year, month - 1, day));
    const isReal = year >= 1970 && year <= 3000 && at.getUTCMonth() === month - 1;
    expect(date.safeParse({ year, month, day }).success).toBe(isReal);
  });
  holds(between(-1, 25), between(-1, 61), between(-1, 61), (hour, minute, second) => {
    const isReal = Math.min(hour, minute, second) >= 0 && hour < 24 && minute < 60 && second < 60;
    expect(time.safeParse({ hour, minute, second }).success).toBe(isReal);
  });
});

test('a number in range is sent unchanged, as a number or as text, and any other is refused', () => {
  const number = fc.double({ min: -1e6, max: 1e6, noNaN: true });
  holds(number, number, number, (one, other, value) => {
    const control = { kind: 'slider', min: Math.min(one, other), max: Math.max(one, other), step: 1 };
    const expected = value >= control.min && value <= control.max ? String(value) : undefined;
    expect([sent(control, value), sent(control, String(value))]).toEqual([expected, expected]);
  });
});

test('a text or an option is sent letter for letter, and a length is counted in bytes', () =>
  holds(fc.string({ unit: 'grapheme', maxLength: 6 }), fc.string(), (text, other) => {
    const bytes = Buffer.byteLength(text);
    expect(sent({ kind: 'text', minLength: 2, maxLength: 12 }, text)).toBe(
      bytes >= 2 && bytes <= 12 ? text : undefined,
    );
    expect(sent({ kind: 'select', options: [other, text] }, text)).toBe(text);
    expect(sent({ kind: 'select', options: [`${text} `] }, text)).toBeUndefined();
  }));

test.each([
  { kind: 'switch', on: 'ON', off: 'OFF' },
  { kind: 'slider', min: -5, max: 5, step: 1 },
  { kind: 'select', options: ['1.0', 'true', ''] },
  { kind: 'text', minLength: 0, maxLength: 5 },
  { kind: 'moment', parts: 'datetime' },
  { kind: 'light', effects: ['Pulse'] },
])('a $kind refuses any value clearly, or sends what its device takes', (control) => {
  const likely = fc.constantFrom('TOGGLE', '1.0', ' 2 ', '0b11', '2027-01-01 10:00', { state: 'ON' });
  holds(fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string(), likely), (value) => {
    const payload = sent(control, value);
    if (payload !== undefined) expect(stateAfter(control, payload)).toBeTypeOf('string');
  });
});
