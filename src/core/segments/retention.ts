import type { Logger } from 'pino';
import type { Clock } from '../clock';
import type { SettingsSection } from '../store/settings';
import type { SegmentLog } from './segment-log';

type Limits = { keepDays: number; keepMegabytes: number };

const DAY_MS = 24 * 3600_000;
const MB = 1024 * 1024;

const agedTime = (clock: Clock) => Math.min(clock.now(), clock.counted());

/** What is older than this is due to be removed. */
export const keptSince = (section: SettingsSection<Limits>, clock: Clock) =>
  agedTime(clock) - section.get().keepDays * DAY_MS;

/** Prunes logs when their settings change, and gives the function that does so. */
export function followRetention(
  section: SettingsSection<Limits>,
  logs: Pick<SegmentLog<object>, 'prune'>[],
  clock: Clock,
  log: Logger,
): () => Promise<void> {
  async function prune({ keepDays, keepMegabytes } = section.get()): Promise<void> {
    const now = agedTime(clock);
    const limits = { maxAgeMs: keepDays * DAY_MS, maxBytes: keepMegabytes * MB };
    await Promise.all(logs.map((each) => each.prune(limits, now))).catch((err: unknown) =>
      log.error({ err }, `Could not remove old ${section.name}`),
    );
  }
  section.onChange(() => void prune());
  section.makeRoom = prune;
  return () => prune();
}
