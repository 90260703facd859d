import { mapFields } from '@shared/entities/description';
import type { Fields, Item } from '@shared/entities/entity';
import { isObjectKind, kindOfObject, RECORD_KINDS, type RecordKind } from '@shared/kits/kit';
import { keysToWire, linkedLists, type Keys } from '@shared/low-code/keys';
import { getOrInsert } from '@shared/maps';
import { someNames } from '@shared/text/name-lists';
import type { Collection } from '../../../store/collection';
import type { List } from '../import/lists';
import { keyOf } from '../format/manifest';
import type { KitParts } from '../parts';

export interface ChosenObject {
  name: string;
  keys: unknown;
  collection: Collection;
  items: Item[];
}

export const listsLinkedBy = (keys: Keys) => Object.values(keys).flatMap(linkedLists);

export function linksOf({ description }: Pick<List, 'description'>, fields: Fields): { list: string; id: string }[] {
  const links: { list: string; id: string }[] = [];
  mapFields(
    fields,
    description.schema,
    ({ refersTo, type }) => refersTo !== undefined && type === 'string',
    (id, { refersTo }) => links.push({ list: refersTo!, id: String(id) }),
  );
  return links;
}

/** The kind under which a kit holds a list that a link names, in any letter case. */
export const kindOfList = (list: string, objects: string[]): RecordKind | undefined =>
  [...RECORD_KINDS, ...objects.map(kindOfObject)].find(
    (kind) => kind.toLowerCase() === (isObjectKind(kind) ? kindOfObject(list) : list).toLowerCase(),
  );

/** These objects, and before each those that it links to. */
export function withLinkedObjects({ lowCode }: KitParts, names: string[]): ChosenObject[] {
  const running = lowCode.objectKind.running();
  const [seen, ordered] = [new Set<string>(), [] as ChosenObject[]];
  function visit(wanted: string): void {
    const [name, { keys = {}, collection = undefined } = {}] =
      [...running].find(([each]) => each.toLowerCase() === wanted.toLowerCase()) ?? [];
    if (!name || !collection || seen.has(name)) return;
    seen.add(name);
    listsLinkedBy(keys).forEach(visit);
    ordered.push({ name, keys: keysToWire(keys), collection, items: collection.all() });
  }
  names.forEach(visit);
  return ordered;
}

/**
 * Takes out the records that could not be stored at the other end, and gives a line for each reason. `others` holds the
 * keys of the kit's other records.
 */
export function leaveUnfitRecords(objects: ChosenObject[], others: Set<string>): string[] {
  const left = new Map<string, string[]>();
  const held = new Set(others);
  const names = objects.map(({ name }) => name);
  function leave(object: ChosenObject, reason: string, stays: (item: Item) => boolean): number {
    const line = `Records of ${object.name} that ${reason}`;
    const count = object.items.length;
    object.items = object.items.filter((item) => {
      if (!stays(item)) return true;
      held.delete(keyOf(kindOfObject(object.name), item.id));
      const title = object.collection.titleOf(item);
      getOrInsert(left, line, () => []).push(title === item.id ? title : `${title} (${item.id})`);
      return false;
    });
    return count - object.items.length;
  }
  for (const object of objects) {
    for (const { id } of object.items) held.add(keyOf(kindOfObject(object.name), id));
    leave(object, 'no longer fit its keys', (item) => object.collection.shape.misfitFields(item).length > 0);
  }
  const isHeld = ({ list, id }: { list: string; id: string }) => {
    const kind = kindOfList(list, names);
    return kind !== undefined && held.has(keyOf(kind, id));
  };
  const leaveLinking = (object: ChosenObject) =>
    leave(object, 'link to something that stays', (item) => !linksOf(object.collection, item).every(isHeld));
  while (objects.map(leaveLinking).some(Boolean));
  return [...left].map(([line, titles]) => `${line}: ${someNames(titles)}`);
}
