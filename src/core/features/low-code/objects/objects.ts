import type { z } from 'zod';
import type { Audience } from '@shared/accounts/permissions';
import { labelOf } from '@shared/entities/description';
import { qualifiedName, type Entity, type Fields, type Item } from '@shared/entities/entity';
import { objectEntity } from '@shared/entities/low-code';
import { AppError, invalidFields, type FieldErrors } from '@shared/api/errors';
import { AUTO_API } from '@shared/low-code/code-items';
import { canonicalKeys, keysFromWire, keysToWire, linkedLists, type Keys } from '@shared/low-code/keys';
import { schemaOfKeys } from '@shared/low-code/schema-of-keys';
import { tagsLabel } from '@shared/records/search';
import { validate } from '@shared/api/validation';
import type { Services } from '../../../feature';
import type { Collection } from '../../../store/collection';
import type { Table } from '../../../store/table';
import { keyOf, type StoredRecord } from '../../../store/table-format';
import type { Build } from '../../../user-code/compiler';
import type { Threads } from '../../../user-code/threads';
import type { CodeKind, NamedData, Version } from '../code-kind';
import { OlderRecords } from './older-records';
import { objectSettings } from '../settings-schemas';

export type ObjectSettings = z.output<typeof objectSettings>;
type Form = z.output<typeof objectEntity.schema>;

/** Lists and topics of the core that are no served source. */
const ALSO_TAKEN = ['trash', 'files', 'taskruns', 'settings', 'backups', 'databases', 'alldata'];

/** Apart from the core's tables, so that a later built-in list of the same name cannot meet these records. */
const tableOf = (name: string) => `object.${name.toLowerCase()}`;

function pluralOf(singular: string): string {
  if (/(ss|us|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return singular.endsWith('s') ? singular : `${singular.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

function entityOf(name: string, { keys, plural }: ObjectSettings): Entity {
  const singular = labelOf(name).toLowerCase();
  const idField = Object.keys(keys).find((key) => keys[key]!.id);
  return {
    name,
    singular,
    plural: plural ?? pluralOf(singular),
    schema: schemaOfKeys(keys),
    idField,
    isObject: true,
  };
}

/** Each object is an entity with a collection, which stays open while its schema changes. */
export class Objects implements CodeKind<ObjectSettings, Form> {
  readonly entity = objectEntity;
  readonly target = 'thread';
  private readonly open = new Map<string, { collection: Collection; older: OlderRecords; keys: Keys }>();
  /** The objects that a CRUD API serves now, and to whom. */
  readonly served = new Map<string, Audience>();

  constructor(
    private readonly services: Services,
    private readonly threads: Threads,
  ) {}

  idOf = (name: string) => `${name}Model`;

  /** Takes a name or an id. */
  nameOf(object: string): string {
    return [...this.open.keys()].find((name) => !this.open.has(object) && this.idOf(name) === object) ?? object;
  }

  collectionOf(object: string): Collection {
    const found = this.open.get(this.nameOf(object));
    if (!found) throw invalidFields({ object: [`There is no object "${object}"`] });
    return found.collection;
  }

  async readSettings(name: string, build: Build): Promise<ObjectSettings> {
    const settings = validate(objectSettings, (await this.threads.probe(build)).settings);
    entityOf(name, settings);
    return settings;
  }

  async start(name: string, { settings }: Version<ObjectSettings>): Promise<void> {
    const { store, sources } = this.services;
    const entity = entityOf(name, settings);
    if (this.open.has(name)) {
      this.open.get(name)!.collection.reshape(entity);
      this.open.get(name)!.keys = settings.keys;
    } else {
      this.refuseTakenName(name);
      store.renameCollection(name.toLowerCase(), qualifiedName(name));
      const check = ({ before, after }: { before?: Item; after?: Item }) => older.refuseSecondHolder(before, after);
      const collection = await store.openCollection(entity, { check }, tableOf(name));
      const older: OlderRecords = new OlderRecords(collection);
      this.open.set(name, { collection, older, keys: settings.keys });
      sources.set(name.toLowerCase(), collection);
    }
    await this.open.get(name)!.older.survey();
  }

  readonly data: NamedData = {
    keyOf: tableOf,
    rowsOf: async (name) => [...(await this.services.store.table(tableOf(name))).values()],
    add: (name, put) => this.rewrite(name, () => ({ put })),
    clear: (name) => this.rewrite(name, (draft) => ({ drop: [...draft.values()].map(keyOf) })),
    worthKeeping: (rows) => rows.filter(({ _deleted }) => !_deleted),
  };

  forget(name: string): void {
    if (!this.open.delete(name)) return;
    const { store, sources } = this.services;
    store.closeCollection(name);
    store.renameCollection(qualifiedName(name), name.toLowerCase());
    const yielded = sources.get(qualifiedName(name));
    if (yielded) sources.set(name.toLowerCase(), yielded);
    else sources.delete(name.toLowerCase());
  }

  labelsOf = ({ features, keys, misfits }: Fields) => ({
    features: tagsLabel(features as string[] | undefined),
    keys: Object.keys(keys ?? {}),
    fit: misfits ? 'not fitting' : undefined,
  });

  describe(name: string, settings?: ObjectSettings): Fields {
    const { collection, older } = this.open.get(name) ?? {};
    return {
      features: this.served.has(name) ? [AUTO_API] : [],
      keys: settings && keysToWire(settings.keys),
      records: collection?.size,
      misfits: older?.misfits.size,
      warning: settings && Object.values(this.linkFaults(settings.keys)).flat()[0],
    };
  }

  settingsOf({ keys }: Form): Fields {
    return { keys: canonicalKeys(validate(objectSettings, { keys: keysFromWire(keys, 'keys') }).keys) };
  }

  check(form: Form): void {
    if (!this.open.has(form.name)) this.refuseTakenName(form.name);
    const settings = this.settingsOf(form) as ObjectSettings;
    entityOf(form.name, settings);
    const faults = this.linkFaults(settings.keys, form.name);
    if (Object.keys(faults).length > 0) throw invalidFields(faults);
  }

  /** The entity that making this object would give. Throws what the Add form would show, but for its links. */
  entityFor(input: unknown): Entity {
    const form = validate(objectEntity.schema, input);
    this.refuseTakenName(form.name);
    return entityOf(form.name, this.settingsOf(form) as ObjectSettings);
  }

  /** The running objects, by name. One whose API has a storage of the user's own has no collection. */
  running(): Map<string, { keys: Keys; collection?: Collection }> {
    const stored = this.linkTargets();
    return new Map(
      [...this.open].map(([name, { keys, collection }]) => [
        name,
        { keys, collection: stored.includes(name) ? collection : undefined },
      ]),
    );
  }

  /** The names of the objects that have a link to the list. */
  linkingTo(list: string): string[] {
    const isLinked = (key: Keys[string]) => linkedLists(key).some((each) => each.toLowerCase() === list.toLowerCase());
    return [...this.open].flatMap(([name, { keys }]) => (Object.values(keys).some(isLinked) ? [name] : []));
  }

  /** The lists that a link can lead to. Records in a storage of the user's own cannot be looked up during a write. */
  linkTargets(): string[] {
    const { sources, store } = this.services;
    return [...store.collections]
      .flatMap(([name, collection]) => {
        const isServedAsIs = !this.open.has(name) || sources.get(name.toLowerCase()) === collection;
        const isAmbiguous = store.collections.has(qualifiedName(collection.entity.name));
        return isServedAsIs && !isAmbiguous && sources.has(name.toLowerCase()) ? [name] : [];
      })
      .sort((a, b) => a.localeCompare(b));
  }

  beforeDelete({ name }: Fields): void {
    const linking = this.linkingTo(String(name)).find((other) => other !== name);
    if (linking)
      throw new AppError(409, 'in_use', `The object "${linking}" links to "${String(name)}". Remove that key first.`);
    if (!this.served.has(String(name))) return;
    throw new AppError(
      409,
      'in_use',
      `The object "${String(name)}" has the feature ${AUTO_API}. Delete its API first.`,
    );
  }

  /** Records can follow only to a name under which the object will run. */
  beforeRename(from: string, name: string): void {
    validate(objectEntity.schema, { name });
    if (tableOf(from) !== tableOf(name)) this.refuseTakenName(name);
  }

  /** Changes an object's table behind its collection, which then reads it anew. */
  private async rewrite(name: string, decide: Parameters<Table<StoredRecord>['commit']>[0]): Promise<void> {
    const table = await this.services.store.table(tableOf(name));
    await table.commit(decide);
    await table.compact();
    const { collection, older } = this.open.get(name) ?? {};
    collection?.reshape(collection.entity);
    await older?.survey();
  }

  private linkFaults(keys: Keys, own = ''): FieldErrors {
    const targets = this.linkTargets();
    const isKnown = (list: string) => [own, ...targets].some((name) => name.toLowerCase() === list.toLowerCase());
    const faults = Object.entries(keys).flatMap(([name, key]) => {
      const lost = linkedLists(key).find((list) => !isKnown(list));
      return lost
        ? [[`keys.${name}`, [`There is no list "${lost}" to link to. There are: ${targets.join(', ')}`]]]
        : [];
    });
    return Object.fromEntries(faults) as FieldErrors;
  }

  private refuseTakenName(name: string): void {
    const { sources, store } = this.services;
    if (sources.get(name.toLowerCase())?.entity.yieldsName) return;
    const taken = [...sources.keys(), ...store.collections.keys(), ...ALSO_TAKEN].some(
      (other) => other.toLowerCase() === name.toLowerCase(),
    );
    if (taken) throw invalidFields({ name: [`"${name}" is the name of another list. Choose a different one`] });
  }
}
