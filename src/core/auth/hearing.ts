import { permits, type Access, type Rights } from '@shared/accounts/permissions';
import { notifiedEntityOf } from '@shared/broker/topics';
import { jobEntity } from '@shared/jobs/job';
import { SECRET_MASK } from '@shared/entities/entity';
import { isCoreTopic } from '../broker/access-rules';
import type { Broker } from '../broker/broker';
import type { BusMessage } from '../broker/bus';
import type { RecordSource } from '../store/record-source';
import { memberView } from './member-view';

/** Notifications that are of no list. */
const NEWS = new Map<string, Access>([
  ['alerts', 'viewDevices'],
  ['profiles', 'viewDevices'],
  ['twins', 'flashBoards'],
  [jobEntity.name, 'flashBoards'],
]);

/** A bus message as this user's page may have it, if at all. A record's news is for those who may read the record. */
export type Hearing = (message: BusMessage, user: Rights) => BusMessage | undefined;

export function hearingOf(broker: Broker, sources: Map<string, RecordSource>): Hearing {
  return (message, user) => {
    if (user.admin) return message;
    const withPayload = (text: string) => ({ ...message, payload: Buffer.from(text) });
    const name = notifiedEntityOf(message.topic);
    if (name !== undefined) {
      const entity = sources.get(name.toLowerCase())?.entity;
      if (!permits(entity ? entity.access?.read : NEWS.get(name), user)) return undefined;
      if (!entity) return message;
      return withPayload(JSON.stringify(memberView(entity)(JSON.parse(String(message.payload)))));
    }
    // What is left of the core's own topics is the output of builds.
    if (isCoreTopic(message.topic)) return permits('flashBoards', user) ? message : undefined;
    const topic = permits('viewDevices', user) && broker.devices.current?.topicOf(message.topic);
    if (!topic) return undefined;
    // The page still learns that something came, and asks for the redacted log.
    return topic.isSecret && message.payload.length > 0 ? withPayload(SECRET_MASK) : message;
  };
}
