import { notificationTopic, type ChangeKind } from '@shared/broker/topics';
import type { Services } from '../feature';

/** Tells pages and scripts that something in a list has changed. `json` holds no secret. */
export function notify(
  { broker, log }: Pick<Services, 'broker' | 'log'>,
  list: string,
  kind: ChangeKind,
  id: string,
  json = '{}',
): void {
  broker.bus
    .publish(notificationTopic(list, kind, id), json)
    .catch((err: unknown) => log.warn({ err }, 'Could not notify'));
}
