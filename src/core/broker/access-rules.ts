import { permits, type Access, type Rights } from '@shared/accounts/permissions';
import type { ClientRole } from '@shared/broker/broker-status';
import { topicMatches } from '@shared/broker/topics';

export interface Identity {
  role: ClientRole;
  username: string;
  /** Of an account, as it signed in. A change of them ends the connection. */
  rights?: Rights;
  /** Of a `board`. What it may do is the `BoardGate`'s to say, and none of the rules here apply to it. */
  signIn?: string;
}

export interface DeviceTopic {
  /** One of the device's actions listens on it. */
  isCommand: boolean;
  /** It can carry a password: the log before it is redacted, an alarm's code, a text in password mode. */
  isSecret: boolean;
}

interface Gate {
  topicOf(topic: string): DeviceTopic | undefined;
}

/** Only the core publishes here, and only admins read it. */
export const isCoreTopic = (topic: string) => /^(notifications|firmware)(\/|$)/.test(topic);

/** No client publishes here. */
export const isReservedTopic = (topic: string) => topic.startsWith('$') || isCoreTopic(topic);

/** What ESPHome itself uses outside a device's prefix. All but the empty discovery request carry the device's name. */
export const esphomeTopics = (name: string) => ({
  write: [`esphome/discover/${name}`, `homeassistant/+/${name}/#`],
  read: ['esphome/discover', `esphome/ping/${name}`],
});

const isUnder = (name: string, topic: string) =>
  topic.startsWith(name) && (topic.length === name.length || topic[name.length] === '/');

/** What a person needs to publish on a topic. */
export const accessToPublish = (topic: string, gate?: Gate): Access =>
  gate?.topicOf(topic)?.isCommand ? 'controlDevices' : 'admin';

export function mayPublish({ role, username, rights }: Identity, topic: string, gate?: Gate): boolean {
  if (role === 'member') return permits(accessToPublish(topic, gate), rights);
  if (role !== 'device') return !isReservedTopic(topic);
  return isUnder(username, topic) || esphomeTopics(username).write.some((filter) => topicMatches(filter, topic));
}

/** For a filter when subscribing. */
export function mayRead({ role, username }: Identity, topic: string): boolean {
  if (role === 'device') return isUnder(username, topic) || esphomeTopics(username).read.includes(topic);
  return !topic.startsWith('$') && (role === 'admin' || !isCoreTopic(topic));
}

/** For the topic of each message that is forwarded. A filter such as `#` brings only what its user may hear. */
export const mayHear = (identity: Identity, topic: string, gate?: Gate) =>
  mayRead(identity, topic) && (identity.role !== 'member' || gate?.topicOf(topic)?.isSecret === false);
