import { isObjectKind, kindOfObject, objectOfKind, type RecordKind } from '@shared/kits/kit';
import { badRequest } from '@shared/api/errors';
import type { Collection } from '../../../store/collection';
import { RecordShape } from '../../../store/record-shape';
import type { Manifest } from '../format/manifest';
import type { KitParts } from '../parts';

/** What a merge needs of a collection. An object that is still to be made has as much, and no records. */
export type List = Pick<Collection, 'entity' | 'shape' | 'description' | 'get'>;
export type ListOf = (kind: Exclude<RecordKind, 'files'>) => List;

/** Finds the list for each kind of a kit. It throws for an object that cannot be made or stored in. */
export function listsFor({ collectionOf, lowCode: { objectKind } }: KitParts, { objects = [] }: Manifest): ListOf {
  const running = objectKind.running();
  const planned = new Map<string, List>();
  return (kind) => {
    if (!isObjectKind(kind)) return collectionOf(kind);
    const here = running.get(objectOfKind(kind));
    if (here && !here.collection) throw badRequest('Here its API keeps the records in a storage of its own');
    if (!here && !planned.has(kind)) {
      const entity = objectKind.entityFor(objects.find(({ name }) => kindOfObject(name) === kind));
      const shape = new RecordShape(entity);
      planned.set(kind, { entity, shape, description: shape.description, get: () => undefined });
    }
    return here?.collection ?? planned.get(kind)!;
  };
}
