import type { Presence } from './device-state';

export interface PresenceFacts {
  connected: boolean;
  /** It is meant to be away between its reports. */
  sleeps: boolean;
  lastSeen?: number;
  lastKeepAlive?: number;
  keepAliveMs: number;
  /** When Wirebench started. A keep-alive sent before then could not be heard. */
  listeningSince: number;
}

/** A keep-alive is missed half an interval after it was due, and a sleeper is given up after three. */
const LATE_AFTER = 1.5;
const GONE_AFTER = 3;

/** When the next keep-alive counts as missed. Never, for a device that has sent none. */
export const keepAliveMissedAt = ({ lastKeepAlive, keepAliveMs, listeningSince }: PresenceFacts) =>
  lastKeepAlive === undefined ? Infinity : Math.max(lastKeepAlive, listeningSince) + LATE_AFTER * keepAliveMs;

/** When a sleeper counts as offline. */
export const givenUpAt = (lastSeen: number, { keepAliveMs }: Pick<PresenceFacts, 'keepAliveMs'>) =>
  lastSeen + GONE_AFTER * keepAliveMs;

export function presenceOf(facts: PresenceFacts, now: number): Presence {
  const { connected, sleeps, lastSeen, lastKeepAlive, keepAliveMs } = facts;
  if (connected) return now > keepAliveMissedAt(facts) ? 'late' : 'online';
  if (!sleeps || lastSeen === undefined || now > givenUpAt(lastSeen, facts)) return 'offline';
  return now - Math.min(lastKeepAlive ?? lastSeen, lastSeen) > LATE_AFTER * keepAliveMs ? 'late' : 'asleep';
}
