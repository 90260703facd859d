import { fieldsOf, mapFields, type EntityDescription, type FieldSchema } from '@shared/entities/description';
import { qualifiedName, type Fields, type Item } from '@shared/entities/entity';
import { AppError, invalidFields } from '@shared/api/errors';
import type { Labels } from '@shared/records/search';
import { sameValue } from '@shared/values';

export interface Referable {
  description: EntityDescription;
  /** Goes up whenever the title of a record may have changed. */
  titlesVersion: number;
  get(id: string): Item | undefined;
  all(): Item[];
  rewrite(change: (item: Item) => Item): Promise<void>;
  titleOf(item: Item): string;
}

/** A top-level field, and the lists that it refers to at any depth. */
interface Referrer {
  name: string;
  field: FieldSchema;
  lists: string[];
}

const NAMES_SHOWN = 10;
const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

function listsIn(field: FieldSchema, by: 'refersTo' | 'belongsTo' = 'refersTo'): string[] {
  const { [by]: list, items, properties = {}, additionalProperties } = field;
  const held = [items, additionalProperties, ...Object.values(properties)];
  return list ? [list] : held.flatMap((each) => (typeof each === 'object' ? listsIn(each, by) : []));
}

const referrers = new WeakMap<FieldSchema, Referrer[]>();

function referrersOf(schema: FieldSchema): Referrer[] {
  if (!referrers.has(schema)) {
    const all = fieldsOf(schema).map(([name, field]) => ({ name, field, lists: listsIn(field) }));
    referrers.set(
      schema,
      all.filter(({ lists }) => lists.length > 0),
    );
  }
  return referrers.get(schema)!;
}

function linksIn(record: Fields, { name, field }: Referrer) {
  const held = record[name];
  // The usual case, which a list of 100,000 meets for each row.
  if (field.refersTo && typeof held === 'string') return held ? [{ path: name, list: field.refersTo, id: held }] : [];
  const links: { path: string; list: string; id: string }[] = [];
  mapFields(
    held,
    field,
    ({ refersTo }) => refersTo,
    (value, { refersTo }, path) => {
      for (const id of [value].flat())
        if (typeof id === 'string' && id !== '') links.push({ path: [name, ...path].join('.'), list: refersTo!, id });
    },
  );
  return links;
}

/** The record with each id of `list` that it holds passed through `moved`. The same object if that changes nothing. */
export function withMovedLinks<F extends Fields>(
  record: F,
  schema: FieldSchema,
  list: string,
  moved: (id: string) => string,
): F {
  const isLink = ({ refersTo, belongsTo = refersTo }: FieldSchema) =>
    belongsTo !== undefined && sameName(belongsTo, list);
  const move = (id: unknown): unknown => (Array.isArray(id) ? id.map(move) : typeof id === 'string' ? moved(id) : id);
  const result = mapFields(record, schema, isLink, move) as F;
  return sameValue(result, record) ? record : result;
}

/** Keeps `refersTo` fields true across collections. */
export class References {
  /** For users that are no records, such as a page's file. Each names those that it knows of one record. */
  readonly outsideUsers = new Set<(entity: string, id: string) => string[]>();

  constructor(private readonly collections: ReadonlyMap<string, Referable>) {}

  /** As in a route, the name may be in any letter case. A link to a name that a list has yielded leads to that list. */
  find(list: string): Referable | undefined {
    return (
      this.collections.get(qualifiedName(list)) ??
      this.collections.get(list) ??
      [...this.collections].find(([name]) => sameName(name, list))?.[1]
    );
  }

  /** `isArriving` knows the ids that the same write adds to the record's own list. */
  checkTargets(
    { name: own, schema }: Pick<EntityDescription, 'name' | 'schema'>,
    after: Fields,
    before?: Fields,
    isArriving?: (id: string) => boolean,
  ): void {
    for (const referrer of referrersOf(schema)) {
      if (before && sameValue(before[referrer.name], after[referrer.name])) continue;
      for (const { path, list, id } of linksIn(after, referrer)) {
        const target = this.find(list);
        if (target?.get(id) || (sameName(list, own) && isArriving?.(id))) continue;
        const missing = target ? `${target.description.singular} "${id}"` : `list "${list}" to link to`;
        throw invalidFields({ [path]: [`There is no ${missing}`] });
      }
    }
  }

  /** Refuses, naming the users, if any of the records is still referred to. */
  checkUnused({ name, singular, recordsName }: EntityDescription, ids: ReadonlySet<string>): void {
    if (!recordsName && this.collections.has(qualifiedName(name))) return;
    const usersById = new Map<string, Map<Item, Referable>>();
    for (const collection of this.collections.values()) {
      for (const referrer of referrersOf(collection.description.schema)) {
        if (!referrer.lists.some((list) => sameName(list, name))) continue;
        for (const item of collection.all()) {
          if (collection.description.name === name && ids.has(item.id)) continue;
          for (const { list, id } of linksIn(item, referrer)) {
            if (ids.has(id) && sameName(list, name))
              usersById.set(id, (usersById.get(id) ?? new Map<Item, Referable>()).set(item, collection));
          }
        }
      }
    }
    for (const id of ids) {
      const users = [
        ...[...(usersById.get(id) ?? [])].map(([item, list]) => `${list.description.singular} "${list.titleOf(item)}"`),
        ...[...this.outsideUsers].flatMap((usersOf) => usersOf(name, id)),
      ];
      if (users.length === 0) continue;
      const more = users.length > NAMES_SHOWN ? ` and ${users.length - NAMES_SHOWN} more` : '';
      const named = users.slice(0, NAMES_SHOWN).join(', ') + more;
      throw new AppError(
        409,
        'in_use',
        `The ${singular} "${this.titleIn(name, id)}" is used by ${named}. Change or delete those first.`,
      );
    }
  }

  /** For a record whose id has changed. Those in the trash follow too. */
  async move(list: string, from: string, to: string): Promise<void> {
    const moved = (id: string) => (id === from ? to : id);
    for (const collection of this.collections.values()) {
      const { schema } = collection.description;
      const mayLink = fieldsOf(schema).some(([, field]) =>
        [...listsIn(field, 'belongsTo'), ...listsIn(field)].some((each) => sameName(each, list)),
      );
      if (mayLink) await collection.rewrite((item) => withMovedLinks(item, schema, list, moved));
    }
  }

  /** The titles of what a record links to, for the fields where those differ from the ids. */
  labelsOf({ schema }: EntityDescription, record: Fields): Labels | undefined {
    const labels = referrersOf(schema).flatMap((referrer) => {
      const links = (referrer.field.items ?? referrer.field).refersTo ? linksIn(record, referrer) : [];
      const titles = links.map(({ list, id }) => this.titleIn(list, id));
      if (titles.every((title, at) => title === links[at]!.id)) return [];
      return [[referrer.name, referrer.field.items ? titles : titles[0]] as const];
    });
    return labels.length > 0 ? Object.fromEntries(labels) : undefined;
  }

  /** Changes whenever `labelsOf` may answer differently for the same record. */
  labelsVersion({ schema }: EntityDescription): string {
    return referrersOf(schema)
      .flatMap(({ lists }) => lists.map((list) => this.find(list)?.titlesVersion))
      .join();
  }

  private titleIn(list: string, id: string): string {
    const target = this.find(list);
    const item = target?.get(id);
    return item ? target!.titleOf(item) : id;
  }
}
