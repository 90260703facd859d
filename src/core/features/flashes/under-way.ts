import { UNDER_WAY_EVERY_MS, type FlashReport } from '@shared/entities/flash';
import type { FeatureContext } from '../../feature';
import type { Actor } from '../../store/record-source';

const GIVE_UP_MS = 4 * UNDER_WAY_EVERY_MS;
const INTERRUPTED =
  'Interrupted: the app or the page closed during the flash. The board may be partly written, so flash it again.';

export const wasGivenUp = (entry?: { error?: string }) => entry?.error === INTERRUPTED;

interface Log {
  has(id: string): boolean;
  add(report: FlashReport & { id: string }, actor: Actor): Promise<unknown>;
}

/** A flasher that dies cannot say so. It tells of each flash as it goes, and one that falls silent is logged here. */
export async function watchFlashesUnderWay(context: FeatureContext, flashLog: Log) {
  const { store, log, listening } = context.services;
  const table = await store.table<{ id: string; report: FlashReport; actor: Actor }>('flashesunderway');
  const timers = new Map<string, NodeJS.Timeout>();
  context.onDispose(() => timers.forEach(clearTimeout));

  async function forget(id: string): Promise<void> {
    clearTimeout(timers.get(id));
    timers.delete(id);
    await table.commit(() => ({ drop: [id] }));
  }

  async function giveUp(id: string): Promise<void> {
    const last = table.get(id);
    if (last && !flashLog.has(id)) await flashLog.add({ ...last.report, id }, last.actor);
    await forget(id);
  }

  for (const { id } of listening ? Array.from(table.values()) : []) await giveUp(id);

  context.route('POST flashes/under-way', async ({ body: { id, ...report }, actor }) => {
    if (flashLog.has(id)) return;
    // A board takes one flash at a time, and the one that died must be logged before its retry.
    for (const other of Array.from(table.values()))
      if (other.id !== id && report.mac && other.report.mac === report.mac) await giveUp(other.id);
    clearTimeout(timers.get(id));
    const onSilence = () => giveUp(id).catch((err: unknown) => log.error({ err }, 'Could not log a flash'));
    timers.set(id, setTimeout(onSilence, GIVE_UP_MS));
    await table.commit(() => ({ put: [{ id, report: { ...report, result: 'failed', error: INTERRUPTED }, actor }] }));
  });

  return { forget };
}
