import type { Entity } from '@shared/entities/entity';
import { notFound, tooLarge } from '@shared/api/errors';
import { limits } from '@shared/api/limits';
import { pageRange, toPage, type ListQuery, type Page } from '@shared/api/list-query';
import {
  compareSortKeys,
  filterTest,
  parseSearch,
  searchTextOf,
  sortKeyOf,
  valueAt,
  type Labels,
  type SortKey,
} from '@shared/records/search';
import type { RecordSource } from '../store/record-source';
import type { Line } from './segment';
import type { RowRange, SegmentLog } from './segment-log';

export interface SegmentSourceOptions<Row> {
  entity: Entity;
  /** The top-level fields of a row, which a `key:value` filter may name. */
  fields: readonly string[];
  /** What cells show besides, which a search finds. It must be in the row's JSON too. */
  labels?(row: Row): Labels;
  searchFields: readonly string[];
  /** Ordering by it, as by `id` or `created`, reads only the page. */
  timeField: string;
  /** The field that the log's `keyOf` gives, in lower case. A filter on it uses the index. */
  keyField?: string;
  /** The log's key for a value of `keyField`, where the two differ. */
  keyFor?(value: string): string;
  /** Adds what is not stored with a row. */
  decorate?(row: Row): object;
  /** Whether a searched word may be only in what `decorate` adds. */
  mayBeAdded?(word: string): boolean;
  /** Leaves rows out of every answer, by their JSON. */
  hides?(text: string): boolean;
}

/** A log as a read-only list with the generic parameters. An item is its row and an `id`. */
export class SegmentSource<Row extends object> implements RecordSource {
  readonly entity: Entity;

  constructor(
    private readonly log: SegmentLog<Row>,
    private readonly options: SegmentSourceOptions<Row>,
  ) {
    this.entity = options.entity;
  }

  async read(id: string): Promise<object> {
    const [line] = /^[1-9]\d*$/.test(id) ? await this.log.linesOf([Number(id)]) : [];
    if (!line || this.options.hides?.(line.text)) throw notFound(`There is no ${this.entity.singular} "${id}"`);
    return this.itemOf(line);
  }

  async list(query: ListQuery, within: RowRange = {}): Promise<Page<object>> {
    const { orderBy, orderDirection } = query;
    const { range, test } = this.plan(query.search, within);
    const [start, pageEnd] = pageRange(query);
    const end = query.all ? limits.itemsPerPage : pageEnd;
    const newestFirst = !orderBy || orderDirection === 'desc';
    const inStoredOrder = !orderBy || ['id', 'created', this.options.timeField].includes(orderBy);
    const scan = { ...range, newestFirst, byTime: orderBy !== 'id', asHappened: !orderBy || orderBy === 'created' };

    let total = 0;
    let lines: Line[] = [];
    if (inStoredOrder && !test) {
      total = this.checked(await this.log.count(range), query);
      const limit = Math.min(end, total) - start;
      for await (const batch of this.log.lines({ ...scan, skip: start, limit })) lines.push(...batch);
    } else if (inStoredOrder) {
      for await (const batch of this.log.lines(scan)) {
        for (const line of batch.filter(test!)) if (total++ >= start && total <= end) lines.push(line);
        this.checked(total, query);
      }
    } else {
      let best: { id: number; key: SortKey }[] = [];
      const sign = newestFirst ? -1 : 1;
      const keepBest = () => best.sort((a, b) => sign * (compareSortKeys(a.key, b.key) || a.id - b.id)).slice(0, end);
      for await (const batch of this.log.lines(range)) {
        for (const line of test ? batch.filter(test) : batch) {
          total++;
          best.push({ id: line.id, key: sortKeyOf(valueAt(this.itemOf(line), orderBy)) });
        }
        this.checked(total, query);
        if (best.length > 2 * end + 1000) best = keepBest();
      }
      const ids = keepBest()
        .slice(start)
        .map(({ id }) => id);
      const byId = new Map((await this.log.linesOf(ids)).map((line) => [line.id, line]));
      lines = ids.flatMap((id) => byId.get(id) ?? []);
    }
    return toPage(
      lines.map((line) => this.itemOf(line)),
      total,
      query,
    );
  }

  /** Splits a search into what the index answers and a test for the rest. */
  plan(text: string, within: RowRange): { range: RowRange; test?: (line: Line) => boolean } {
    const { fields, searchFields, keyField, keyFor = String, mayBeAdded, hides } = this.options;
    const search = parseSearch(text, (key) => key === 'id' || fields.includes(key.split('.')[0]!));
    const byKey = within.key === undefined ? search.filters.find(({ key }) => key === keyField) : undefined;
    const range = byKey ? { ...within, key: keyFor(byKey.value.toLowerCase()) } : within;
    const filters = search.filters.filter((filter) => filter !== byKey);
    const { words } = search;
    if (words.length + filters.length === 0 && !search.times)
      return { range, test: hides && (({ text }) => !hides(text)) };

    const passesFilters = filterTest({ ...search, filters }, searchFields);
    // A word that JSON writes as it is must show in the line, which spares parsing most of them.
    const plainWords = words.filter((word) => JSON.stringify(word) === `"${word}"` && !mayBeAdded?.(word));
    const test = (line: Line) => {
      if (hides?.(line.text)) return false;
      const lowered = plainWords.length > 0 ? line.text.toLowerCase() : '';
      if (!plainWords.every((word) => lowered.includes(word))) return false;
      const item = this.itemOf(line);
      const searchText =
        words.length > 0 ? searchTextOf({ ...item, _labels: this.options.labels?.(item as Row) }, searchFields) : '';
      return words.every((word) => searchText.includes(word)) && passesFilters(item);
    };
    return { range, test };
  }

  private checked(total: number, { all }: ListQuery): number {
    if (!all || total <= limits.itemsPerPage) return total;
    const most = limits.itemsPerPage.toLocaleString('en');
    throw tooLarge(`More than ${most} ${this.entity.plural} match. Narrow the search, or ask for them by page.`);
  }

  private itemOf({ id, text }: Line): object {
    const row: Row = JSON.parse(text);
    return { id: String(id), ...row, ...this.options.decorate?.(row) };
  }
}
