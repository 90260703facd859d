import { sameValue } from '@shared/entities/description';
import type { Item } from '@shared/entities/entity';
import { notificationTopic } from '@shared/broker/topics';
import type { Services } from '../feature';
import type { Change } from '../store/collection';

/** A larger record is named in its event but not copied into it. */
const MAX_EVENT_RECORD_LENGTH = 8192;

/** A stored change becomes a notification and an event. `listed` is its item with secrets masked. */
export function announceChange({ broker, events, log }: Services, name: string, listed: Item, change: Change): void {
  const { kind, item, before, actor, quiet, restored } = change;
  const text = JSON.stringify(listed);
  broker.bus
    .publish(notificationTopic(name, kind, item.id), text)
    .catch((err: unknown) => log.warn({ err }, 'Could not notify'));
  if (quiet) return;
  const changed =
    kind === 'update' && before
      ? Object.keys({ ...before, ...item }).filter(
          (field) => !field.startsWith('_') && !sameValue(before[field], item[field]),
        )
      : undefined;
  const data = text.length <= MAX_EVENT_RECORD_LENGTH ? listed : undefined;
  events.recordMasked(`${name}/${restored ? 'restore' : kind}/${item.id}`, actor, { id: item.id, changed, data });
}

export function announceChanges(services: Services): void {
  services.store.onChange((collection, change) =>
    announceChange(services, collection.entity.name, collection.listed(change.item), change),
  );
}
