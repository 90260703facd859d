import { fieldsOf, sameValue, type EntityDescription } from '@shared/entities/description';
import type { Item } from '@shared/entities/entity';
import { AppError, invalidFields } from '@shared/errors';

interface Referable {
  description: EntityDescription;
  get(id: string): Item | undefined;
  all(): Item[];
}

const NAMES_SHOWN = 10;
const idsIn = (value: unknown) => [value].flat().filter((id): id is string => typeof id === 'string' && id !== '');
const referencesOf = ({ schema }: EntityDescription) =>
  fieldsOf(schema).flatMap(([field, { refersTo }]) => (refersTo ? [{ field, target: refersTo }] : []));

/** Keeps `refersTo` fields true across collections. */
export class References {
  /** For users that are no records, such as a page's file. Each names those that it knows of one record. */
  readonly outsideUsers = new Set<(entity: string, id: string) => string[]>();

  constructor(private readonly collections: ReadonlyMap<string, Referable>) {}

  checkTargets(description: EntityDescription, after: Item, before?: Item): void {
    for (const { field, target } of referencesOf(description)) {
      const collection = this.collections.get(target);
      if (!collection || (before && sameValue(before[field], after[field]))) continue;
      const missing = idsIn(after[field]).find((id) => !collection.get(id));
      if (missing) throw invalidFields({ [field]: [`There is no ${collection.description.singular} "${missing}"`] });
    }
  }

  /** Refuses, naming the users, if any of the records is still referred to. */
  checkUnused(description: EntityDescription, ids: ReadonlySet<string>): void {
    const usersById = new Map<string, string[]>();
    for (const collection of this.collections.values()) {
      for (const { field, target } of referencesOf(collection.description)) {
        if (target !== description.name) continue;
        for (const item of collection.all()) {
          if (collection.description.name === target && ids.has(item.id)) continue;
          for (const id of idsIn(item[field]).filter((each) => ids.has(each))) {
            if (!usersById.has(id)) usersById.set(id, []);
            usersById.get(id)!.push(`${collection.description.singular} "${item.id}"`);
          }
        }
      }
    }
    for (const id of ids) {
      const outside = [...this.outsideUsers].flatMap((usersOf) => usersOf(description.name, id));
      const users = [...(usersById.get(id) ?? []), ...outside];
      if (users.length === 0) continue;
      const more = users.length > NAMES_SHOWN ? ` and ${users.length - NAMES_SHOWN} more` : '';
      const named = users.slice(0, NAMES_SHOWN).join(', ') + more;
      throw new AppError(
        409,
        'in_use',
        `The ${description.singular} "${id}" is used by ${named}. Change or delete those first.`,
      );
    }
  }
}
