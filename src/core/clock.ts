import { stat } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import type { Store } from './store/store';
import type { Table } from './store/table';

interface StoredClock {
  id: string;
  counted: number;
}

const DAY_MS = 24 * 3600_000;
const SAVE_MS = 10 * 60_000;
/** A smaller step is the system's own correction, or the uptime's rounding. */
const JUMP_MS = 2000;
/** The clock must have run for this long without a jump before the count moves towards it. */
const SETTLE_MS = 10 * 60_000;
/** An hour of running then makes up for a day of being closed. */
const CATCH_UP_RATE = 24;
/** A larger difference is more likely a wrong clock than a long absence, so the user decides. */
const LARGEST_GAP_MS = 30 * DAY_MS;

/** Unlike `performance.now`, it runs on while a laptop sleeps. */
const steadyTime = () => uptime() * 1000;

/** The computer's clock, which on a field laptop may be set by an hour or a year at any time. */
export class Clock {
  private readonly listeners = new Set<(byMs: number) => void>();
  private readonly saving = setInterval(() => void this.save(), SAVE_MS).unref();
  private aheadOfProcess = Date.now() - performance.now();
  private aheadOfSteady = Date.now() - steadyTime();
  private countedAt = steadyTime();
  private settlesAt = this.countedAt + SETTLE_MS;

  private constructor(
    private readonly table: Table<StoredClock>,
    private count: number,
  ) {}

  static async open(store: Store, dataFolder: string): Promise<Clock> {
    const table = await store.table<StoredClock>('clock');
    // A folder that has no count yet was last in use about when its event log last began a file.
    const lastUsed = async () => (await stat(join(dataFolder, 'events')).catch(() => undefined))?.mtimeMs ?? Date.now();
    const clock = new Clock(table, table.get('clock')?.counted ?? (await lastUsed()));
    if (!table.get('clock')) await clock.save();
    return clock;
  }

  /** What the clock says. If it has been set since the last call, the listeners hear of that first. */
  now(): number {
    const now = Date.now();
    // The uptime takes a system call, so it is only asked to tell a jump from a sleep.
    if (Math.abs(now - performance.now() - this.aheadOfProcess) < JUMP_MS) return now;
    const steady = steadyTime();
    const jump = Math.round(now - steady - this.aheadOfSteady);
    [this.aheadOfProcess, this.aheadOfSteady] = [now - performance.now(), now - steady];
    if (Math.abs(jump) < JUMP_MS) return now;
    this.settlesAt = steady + SETTLE_MS;
    for (const listener of this.listeners) listener(jump);
    return now;
  }

  onJump(listener: (byMs: number) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The time as counted while Wirebench runs. It follows the clock only slowly, so that a jump never ages anything. */
  counted(): number {
    const [now, steady] = [this.now(), steadyTime()];
    this.count += steady - this.countedAt;
    const gap = now - this.count;
    const allowance = CATCH_UP_RATE * Math.max(0, steady - Math.max(this.countedAt, this.settlesAt));
    if (Math.abs(gap) <= LARGEST_GAP_MS) this.count += Math.sign(gap) * Math.min(Math.abs(gap), allowance);
    this.countedAt = steady;
    return this.count;
  }

  /** How many days the clock is ahead of the count, if that is more than it makes up by itself. */
  daysAhead(): number | undefined {
    const gap = this.now() - this.counted();
    return Math.abs(gap) > LARGEST_GAP_MS ? Math.round(gap / DAY_MS) : undefined;
  }

  /** The user says that the clock is right. */
  confirm(): Promise<void> {
    [this.count, this.countedAt] = [this.now(), steadyTime()];
    return this.save();
  }

  close(): Promise<void> {
    clearInterval(this.saving);
    return this.save();
  }

  /** If it fails, as on a full disk, the older count only keeps history a little longer. */
  private save(): Promise<void> {
    return this.table.commit(() => ({ put: [{ id: 'clock', counted: Math.round(this.counted()) }] })).catch(() => {});
  }
}
