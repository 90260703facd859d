import type { AlertKind, MonitorValue } from '@shared/fleet/device-state';
import type { KeepAliveFacts } from '@shared/fleet/keep-alive';
import type { Table } from '../../store/table';
import type { Side } from './sessions';

/** What a device has said, as it is kept across restarts. */
export interface Observed extends KeepAliveFacts {
  id: string;
  lastSeen?: number;
  keepAlive?: { ts: number; data: unknown; raw?: string };
  ip?: string;
  /** The last voltage that told what kind of battery it has. */
  usualVolts?: number;
  simulated?: boolean;
  /** The simulation was stopped, so nothing more is expected of it. */
  ended?: boolean;
  /** The latest value of each monitor, by endpoint. */
  values: Record<string, MonitorValue>;
  alerts: Partial<Record<AlertKind, { message: string; since: number }>>;
}

const SIMULATED = '/simulated';
const idOf = ({ name, simulated }: Side) => (simulated ? name + SIMULATED : name);

/**
 * The latest news of each real board, and apart from it that of its simulation. It changes with every message, so it is
 * held in memory and saved now and then.
 */
export class Observations {
  private readonly byName = new Map<string, Observed>();
  private readonly unsaved = new Set<string>();
  /** Their simulation was stored in the board's place, as it once was, so unmarked pending commands are its too. */
  readonly formerlySimulated: string[] = [];

  constructor(private readonly table: Table<Observed>) {
    for (const observed of table.values()) {
      const isMisplaced = observed.simulated && !observed.id.endsWith(SIMULATED);
      const id = isMisplaced ? observed.id + SIMULATED : observed.id;
      this.byName.set(id, { ...copyOf(observed), id });
      if (!isMisplaced) continue;
      this.unsaved.add(id).add(observed.id);
      this.formerlySimulated.push(observed.id);
    }
  }

  peek(side: Side): Readonly<Observed> | undefined {
    return this.byName.get(idOf(side));
  }

  /** The record, to be changed in place. */
  edit(side: Side): Observed {
    const id = idOf(side);
    let observed = this.byName.get(id);
    if (!observed) this.byName.set(id, (observed = { id, simulated: side.simulated, values: {}, alerts: {} }));
    this.unsaved.add(id);
    return observed;
  }

  isSimulating(name: string): boolean {
    const simulation = this.peek({ name, simulated: true });
    return simulation !== undefined && !simulation.ended;
  }

  /** Who commands go to. */
  inPlay(name: string): Side {
    return { name, simulated: this.isSimulating(name) };
  }

  /** Who pages and lists show. A simulation that has ended stays until there is news of the real board. */
  shown(name: string): Side {
    return {
      name,
      simulated: this.isSimulating(name) || (!this.byName.has(name) && this.byName.has(name + SIMULATED)),
    };
  }

  retime(move: (time: number) => number): void {
    for (const [id, observed] of this.byName) {
      const { lastSeen, keepAlive, values, alerts } = observed;
      const before = JSON.stringify(observed);
      observed.lastSeen = lastSeen && move(lastSeen);
      observed.keepAlive = keepAlive && { ...keepAlive, ts: move(keepAlive.ts) };
      for (const [endpoint, value] of Object.entries(values))
        values[endpoint] = { ...value, at: value.at && move(value.at) };
      for (const [kind, alert] of Object.entries(alerts))
        alerts[kind as AlertKind] = { ...alert, since: move(alert.since) };
      if (JSON.stringify(observed) !== before) this.unsaved.add(id);
    }
  }

  forget(side: Side): void {
    if (this.byName.delete(idOf(side))) this.unsaved.add(idOf(side));
  }

  async save(): Promise<void> {
    const names = [...this.unsaved];
    this.unsaved.clear();
    if (names.length === 0) return;
    await this.table
      .commit(() => ({
        put: names.flatMap((name) => (this.byName.has(name) ? [copyOf(this.byName.get(name)!)] : [])),
        drop: names.filter((name) => !this.byName.has(name)),
      }))
      .catch((error: unknown) => {
        for (const name of names) this.unsaved.add(name);
        throw error;
      });
  }
}

const copyOf = (observed: Observed): Observed => ({
  ...observed,
  values: { ...observed.values },
  alerts: { ...observed.alerts },
});
