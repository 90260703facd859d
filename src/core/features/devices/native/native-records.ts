import type { Logger } from 'pino';
import type { Device } from '@shared/entities/device';
import type { NativeBoard } from '@shared/links/native-link';
import type { Profile } from '@shared/profile/profile';
import { sameValue } from '@shared/values';
import type { Table } from '../../../store/table';
import type { NativeTarget } from '../../links';

/** What this computer knows of a device's native link. No kit or import can write it. */
export interface NativeRecord {
  /** The device's uid. */
  id: string;
  /** The address that an admin chose or agreed to. */
  allowed?: string;
  /** A board keeps its address and key until it is updated, whatever its file says by now. */
  worked?: NativeTarget;
  /** The one board that may answer for the device. */
  mac?: string;
  board?: NativeBoard;
  profile?: Profile;
}

/** Changes count at once, and reach the disk a moment later. */
export class NativeRecords {
  private readonly byUid: Map<string, NativeRecord>;

  constructor(
    private readonly table: Table<NativeRecord>,
    private readonly log: Logger,
  ) {
    this.byUid = new Map(Array.from(table.values(), (record) => [record.id, record]));
  }

  of({ uid }: Pick<Device, 'uid'>): NativeRecord | undefined {
    return this.byUid.get(uid!);
  }

  async change({ uid, name }: Device, changes: Partial<NativeRecord>): Promise<void> {
    const before = this.byUid.get(uid!);
    const record = JSON.parse(JSON.stringify({ ...before, ...changes, id: uid })) as NativeRecord;
    if (sameValue(record, before ?? { id: uid })) return;
    this.byUid.set(uid!, record);
    await this.table
      .commit(() => ({ put: [record] }))
      .catch((err: unknown) => this.log.error({ err }, `Could not save what is known of the board of ${name}`));
  }
}
