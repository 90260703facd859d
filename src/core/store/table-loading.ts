import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { AppError, messageOf } from '@shared/api/errors';
import { readIfPresent, renameWithRetries } from './durable-files';
import { applyChange, parseJournalLine, parseSnapshot, tableFiles, type StoredRecord } from './table-format';

export const DAMAGED_DATA = 'damaged_data';

export interface LoadedTable {
  records: Map<string, StoredRecord>;
  seq: number;
  snapshotBytes: number;
  /** The length of the journal without a torn tail. */
  journalBytes: number;
}

function damaged(path: string, cause: string): AppError {
  return new AppError(
    500,
    DAMAGED_DATA,
    `${path} is damaged: ${cause}. Wirebench will not start without these records. ` +
      'Run "wirebench repair" to keep all that can still be read, or "wirebench restore" with a backup.',
  );
}

export async function loadTable(folder: string, name: string): Promise<LoadedTable> {
  const files = tableFiles(folder, name);
  const table: LoadedTable = { records: new Map(), seq: 0, snapshotBytes: 0, journalBytes: 0 };
  const setAsideNote = `it is set aside as ${basename(files.setAside)}`;

  const snapshotBytes = await readIfPresent(files.snapshot);
  if (snapshotBytes) {
    try {
      const { seq, records } = parseSnapshot(snapshotBytes.toString());
      applyChange(table.records, { put: records });
      Object.assign(table, { seq, snapshotBytes: snapshotBytes.length });
    } catch (error) {
      await renameWithRetries(files.snapshot, files.setAside);
      throw damaged(files.snapshot, `${messageOf(error)}; ${setAsideNote}`);
    }
  } else if (existsSync(files.setAside)) {
    throw damaged(files.snapshot, setAsideNote);
  }

  const journal = (await readIfPresent(files.journal)) ?? Buffer.alloc(0);
  for (let line = 1, end; (end = journal.indexOf('\n', table.journalBytes)) !== -1; line++) {
    const entry = parseJournalLine(journal.toString('utf8', table.journalBytes, end));
    // A crash can only tear the last line, which was never acknowledged.
    if (!entry && end === journal.length - 1) break;
    if (!entry) throw damaged(files.journal, `line ${line} cannot be read`);
    if (entry.seq > table.seq + 1) throw damaged(files.journal, `the changes before line ${line} are missing`);
    if (entry.seq > table.seq) {
      applyChange(table.records, entry);
      table.seq = entry.seq;
    }
    table.journalBytes = end + 1;
  }
  return table;
}

export async function tableNamesIn(folder: string): Promise<string[]> {
  const files = existsSync(folder) ? await readdir(folder) : [];
  // On a memory stick or a share, macOS puts a `._NAME` beside each file.
  return [
    ...new Set(files.flatMap((file) => /^([^.].*?)\.(?:json|json\.damaged|journal\.jsonl)$/.exec(file)?.[1] ?? [])),
  ];
}
