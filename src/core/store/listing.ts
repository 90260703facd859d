import { searchFieldsOf, type EntityDescription } from '@shared/entities/description';
import type { Fields, Item } from '@shared/entities/entity';
import type { ListQuery, Page } from '@shared/api/list-query';
import { labelsOf, parseSearch, queryItems } from '@shared/records/search';
import { sameValue } from '@shared/values';
import type { CollectionHooks } from './collection-hooks';
import { ListIndex } from './list-index';
import { RecordShape } from './record-shape';
import type { References } from './references';

interface Records<F extends Fields> {
  shape: RecordShape<F>;
  description: EntityDescription;
  get(id: string): Item<F> | undefined;
  require(id: string): Item<F>;
  all(): Item<F>[];
}

/** A collection's records as lists show them: masked, with the titles of what they link to and their computed fields. */
export class Listing<F extends Fields> {
  latestCreated = '';
  private index!: ListIndex;
  /** Of the linked records' titles that the index holds. */
  private labelsVersion = '';

  constructor(
    private readonly records: Records<F>,
    private readonly references: References,
    private readonly hooks: Pick<CollectionHooks<F>, 'computed' | 'labels'>,
  ) {}

  get size(): number {
    return this.index.size;
  }

  /** At first, and for each new schema. */
  rebuild(): void {
    const { description } = this.records;
    this.labelsVersion = this.references.labelsVersion(description);
    this.index = new ListIndex(searchFieldsOf(description));
    this.put(this.records.all());
  }

  put(items: Item<F>[]): void {
    this.index.put(items.map((item) => this.indexed(item)));
  }

  remove(ids: string[]): void {
    this.index.remove(ids);
  }

  rowOf(item: Item<F>): Item<F> {
    return this.withComputed(this.indexed(item), item);
  }

  page(query: ListQuery): Page<Item> {
    if (this.labelsVersion !== this.references.labelsVersion(this.records.description)) this.relabel();
    const { labels } = this.hooks;
    const isComputed = (path = '') => Object.hasOwn(this.hooks.computed ?? {}, path.split('.')[0]!);
    const search = parseSearch(
      query.search,
      (key) => isComputed(key) || this.records.shape.hasField(key.split('.')[0]!),
    );
    const complete = (item: Item) => this.withComputed(item as Item<F>);
    const needsComputed = isComputed(query.orderBy) || search.filters.some(({ key }) => isComputed(key));
    if (needsComputed || (labels && query.search)) {
      const items = this.index.items().map((item) => ({
        ...(needsComputed ? complete(item) : item),
        ...(labels &&
          query.search && {
            _labels: { ...labelsOf(item), ...labels(this.records.get(item.id) ?? (item as Item<F>)) },
          }),
      }));
      const found = queryItems(items, query, searchFieldsOf(this.records.description));
      return needsComputed ? found : { ...found, items: found.items.map(complete) };
    }
    const page = this.index.query(query, search);
    return { ...page, items: page.items.map(complete) };
  }

  /** `stored` has its secrets, and is given for a record that may be gone by now. */
  withComputed(item: Item<F>, stored = this.records.get(item.id) ?? item): Item<F> {
    if (!this.hooks.computed) return item;
    const values = Object.entries(this.hooks.computed).map(([name, compute]) => [name, compute(stored)]);
    return { ...item, ...Object.fromEntries(values) };
  }

  private relabel(): void {
    this.labelsVersion = this.references.labelsVersion(this.records.description);
    const isStale = (item: Item) =>
      !sameValue(this.references.labelsOf(this.records.description, item) ?? {}, labelsOf(item));
    this.index.put(
      this.index
        .items()
        .filter(isStale)
        .map(({ id }) => this.indexed(this.records.require(id))),
    );
  }

  private indexed(item: Item<F>): Item<F> {
    if (item.created > this.latestCreated) this.latestCreated = item.created;
    const _labels = this.references.labelsOf(this.records.description, item);
    return _labels ? { ...this.records.shape.masked(item), _labels } : this.records.shape.masked(item);
  }
}
