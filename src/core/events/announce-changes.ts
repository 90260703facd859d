import { sameValue } from '@shared/entities/description';
import { notificationTopic } from '@shared/topics';
import type { Services } from '../feature';

/** A larger record is named in its event but not copied into it. */
const MAX_EVENT_RECORD_LENGTH = 8192;

/** Every stored change becomes a notification and an event, with secrets masked. */
export function announceChanges({ store, broker, events, log }: Services): void {
  store.onChange((collection, { kind, item, before, actor, quiet }) => {
    const { name } = collection.entity;
    const listed = collection.listed(item);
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
    events.record(`${name}/${kind}/${item.id}`, actor, { id: item.id, changed, data });
  });
}
