import { randomUUID } from 'node:crypto';
import type { Silence } from '@shared/alerts/alert-api';
import { AppError, notFound } from '@shared/api/errors';
import type { DevicesFeature } from '../devices';
import type { Rows } from './ledger';

export type SilenceRow = Omit<Silence, 'device'> & { uid?: string };

const MOST_SILENCES = 1000;

export class Silences {
  constructor(
    private readonly rows: Rows<SilenceRow>,
    private readonly devices: DevicesFeature,
  ) {}

  list(): Silence[] {
    return Array.from(this.rows.all.values(), (row) => this.viewOf(row)).sort((a, b) => a.until - b.until);
  }

  /** It takes the place of one that covers the same. */
  add(silence: Omit<SilenceRow, 'id'>): Silence {
    const same = [...this.rows.all.values()].find(
      ({ uid, rule, site }) => uid === silence.uid && rule === silence.rule && site === silence.site,
    );
    if (!same && this.rows.all.size >= MOST_SILENCES)
      throw new AppError(
        409,
        'too_many',
        `There are ${MOST_SILENCES} silences already. Silence a site or a rule instead.`,
      );
    return this.viewOf(this.rows.put({ ...silence, id: same?.id ?? randomUUID() }));
  }

  remove(id: string): Silence {
    const row = this.rows.all.get(id);
    if (!row) throw notFound('That silence has ended');
    this.rows.drop(id);
    return this.viewOf(row);
  }

  /** Removes those whose time is up, and gives them. */
  expire(now: number): Silence[] {
    return [...this.rows.all.values()].filter(({ until }) => until <= now).map(({ id }) => this.remove(id));
  }

  /** Until when the alert is silenced, if it is. A site is the one that its device is at now. */
  endFor(alert: { uid: string; kind: string }): number | undefined {
    if (this.rows.all.size === 0) return undefined;
    const { devices, names } = this.devices;
    const own = devices.get(names.nameOf(alert.uid))?.site;
    const ends = [...this.rows.all.values()]
      .filter(
        ({ uid = alert.uid, rule = alert.kind, site = own }) =>
          uid === alert.uid && rule === alert.kind && site === own,
      )
      .map(({ until }) => until);
    return ends.length > 0 ? Math.max(...ends) : undefined;
  }

  /** An hour's silence lasts an hour, whatever the clock is set to. */
  onClockJump(byMs: number): void {
    for (const row of this.rows.all.values()) this.rows.put({ ...row, until: row.until + byMs });
  }

  private viewOf({ uid, ...rest }: SilenceRow): Silence {
    return { ...rest, device: uid && this.devices.names.nameOf(uid) };
  }
}
