import { GAP_PRECISION_MS, type Gap } from '@shared/alerts/replay';
import type { Rows } from './ledger';

export interface ListeningRow {
  id: string;
  /** It was listening until at least this time. */
  until: number;
  gaps: Gap[];
}

/** Ticks further apart than this mean that the computer slept. */
const LONGEST_PAUSE_MS = 10_000;
const CONFIRMED_FOR_MS = 100;
const KEPT_GAPS = 500;
const ID = 'listening';

/** When Wirebench could hear devices. It cannot while it is closed, the computer sleeps or the broker is down. */
export class ListeningTimes {
  since: number;
  private heardAt?: number;
  private isOn = false;

  constructor(
    private readonly rows: Rows<ListeningRow>,
    now: number,
  ) {
    this.since = now;
    this.heardAt = rows.all.get(ID)?.until;
  }

  get gaps(): Gap[] {
    return this.rows.all.get(ID)?.gaps ?? [];
  }

  /** Says that it is listening now, and answers whether that has only just begun. */
  confirm(now: number): boolean {
    // The usual case, which each message meets.
    if (this.isOn && now >= this.heardAt! && now - this.heardAt! < CONFIRMED_FOR_MS) return false;
    const { heardAt = now, gaps } = this;
    const begins = !this.isOn || now - heardAt > LONGEST_PAUSE_MS;
    [this.heardAt, this.isOn] = [now, true];
    if (begins) {
      this.since = now;
      // Gaps in the future are from before the clock was set back.
      const past = [...gaps, [heardAt, now] as Gap].filter(([from, to]) => from < to && to <= now);
      this.rows.put({ id: ID, until: now, gaps: past.slice(-KEPT_GAPS) });
    } else if (Math.abs(now - this.rows.all.get(ID)!.until) > GAP_PRECISION_MS)
      this.rows.put({ id: ID, until: now, gaps });
    return begins;
  }

  /** Says that it is not listening now. */
  stop(now: number): void {
    this.since = now;
    if (this.isOn) this.rows.put({ id: ID, until: this.heardAt!, gaps: this.gaps });
    this.isOn = false;
  }

  /** The time that a jump forward skips was nobody's silence. */
  onClockJump(byMs: number): void {
    this.since += byMs;
    if (!this.isOn) return;
    const skipped: Gap = [this.heardAt!, (this.heardAt! += byMs)];
    if (byMs > 0) this.rows.put({ id: ID, until: skipped[1], gaps: [...this.gaps, skipped].slice(-KEPT_GAPS) });
  }
}
