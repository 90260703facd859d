import { stringify } from 'csv-stringify/sync';
import type { BrokerAccount } from '@shared/entities/broker-account';
import { esphomeTopics } from '../../broker/access-rules';
import { mosquittoHash } from './mosquitto-hash';

export interface Account {
  username: string;
  password: string;
}

const lines = (each: string[]) => each.map((line) => `${line}\n`).join('');

/** The files that give an external broker the built-in one's sign-ins and rules. `core` is Wirebench's own account. */
export const ACCESS_FILES = {
  'mosquitto.passwd': (devices, core, programs = []) =>
    lines([
      ...[core, ...devices]
        .filter(({ password }) => password)
        .map(({ username, password }) => `${username}:${mosquittoHash(password)}`),
      ...programs.map(({ name, hash }) => `${name}:${hash}`),
    ]),

  'mosquitto.acl': (devices, core, programs = []) =>
    lines([
      `user ${core.username}`,
      'topic readwrite #',
      ...devices.flatMap(({ username }) => [
        '',
        `user ${username}`,
        `topic readwrite ${username}/#`,
        ...esphomeTopics(username).write.map((topic) => `topic write ${topic}`),
        ...esphomeTopics(username).read.map((topic) => `topic read ${topic}`),
      ]),
      ...programs.flatMap(({ name, read, write }) => [
        '',
        `user ${name}`,
        ...read.map((topic) => `topic read ${topic}`),
        ...write.map((topic) => `topic write ${topic}`),
        // Mosquitto's wildcards would reach these.
        ...['notifications/#', 'firmware/#', '+/debug'].map((topic) => `topic deny ${topic}`),
      ]),
    ]),

  'emqx-users.csv': (devices, core) =>
    stringify([
      ['user_id', 'password', 'is_superuser'],
      ...[core, ...devices]
        .filter(({ password }) => password)
        .map(({ username, password }) => [username, password, 'false']),
    ]),

  'emqx-acl.conf'(devices, core) {
    const allow = (username: string, right: string, topics: string[]) =>
      `{allow, {username, ${JSON.stringify(username)}}, ${right}, ${JSON.stringify(topics)}}.`;
    return lines([
      allow(core.username, 'all', ['#']),
      ...devices.flatMap(({ username }) => [
        allow(username, 'all', [`${username}/#`]),
        allow(username, 'publish', esphomeTopics(username).write),
        allow(username, 'subscribe', esphomeTopics(username).read),
      ]),
      '{deny, all}.',
    ]);
  },
} satisfies Record<string, (devices: Account[], core: Account, programs?: BrokerAccount[]) => string>;
