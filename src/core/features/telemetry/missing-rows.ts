import type { SegmentLog } from '../../segments/segment-log';

export interface TelemetryRow {
  ts: number;
  binId: string;
}

const BATCH_BYTES = 2 * 1024 * 1024;
const BATCH_SPAN_MS = 24 * 3600_000;

/** Batches end only between two times, so that rows which are alike to the millisecond are counted together. */
async function* batchesOf<Row extends TelemetryRow>(rows: AsyncIterable<Row>) {
  let batch: { row: Row; text: string }[] = [];
  let bytes = 0;
  for await (const row of rows) {
    const isFull = bytes >= BATCH_BYTES || Math.abs(row.ts - (batch[0]?.row.ts ?? row.ts)) > BATCH_SPAN_MS;
    if ((isFull && row.ts !== batch.at(-1)!.row.ts) || bytes >= 8 * BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    const text = JSON.stringify(row);
    batch.push({ row, text });
    bytes += text.length;
  }
  if (batch.length > 0) yield batch;
}

/** Those of another computer's rows that the log lacks, in batches that are each in order of time. */
export async function* rowsMissingFrom<Row extends TelemetryRow>(
  log: SegmentLog<Row>,
  rows: AsyncIterable<Row>,
): AsyncGenerator<Row[]> {
  const { lastId } = log;
  for await (const batch of batchesOf(rows)) {
    batch.sort((a, b) => a.row.ts - b.row.ts);
    const stored = new Map(batch.map(({ text }) => [text, 0]));
    const [first, last] = [batch[0]!.row, batch.at(-1)!.row];
    const key = batch.every(({ row }) => row.binId === first.binId) ? first.binId : undefined;
    for await (const lines of log.lines({ key, from: first.ts, to: last.ts })) {
      for (const { id, text } of lines) if (id <= lastId && stored.has(text)) stored.set(text, stored.get(text)! + 1);
    }
    const missing = batch.filter(({ text }) => stored.set(text, stored.get(text)! - 1).get(text)! < 0);
    if (missing.length > 0) yield missing.map(({ row }) => row);
  }
}
