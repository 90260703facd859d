import type { Item } from '@shared/entities/entity';
import { KnownValues, SHORT } from '@shared/secrets/known-values';
import { Redactor } from '@shared/secrets/redactor';
import { hiddenBy } from '@shared/secrets/secret-fields';
import type { Collection } from './store/collection';
import type { Settings } from './store/settings';
import type { Store } from './store/store';

/** Past this many spellings of secrets that were changed or deleted, those are forgotten. */
const MOST_ADDED = 50_000;

/** Such as "admin" or "mqtt". Hidden everywhere, it would shred our own messages, and the gaps would spell it out. */
const isPlainWord = (secret: string) => /^[A-Za-z]{0,7}$/.test(secret);

const emptyIndex = () => ({
  distinctive: new KnownValues(),
  words: new Set<string>(),
  /** The shapes of collections and the values of settings that have been searched. Both are replaced, never changed. */
  searched: new WeakSet<object>(),
  added: 0,
});

/**
 * Knows every secret of the data folder, so that the redactor finds one where no name gives it away. A secret that is
 * changed stays known, since boards go on using the old one. What is stored is first searched when the redactor is asked.
 */
export class StoredSecrets {
  readonly redactor = new Redactor([{ rangesIn: (text) => this.upToDate().distinctive.rangesIn(text) }]);
  private index = emptyIndex();
  private readonly others = new Set<string>();
  private sources?: { store: Store; settings: Settings };

  /** Comes later than the redactor, which the store's own log needs. */
  watch(store: Store, settings: Settings): void {
    this.sources = { store, settings };
    store.onChange((collection, { item, before }) => {
      const { size } = this.index.distinctive;
      this.learnFrom(collection, before && !this.index.searched.has(collection.shape) ? [before, item] : [item]);
      this.index.added += this.index.distinctive.size - size;
      if (this.index.added > MOST_ADDED) this.index = emptyIndex();
    });
  }

  /** Those that are stored outside collections and settings. */
  know(secrets: string[]): void {
    for (const secret of secrets) this.others.add(secret);
    this.index.searched.delete(this.others);
  }

  /** For what leaves this computer, where a shredded word matters less than a leak: it hides plain words too. */
  forOutsiders(others: string[] = []): Redactor {
    return this.redactor.with([...this.upToDate().words, ...others.filter(({ length }) => length >= SHORT)]);
  }

  private upToDate() {
    const { searched } = this.index;
    const isNew = (source: object) => !searched.has(source) && searched.add(source);
    for (const collection of this.sources?.store.collections.values() ?? [])
      if (isNew(collection.shape) && collection.shape.hasSecrets) this.learnFrom(collection, collection.all());
    for (const section of this.sources?.settings.sections.values() ?? [])
      if (isNew(section.get())) this.learn(hiddenBy(section.view().values, section.get()));
    if (isNew(this.others)) this.learn([...this.others]);
    return this.index;
  }

  private learnFrom({ shape }: Collection, items: Item[]): void {
    if (shape.hasSecrets) for (const item of items) this.learn(shape.secretsOf(item));
  }

  private learn(secrets: string[]): void {
    for (const secret of secrets) {
      if (secret.length < SHORT) continue;
      if (isPlainWord(secret)) this.index.words.add(secret);
      else this.index.distinctive.add(secret);
    }
  }
}
