import { setImmediate } from 'node:timers/promises';

const TURN_MS = 10;

/** For long work on the event loop. Await the function often: it lets other work through once a turn is used up. */
export function pacer(): () => Promise<void> | undefined {
  let turnEnds = performance.now() + TURN_MS;
  return () =>
    performance.now() < turnEnds ? undefined : setImmediate().then(() => void (turnEnds = performance.now() + TURN_MS));
}
