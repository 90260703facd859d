import { copyFile, mkdir, rm } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { codeOf } from '@shared/api/errors';
import { readIfPresent, replaceFile } from './durable-files';
import {
  applyChange,
  isStoredRecord,
  parseJournalLine,
  parseSnapshot,
  snapshotText,
  tableFiles,
  type Snapshot,
  type StoredRecord,
} from './table-format';
import { DAMAGED_DATA, loadTable, tableNamesIn } from './table-loading';

export interface Repair {
  name: string;
  kept: number;
  unreadableLines: number;
}

const linesOf = async (path: string) =>
  (await readIfPresent(path))
    ?.toString()
    .split('\n')
    .filter((line) => line.trim()) ?? [];

/** Rebuilds each damaged table from its readable lines. The damaged files are first copied to `keepIn`. */
export async function repairTables(folder: string, keepIn: string): Promise<Repair[]> {
  const repairs: Repair[] = [];
  for (const name of await tableNamesIn(folder)) {
    const failure = await loadTable(folder, name).then(
      () => undefined,
      (error: unknown) => error,
    );
    if (!failure) continue;
    if (codeOf(failure) !== DAMAGED_DATA) throw failure;

    const files = tableFiles(folder, name);
    await mkdir(keepIn, { recursive: true });
    for (const file of Object.values(files).filter(existsSync)) await copyFile(file, join(keepIn, basename(file)));

    const records = new Map<string, StoredRecord>();
    const base = salvageSnapshot(await linesOf(existsSync(files.snapshot) ? files.snapshot : files.setAside));
    let { seq, unreadableLines } = base;
    applyChange(records, { put: base.records });
    for (const entry of (await linesOf(files.journal)).map(parseJournalLine)) {
      if (!entry) unreadableLines++;
      if (!entry || entry.seq <= base.seq) continue;
      applyChange(records, entry);
      seq = entry.seq;
    }
    await replaceFile(files.snapshot, snapshotText({ seq, records: [...records.values()] }));
    await rm(files.journal, { force: true });
    await rm(files.setAside, { force: true });
    repairs.push({ name, kept: records.size, unreadableLines });
  }
  return repairs;
}

function salvageSnapshot(lines: string[]): Snapshot & { unreadableLines: number } {
  try {
    return { ...parseSnapshot(lines.join('\n')), unreadableLines: 0 };
  } catch {
    const recordLines = lines.filter((line) => !/^(\{"seq":\d+,"records":\[|\]\})\s*$/.test(line));
    const records = recordLines.flatMap((line) => parseRecordLine(line) ?? []);
    // With its number unknown, the whole journal is replayed, which is safe: each entry holds whole records.
    return { seq: 0, records, unreadableLines: recordLines.length - records.length };
  }
}

function parseRecordLine(line: string): StoredRecord | undefined {
  try {
    const record: unknown = JSON.parse(line.replace(/,\s*$/, ''));
    return isStoredRecord(record) ? record : undefined;
  } catch {
    return undefined;
  }
}
