import PQueue from 'p-queue';
import { searchFieldsOf } from '@shared/entities/description';
import type { Entity, Fields, Item } from '@shared/entities/entity';
import { AppError, notFound } from '@shared/api/errors';
import type { ListQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import type { ChangeKind } from '@shared/broker/topics';
import { announceChange } from '../../../events/announce-changes';
import type { Services } from '../../../feature';
import { asFields, duplicateId, RecordShape } from '../../../store/record-shape';
import type { Actor, WritableSource } from '../../../store/record-source';

type Storage = <T>(method: 'list' | 'get' | 'put' | 'remove', argument?: unknown) => Promise<T>;

/** An object's records in the user's own storage, with the validation, revisions and notifications of a collection. */
export class CustomStorage implements WritableSource {
  private readonly shape: RecordShape<Fields>;
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    readonly entity: Entity,
    private readonly storage: Storage,
    private readonly services: Services,
  ) {
    this.shape = new RecordShape(entity);
  }

  async list(query: ListQuery) {
    const items = await this.storage<Item[]>('list');
    if (!Array.isArray(items)) throw new AppError(500, 'user_code', "The storage's list() must return an array");
    const { references } = this.services.store;
    return queryItems(
      items.map((item) => ({ ...this.shape.masked(item), _labels: references.labelsOf(this.shape.description, item) })),
      query,
      searchFieldsOf(this.shape.description),
    );
  }

  async read(id: string): Promise<Item> {
    const item = await this.storage<Item | undefined>('get', id);
    if (!item) throw notFound(`There is no ${this.entity.singular} "${id}"`);
    return item;
  }

  create(input: unknown, actor: Actor): Promise<Item> {
    return this.inTurn('create', actor, async () => {
      const item = this.shape.stampNew(this.shape.validFields(asFields(input)), asFields(input));
      if (await this.storage('get', item.id)) throw duplicateId(this.entity.idField ?? 'id');
      return { item };
    });
  }

  update(id: string, patch: unknown, actor: Actor): Promise<Item> {
    return this.inTurn('update', actor, async () => {
      // Records that other programs wrote have no revision yet.
      const stored = await this.read(id);
      const before = { ...stored, _revision: stored._revision ?? 0 };
      this.shape.checkRevision(asFields(patch), before);
      return { before, item: this.shape.stampUpdated(this.shape.validFields(asFields(patch), before), before) };
    });
  }

  async remove(id: string, actor: Actor): Promise<void> {
    await this.inTurn('delete', actor, async () => ({ item: await this.read(id) }));
  }

  private inTurn(kind: ChangeKind, actor: Actor, decide: () => Promise<{ item: Item; before?: Item }>): Promise<Item> {
    return this.turns.add(async () => {
      const { item, before } = await decide();
      if (kind !== 'delete') this.services.store.references.checkTargets(this.shape.description, item, before);
      await (kind === 'delete' ? this.storage('remove', item.id) : this.storage('put', item));
      announceChange(this.services, this.entity.name, this.shape.masked(item), { kind, item, before, actor });
      return item;
    });
  }
}
