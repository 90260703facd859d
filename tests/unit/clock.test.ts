import os from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { Clock } from '@core/clock';
import { replaceBuiltIn } from '../support/built-ins';

const steady = { seconds: 1000 };
replaceBuiltIn(os, 'uptime', () => steady.seconds);
afterEach(() => vi.useRealTimers());

const HOUR = 3600_000;
const START = Date.parse('2030-01-01T00:00:00Z');

async function clockAfter(closedMs) {
  vi.useFakeTimers({ now: START + closedMs, toFake: ['Date', 'performance', 'setInterval'] });
  const table = { get: () => ({ counted: START }), commit: async () => {} };
  return Clock.open({ table: async () => table }, '');
}

function run(ms) {
  steady.seconds += ms / 1000;
  vi.advanceTimersByTime(ms);
}

test('the count makes up for a night of being closed, but only once the clock has held', async () => {
  const clock = await clockAfter(16 * HOUR);
  run(60_000);
  expect(clock.counted()).toBe(START + 60_000);
  run(HOUR);
  expect(clock.counted()).toBe(Date.now());
});

test('the count never follows a clock that is a year ahead, however long that lasts', async () => {
  const clock = await clockAfter(365 * 24 * HOUR);
  run(100 * HOUR);
  expect([clock.counted(), clock.daysAhead()]).toEqual([START + 100 * HOUR, 365]);
});

test("a laptop's sleep is time that passed, and setting the clock is a jump", async () => {
  const clock = await clockAfter(0);
  const jumps = [];
  clock.onJump((by) => jumps.push(by));
  steady.seconds += 8 * 3600;
  vi.setSystemTime(START + 8 * HOUR);
  expect([clock.counted(), jumps]).toEqual([START + 8 * HOUR, []]);
  vi.setSystemTime(START + 7 * HOUR);
  clock.now();
  expect(jumps).toEqual([-HOUR]);
});
