import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listQuery } from '@shared/api/list-query';
import { parseSearch, queryItems, searchTerm, withoutFilters } from '@shared/records/search';

const items = [
  { id: 'bin10', site: 'North Yard', tags: ['esp32', 'relay'], mac: 'aa:bb:cc' },
  { id: 'Bin2', site: 'north', tags: ['esp32'], mac: '11:22:33' },
  { id: 'Écluse', site: 'South', tags: [], mac: '' },
];
const find = (query) => queryItems(items, listQuery(query), ['id', 'site', 'mac']).items.map((item) => item.id);

test.each([
  ['NORTH', ['Bin2', 'bin10']],
  ['north yard', ['bin10']],
  ['site:north', ['Bin2']],
  ['site:"north yard"', ['bin10']],
  ['site:“North Yard”', ['bin10']],
  ['tags:esp32', ['Bin2', 'bin10']],
  ['tags:relay,esp32', ['bin10']],
  ['tags:relay, esp32', ['bin10']],
  ['tags:esp32 site:south', []],
  ['aa:bb', ['bin10']],
  ['constructor:x', []],
])('search %s', (search, ids) => expect(find({ search })).toEqual(ids));

test('sorting ignores case and accents and counts numbers', () => {
  expect(find({ orderBy: 'id' })).toEqual(['Bin2', 'bin10', 'Écluse']);
  expect(find({ orderBy: 'id', orderDirection: 'desc', itemsPerPage: 2, page: 1 })).toEqual(['Bin2']);
});

test('a filter that is written for any value finds it, and can be taken out of a search again', () => {
  const value = fc.string({ unit: fc.constantFrom(...'aÉ1 ",:/”-\\'), minLength: 1 });
  fc.assert(
    fc.property(value, (site) => {
      const search = `${searchTerm('site', site)} bin`;
      const found = queryItems(
        [
          { id: 'bin', site },
          { id: 'bin2', site: `${site}x` },
        ],
        listQuery({ search }),
        ['id'],
      );
      expect([found.items.map(({ id }) => id), withoutFilters(search, ['site'])]).toEqual([['bin'], 'bin']);
    }),
    { seed: 1 },
  );
});

test('a quoted filter value comes back as typed', () => {
  const value = fc.string({ unit: 'grapheme' }).filter((text) => !/["“”]/.test(text));
  fc.assert(
    fc.property(value, (text) => {
      expect(parseSearch(`a site:"${text}" B`)).toEqual({ words: ['a', 'b'], filters: [{ key: 'site', value: text }] });
    }),
    { seed: 1 },
  );
});
