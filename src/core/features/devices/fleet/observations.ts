import type { MonitorValue } from '@shared/devices/device-state';
import type { Health } from '@shared/devices/health';
import type { KeepAliveFacts } from '@shared/devices/keep-alive';
import type { Table } from '../../../store/table';
import type { Side } from './sessions';

/** What a device has said, as it is kept across restarts. */
export interface Observed extends KeepAliveFacts {
  id: string;
  lastSeen?: number;
  keepAlive?: { ts: number; data: unknown; raw?: string };
  ip?: string;
  health?: Health;
  /** When its firmware was compiled, as the board itself spells it. */
  compiled?: string;
  /** The last voltage that told what kind of battery it has. */
  usualVolts?: number;
  simulated?: boolean;
  /** The simulation was stopped, so nothing more is expected of it. */
  ended?: boolean;
  /** The latest value of each monitor, by endpoint. */
  values: Record<string, MonitorValue>;
  /** Where alerts were kept before there were rules. They are read once, on the upgrade. */
  alerts?: Record<string, { message: string; since: number }>;
}

const SIMULATED = '/simulated';

/**
 * The latest news of each real board, and apart from it that of its simulation. It changes with every message, so it is
 * held in memory and saved now and then.
 */
export class Observations {
  private readonly byId = new Map<string, Observed>();
  private readonly unsaved = new Set<string>();
  /** Their simulation was stored in the board's place, as it once was, so unmarked pending commands are its too. */
  readonly formerlySimulated: string[] = [];

  constructor(
    private readonly table: Table<Observed>,
    private readonly uidOf: (name: string) => string,
  ) {
    for (const observed of table.values()) {
      const isMisplaced = observed.simulated && !observed.id.endsWith(SIMULATED);
      const id = isMisplaced ? observed.id + SIMULATED : observed.id;
      this.byId.set(id, { ...copyOf(observed), id });
      if (!isMisplaced) continue;
      this.unsaved.add(id).add(observed.id);
      this.formerlySimulated.push(observed.id);
    }
  }

  peek(side: Side): Readonly<Observed> | undefined {
    return this.byId.get(this.idOf(side));
  }

  /** The record, to be changed in place. */
  edit(side: Side): Observed {
    const id = this.idOf(side);
    let observed = this.byId.get(id);
    if (!observed) this.byId.set(id, (observed = { id, simulated: side.simulated, values: {} }));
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
      simulated:
        this.isSimulating(name) ||
        (!this.peek({ name, simulated: false }) && this.peek({ name, simulated: true }) !== undefined),
    };
  }

  retime(move: (time: number) => number): void {
    for (const [id, observed] of this.byId) {
      const { lastSeen, keepAlive, values } = observed;
      const before = JSON.stringify(observed);
      observed.lastSeen = lastSeen && move(lastSeen);
      if (observed.health?.startedAt)
        observed.health = { ...observed.health, startedAt: move(observed.health.startedAt) };
      observed.keepAlive = keepAlive && { ...keepAlive, ts: move(keepAlive.ts) };
      for (const [endpoint, value] of Object.entries(values))
        values[endpoint] = { ...value, at: value.at && move(value.at) };
      if (JSON.stringify(observed) !== before) this.unsaved.add(id);
    }
  }

  forget(side: Side): void {
    if (this.byId.delete(this.idOf(side))) this.unsaved.add(this.idOf(side));
  }

  async save(): Promise<void> {
    const ids = [...this.unsaved];
    this.unsaved.clear();
    if (ids.length === 0) return;
    await this.table
      .commit(() => ({
        put: ids.flatMap((id) => (this.byId.has(id) ? [copyOf(this.byId.get(id)!)] : [])),
        drop: ids.filter((id) => !this.byId.has(id)),
      }))
      .catch((error: unknown) => {
        for (const id of ids) this.unsaved.add(id);
        throw error;
      });
  }

  private idOf({ name, simulated }: Side): string {
    return simulated ? this.uidOf(name) + SIMULATED : this.uidOf(name);
  }
}

const copyOf = (observed: Observed): Observed => ({
  ...observed,
  values: { ...observed.values },
});
