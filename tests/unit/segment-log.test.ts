import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SegmentLog } from '@core/segments/segment-log';
import { SegmentSource } from '@core/segments/segment-source';
import { listQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import { scratchFolder } from '../support/scratch';

const open = (folder) =>
  SegmentLog.open(folder, { timeOf: (row) => row.ts, keyOf: (row) => row.key, segmentBytes: 300 });
const filesIn = (folder, ending) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

async function rowsOf(log, options) {
  const rows = [];
  for await (const batch of log.rows(options)) rows.push(...batch);
  return rows;
}

/** Every tenth row ends a group, so that the log rolls over many segments. */
async function filled(count) {
  const folder = scratchFolder();
  const log = await open(folder);
  const rows = Array.from({ length: count }, (_, n) => ({
    ts: n * 10,
    key: `k${n % 3}`,
    text: `é "${(n * 7) % 11}"\n`,
  }));
  for (let start = 0; start < count; start += 10)
    await Promise.all(rows.slice(start, start + 10).map((row) => log.append(row)));
  return { folder, log, rows };
}

test('any range, key, direction and window gives what filtering an array gives', async () => {
  const { log, rows } = await filled(95);
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const scans = fc.record({
    from: maybe(fc.nat(1000)),
    to: maybe(fc.nat(1000)),
    key: maybe(fc.constantFrom('k0', 'k1', 'absent')),
    newestFirst: fc.boolean(),
    skip: fc.nat(40),
    limit: fc.nat(100),
  });
  await fc.assert(
    fc.asyncProperty(scans, async (scan) => {
      const { from = 0, to = Infinity, key, skip, limit } = scan;
      const matches = rows.filter((row) => row.ts >= from && row.ts <= to && (!key || row.key === key));
      if (scan.newestFirst) matches.reverse();
      expect(await log.count(scan)).toBe(matches.length);
      expect(await rowsOf(log, scan)).toEqual(matches.slice(skip, skip + limit));
    }),
    { seed: 1, numRuns: 100 },
  );
  await log.close();
});

test('as a source, it answers list queries as a list in memory does', async () => {
  const { log, rows } = await filled(60);
  const source = new SegmentSource(log, {
    entity: { singular: 'row', plural: 'rows' },
    fields: ['ts', 'key', 'text'],
    searchFields: ['text'],
    timeField: 'ts',
    keyField: 'key',
  });
  const items = rows.map((row, index) => ({ id: String(index + 1), ...row }));
  const queries = fc.record({
    search: fc.constantFrom('', 'key:K1', 'É 3', 'key:k2 1', 'ts:120', 'key', 'key:k0 key:k1'),
    orderBy: fc.constantFrom(undefined, 'ts', 'text', 'key'),
    orderDirection: fc.constantFrom('asc', 'desc'),
    page: fc.nat(3),
    itemsPerPage: fc.integer({ min: 1, max: 30 }),
    all: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(queries, async (query) => {
      expect(await source.list(listQuery(query))).toEqual(queryItems(items, listQuery(query), ['text']));
    }),
    { seed: 2, numRuns: 100 },
  );
  expect(await source.read('37')).toEqual(items[36]);
  await expect(source.read('61')).rejects.toMatchObject({ status: 404 });
  await log.close();
});

test('a torn last row is dropped, lost or damaged indexes are made up for, and ids go on', async () => {
  const { folder, log, rows } = await filled(45);
  await log.close();
  appendFileSync(filesIn(folder, '.jsonl').at(-1), '{"ts":9999,"key":"k');
  const [lost, damaged] = filesIn(folder, '.index');
  rmSync(lost);
  writeFileSync(damaged, readFileSync(damaged).subarray(0, 20));

  const reopened = await open(folder);
  const next = { ts: 500, key: 'k0', text: 'next' };
  expect(await reopened.append(next)).toBe(46);
  expect(await rowsOf(reopened)).toEqual([...rows, next]);
  await reopened.close();
});

test('rows stamped after the clock was set back are still found by their time', async () => {
  const { log } = await filled(30);
  await log.append({ ts: 5, key: 'late', text: '' });
  expect((await rowsOf(log, { from: 1, to: 10 })).map(({ ts }) => ts)).toEqual([10, 5]);
  await log.close();
});

test('adopted rows take their place by time in any window, and the ids of the others stay', async () => {
  const { log, rows } = await filled(60);
  const trip = (ts, step, count) =>
    Array.from({ length: count }, (_, n) => ({ ts: ts + n * step, key: 'k1', text: 'away' }));
  const adopted = [trip(95, 15, 25), trip(-20, 7, 30), trip(100, 0, 3)];
  for (const batch of adopted) await log.adopt(batch);
  const latest = { ts: 700, key: 'k0', text: 'back' };
  await log.append(latest);
  const all = [...rows, ...adopted.flat(), latest].sort((a, b) => a.ts - b.ts);
  const scans = fc.record(
    {
      from: fc.nat(300),
      to: fc.nat(800),
      key: fc.constant('k1'),
      newestFirst: fc.boolean(),
      skip: fc.nat(40),
      limit: fc.nat(130),
    },
    { requiredKeys: ['skip', 'limit'] },
  );
  await fc.assert(
    fc.asyncProperty(scans, async (scan) => {
      const { from = -Infinity, to = Infinity, key, skip, limit } = scan;
      const matches = all.filter((row) => row.ts >= from && row.ts <= to && (!key || row.key === key));
      if (scan.newestFirst) matches.reverse();
      expect(await rowsOf(log, { ...scan, byTime: true })).toEqual(matches.slice(skip, skip + limit));
    }),
    { seed: 3, numRuns: 60 },
  );
  expect(await log.read(37)).toEqual(rows[36]);
  await log.close();
});

test('retention removes the oldest segments, but not under a reader, and never reuses an id', async () => {
  const { folder, log, rows } = await filled(50);
  const reader = log.rows();
  const read = [...(await reader.next()).value];
  await log.prune({ maxAgeMs: 100 }, 400);
  for await (const batch of reader) read.push(...batch);
  expect(read).toEqual(rows);

  await log.prune({ maxAgeMs: 100 }, 400);
  expect(await rowsOf(log)).toEqual(rows.slice(30));
  await log.prune({ maxBytes: 500 });
  expect(await rowsOf(log)).toEqual(rows.slice(40));
  await log.prune({ maxAgeMs: 1 }, 10_000);
  expect(log.stats().rows).toBe(0);
  await log.close();
  const reopened = await open(folder);
  expect(await reopened.append(rows[0])).toBe(51);
  await reopened.close();
});
