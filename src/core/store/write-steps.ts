import { randomUUID } from 'node:crypto';
import type { EntityDescription } from '@shared/entities/description';
import type { Entity, Fields, Item } from '@shared/entities/entity';
import { AppError, notFound } from '@shared/api/errors';
import type { ChangeKind } from '@shared/broker/topics';
import type { CollectionHooks } from './collection-hooks';
import { asFields, duplicateId, RecordShape } from './record-shape';
import type { Actor } from './record-source';
import type { References } from './references';
import type { Draft } from './table';
import { keyOf, trashKey, type StoredRecord, type TableChange } from './table-format';

export type Stored<F> = Item<F> & StoredRecord;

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

/** The ids of all records that one write adds. */
type Arriving = ReadonlySet<string | undefined>;

/** One record's change, as it is decided in the write's turn. It throws to refuse it. */
export type Step<F> = (draft: Draft<Stored<F>>) => Omit<Change<F>, 'actor'> & { stored: TableChange<Stored<F>> };

interface Records<F extends Fields> {
  entity: Entity<F>;
  shape: RecordShape<F>;
  description: EntityDescription;
  require(id: string): Item<F>;
}

/** Works out what a write does to each record. What is slow, such as a hash, is done before its turn. */
export class WriteSteps<F extends Fields> {
  constructor(
    private readonly records: Records<F>,
    private readonly references: References,
    private readonly hooks: CollectionHooks<F>,
    private readonly latestCreated: () => string,
  ) {}

  async creation(input: unknown, { prepare } = this.hooks, keepCreated = false, arriving?: Arriving): Promise<Step<F>> {
    const patch = asFields(input);
    const fields = this.records.shape.validFields(patch);
    const item = this.records.shape.stampNew({ ...fields, ...(await prepare?.(fields, { patch })) }, patch);
    if (keepCreated && typeof patch.created === 'string') item.created = patch.created;
    else if (item.created < this.latestCreated()) {
      // The clock has been set back. The record keeps the time that it was told, and is still sorted as the newest.
      const stamps = ['created', 'createdAt'].filter((name) => name in item && !(name in fields));
      Object.assign(item, { _sortedAs: Object.fromEntries(stamps.map((name) => [name, this.latestCreated()])) });
    }
    return (draft) => {
      if (draft.get(item.id)) throw duplicateId(this.records.entity.idField ?? 'id');
      this.admit(draft, item, undefined, arriving);
      return { kind: 'create', item, stored: { put: [item] } };
    };
  }

  async modification(id: string, input: unknown, { prepare } = this.hooks, arriving?: Arriving): Promise<Step<F>> {
    const patch = asFields(input);
    const previous = this.records.require(id);
    this.records.shape.checkRevision(patch, previous);
    const prepared = await prepare?.(this.records.shape.validFields(patch, previous), { patch, previous });
    return (draft) => {
      const before = live(draft.get(id)) ?? missing(this.records.entity, id);
      this.records.shape.checkRevision(patch, before);
      const item = this.records.shape.stampUpdated(
        { ...this.records.shape.validFields(patch, before), ...prepared },
        before,
      );
      if (this.hooks.afterRename) item.id = this.records.shape.idIn(item)!;
      if (item.id !== id && draft.get(item.id)) throw duplicateId(this.records.entity.idField!);
      this.admit(draft, item, before, arriving);
      return { kind: 'update', item, before, stored: { drop: item.id === id ? undefined : [id], put: [item] } };
    };
  }

  restoration(key: string, arriving?: Arriving): Step<F> {
    return (draft) => {
      const record = draft.get(trashKey(key));
      if (!record) throw notFound('That record is no longer in the trash');
      if (draft.get(record.id)) {
        throw new AppError(
          409,
          'duplicate_id',
          `Another ${this.records.entity.singular} now has the id "${record.id}". Delete that one first.`,
        );
      }
      const { _deleted, ...fields } = record;
      const item = { ...fields, _revision: record._revision + 1 } as Item<F>;
      this.admit(draft, item, undefined, arriving);
      return { kind: 'create', restored: true, item, stored: { drop: [keyOf(record)], put: [item] } };
    };
  }

  removals(ids: readonly string[], actor: Actor): Step<F>[] {
    const doomed = new Set(ids);
    return [...doomed].map((id, at): Step<F> => (draft) => {
      const before = live(draft.get(id)) ?? missing(this.records.entity, id);
      if (at === 0) this.references.checkUnused(this.records.description, doomed);
      this.hooks.check?.({ before }, () => othersIn(draft, id));
      const _deleted = { key: randomUUID(), at: new Date().toISOString(), by: actor.user };
      return { kind: 'delete', item: before, before, stored: { drop: [id], put: [{ ...before, _deleted }] } };
    });
  }

  private admit(draft: Draft<Stored<F>>, after: Item<F>, before?: Item<F>, arriving?: Arriving): void {
    this.references.checkTargets(
      this.records.description,
      after,
      before,
      (id) => id === after.id || !!arriving?.has(id),
    );
    this.hooks.check?.({ before, after }, () => othersIn(draft, after.id));
  }
}

export function missing({ singular }: { singular: string }, id: string): never {
  throw notFound(`There is no ${singular} "${id}"`);
}

export function live<R extends StoredRecord>(record: R | undefined): R | undefined {
  return record?._deleted ? undefined : record;
}

function othersIn<R extends StoredRecord>(draft: Draft<R>, id: string): R[] {
  return Array.from(draft.values()).filter((record) => !record._deleted && record.id !== id);
}
