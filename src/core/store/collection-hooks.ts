import type { Fields, Item } from '@shared/entities/entity';
import type { Labels } from '@shared/records/search';

/** What a feature adds to the writing and reading of its records. */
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
