import { join } from 'node:path';
import type { PastAlert } from '@shared/devices/device-state';
import type { Services } from '../../feature';
import { SegmentLog } from '../../segments/segment-log';

export type PastRow = Omit<PastAlert, 'device' | 'silencedUntil'> & { uid: string; until: number };

const RETENTION = { maxAgeMs: 365 * 24 * 3600_000, maxBytes: 100 * 1024 * 1024 };

/** The alerts that have cleared, by their device's uid and the time at which they did. */
export class PastAlerts {
  private constructor(
    private readonly services: Services,
    private readonly log: SegmentLog<PastRow>,
  ) {}

  static async open(services: Services): Promise<PastAlerts> {
    const log = await SegmentLog.open<PastRow>(join(services.paths.data, 'telemetry', 'alerts'), {
      timeOf: ({ until }) => until,
      keyOf: ({ uid }) => uid,
      countedTime: () => services.clock.counted(),
    });
    return new PastAlerts(services, log);
  }

  get isEmpty(): boolean {
    return this.log.lastId === 0;
  }

  add({ uid, kind, message, since, simulated, endpoint, acknowledged }: Omit<PastRow, 'until'>, until: number): void {
    this.log
      .add({ uid, kind, message, since, until, simulated, endpoint, acknowledged })
      .catch((err: unknown) => this.services.log.warn({ err }, 'Could not keep a cleared alert'));
  }

  /** The last to clear of those that were open at some time in the range. */
  async find(
    { uid, from, to = Infinity, limit }: { uid?: string; from?: number; to?: number; limit: number },
    isWanted: (uid: string) => boolean,
  ): Promise<PastRow[]> {
    await this.log.flush();
    const found: PastRow[] = [];
    for await (const rows of this.log.rows({ key: uid, from, newestFirst: true })) {
      found.push(...rows.filter((row) => row.since <= to && isWanted(row.uid)));
      if (found.length >= limit) break;
    }
    return found.slice(0, limit);
  }

  prune(): void {
    const { clock, log } = this.services;
    this.log
      .prune(RETENTION, Math.min(clock.now(), clock.counted()))
      .catch((err: unknown) => log.error({ err }, 'Could not remove old alerts'));
  }

  flush(): Promise<void> {
    return this.log.flush();
  }

  close(): Promise<void> {
    return this.log.close();
  }
}
