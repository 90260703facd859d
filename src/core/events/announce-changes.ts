import type { Item } from '@shared/entities/entity';
import { sameValue } from '@shared/values';
import type { Services } from '../feature';
import type { Change } from '../store/collection';
import { notify } from './notify';

/** A larger record is named in its event but not copied into it. */
const MAX_EVENT_RECORD_LENGTH = 8192;

/** A stored change becomes a notification and an event. `listed` is its item with secrets masked. */
export function announceChange(services: Services, name: string, listed: Item, change: Change): void {
  const { kind, item, before, actor, quiet, restored } = change;
  const text = JSON.stringify(listed);
  // To those who know records by their ids, a renamed one has left its old id.
  if (before && before.id !== item.id)
    notify(services, name, 'delete', before.id, JSON.stringify({ ...listed, id: before.id }));
  notify(services, name, kind, item.id, text);
  if (quiet) return;
  const changed =
    kind === 'update' && before
      ? Object.keys({ ...before, ...item }).filter(
          (field) => !field.startsWith('_') && !sameValue(before[field], item[field]),
        )
      : undefined;
  const formerId = before?.id === item.id ? undefined : before?.id;
  const data = text.length <= MAX_EVENT_RECORD_LENGTH ? listed : undefined;
  services.events.recordMasked(`${name}/${restored ? 'restore' : kind}/${item.id}`, actor, {
    id: item.id,
    formerId,
    changed,
    data,
  });
}

export function announceChanges(services: Services): void {
  services.store.onChange((collection, change) =>
    announceChange(services, services.store.nameOf(collection), collection.listed(change.item), change),
  );
}
