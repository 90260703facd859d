import { use, useEffect, useState } from 'react';
import { LiveTwin } from '../canvas/live-twin';

const LIT_MS = 1200;

/** How often a running twin has run the action with this key, and whether it did just now. */
export function useRuns(key: string | undefined, litMs = LIT_MS): { count: number; isLit: boolean } {
  const count = use(LiveTwin)?.twin.ran[key ?? ''] ?? 0;
  const [seen, setSeen] = useState({ key, count });
  // Another key has its own past, which is no firing.
  if (seen.key !== key || count < seen.count) setSeen({ key, count });
  useEffect(() => {
    const timer = setTimeout(() => setSeen((now) => (now.count === count ? now : { key, count })), litMs);
    return () => clearTimeout(timer);
  }, [key, count, litMs]);
  return { count, isLit: count > seen.count };
}
