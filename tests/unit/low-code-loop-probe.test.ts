import timers from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LoopProbe } from '@core/features/low-code/loop-probe';
import { replaceBuiltIn } from '../support/built-ins';

replaceBuiltIn(timers, 'setTimeout', (ms) => new Promise((go) => setTimeout(go, ms)));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A task whose runs take 50 ms, four at a time. */
function task(onRun = () => {}) {
  const state = { waiting: 0, running: 0, done: 0, cancelled: 0, isHeld: false, endedAt: -Infinity };
  function startWaiting() {
    while (!state.isHeld && state.waiting > 0 && state.running < 4) {
      Object.assign(state, { waiting: state.waiting - 1, running: state.running + 1 });
      setTimeout(() => {
        Object.assign(state, { running: state.running - 1, done: state.done + 1, endedAt: performance.now() });
        onRun(message);
        startWaiting();
      }, 50);
    }
  }
  const probe = new LoopProbe({
    idleMs: () => (state.running > 0 ? 0 : performance.now() - state.endedAt),
    hold: (isHeld) => ((state.isHeld = isHeld), startWaiting()),
    cancelWaiting: async () => void Object.assign(state, { cancelled: state.cancelled + state.waiting, waiting: 0 }),
  });
  function message() {
    probe.hear();
    state.waiting++;
    startWaiting();
  }
  return { state, message };
}

test.each([
  ['at once', [5]],
  ['slowly', [900]],
  ['twice', [20, 300]],
])('a task whose device answers it %s is stopped', async (_how, delays) => {
  const { state, message } = task((answer) => delays.forEach((ms) => setTimeout(answer, ms)));
  message();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(state.cancelled).toBeGreaterThan(0);
  expect([state.waiting, state.running, vi.getTimerCount()]).toEqual([0, 0, 0]);
});

test.each([
  ['a steady flood', () => 20],
  ['one a second', () => 1000],
  ['bursts', (n) => (n % 30 ? 1 : 1200)],
  ['uneven gaps', (n) => (n * 7919) % 1100],
])('a device that sends %s has every message answered', async (_what, gapBefore) => {
  const { state, message } = task();
  for (let n = 0; n < 500; n++) {
    await vi.advanceTimersByTimeAsync(gapBefore(n));
    message();
  }
  await vi.advanceTimersByTimeAsync(60_000);
  expect(state).toMatchObject({ done: 500, cancelled: 0 });
});
