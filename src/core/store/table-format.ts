import { join } from 'node:path';
import { isPlainObject } from '@shared/values';

export interface StoredRecord {
  id: string;
  /** Set on a soft-deleted record, whose id is then free for a new one. */
  _deleted?: { key: string; at: string; by: string };
}

/** One commit: all of it is stored or none. Drops apply before puts. */
export interface TableChange<R extends StoredRecord = StoredRecord> {
  drop?: string[];
  put?: R[];
}

export type JournalEntry = TableChange & { seq: number };

/** `seq` is the last journal entry that the records include. */
export interface Snapshot {
  seq: number;
  records: StoredRecord[];
}

/** No id holds a control character, so these keys cannot clash with a live record's. */
export const trashKey = (key: string) => `\n${key}`;
export const keyOf = (record: StoredRecord) => (record._deleted ? trashKey(record._deleted.key) : record.id);

export function applyChange(records: Map<string, StoredRecord>, { drop = [], put = [] }: TableChange): void {
  for (const key of drop) records.delete(key);
  for (const record of put) records.set(keyOf(record), record);
}

export function tableFiles(folder: string, name: string) {
  const snapshot = join(folder, `${name}.json`);
  return { snapshot, setAside: `${snapshot}.damaged`, journal: join(folder, `${name}.journal.jsonl`) };
}

export const isStoredRecord = (value: unknown): value is StoredRecord =>
  isPlainObject(value) && typeof value.id === 'string';

export function parseSnapshot(text: string): Snapshot {
  const snapshot: unknown = JSON.parse(text);
  if (
    !isPlainObject(snapshot) ||
    !Number.isInteger(snapshot.seq) ||
    !Array.isArray(snapshot.records) ||
    !snapshot.records.every(isStoredRecord)
  ) {
    throw new Error('it does not hold a list of records');
  }
  return snapshot as unknown as Snapshot;
}

export function parseJournalLine(line: string): JournalEntry | undefined {
  try {
    const entry = JSON.parse(line) as JournalEntry;
    return Number.isInteger(entry.seq) && (entry.put ?? []).every(isStoredRecord) ? entry : undefined;
  } catch {
    return undefined;
  }
}

const CHUNK_LENGTH = 128 * 1024;

/** A commit's line in the journal, in pieces between which a large one can pause. */
export function* journalText({ put = [], ...rest }: JournalEntry): Generator<string> {
  let chunk = `${JSON.stringify(rest).slice(0, -1)},"put":[`;
  for (const [index, record] of put.entries()) {
    chunk += `${index === 0 ? '' : ','}${JSON.stringify(record)}`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield `${chunk}]}\n`;
}

/** JSON with one record a line, in pieces small enough to keep the event loop turning. */
export function* snapshotText({ seq, records }: Snapshot): Generator<string> {
  let chunk = `{"seq":${seq},"records":[`;
  for (const [index, record] of records.entries()) {
    chunk += `${index === 0 ? '' : ','}\n${JSON.stringify(record)}`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield `${chunk}\n]}\n`;
}
