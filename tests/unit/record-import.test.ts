import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { csvText } from '@core/features/records/export-records';
import { readCsv } from '@core/features/records/read-csv';
import { readJson } from '@core/features/records/read-json';
import { textOfImport } from '@core/features/records/read-rows';
import { csvCell } from '@shared/csv-cell';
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
const read = (text, decimal) => readCsv(textOfImport(Buffer.from(text)), description, decimal);
const fieldsIn = (text, decimal) => read(text, decimal).rows.map(({ fields, error }) => error ?? fields);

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
])('CSV with %s reads like a clean file', (_name, text) => expect(fieldsIn(text)).toEqual(CLEAN));

test('a number that could be read two ways is named, unless the file or the user settles it', () => {
  expect(fieldsIn('partName;weight\na;1,234')).toEqual([
    'weight: "1,234" could be 1234 or 1.234. Choose the decimal mark',
  ]);
  expect(fieldsIn('partName;weight\na;1,234', ',')[0].weight).toBe(1.234);
  expect(fieldsIn('partName;weight\na;1.234\nb;2,5')[0].weight).toBe(1234);
  expect(fieldsIn('partName,weight\na,1.234')[0].weight).toBe(1.234);
});

test('errors carry the row that a spreadsheet shows, and unknown columns are named', () => {
  const { rows, ignoredColumns } = read(
    'Title\n\npartName,weight,colour\n"two\nlines",1,red\n\nb,heavy,red\nc,1,5,red',
  );
  expect(rows.map(({ row, error }) => [row, error])).toEqual([
    [4, undefined],
    [6, 'weight: "heavy" is not a number'],
    [7, expect.stringContaining('more cells than the header')],
  ]);
  expect(ignoredColumns).toEqual(['colour']);
});

test('lists and nested fields can be typed by hand', () => {
  expect(fieldsIn('partName,tags,size.width\na,"x, y",3')).toEqual([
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
  expect(() => read(text)).toThrow(message),
);

test.each([
  JSON.stringify(CLEAN),
  JSON.stringify({ data: { items: CLEAN, total: 2 } }),
  CLEAN.map((part) => JSON.stringify({ ...part, _revision: 9 })).join('\r\n'),
  JSON.stringify(CLEAN, null, 2).replaceAll('partName', 'part_name'),
])('JSON in each common wrapping reads the same (%#)', (text) => {
  expect(readJson(text, description).rows.map(({ fields }) => fields)).toEqual(CLEAN);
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
      expect(fieldsIn(csv)).toEqual(parts.map((each) => ({ ...each, kind: null, size: null })));
      for (const { partName } of parts) expect(csvCell(partName)).not.toMatch(/^[=+\-@\t\r]/);
    }),
    { seed: 4, numRuns: 200 },
  );
});
