import { randomUUID } from 'node:crypto';
import { sameValue, searchFieldsOf, titleReader, type EntityDescription } from '@shared/entities/description';
import type { Entity, Fields, Item } from '@shared/entities/entity';
import { AppError, notFound } from '@shared/api/errors';
import type { ListQuery, Page } from '@shared/api/list-query';
import { labelsOf, parseSearch, queryItems, type Labels } from '@shared/records/search';
import type { ChangeKind } from '@shared/broker/topics';
import { pacer } from '../pacer';
import { ListIndex } from './list-index';
import { asFields, duplicateId, RecordShape } from './record-shape';
import { SYSTEM, type Actor, type ImportTarget, type RowError, type WritableSource } from './record-source';
import type { References } from './references';
import { DraftOverlay, type Draft, type Table } from './table';
import { keyOf, trashKey, type StoredRecord, type TableChange } from './table-format';

export type Stored<F> = Item<F> & StoredRecord;

export interface CollectionHooks<F extends Fields> {
  /** Fields that the core sets on a valid write, such as a hash or a generated password. */
  prepare?(fields: F, write: { patch: Fields; previous?: Item<F> }): Partial<F> | Promise<Partial<F>>;
  /** Throws to refuse a change. It runs in the write's turn, so `others` (the rest of the live records) cannot be stale. */
  check?(change: { before?: Item<F>; after?: Item<F> }, others: () => Item<F>[]): void;
  /** With it, an update may change the field that is the id. The update is answered once this has resolved. */
  afterRename?(): Promise<void>;
  /** Fields worked out at each read and never stored. They can be sorted and filtered by. */
  computed?: Record<string, (item: Item<F>) => unknown>;
  /** Puts in what a record keeps elsewhere: for one who opens it, or all of it for another computer. */
  fill?(item: Item<F>, purpose: 'open' | 'carry'): Item<F>;
  /** What cells show that is not stored so, such as a device's presence. A search finds it, so it holds no secret. */
  labels?(item: Item<F>): Labels;
}

export interface Change<F = Fields> {
  kind: ChangeKind;
  /** The record after the change; for a delete, as it last was. Secrets and hashes are in it. */
  item: Item<F>;
  before?: Item<F>;
  actor: Actor;
  /** This creation is a return from the trash. */
  restored?: boolean;
  /** Routine bookkeeping: lists hear of it, the event log does not. */
  quiet?: boolean;
}

export interface WriteOptions {
  quiet?: boolean;
}

/** The ids of all records that one write adds. */
type Arriving = ReadonlySet<string | undefined>;

type Step<F> = (draft: Draft<Stored<F>>) => Omit<Change<F>, 'actor'> & { stored: TableChange<Stored<F>> };

const INDEXED_AT_ONCE = 1000;
const ANNOUNCED_AT_ONCE = 50;

let lastTitlesVersion = 0;

/** The write path for an entity's records: validate, store, then tell the listeners. */
export class Collection<F extends Fields = Fields> implements WritableSource, ImportTarget {
  entity!: Entity<F>;
  shape!: RecordShape<F>;
  description!: EntityDescription;
  titleOf!: (item: Item) => string;
  titlesVersion = 0;
  private index!: ListIndex;
  /** Of the linked records' titles that the index holds. */
  private labelsVersion = '';
  private latestCreated = '';
  private readonly listeners = new Set<(change: Change<F>) => void>();

  constructor(
    entity: Entity<F>,
    private readonly table: Table<Stored<F>>,
    private readonly references: References,
    private readonly onListenerError: (error: unknown) => void,
    private readonly hooks: CollectionHooks<F> = {},
  ) {
    this.reshape(entity);
  }

  /** Takes another schema from now on. Stored records stay as they are, whether they fit it or not. */
  reshape(entity: Entity<F>): void {
    this.entity = entity;
    this.shape = new RecordShape(entity);
    this.description = this.shape.description;
    this.titleOf = titleReader(this.description);
    this.titlesVersion = ++lastTitlesVersion;
    this.buildIndex();
  }

  get size(): number {
    return this.index.size;
  }

  /** The stored record, secrets included. Do not change it. */
  get(id: string): Item<F> | undefined {
    return live(this.table.get(id));
  }

  require(id: string): Item<F> {
    return this.get(id) ?? this.missing(id);
  }

  /** Every live record as stored, oldest first. */
  all(): Item<F>[] {
    return Array.from(this.table.values()).filter(live);
  }

  withTrash(): Item<F>[] {
    return Array.from(this.table.values());
  }

  read(id: string): Item<F> {
    return this.opened(this.require(id));
  }

  /** The record as it can be stored on another computer. */
  whole(item: Item<F>): Item<F> {
    return this.hooks.fill?.(item, 'carry') ?? item;
  }

  /** The item as lists and notifications show it. */
  listed(item: Item<F>): Item<F> {
    return this.withComputed(this.indexed(item), item);
  }

  list(query: ListQuery): Page<Item> {
    if (this.labelsVersion !== this.references.labelsVersion(this.description)) this.relabel();
    const { labels } = this.hooks;
    const isComputed = (path = '') => Object.hasOwn(this.hooks.computed ?? {}, path.split('.')[0]!);
    const search = parseSearch(query.search, (key) => isComputed(key) || this.shape.hasField(key.split('.')[0]!));
    const complete = (item: Item) => this.withComputed(item as Item<F>);
    const needsComputed = isComputed(query.orderBy) || search.filters.some(({ key }) => isComputed(key));
    if (needsComputed || (labels && query.search)) {
      const items = this.index.items().map((item) => ({
        ...(needsComputed ? complete(item) : item),
        ...(labels &&
          query.search && { _labels: { ...labelsOf(item), ...labels(this.get(item.id) ?? (item as Item<F>)) } }),
      }));
      const found = queryItems(items, query, searchFieldsOf(this.description));
      return needsComputed ? found : { ...found, items: found.items.map(complete) };
    }
    const page = this.index.query(query, search);
    return { ...page, items: page.items.map(complete) };
  }

  onChange(listener: (change: Change<F>) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async create(input: unknown, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    return this.commitOne(await this.creation(input), actor, options);
  }

  /** Replaces the top-level fields that the patch names. A patch with a stale `_revision` is refused. */
  async update(id: string, patch: unknown, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    const item = await this.commitOne(await this.modification(id, patch), actor, options);
    if (item.id !== id) await this.hooks.afterRename?.();
    return item;
  }

  /** Stores what `change` makes of each record, in the trash too, unchecked. It gives back those that stay as they are. */
  async rewrite(change: (item: Item) => Item): Promise<void> {
    await this.table.commit((draft) => {
      const changes = [...draft.values()].flatMap((before): Change<F>[] => {
        const after = change(before) as Item<F>;
        const item = { ...after, _revision: before._revision + 1 };
        return after === before ? [] : [{ kind: 'update', item, before, actor: SYSTEM, quiet: true }];
      });
      return {
        put: changes.map(({ item }) => item),
        onStored: () => this.announce(changes.filter(({ item }) => live(item))),
      };
    });
  }

  remove(id: string, actor: Actor): Promise<void> {
    return this.removeMany([id], actor);
  }

  /** Moves all of the records to the trash, or none. */
  async removeMany(ids: readonly string[], actor: Actor): Promise<void> {
    const doomed = new Set(ids);
    const steps = [...doomed].map((id, at): Step<F> => (draft) => {
      const before = live(draft.get(id)) ?? this.missing(id);
      if (at === 0) this.references.checkUnused(this.description, doomed);
      this.hooks.check?.({ before }, () => othersIn(draft, id));
      const _deleted = { key: randomUUID(), at: new Date().toISOString(), by: actor.user };
      return { kind: 'delete', item: before, before, stored: { drop: [id], put: [{ ...before, _deleted }] } };
    });
    await this.commit(steps, actor);
  }

  async saveMany(
    rows: readonly unknown[],
    actor: Actor,
    options: WriteOptions & { overwrite?: boolean; dryRun?: boolean; keepCreated?: boolean } = {},
  ): Promise<RowError[]> {
    const errors: RowError[] = [];
    const note = (index: number, error: unknown) => {
      if (!(error instanceof AppError)) throw error;
      errors.push({ index, error });
    };
    const pause = pacer();
    const steps = new Map<number, Step<F>>();
    // A check needs no hashes, which are slow on purpose.
    const hooks = options.dryRun ? {} : this.hooks;
    // Rows may link to each other, in any order.
    const arriving = new Set<string | undefined>();
    for (const [index, row] of rows.entries()) {
      await pause();
      try {
        const id = this.shape.idIn(asFields(row));
        arriving.add(id);
        const exists = options.overwrite && id !== undefined && this.get(id);
        steps.set(
          index,
          await (exists
            ? this.modification(id, row, hooks, arriving)
            : this.creation(row, hooks, options.keepCreated, arriving)),
        );
      } catch (error) {
        note(index, error);
      }
    }
    const rehearsal = new DraftOverlay<Stored<F>>(this.table);
    for (const [index, step] of steps) {
      await pause();
      try {
        rehearsal.apply(step(rehearsal).stored);
      } catch (error) {
        note(index, error);
      }
    }
    if (errors.length === 0 && !options.dryRun) await this.commit([...steps.values()], actor, options);
    return errors.sort((a, b) => a.index - b.index);
  }

  /** Soft-deleted records, masked, oldest deletion first. */
  trash(): Stored<F>[] {
    const deleted = Array.from(this.table.values()).filter((record) => record._deleted);
    return deleted.map((record) => ({ ...this.shape.masked(record), _deleted: record._deleted }));
  }

  restore(key: string, actor: Actor): Promise<Item<F>> {
    return this.commitOne(this.restoration(key), actor);
  }

  /** All or none. Records that link to each other can come back only together. */
  async restoreMany(keys: readonly string[], actor: Actor): Promise<void> {
    const arriving = new Set(keys.map((key) => this.table.get(trashKey(key))?.id));
    await this.commit(
      keys.map((key) => this.restoration(key, arriving)),
      actor,
    );
  }

  /** Erases records of the trash for good, from the files too. */
  async purge(keys: readonly string[]): Promise<void> {
    await this.table.commit(() => ({ drop: keys.map(trashKey) }));
    await this.table.compact();
  }

  private async creation(
    input: unknown,
    { prepare } = this.hooks,
    keepCreated = false,
    arriving?: Arriving,
  ): Promise<Step<F>> {
    const patch = asFields(input);
    const fields = this.shape.validFields(patch);
    const item = this.shape.stampNew({ ...fields, ...(await prepare?.(fields, { patch })) }, patch);
    if (keepCreated && typeof patch.created === 'string') item.created = patch.created;
    else if (item.created < this.latestCreated) {
      // The clock has been set back. The record keeps the time that it was told, and is still sorted as the newest.
      const stamps = ['created', 'createdAt'].filter((name) => name in item && !(name in fields));
      Object.assign(item, { _sortedAs: Object.fromEntries(stamps.map((name) => [name, this.latestCreated])) });
    }
    return (draft) => {
      if (draft.get(item.id)) throw duplicateId(this.entity.idField ?? 'id');
      this.admit(draft, item, undefined, arriving);
      return { kind: 'create', item, stored: { put: [item] } };
    };
  }

  private async modification(
    id: string,
    input: unknown,
    { prepare } = this.hooks,
    arriving?: Arriving,
  ): Promise<Step<F>> {
    const patch = asFields(input);
    const previous = this.require(id);
    this.shape.checkRevision(patch, previous);
    const prepared = await prepare?.(this.shape.validFields(patch, previous), { patch, previous });
    return (draft) => {
      const before = live(draft.get(id)) ?? this.missing(id);
      this.shape.checkRevision(patch, before);
      const item = this.shape.stampUpdated({ ...this.shape.validFields(patch, before), ...prepared }, before);
      if (this.hooks.afterRename) item.id = this.shape.idIn(item)!;
      if (item.id !== id && draft.get(item.id)) throw duplicateId(this.entity.idField!);
      this.admit(draft, item, before, arriving);
      return { kind: 'update', item, before, stored: { drop: item.id === id ? undefined : [id], put: [item] } };
    };
  }

  private restoration(key: string, arriving?: Arriving): Step<F> {
    return (draft) => {
      const record = draft.get(trashKey(key));
      if (!record) throw notFound('That record is no longer in the trash');
      if (draft.get(record.id)) {
        throw new AppError(
          409,
          'duplicate_id',
          `Another ${this.entity.singular} now has the id "${record.id}". Delete that one first.`,
        );
      }
      const { _deleted, ...fields } = record;
      const item = { ...fields, _revision: record._revision + 1 } as Item<F>;
      this.admit(draft, item, undefined, arriving);
      return { kind: 'create', restored: true, item, stored: { drop: [keyOf(record)], put: [item] } };
    };
  }

  private admit(draft: Draft<Stored<F>>, after: Item<F>, before?: Item<F>, arriving?: Arriving): void {
    this.references.checkTargets(this.description, after, before, (id) => id === after.id || !!arriving?.has(id));
    this.hooks.check?.({ before, after }, () => othersIn(draft, after.id));
  }

  private async commitOne(step: Step<F>, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    const [change] = await this.commit([step], actor, options);
    return this.opened(change!.item);
  }

  private opened(item: Item<F>): Item<F> {
    return this.withComputed(this.shape.visible(this.hooks.fill?.(item, 'open') ?? item));
  }

  private async commit(steps: Step<F>[], actor: Actor, { quiet }: WriteOptions = {}): Promise<Change<F>[]> {
    const changes: Change<F>[] = [];
    await this.table.commit(async (base) => {
      const pause = pacer();
      const draft = new DraftOverlay(base);
      const drop: string[] = [];
      const put: Stored<F>[] = [];
      for (const step of steps) {
        const { stored, ...change } = step(draft);
        draft.apply(stored);
        drop.push(...(stored.drop ?? []));
        put.push(...(stored.put ?? []));
        changes.push({ ...change, actor, quiet });
        await pause();
      }
      return { drop: drop.length > 0 ? drop : undefined, put, onStored: () => this.announce(changes) };
    });
    return changes;
  }

  private buildIndex(): void {
    this.labelsVersion = this.references.labelsVersion(this.description);
    this.index = new ListIndex(searchFieldsOf(this.description));
    this.index.put(this.all().map((item) => this.indexed(item)));
  }

  private relabel(): void {
    this.labelsVersion = this.references.labelsVersion(this.description);
    const isStale = (item: Item) => !sameValue(this.references.labelsOf(this.description, item) ?? {}, labelsOf(item));
    this.index.put(
      this.index
        .items()
        .filter(isStale)
        .map(({ id }) => this.indexed(this.require(id))),
    );
  }

  private indexed(item: Item<F>): Item<F> {
    if (item.created > this.latestCreated) this.latestCreated = item.created;
    const _labels = this.references.labelsOf(this.description, item);
    return _labels ? { ...this.shape.masked(item), _labels } : this.shape.masked(item);
  }

  /** Only a large write takes long enough to pause, and lists then show it part by part. */
  private async announce(changes: Change<F>[]): Promise<void> {
    const pause = pacer();
    if (changes.some(({ item, before }) => before && this.titleOf(item) !== this.titleOf(before)))
      this.titlesVersion = ++lastTitlesVersion;
    this.index.remove(
      changes.flatMap(({ kind, item, before = item }) => (kind === 'delete' || before.id !== item.id ? before.id : [])),
    );
    const kept = changes.filter(({ kind }) => kind !== 'delete');
    for (let at = 0; at < kept.length; at += INDEXED_AT_ONCE) {
      if (at > 0) await pause();
      this.index.put(kept.slice(at, at + INDEXED_AT_ONCE).map(({ item }) => this.indexed(item)));
    }
    for (const change of changes) {
      const turn = changes.length >= ANNOUNCED_AT_ONCE && pause();
      if (turn) await turn;
      for (const listener of this.listeners) {
        try {
          listener(change);
        } catch (error) {
          this.onListenerError(error);
        }
      }
    }
  }

  /** `stored` has its secrets, and is given for a record that may be gone by now. */
  private withComputed(item: Item<F>, stored = this.get(item.id) ?? item): Item<F> {
    if (!this.hooks.computed) return item;
    const values = Object.entries(this.hooks.computed).map(([name, compute]) => [name, compute(stored)]);
    return { ...item, ...Object.fromEntries(values) };
  }

  private missing(id: string): never {
    throw notFound(`There is no ${this.entity.singular} "${id}"`);
  }
}

function live<R extends StoredRecord>(record: R | undefined): R | undefined {
  return record?._deleted ? undefined : record;
}

function othersIn<R extends StoredRecord>(draft: Draft<R>, id: string): R[] {
  return Array.from(draft.values()).filter((record) => !record._deleted && record.id !== id);
}
