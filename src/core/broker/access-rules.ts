import type { ClientRole } from '@shared/fleet/broker-status';
import { topicMatches } from '@shared/broker/topics';

export interface Identity {
  role: ClientRole;
  username: string;
}

/** Only the core publishes here, and only admins read it. */
export const isCoreTopic = (topic: string) => /^(notifications|firmware)(\/|$)/.test(topic);

/** What ESPHome itself uses outside a device's prefix. All but the empty discovery request carry the device's name. */
export const esphomeTopics = (name: string) => ({
  write: [`esphome/discover/${name}`, `homeassistant/+/${name}/#`],
  read: ['esphome/discover', `esphome/ping/${name}`],
});

const isUnder = (name: string, topic: string) =>
  topic.startsWith(name) && (topic.length === name.length || topic[name.length] === '/');

export function mayPublish({ role, username }: Identity, topic: string): boolean {
  if (role !== 'device') return !topic.startsWith('$') && !isCoreTopic(topic);
  return isUnder(username, topic) || esphomeTopics(username).write.some((filter) => topicMatches(filter, topic));
}

/** For a filter when subscribing, and again for the topic of each message that is forwarded. */
export function mayRead({ role, username }: Identity, topic: string): boolean {
  if (role === 'device') return isUnder(username, topic) || esphomeTopics(username).read.includes(topic);
  return !topic.startsWith('$') && (role === 'admin' || !isCoreTopic(topic));
}
