import { constants, open, type FileHandle } from 'node:fs/promises';
import type { Adapter } from 'lowdb';
import { pacer } from '../pacer';
import { replaceFile, storageFailure, syncFolder } from './durable-files';
import {
  applyChange,
  journalText,
  snapshotText,
  tableFiles,
  type Snapshot,
  type StoredRecord,
  type TableChange,
} from './table-format';
import { loadTable } from './table-loading';

export interface TableData {
  records: Map<string, StoredRecord>;
  /** The commits that the next write stores. They reach `records` only once they are on disk. */
  staged: TableChange[];
}

const MIN_COMPACTION_BYTES = 256 * 1024;

/** A lowdb adapter whose writes cost the size of the change: a JSON snapshot, and a journal of what came after. */
export class JournalAdapter implements Adapter<TableData> {
  private readonly files;
  private records = new Map<string, StoredRecord>();
  private seq = 0;
  private journalBytes = 0;
  private compactAt = MIN_COMPACTION_BYTES;
  private journal?: FileHandle;
  private journalTurn: Promise<unknown> = Promise.resolve();
  private compaction?: Promise<void>;

  constructor(
    private readonly folder: string,
    private readonly name: string,
    private readonly onCompactionError: (error: unknown) => void,
  ) {
    this.files = tableFiles(folder, name);
  }

  async read(): Promise<TableData> {
    const { records, seq, journalBytes, snapshotBytes } = await loadTable(this.folder, this.name);
    Object.assign(this, { records, seq, journalBytes, compactAt: Math.max(MIN_COMPACTION_BYTES, snapshotBytes) });
    return { records, staged: [] };
  }

  async write(data: TableData): Promise<void> {
    const changes = data.staged.splice(0);
    await this.withJournal(async () => {
      const [pieces, pause] = [[] as Buffer[], pacer()];
      for (const [at, change] of changes.entries()) {
        for (const text of journalText({ seq: this.seq + at + 1, ...change })) {
          pieces.push(Buffer.from(text));
          await pause();
        }
      }
      await this.append(Buffer.concat(pieces));
      this.seq += changes.length;
      for (const change of changes) applyChange(this.records, change);
    });
    if (this.journalBytes >= this.compactAt) this.compact().catch(this.onCompactionError);
  }

  /** Records are never changed in place, so this stays true while it is written out. */
  private snapshot(): Snapshot {
    return { seq: this.seq, records: Array.from(this.records.values()) };
  }

  /** Folds the journal into the snapshot while writes go on. */
  compact(): Promise<void> {
    return (this.compaction ??= this.foldJournal().finally(() => (this.compaction = undefined)));
  }

  async close(): Promise<void> {
    await this.compaction?.catch(() => {});
    await this.withJournal(() => this.closeJournal());
  }

  private async append(bytes: Buffer): Promise<void> {
    try {
      const journal = await this.openJournal();
      for (let done = 0; done < bytes.length;) {
        done += (await journal.write(bytes, done, bytes.length - done, this.journalBytes + done)).bytesWritten;
      }
      await journal.datasync();
      this.journalBytes += bytes.length;
    } catch (error) {
      // A refused change must not come back at the next start. Should this fail too, the next opening cuts it off.
      await this.journal?.truncate(this.journalBytes).catch(() => {});
      await this.closeJournal().catch(() => {});
      throw storageFailure(error);
    }
  }

  private async openJournal(): Promise<FileHandle> {
    if (this.journal) return this.journal;
    // Not opened for appending, since Windows could then not truncate it.
    this.journal = await open(this.files.journal, constants.O_RDWR | constants.O_CREAT);
    // Cuts off a torn tail. A compaction that failed at its last step leaves a shorter file instead.
    this.journalBytes = Math.min(this.journalBytes, (await this.journal.stat()).size);
    await this.journal.truncate(this.journalBytes);
    await syncFolder(this.folder);
    return this.journal;
  }

  private async closeJournal(): Promise<void> {
    const { journal } = this;
    this.journal = undefined;
    await journal?.close();
  }

  private async foldJournal(): Promise<void> {
    const [snapshot, foldedBytes] = await this.withJournal(async () => [this.snapshot(), this.journalBytes] as const);
    // If this fails, try again later rather than at every write.
    this.compactAt = foldedBytes * 2;
    let snapshotLength = 0;
    const counted = function* () {
      for (const chunk of snapshotText(snapshot)) {
        snapshotLength += chunk.length;
        yield chunk;
      }
    };
    await replaceFile(this.files.snapshot, counted());
    await this.withJournal(async () => {
      const tail = Buffer.alloc(this.journalBytes - foldedBytes);
      await (await this.openJournal()).read(tail, 0, tail.length, foldedBytes);
      await this.closeJournal();
      await replaceFile(this.files.journal, tail);
      this.journalBytes = tail.length;
    });
    this.compactAt = Math.max(MIN_COMPACTION_BYTES, snapshotLength);
  }

  private withJournal<T>(work: () => Promise<T>): Promise<T> {
    const result = this.journalTurn.then(work);
    this.journalTurn = result.catch(() => {});
    return result;
  }
}
