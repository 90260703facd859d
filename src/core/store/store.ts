import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { qualifiedName, type Entity, type Fields } from '@shared/entities/entity';
import { messageOf } from '@shared/api/errors';
import { Collection, type Change, type Stored } from './collection';
import type { CollectionHooks } from './collection-hooks';
import { SYSTEM } from './record-source';
import { References } from './references';
import { Table } from './table';
import type { StoredRecord } from './table-format';
import { WriteQueue } from './write-queue';

export const COLLECTIONS_FOLDER = 'collections';

/** All tables of one data folder. */
export class Store {
  private readonly folder: string;
  private readonly queue = new WriteQueue();
  private readonly tables = new Map<string, Promise<Table<StoredRecord>>>();
  private readonly open = new Map<string, Collection>();
  readonly references = new References(this.open);
  private readonly listeners = new Set<(collection: Collection, change: Change) => void>();

  /** `starterRecords` is given while a new data folder is filled: it has one folder of JSON files for each entity. */
  constructor(
    dataFolder: string,
    private readonly log: Logger,
    private readonly starterRecords?: string,
  ) {
    this.folder = join(dataFolder, COLLECTIONS_FOLDER);
  }

  get collections(): ReadonlyMap<string, Collection> {
    return this.open;
  }

  /** A table without schema, notifications or trash, for the core's own bookkeeping. */
  table<R extends StoredRecord>(name: string): Promise<Table<R>> {
    if (!this.tables.has(name)) {
      const onError = (err: unknown) => this.log.error({ err }, `Could not compact ${name}`);
      const opening = mkdir(this.folder, { recursive: true }).then(() =>
        Table.open(this.folder, name, this.queue, onError),
      );
      this.tables.set(name, opening);
    }
    return this.tables.get(name) as unknown as Promise<Table<R>>;
  }

  async openCollection<F extends Fields>(
    entity: Entity<F>,
    hooks?: CollectionHooks<F>,
    tableName = entity.name,
  ): Promise<Collection<F>> {
    if (this.open.has(entity.name)) throw new Error(`The collection ${entity.name} is already open`);
    const onError = (err: unknown) => this.log.error({ err }, `A listener of ${entity.name} failed`);
    const collection = new Collection(entity, await this.table<Stored<F>>(tableName), this.references, onError, hooks);
    const untyped = collection as unknown as Collection;
    this.open.set(entity.name, untyped);
    await this.addStarterRecords(untyped);
    untyped.onChange((change) => this.listeners.forEach((listener) => listener(untyped, change)));
    return collection;
  }

  /** The table stays loaded, so the entity can be opened again with another schema. */
  closeCollection(name: string): void {
    this.open.delete(name);
  }

  /** For a list that yields its name to an object, and takes it back. */
  renameCollection(from: string, to: string): void {
    const collection = this.open.get(from);
    if (collection && this.open.delete(from)) this.open.set(to, collection);
  }

  /** What its notifications, events and deleted records go by. */
  nameOf(collection: Collection): string {
    const { name, yieldsName } = collection.entity;
    return yieldsName && this.open.has(qualifiedName(name)) ? qualifiedName(name) : name;
  }

  onChange(listener: (collection: Collection, change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    for (const table of await Promise.allSettled(this.tables.values())) {
      if (table.status === 'fulfilled') await table.value.close();
    }
  }

  private async addStarterRecords(collection: Collection): Promise<void> {
    const folder = this.starterRecords && join(this.starterRecords, collection.entity.name);
    // One commit adds them all, so a first run that was cut short left all of them or none.
    if (!folder || !existsSync(folder) || collection.size > 0) return;
    const files = (await readdir(folder)).filter((file) => file.endsWith('.json')).sort();
    const records = await Promise.all(
      files.map(async (file) => JSON.parse(await readFile(join(folder, file), 'utf8')) as unknown),
    );
    const [refused] = await collection.saveMany(records, SYSTEM);
    if (refused) throw new Error(`${join(folder, files[refused.index]!)}: ${messageOf(refused.error)}`);
  }
}
