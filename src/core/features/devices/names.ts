import { randomBytes } from 'node:crypto';
import PQueue from 'p-queue';
import type { Device } from '@shared/entities/device';
import type { Change } from '../../store/collection';
import type { Commit, Table } from '../../store/table';
import type { StoredRecord } from '../../store/table-format';

export interface NameRow {
  /** A device's uid. */
  id: string;
  /** What other records call it. After a rename this is behind, until they have all been changed. */
  name: string;
}

/** A table with one record for each device, found by its name and kept under its uid. */
export interface DeviceTable<R extends StoredRecord> {
  get(name: string): R | undefined;
  commit(decide: (draft: Pick<DeviceTable<R>, 'get'>) => Commit<R>): Promise<void>;
}

const DELETED = '-deleted';

/**
 * Which device a name stands for. What is kept about a device hangs on its uid, which never changes and is never
 * reused. One from before there were uids has its name of that time for one, so no history had to be rewritten.
 */
export class DeviceNames {
  private readonly uids = new Map<string, string>();
  private readonly names = new Map<string, string>();
  /** The names of those that are not deleted, by uid. */
  private readonly live = new Map<string, string>();
  private readonly revived = new Map<string, string>();
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    private readonly table: Table<NameRow>,
    /** Changes a name in every record that has it. It is safe to repeat. */
    private readonly moveRecords: (from: string, to: string) => Promise<void>,
  ) {
    for (const { id, name } of table.values()) this.call(id, name);
  }

  /** A deleted device keeps its name until another takes it, and is then `NAME-deleted`. */
  nameOf(uid: string): string {
    return this.names.get(uid) ?? (this.uids.has(uid) ? uid + DELETED : uid);
  }

  uidOf(name: string): string {
    // A device that has since been renamed may have this name for its uid.
    return this.uids.get(name) ?? (this.names.has(name) ? `${name}-` : name.replace(DELETED, ''));
  }

  isLive(uid: string): boolean {
    return this.live.has(uid);
  }

  /** It has been renamed, and other records do not all have the new name yet. */
  isMoving(uid: string): boolean {
    const known = this.table.get(uid)?.name;
    return known !== undefined && known !== this.live.get(uid);
  }

  /** Whether a word is part of a name that its device's stored rows do not spell. */
  isInChangedName(word: string): boolean {
    return [...this.names].some(([uid, name]) => name.includes(word) && !uid.includes(word));
  }

  /** The next device of this name is the deleted one of this uid, which a kit brings back. */
  revive(name: string, uid: string): void {
    this.revived.set(name, uid);
  }

  /** For a device that is about to be made. */
  async newUid(name: string): Promise<string> {
    const revived = this.revived.get(name);
    this.revived.delete(name);
    await this.free(name);
    return revived ?? `${name}-${randomBytes(4).toString('hex')}`;
  }

  /** Takes the name from a deleted device's records, before another device gets it. */
  async free(name: string): Promise<void> {
    await this.idle();
    const holder = this.uids.get(name);
    if (holder !== undefined && !this.isLive(holder)) await this.queue.add(() => this.retire(holder, name));
  }

  note({ kind, item: { uid, name } }: Pick<Change<Device>, 'kind' | 'item'>): void {
    if (kind === 'delete') return void this.live.delete(uid!);
    this.live.set(uid!, name);
    this.call(uid!, name);
  }

  /** Brings other records in step with the devices' names, also after a crash part-way. Their lists must be open. */
  async settle(): Promise<void> {
    if (this.queue.size === 0) await this.queue.add(() => this.moveAll());
    else await this.idle();
  }

  idle(): Promise<void> {
    return this.queue.onIdle();
  }

  keyed<R extends StoredRecord>(table: Table<R>): DeviceTable<R> {
    const reader = (source: Pick<Table<R>, 'get'>) => (name: string) => {
      const record = source.get(this.uidOf(name));
      return record && { ...record, id: name };
    };
    return {
      get: reader(table),
      commit: (decide) =>
        table.commit((draft) => {
          const { put, drop } = decide({ get: reader(draft) });
          const underUid = (record: R) => ({ ...record, id: this.uidOf(record.id) });
          return { put: put?.map(underUid), drop: drop?.map((name) => this.uidOf(name)) };
        }),
    };
  }

  private call(uid: string, name: string): void {
    const before = this.names.get(uid);
    if (before !== undefined && this.uids.get(before) === uid) this.uids.delete(before);
    this.names.set(uid, name);
    this.uids.set(name, uid);
  }

  private async moveAll(): Promise<void> {
    const behind = [...this.live].filter(([uid, name]) => this.table.get(uid)?.name !== name);
    for (const [uid, name] of behind.filter(([id]) => this.table.get(id))) {
      const holder = [...this.table.values()].find((row) => row.name === name && !this.isLive(row.id));
      if (holder) await this.retire(holder.id, name);
      await this.moveRecords(this.table.get(uid)!.name, name);
    }
    await this.table.commit(() => ({ put: behind.map(([id, name]) => ({ id, name })) }));
  }

  private async retire(uid: string, name: string): Promise<void> {
    let retired = name + DELETED;
    // A device that is back from the trash has its name again before its records do.
    const taken = new Set([...this.uids.keys(), ...Array.from(this.table.values(), (row) => row.name)]);
    for (let count = 2; taken.has(retired); count++) retired = `${name}${DELETED}-${count}`;
    await this.moveRecords(name, retired);
    await this.table.commit(() => ({ put: [{ id: uid, name: retired }] }));
    this.call(uid, retired);
  }
}
