import { titleReader, type EntityDescription } from '@shared/entities/description';
import type { Entity, Fields, Item } from '@shared/entities/entity';
import { AppError } from '@shared/api/errors';
import type { ListQuery, Page } from '@shared/api/list-query';
import { pacer } from '../pacer';
import type { CollectionHooks } from './collection-hooks';
import { Listing } from './listing';
import { asFields, RecordShape } from './record-shape';
import { SYSTEM, type Actor, type ImportTarget, type RowError, type WritableSource } from './record-source';
import type { References } from './references';
import { DraftOverlay, type Table } from './table';
import { trashKey } from './table-format';
import { live, missing, WriteSteps, type Change, type Step, type Stored } from './write-steps';

export type { Change, Stored };

export interface WriteOptions {
  quiet?: boolean;
}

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
  private readonly listing: Listing<F>;
  private readonly steps: WriteSteps<F>;
  private readonly listeners = new Set<(change: Change<F>) => void>();

  constructor(
    entity: Entity<F>,
    private readonly table: Table<Stored<F>>,
    references: References,
    private readonly onListenerError: (error: unknown) => void,
    private readonly hooks: CollectionHooks<F> = {},
  ) {
    this.listing = new Listing(this, references, hooks);
    this.steps = new WriteSteps(this, references, hooks, () => this.listing.latestCreated);
    this.reshape(entity);
  }

  /** Takes another schema from now on. Stored records stay as they are, whether they fit it or not. */
  reshape(entity: Entity<F>): void {
    this.entity = entity;
    this.shape = new RecordShape(entity);
    this.description = this.shape.description;
    this.titleOf = titleReader(this.description);
    this.titlesVersion = ++lastTitlesVersion;
    this.listing.rebuild();
  }

  get size(): number {
    return this.listing.size;
  }

  /** The stored record, secrets included. Do not change it. */
  get(id: string): Item<F> | undefined {
    return live(this.table.get(id));
  }

  require(id: string): Item<F> {
    return this.get(id) ?? missing(this.entity, id);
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
    return this.listing.rowOf(item);
  }

  list(query: ListQuery): Page<Item> {
    return this.listing.page(query);
  }

  onChange(listener: (change: Change<F>) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async create(input: unknown, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    return this.commitOne(await this.steps.creation(input), actor, options);
  }

  /** Replaces the top-level fields that the patch names. A patch with a stale `_revision` is refused. */
  async update(id: string, patch: unknown, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    const item = await this.commitOne(await this.steps.modification(id, patch), actor, options);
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
    await this.commit(this.steps.removals(ids, actor), actor);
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
            ? this.steps.modification(id, row, hooks, arriving)
            : this.steps.creation(row, hooks, options.keepCreated, arriving)),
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
    return this.commitOne(this.steps.restoration(key), actor);
  }

  /** All or none. Records that link to each other can come back only together. */
  async restoreMany(keys: readonly string[], actor: Actor): Promise<void> {
    const arriving = new Set(keys.map((key) => this.table.get(trashKey(key))?.id));
    await this.commit(
      keys.map((key) => this.steps.restoration(key, arriving)),
      actor,
    );
  }

  /** Erases records of the trash for good, from the files too. */
  async purge(keys: readonly string[]): Promise<void> {
    await this.table.commit(() => ({ drop: keys.map(trashKey) }));
    await this.table.compact();
  }

  private async commitOne(step: Step<F>, actor: Actor, options?: WriteOptions): Promise<Item<F>> {
    const [change] = await this.commit([step], actor, options);
    return this.opened(change!.item);
  }

  private opened(item: Item<F>): Item<F> {
    return this.listing.withComputed(this.shape.visible(this.hooks.fill?.(item, 'open') ?? item));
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

  /** Only a large write takes long enough to pause, and lists then show it part by part. */
  private async announce(changes: Change<F>[]): Promise<void> {
    const pause = pacer();
    if (changes.some(({ item, before }) => before && this.titleOf(item) !== this.titleOf(before)))
      this.titlesVersion = ++lastTitlesVersion;
    this.listing.remove(
      changes.flatMap(({ kind, item, before = item }) => (kind === 'delete' || before.id !== item.id ? before.id : [])),
    );
    const kept = changes.filter(({ kind }) => kind !== 'delete');
    for (let at = 0; at < kept.length; at += INDEXED_AT_ONCE) {
      if (at > 0) await pause();
      this.listing.put(kept.slice(at, at + INDEXED_AT_ONCE).map(({ item }) => item));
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
}
