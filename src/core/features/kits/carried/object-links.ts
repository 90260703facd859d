import { isObjectKind } from '@shared/kits/kit';
import { keysFromWire } from '@shared/low-code/keys';
import { recordTitle } from '../format/contents';
import type { ListOf } from '../import/lists';
import { keyOf, type Manifest } from '../format/manifest';
import { isChange, type Outcome } from '../import/merge-records';
import { kindOfList, linksOf, listsLinkedBy } from './object-records';
import type { KitParts } from '../parts';
import { badKit } from '../refusal';

/** Refuses an object or a record of one that would link to nothing. */
export function checkObjectLinks(
  { services }: KitParts,
  listOf: ListOf,
  manifest: Manifest,
  outcomes: Map<string, Outcome>,
  newObjects: string[],
) {
  const { references } = services.store;
  const objects = manifest.objects ?? [];
  const names = objects.map(({ name }) => name);
  for (const [at, { name, keys }] of objects.entries()) {
    if (!newObjects.includes(name)) continue;
    const isKnown = (list: string) => references.find(list) ?? kindOfList(list, names.slice(0, at + 1));
    const lost = listsLinkedBy(keysFromWire(keys, 'keys')).find((list) => !isKnown(list));
    if (lost) throw badKit(`the object "${name}" links to "${lost}", which is not here. Make that object first`);
  }
  for (const outcome of outcomes.values()) {
    const { kind, id, result } = outcome;
    if (!isObjectKind(kind) || !result || !isChange(outcome)) continue;
    for (const link of linksOf(listOf(kind), result)) {
      const target = kindOfList(link.list, names);
      const arriving = target && outcomes.get(keyOf(target, link.id));
      if (arriving ? arriving.result : references.find(link.list)?.get(link.id)) continue;
      throw badKit(
        `the ${recordTitle(kind, id)} links to "${link.id}" of ${link.list}, which is not here. If it was deleted, restore it from the trash first`,
      );
    }
  }
}
