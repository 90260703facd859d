import type { AlertKind, MonitorValue } from '@shared/fleet/device-state';
import type { KeepAliveFacts } from '@shared/fleet/keep-alive';
import type { Table } from '../../store/table';

/** What a device has said, as it is kept across restarts. */
export interface Observed extends KeepAliveFacts {
  id: string;
  lastSeen?: number;
  keepAlive?: { ts: number; data: unknown };
  ip?: string;
  simulated?: boolean;
  /** The virtual device was stopped, so nothing more is expected of it. */
  ended?: boolean;
  /** The latest value of each monitor, by endpoint. */
  values: Record<string, MonitorValue>;
  alerts: Partial<Record<AlertKind, { message: string; since: number }>>;
}

/** Each device's latest news. It changes with every message, so it is held in memory and saved now and then. */
export class Observations {
  private readonly byName = new Map<string, Observed>();
  private readonly unsaved = new Set<string>();

  constructor(private readonly table: Table<Observed>) {
    for (const observed of table.values()) this.byName.set(observed.id, copyOf(observed));
  }

  peek(name: string): Readonly<Observed> | undefined {
    return this.byName.get(name);
  }

  /** The device's record, to be changed in place. */
  edit(name: string): Observed {
    let observed = this.byName.get(name);
    if (!observed) this.byName.set(name, (observed = { id: name, simulated: false, values: {}, alerts: {} }));
    this.unsaved.add(name);
    return observed;
  }

  /** Starts afresh when a real board follows a virtual one, or the reverse: neither's readings hold for the other. */
  editAs(name: string, simulated: boolean): Observed {
    if ((this.byName.get(name)?.simulated ?? simulated) !== simulated) this.byName.delete(name);
    return Object.assign(this.edit(name), { simulated, ended: undefined });
  }

  forget(name: string): void {
    if (this.byName.delete(name)) this.unsaved.add(name);
  }

  async save(): Promise<void> {
    const names = [...this.unsaved];
    this.unsaved.clear();
    if (names.length === 0) return;
    await this.table.commit(() => ({
      put: names.flatMap((name) => (this.byName.has(name) ? [copyOf(this.byName.get(name)!)] : [])),
      drop: names.filter((name) => !this.byName.has(name)),
    }));
  }
}

const copyOf = (observed: Observed): Observed => ({
  ...observed,
  values: { ...observed.values },
  alerts: { ...observed.alerts },
});
