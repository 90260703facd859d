import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { csvText } from '@core/features/records/export-records';
import { readCsv } from '@core/features/records/read-csv';
import { readJson } from '@core/features/records/read-json';
import { textOfImport } from '@core/features/records/read-rows';
import { csvCell } from '@shared/text/csv-cell';
import { describeEntity } from '@shared/entities/describe';

const entity = {
  name: 'parts',
  singular: 'part',
  plural: 'parts',
  idField: 'partName',
  schema: z.object({
    partName: z.string(),
    weight: z.number().optional().meta({ label: 'Weight (kg)' }),
    inStock: z.boolean().optional(),
    kind: z.enum(['relay', 'sensor']).optional(),
    tags: z.array(z.string()).optional(),
    size: z.object({ width: z.number() }).optional(),
    extra: z.unknown().optional(),
  }),
};
const description = describeEntity(entity);
const read = async (text, decimal) =>
  readCsv(await textOfImport(Readable.from([Buffer.from(text)])), description, decimal);
const fieldsIn = async (text, decimal) => (await read(text, decimal)).rows.map(({ fields, error }) => error ?? fields);

const CLEAN = [
  { partName: 'Relé, big', weight: 1234.5, inStock: true, kind: 'relay' },
  { partName: '007', weight: -0.25, inStock: false, kind: 'sensor' },
];

test.each([
  ['commas', 'partName,weight,inStock,kind\n"Relé, big",1234.5,true,relay\n007,-0.25,false,sensor\n'],
  [
    'semicolons and decimal commas',
    'partName;weight;inStock;kind\r\nRelé, big;1.234,5;WAHR;relay\r\n007;-0,25;FALSCH;sensor',
  ],
  [
    'a byte-order mark and a separator hint',
    '\ufeffsep=;\npartName;weight;inStock;kind\nRelé, big;1 234,5;1;relay\n007;−0,25;0;sensor',
  ],
  [
    'tabs and other header spellings',
    'PART NAME\tWeight (kg)\tin_stock\t Kind \nRelé, big\t1,234.50\tYes\tRelay\n007\t-.25\tno\tSENSOR',
  ],
  [
    'a title and empty rows',
    'Parts, December;;;\n;;;\n\npartName;weight;inStock;kind\n\nRelé, big;1234,5;x;relay\n;;;\n007;-0,25;n;sensor\n;;;\n',
  ],
  [
    'empty columns and a repeated header',
    ',partName,weight,inStock,kind,\r,"Relé, big",1234.5,true,relay,\r,partName,weight,inStock,kind,\r,007,-2.5E-1,false,sensor,',
  ],
  [
    'spaces after the commas',
    'kind, partName, weight, inStock\nrelay, "Relé, big", "1234,5", true\nsensor, 007, "-0,25", false',
  ],
])('CSV with %s reads like a clean file', async (_name, text) => expect(await fieldsIn(text)).toEqual(CLEAN));

test('a number that could be read two ways is named, unless the file or the user settles it', async () => {
  expect(await fieldsIn('partName;weight\na;1,234')).toEqual([
    'weight: "1,234" could be 1234 or 1.234. Choose the decimal mark',
  ]);
  expect((await fieldsIn('partName;weight\na;1,234', ','))[0].weight).toBe(1.234);
  expect((await fieldsIn('partName;weight\na;1.234\nb;2,5'))[0].weight).toBe(1234);
  expect((await fieldsIn('partName,weight\na,1.234'))[0].weight).toBe(1.234);
});

test('errors carry the row that a spreadsheet shows, and unknown columns are named', async () => {
  const { rows, ignoredColumns } = await read(
    'Title\n\npartName,weight,colour\n"two\nlines",1,red\n\nb,heavy,red\nc,1,5,red',
  );
  expect(rows.map(({ row, error }) => [row, error])).toEqual([
    [4, undefined],
    [6, 'weight: "heavy" is not a number'],
    [7, expect.stringContaining('more cells than the header')],
  ]);
  expect(ignoredColumns).toEqual(['colour']);
});

test('lists and nested fields can be typed by hand', async () => {
  expect(await fieldsIn('partName,tags,size.width\na,"x, y",3')).toEqual([
    { partName: 'a', tags: ['x', 'y'], size: { width: 3 } },
  ]);
});

test.each([
  ['a,b\n1,2', 'No header row was found'],
  ['partName,Part name\na,b', 'Two columns mean "partName"'],
  ['partName\n"never closed', 'not readable CSV'],
  [Buffer.from('partName\nRelé', 'latin1'), 'save it as "CSV UTF-8"'],
  [`partName\n${'a\n'.repeat(100_001)}`, 'at most 100,000 rows'],
])('a file that cannot be read is refused with the cause (%#)', (text, message) =>
  expect(read(text)).rejects.toThrow(message),
);

test.each([
  JSON.stringify(CLEAN),
  JSON.stringify({ data: { items: CLEAN, total: 2 } }),
  CLEAN.map((part) => JSON.stringify({ ...part, _revision: 9 })).join('\r\n'),
  JSON.stringify(CLEAN, null, 2).replaceAll('partName', 'part_name'),
])('JSON in each common wrapping reads the same (%#)', async (text) => {
  expect((await readJson(text, description)).rows.map(({ fields }) => fields)).toEqual(CLEAN);
});

test('whatever is exported is no formula, and imports as the same values', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.string({ unit: fc.constantFrom(...'=+-@\'",;\t\r\n a1'), minLength: 1 }),
  );
  const part = fc.record({
    partName: text.map((name) => `${name}x`),
    weight: fc.double({ noNaN: true, noDefaultInfinity: true }).map((weight) => weight + 0),
    inStock: fc.boolean(),
    tags: fc.array(text),
    extra: fc.oneof(text, fc.integer(), fc.constant('12'), fc.array(fc.boolean())),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 4 }), async (parts) => {
      let csv = '';
      for await (const line of csvText(parts, entity)) csv += line;
      expect(await fieldsIn(csv)).toEqual(parts.map((each) => ({ ...each, kind: null, size: null })));
      for (const { partName } of parts) expect(csvCell(partName)).not.toMatch(/^[=+\-@\t\r]/);
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('a whole number too long to hold is refused in a number field, and stays text in any other', async () => {
  const long = '12345678901234567890';
  expect(
    await fieldsIn(`partName,weight,extra\na,${long},\n${long},9007199254740991,${long}\nc,1,"[${long}]"`),
  ).toEqual([
    expect.stringContaining(`weight: "${long}" has more digits than a number can hold`),
    { partName: long, weight: 9007199254740991, extra: long },
    { partName: 'c', weight: 1, extra: [long] },
  ]);
  const { rows } = await readJson(`[{"partName":${long},"extra":${long}},{"weight":${long}}]`, description);
  expect(rows).toMatchObject([
    { fields: { partName: long, extra: long } },
    { error: expect.stringContaining('more digits') },
  ]);
});

test.each([
  ['a label', 'a;1,5\nb;2\nTotal;3,5', [4]],
  ['another language and a rounded sum', 'a;1,26\nb;2,01\nSumme:;3,3\n;', [4]],
  ['no label', 'a;1,5\nb;2\n;3,5', [4]],
  ['a formula', 'a;1\nb;2\nTOTAL;=SUM(B2:B3)', [4]],
  ['subtotals', 'a;1\nSubtotal;1\nb;2\nSubtotal;2\nGrand total;3', [3, 5, 6]],
])('totals with %s are no records', async (_name, body, totalsRows) => {
  const file = await read(`partName;weight\n${body}`);
  expect(file).toMatchObject({ totalsRows, rows: [{ fields: { partName: 'a' } }, { fields: { partName: 'b' } }] });
});

test('a record that only looks like a total is kept, or asked about', async () => {
  expect(await fieldsIn('partName,weight\nTotal,9\na,1\nb,10')).toHaveLength(3);
  expect((await fieldsIn('partName,weight,kind\na,1,relay\nTotal,1,relay'))[1]).toMatchObject({ partName: 'Total' });
  expect((await fieldsIn('partName,weight\na,1\nTotal,5'))[1]).toContain('looks like a row of totals');
});

test('columns that only the store sets are named as not stored', async () => {
  expect((await read('ID,partName,Updated,_revision\n1,a,today,2')).ignoredColumns).toEqual(['ID', 'Updated']);
});
