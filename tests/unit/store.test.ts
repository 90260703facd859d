import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { SYSTEM } from '@core/store/record-source';
import { repairTables } from '@core/store/repair';
import { Store } from '@core/store/store';
import { listQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import { crashRounds } from '../support/crash-rounds';
import { scratchFolder } from '../support/scratch';

const schema = z.object({ name: z.string(), text: z.string().optional(), size: z.number().optional() });
const entity = { name: 'notes', singular: 'note', plural: 'notes', idField: 'name', schema };

async function openNotes(folder, shape = entity) {
  const store = new Store(folder, console);
  return { store, notes: await store.openCollection(shape), table: await store.table('notes') };
}

test('a large write lets other work through while it is decided and while it is announced', async () => {
  const [deciding, announcing] = [new Set(), new Set()];
  const store = new Store(scratchFolder(), console);
  let [turn, now, checks] = [0, 0, 0];
  // Each record seems to take a millisecond. The first check of each is the rehearsal.
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const notes = await store.openCollection(entity, { check: () => void (now++, ++checks > 200 && deciding.add(turn)) });
  notes.onChange(() => void (now++, announcing.add(turn)));
  let counting = setImmediate(function count() {
    [turn, counting] = [turn + 1, setImmediate(count)];
  });
  await notes.saveMany(
    Array.from({ length: 200 }, (_, n) => ({ name: `n${n}` })),
    SYSTEM,
    {},
  );
  clearImmediate(counting);
  expect([deciding.size > 3, announcing.size > 3, notes.list(listQuery()).total]).toEqual([true, true, 200]);
  await store.close();
});

async function namesIn(folder) {
  const { store, notes } = await openNotes(folder);
  await store.close();
  return notes.all().map(({ name }) => name);
}

/** A folder with a, b and c in the snapshot, and d and e in the journal. */
async function filledFolder() {
  const folder = scratchFolder();
  const { store, notes, table } = await openNotes(folder);
  for (const name of 'abcde') {
    await notes.create({ name, text: 'ü'.repeat(40) }, SYSTEM);
    if (name === 'c') await table.compact();
  }
  await store.close();
  const collections = join(folder, 'collections');
  return {
    folder,
    collections,
    snapshot: join(collections, 'notes.json'),
    journal: join(collections, 'notes.journal.jsonl'),
  };
}

async function fileHandlePrototype() {
  const handle = await open(import.meta.filename);
  await handle.close();
  return Object.getPrototypeOf(handle);
}

afterEach(() => vi.restoreAllMocks());

test('kills during concurrent writes and compaction lose no acknowledged write', async () => {
  const { lost, writes } = await crashRounds(5, 1);
  expect(lost).toEqual([]);
  expect(writes).toBeGreaterThan(0);
});

test('a write is neither acknowledged nor readable before its sync, and writes that wait share one', async () => {
  const { store, notes } = await openNotes(scratchFolder());
  let finishSync;
  const sync = vi
    .spyOn(await fileHandlePrototype(), 'datasync')
    .mockImplementationOnce(() => new Promise((resolve) => (finishSync = resolve)));
  let acknowledged = false;
  const first = notes.create({ name: 'first' }, SYSTEM).then(() => (acknowledged = true));
  await vi.waitFor(() => expect(sync).toHaveBeenCalled(), 10_000);
  const rest = Array.from({ length: 30 }, (_, at) => notes.create({ name: `n${at}` }, SYSTEM));
  expect([acknowledged, notes.get('first')]).toEqual([false, undefined]);
  finishSync();
  await Promise.all([first, ...rest]);
  expect([notes.size, sync.mock.calls.length]).toEqual([31, 2]);
  await store.close();
});

test.each([1, 50, 150])(
  'a journal cut short by %i bytes loses its last record only, and takes new ones',
  async (bytes) => {
    const { folder, journal } = await filledFolder();
    truncateSync(journal, readFileSync(journal).length - bytes);
    const { store, notes } = await openNotes(folder);
    await notes.create({ name: 'f' }, SYSTEM);
    await store.close();
    expect(await namesIn(folder)).toEqual([...'abcdf']);
  },
);

test('zeros after the journal, as a power cut leaves them, are passed over', async () => {
  const { folder, journal } = await filledFolder();
  appendFileSync(journal, Buffer.alloc(4096));
  expect(await namesIn(folder)).toEqual([...'abcde']);
});

test.each([
  ['empty', () => '', 'de'],
  ['cut short', (text) => text.slice(0, -60), 'abde'],
  ['garbled in one record', (text) => text.replace('"id":"b"', '\0\0\0'), 'acde'],
])(
  'a snapshot that is %s is set aside and reported at every start, until it is repaired',
  async (_name, damage, kept) => {
    const { folder, collections, snapshot } = await filledFolder();
    const damaged = damage(readFileSync(snapshot, 'utf8'));
    writeFileSync(snapshot, damaged);
    for (let start = 0; start < 2; start++)
      await expect(openNotes(folder)).rejects.toThrow(/notes\.json is damaged.*set aside/);
    expect(readFileSync(`${snapshot}.damaged`, 'utf8')).toBe(damaged);

    const originals = join(folder, 'originals');
    expect(await repairTables(collections, originals)).toMatchObject([{ name: 'notes', kept: kept.length }]);
    expect(await namesIn(folder)).toEqual([...kept]);
    expect(readdirSync(originals).sort()).toEqual(['notes.journal.jsonl', 'notes.json.damaged']);
  },
);

test('a missing snapshot or a bad line inside the journal is reported, not read around', async () => {
  const missing = await filledFolder();
  rmSync(missing.snapshot);
  await expect(openNotes(missing.folder)).rejects.toThrow('the changes before line 1 are missing');
  const garbled = await filledFolder();
  writeFileSync(garbled.journal, `#${readFileSync(garbled.journal)}`);
  await expect(openNotes(garbled.folder)).rejects.toThrow('line 1 cannot be read');
});

test.each(['write', 'datasync'])(
  'a full disk at %s fails the write and leaves memory and disk in step',
  async (step) => {
    const { folder } = await filledFolder();
    const { store, notes } = await openNotes(folder);
    const prototype = await fileHandlePrototype();
    const real = prototype[step];
    vi.spyOn(prototype, step).mockImplementationOnce(async function (...args) {
      await real.apply(this, args);
      throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
    });
    await expect(notes.create({ name: 'refused' }, SYSTEM)).rejects.toMatchObject({ status: 507, code: 'disk_full' });
    expect(notes.list(listQuery()).total).toBe(5);
    expect(await namesIn(folder)).toEqual([...'abcde']);
    await notes.create({ name: 'f' }, SYSTEM);
    await store.close();
    expect(await namesIn(folder)).toEqual([...'abcdef']);
  },
);

test('a growing journal is folded into the snapshot by itself', async () => {
  const folder = scratchFolder();
  const { store, notes } = await openNotes(folder);
  await notes.create({ name: 'big', text: 'x'.repeat(300_000) }, SYSTEM);
  await store.close();
  expect(existsSync(join(folder, 'collections/notes.json'))).toBe(true);
  expect(readFileSync(join(folder, 'collections/notes.journal.jsonl'), 'utf8')).toBe('');
});

test('a field that the schema no longer has survives an update', async () => {
  const { folder } = await filledFolder();
  const { store, notes } = await openNotes(folder, { ...entity, schema: schema.omit({ text: true }) });
  expect(await notes.update('a', { size: 1 }, SYSTEM)).toMatchObject({ size: 1, text: 'ü'.repeat(40) });
  await store.close();
});

test('after any run of changes, the indexes and a reopened store agree with a plain scan', async () => {
  const note = fc.record({
    name: fc.constantFrom(...'abcdefgh'),
    text: fc.constantFrom('x', 'X y', 'é2', 'e10', null),
    size: fc.option(fc.integer({ min: -2, max: 2 })),
  });
  const steps = fc.array(fc.tuple(fc.constantFrom('put', 'put', 'put', 'remove', 'restore', 'compact'), note), {
    minLength: 15,
    maxLength: 40,
  });
  const queries = [
    {},
    { orderBy: 'text' },
    { orderBy: 'size', orderDirection: 'desc', itemsPerPage: 3, page: 1 },
    { search: 'x', orderBy: 'name' },
  ].map(listQuery);
  const agree = (notes) =>
    queries.forEach((query) => expect(notes.list(query)).toEqual(queryItems(notes.all(), query, ['name', 'text'])));
  await fc.assert(
    fc.asyncProperty(steps, async (run) => {
      const folder = scratchFolder();
      const { store, notes, table } = await openNotes(folder);
      for (const [step, fields] of run) {
        const exists = notes.get(fields.name);
        const binned = notes.trash().find(({ id }) => id === fields.name);
        if (step === 'put') await (exists ? notes.update(fields.name, fields, SYSTEM) : notes.create(fields, SYSTEM));
        if (step === 'remove' && exists) await notes.remove(fields.name, SYSTEM);
        if (step === 'restore' && binned && !exists) await notes.restore(binned._deleted.key, SYSTEM);
        if (step === 'compact') await table.compact();
        agree(notes);
      }
      await store.close();
      const reopened = await openNotes(folder);
      expect([reopened.notes.all(), reopened.notes.trash()]).toEqual([notes.all(), notes.trash()]);
      await reopened.store.close();
    }),
    { seed: 3, numRuns: 15 },
  );
});
