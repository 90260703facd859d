import { pbkdf2Sync, randomBytes } from 'node:crypto';
import { stringify } from 'csv-stringify/sync';
import { esphomeTopics } from '../../broker/access-rules';

export interface Account {
  username: string;
  password: string;
}

/** Mosquitto's own default. The devices' passwords are 128 random bits, so more rounds would add nothing. */
const MOSQUITTO_ROUNDS = 101;

function mosquittoHash(password: string): string {
  const salt = randomBytes(12);
  const hash = pbkdf2Sync(password, salt, MOSQUITTO_ROUNDS, 64, 'sha512');
  return `$7$${MOSQUITTO_ROUNDS}$${salt.toString('base64')}$${hash.toString('base64')}`;
}

const lines = (each: string[]) => each.map((line) => `${line}\n`).join('');

/** The files that give an external broker the built-in one's sign-ins and rules. `core` is Wirebench's own account. */
export const ACCESS_FILES = {
  'mosquitto.passwd': (devices, core) =>
    lines(
      [core, ...devices]
        .filter(({ password }) => password)
        .map(({ username, password }) => `${username}:${mosquittoHash(password)}`),
    ),

  'mosquitto.acl': (devices, core) =>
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
} satisfies Record<string, (devices: Account[], core: Account) => string>;
