import type { Item } from '@shared/entities/entity';
import { pageRange, toPage, type ListQuery, type Page } from '@shared/api/list-query';
import {
  compareSortKeys,
  filterTest,
  searchTextOf,
  shownAt,
  sortKeyOf,
  type Search,
  type SortKey,
} from '@shared/records/search';
import { TextIndex } from './text-index';

interface Row {
  item: Item;
  /** Rises with each creation, and breaks ties in every order. */
  position: number;
}

/** Rows by one field, with their keys at the same places. */
interface Order {
  rows: Row[];
  keys: SortKey[];
}

const MAX_ORDERS = 4;
/** Past this many changes at once, sorting again is cheaper than moving rows one by one. */
const BULK = 200;

/** Serves list queries over the masked items of a collection. Orders are built on first use and then kept up. */
export class ListIndex {
  private readonly byId = new Map<string, Row>();
  private oldestFirst: Row[] = [];
  private readonly orders = new Map<string, Order>();
  /** A deleted row leaves a gap. */
  private readonly byPosition: (Row | undefined)[] = [];
  private readonly texts: TextIndex;

  constructor(private readonly searchFields: readonly string[]) {
    this.texts = new TextIndex((position) => {
      const row = this.byPosition[position];
      return row ? searchTextOf(row.item, searchFields) : '';
    });
  }

  get size(): number {
    return this.byId.size;
  }

  items(): Item[] {
    return this.oldestFirst.map((row) => row.item);
  }

  put(items: readonly Item[]): void {
    if (items.length > BULK) this.orders.clear();
    for (const item of items) {
      let row = this.byId.get(item.id);
      if (row) {
        this.leaveOrders(row);
        row.item = item;
      } else {
        row = { item, position: this.byPosition.length };
        this.byPosition.push(row);
        this.byId.set(item.id, row);
        this.oldestFirst.push(row);
      }
      this.texts.invalidate(row.position);
      for (const [field, order] of this.orders) {
        const key = sortKeyOf(shownAt(item, field));
        const at = placeOf(order, key, row);
        order.rows.splice(at, 0, row);
        order.keys.splice(at, 0, key);
      }
    }
  }

  remove(ids: readonly string[]): void {
    if (ids.length > BULK) this.orders.clear();
    for (const id of ids) {
      const row = this.byId.get(id)!;
      this.byId.delete(id);
      this.byPosition[row.position] = undefined;
      this.texts.invalidate(row.position);
      this.leaveOrders(row);
      if (ids.length <= BULK) this.oldestFirst.splice(this.oldestFirst.indexOf(row), 1);
    }
    if (ids.length > BULK) this.oldestFirst = [...this.byId.values()];
  }

  query(query: ListQuery, search: Search): Page<Item> {
    const rows = query.orderBy ? this.orderBy(query.orderBy).rows : this.oldestFirst;
    const backwards = !query.orderBy || query.orderDirection === 'desc';
    const [start, end] = pageRange(query);
    const items: Item[] = [];
    const rowAt = (at: number) => rows[backwards ? rows.length - 1 - at : at]!;

    if (search.words.length + search.filters.length === 0 && !search.times) {
      for (let at = start; at < Math.min(end, rows.length); at++) items.push(rowAt(at).item);
      return toPage(items, rows.length, query);
    }
    const { marks, total } = this.matches(search);
    for (let at = 0, seen = 0; seen < Math.min(end, total); at++) {
      const row = rowAt(at);
      if (marks[row.position] && seen++ >= start) items.push(row.item);
    }
    return toPage(items, total, query);
  }

  private matches(search: Search): { marks: Uint8Array; total: number } {
    const marks = new Uint8Array(this.byPosition.length);
    const passesFilters = search.filters.length > 0 || search.times ? filterTest(search, this.searchFields) : undefined;
    let total = 0;
    const consider = (position: number) => {
      if (passesFilters && !passesFilters(this.byPosition[position]!.item)) return;
      marks[position] = 1;
      total++;
    };
    if (search.words.length > 0) this.texts.find(search.words, marks.length, consider);
    else for (const { position } of this.oldestFirst) consider(position);
    return { marks, total };
  }

  private orderBy(field: string): Order {
    let order = this.orders.get(field);
    if (!order) {
      const keyed = this.oldestFirst.map((row) => ({ row, key: sortKeyOf(shownAt(row.item, field)) }));
      keyed.sort((a, b) => compareSortKeys(a.key, b.key));
      order = { rows: keyed.map(({ row }) => row), keys: keyed.map(({ key }) => key) };
    }
    // The map's order is that of last use.
    this.orders.delete(field);
    this.orders.set(field, order);
    if (this.orders.size > MAX_ORDERS) this.orders.delete(this.orders.keys().next().value!);
    return order;
  }

  private leaveOrders(row: Row): void {
    for (const [field, order] of this.orders) {
      const at = placeOf(order, sortKeyOf(shownAt(row.item, field)), row);
      order.rows.splice(at, 1);
      order.keys.splice(at, 1);
    }
  }
}

function placeOf({ rows, keys }: Order, key: SortKey, row: Row): number {
  let low = 0;
  let high = rows.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((compareSortKeys(keys[middle]!, key) || rows[middle]!.position - row.position) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
