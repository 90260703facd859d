import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExtraKind, KitEntry } from '@shared/kits/kit';
import { readIfPresent, replaceFile } from '../../store/durable-files';
import type { Table } from '../../store/table';
import { LINEAGE_LENGTH, type Manifest } from './format/manifest';

export interface LedgerRow extends KitEntry {
  /** Counts up. A laptop's clock cannot be trusted to. */
  sequence: number;
  lineage: string[];
  /** Which device of this computer each of `devices` was. */
  uids?: string[];
  /** What it held besides devices, by id. */
  extras?: Record<ExtraKind, string[]>;
  /** The keys of the designs, devices and files that came with it, which anyone's later kit may bring up to date. */
  brought?: string[];
  /** The mark of each work order that it held, by id. */
  orders?: Record<string, string>;
}

/** Differs once an order has been closed, reopened or worked on. */
export const orderMark = (closed: unknown, entries: number) => `${closed ? 'closed' : 'open'} ${entries}`;

/** The kits that were made or imported here. The latest keep their records, as the bases of later merges. */
export class KitLedger {
  constructor(
    private readonly table: Table<LedgerRow>,
    private readonly folder: string,
    private readonly withPresentNames: (row: LedgerRow, manifest: Manifest) => Manifest,
  ) {}

  get(id: string): LedgerRow | undefined {
    return this.table.get(id);
  }

  /** Whether a kit has held the object's records. Until an admin has let one, they are as closed as its API leaves them. */
  hasCarried(object: string): boolean {
    return this.newestFirst().some(({ extras }) => extras?.objects.includes(object));
  }

  newestFirst(): LedgerRow[] {
    return [...this.table.values()].sort((a, b) => b.sequence - a.sequence);
  }

  lineage(): string[] {
    return this.newestFirst()
      .slice(0, LINEAGE_LENGTH)
      .map(({ id }) => id);
  }

  /** If it has expired or is damaged, a merge has no base and asks more. */
  async manifestOf(id: string): Promise<Manifest | undefined> {
    const bytes = this.get(id) && (await readIfPresent(this.pathOf(id)));
    try {
      return bytes && this.withPresentNames(this.get(id)!, JSON.parse(bytes.toString()) as Manifest);
    } catch {
      return undefined;
    }
  }

  async add(
    manifest: Manifest,
    entry: Pick<LedgerRow, 'direction' | 'user' | 'encrypted' | 'bytes' | 'uids' | 'brought'>,
  ): Promise<void> {
    const { id, kind, computer, lineage } = manifest;
    await mkdir(this.folder, { recursive: true });
    await replaceFile(this.pathOf(id), JSON.stringify(manifest));
    const rows = this.newestFirst();
    const { records, objects = [] } = manifest;
    const extras = {
      definitions: records.devicedefinitions.map((record) => record.id),
      firmware: records.firmwares.filter(({ fields }) => fields.source !== 'build').map((record) => record.id),
      objects: objects.map(({ name }) => name),
    };
    const entriesOf = (order: string) => records['work-entries'].filter(({ fields }) => fields.order === order).length;
    const orders = Object.fromEntries(
      records.workorders.map((each) => [each.id, orderMark(each.fields.closed, entriesOf(each.id))]),
    );
    const row = { id, kind, computer, lineage, extras, orders, ...entry, sequence: (rows[0]?.sequence ?? 0) + 1 };
    const devices = manifest.devices.map(({ name }) => name);
    await this.table.commit(() => ({ put: [{ ...row, devices, at: new Date().toISOString() }] }));
    const expired = rows[LINEAGE_LENGTH - 1];
    if (expired) await rm(this.pathOf(expired.id), { force: true });
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}
