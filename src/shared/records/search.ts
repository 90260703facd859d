import { pageRange, toPage, type ListQuery, type Page } from '../api/list-query';
import { isTimeLike, SHOWN_TIMES, shownTimesReader } from './shown-times';

/** What a list's cells show in place of stored values, by field, such as the title of a linked record. */
export type Labels = Record<string, string | string[] | undefined>;

export const labelsOf = (item: unknown): Labels => (item as { _labels?: Labels })._labels ?? {};

export const tagsLabel = (tags: string[] = []) => (tags.length > 0 ? tags : 'none');

/** What a list is sorted by: a field as its cell shows it. See `Collection` for `_sortedAs`. */
export const shownAt = (item: unknown, path: string) =>
  valueAt((item as { _sortedAs?: object })._sortedAs, path) ?? valueAt(labelsOf(item), path) ?? valueAt(item, path);

export interface Search {
  /** Lower case; each must be a substring of the searchable text. */
  words: string[];
  filters: { key: string; value: string }[];
  /** Further words, which may also be in the times that the list shows. */
  times?: { words: string[]; textOf(item: unknown): string };
}

const TERM = /([\p{L}_][\p{L}\p{N}_.]*):(?:\s*"((?:[^"]|"")*)"?|(?!\/\/)((?:[^\s,]|,\s*)+))|"([^"]*)"?|(\S+)/gu;

const straightQuotes = (text: string) => text.replace(/[“”]/g, '"');

/** The filter for a value, as `parseSearch` reads it. Inside quotes, a quote is doubled. */
export const searchTerm = (key: string, value: string) =>
  `${key}:${/^[\p{L}\p{N}_.,-]+(?<!,)$/u.test(value) ? value : `"${straightQuotes(value).replaceAll('"', '""')}"`}`;

/** The search without its filters on these keys. */
export const withoutFilters = (text: string, keys: readonly string[]) =>
  straightQuotes(text)
    .replace(TERM, (term, key: string) => (keys.includes(key) ? '' : term))
    .trim();

/** Splits a search into words and `key:value` filters. A key that `isField` rejects is part of a word, as in a MAC address. */
export function parseSearch(text: string, isField: (key: string) => boolean = () => true): Search {
  const search: Search = { words: [], filters: [] };
  for (const [term, key, quotedValue, value, phrase] of straightQuotes(text).matchAll(TERM)) {
    if (key === SHOWN_TIMES) search.times = { words: [], textOf: shownTimesReader(quotedValue ?? value ?? '') };
    else if (key && isField(key))
      search.filters.push({ key, value: quotedValue?.replaceAll('""', '"') ?? value ?? '' });
    else if (phrase !== '') search.words.push((phrase ?? term).toLowerCase());
  }
  if (!search.times) return search;
  search.times.words = search.words.filter(isTimeLike);
  return { ...search, words: search.words.filter((word) => !isTimeLike(word)) };
}

/** Reads a dotted path from own properties only. */
export function valueAt(item: unknown, path: string): unknown {
  let value = item;
  for (const key of path.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** A test for the search's times and filters, by value or by label. A list field must hold every comma-separated value. */
export function filterTest({ filters, times }: Search, searchFields: readonly string[]): (item: unknown) => boolean {
  const tests = filters.map(({ key, value }) => {
    const wanted = value.toLowerCase();
    const members = wanted
      .split(',')
      .map((member) => member.trim())
      .filter(Boolean);
    const plain = wanted.includes('"')
      ? (held: unknown) => straightQuotes(textOf(held)).toLowerCase()
      : (held: unknown) => textOf(held).toLowerCase();
    const matches = (actual: unknown) => {
      if (typeof actual === 'boolean' && wanted === (actual ? 'yes' : 'no')) return true;
      if (!Array.isArray(actual)) return plain(actual) === wanted;
      return members.every((member) => actual.some((entry) => plain(entry) === member));
    };
    return (item: unknown) => {
      const label = valueAt(labelsOf(item), key);
      return matches(valueAt(item, key)) || (label !== undefined && matches(label));
    };
  });
  for (const word of times?.words ?? [])
    tests.push((item) => times!.textOf(item).includes(word) || searchTextOf(item, searchFields).includes(word));
  return (item) => tests.every((test) => test(item));
}

function textOf(value: unknown): string {
  if (value == null) return '';
  return typeof value === 'object' ? Object.values(value).map(textOf).join('\n') : String(value);
}

export function searchTextOf(item: unknown, fields: readonly string[]): string {
  return fields
    .map((field) => textOf(valueAt(item, field)))
    .concat(Object.values(labelsOf(item)).map(textOf))
    .join('\n')
    .toLowerCase();
}

export type SortKey = string | number;

/** Missing values first, then numbers, then text without regard to case or accents and with `bin2` before `bin10`. */
export function sortKeyOf(value: unknown): SortKey {
  if (value == null) return -Infinity;
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (Array.isArray(value) && typeof value[0] === 'object') return value.length;
  return textOf(value)
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(/\d+/g, (digits) => digits.padStart(12, '0'));
}

export function compareSortKeys(a: SortKey, b: SortKey): number {
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Answers a list query from an array that is ordered oldest first. For short lists; a collection keeps indexes. */
export function queryItems<T extends object>(
  items: readonly T[],
  query: ListQuery,
  searchFields: readonly string[],
): Page<T> {
  const search = parseSearch(query.search, (key) => items.some((item) => Object.hasOwn(item, key.split('.')[0]!)));
  const passesFilters = filterTest(search, searchFields);
  let matches = items.filter((item) => {
    const text = search.words.length > 0 ? searchTextOf(item, searchFields) : '';
    return search.words.every((word) => text.includes(word)) && passesFilters(item);
  });
  const { orderBy } = query;
  if (orderBy) {
    matches = matches
      .map((item) => ({ item, key: sortKeyOf(shownAt(item, orderBy)) }))
      .sort((a, b) => compareSortKeys(a.key, b.key))
      .map(({ item }) => item);
  }
  if (!orderBy || query.orderDirection === 'desc') matches.reverse();
  return toPage(matches.slice(...pageRange(query)), matches.length, query);
}
