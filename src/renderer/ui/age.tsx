import { useSyncExternalStore } from 'react';
import { formatDate, plural } from './format';

const listeners = new Set<() => void>();
let ticking: ReturnType<typeof setInterval> | undefined;

/** One timer serves every age on the screen. */
function onTick(listener: () => void): () => void {
  listeners.add(listener);
  ticking ??= setInterval(() => listeners.forEach((each) => each()), 1000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(ticking);
    ticking = undefined;
  };
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

function ageText(time: number): string {
  const seconds = Math.max(0, Math.floor((Date.now() - time) / 1000));
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ['second', 1];
  return plural(Math.floor(seconds / size), unit);
}

/** How long ago something was, kept up to date. */
export function Age({ time, suffix = ' ago' }: { time: number; suffix?: string }) {
  const text = useSyncExternalStore(onTick, () => ageText(time));
  return (
    <time
      dateTime={new Date(time).toISOString()}
      title={formatDate(time)}
      style={{ fontVariantNumeric: 'tabular-nums' }}
    >
      {text + suffix}
    </time>
  );
}
