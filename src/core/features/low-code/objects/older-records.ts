import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Item } from '@shared/entities/entity';
import type { Collection } from '../../../store/collection';
import { duplicateId } from '../../../store/record-shape';

/** What is known of an object's records that were stored under other keys than it has now. */
export class OlderRecords {
  readonly misfits = new Set<string>();
  /** A record keeps its id when another key becomes the id. These are such ids, by what that key holds. */
  private readonly keptIds = new Map<string, string>();

  constructor(private readonly collection: Collection) {
    collection.onChange(({ item }) => {
      this.misfits.delete(item.id);
      this.noteId(item);
    });
  }

  async survey(): Promise<void> {
    const { collection, misfits } = this;
    misfits.clear();
    this.keptIds.clear();
    for (const [at, item] of collection.all().entries()) {
      if (at % 5000 === 4999) await nextTurn();
      if (collection.get(item.id) !== item) continue;
      if (collection.shape.misfitFields(item).length > 0) misfits.add(item.id);
      this.noteId(item);
    }
  }

  /** Keeps the id key unique, which the ids alone do not while a record has a kept one. */
  refuseSecondHolder(before?: Item, after?: Item): void {
    const { shape, entity } = this.collection;
    const value = after && shape.idIn(after);
    if (value === undefined || (before && shape.idIn(before) === value)) return;
    const holders = [value, this.keptIds.get(value)].flatMap((id) => (id && this.collection.get(id)) || []);
    if (holders.some((holder) => shape.idIn(holder) === value)) throw duplicateId(entity.idField ?? 'id');
  }

  private noteId(item: Item): void {
    const value = this.collection.shape.idIn(item);
    if (value !== undefined && value !== item.id) this.keptIds.set(value, item.id);
  }
}
