import { setImmediate } from 'node:timers/promises';

const TURN_MS = 10;

/** `map` for a long list. */
export async function pacedMap<T, R>(items: readonly T[], convert: (item: T, at: number) => R): Promise<R[]> {
  const pause = pacer();
  const results: R[] = [];
  for (const [at, item] of items.entries()) {
    results.push(convert(item, at));
    if (at % 100 === 99) await pause();
  }
  return results;
}

/** For long work on the event loop. Await the function often: it lets other work through once a turn is used up. */
export function pacer(): () => Promise<void> | undefined {
  let turnEnds = performance.now() + TURN_MS;
  return () =>
    performance.now() < turnEnds ? undefined : setImmediate().then(() => void (turnEnds = performance.now() + TURN_MS));
}
