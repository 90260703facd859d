import type { BrokerAccount } from '@shared/entities/broker-account';
import type { BrokerAddress } from '@shared/broker/broker-status';
import { mosquittoHash } from './mosquitto-hash';

/** Mosquitto keeps it at 1 while the bridge is up, and at 0 otherwise. No device can have this name. */
export const BRIDGE_STATE_TOPIC = 'wirebench-hub/bridge';

const AUTHORITY_FILE = 'wirebench-ca.crt';
const PASSWORD_FILE = 'mosquitto.passwd';

export interface MosquittoPlan {
  bridge: BrokerAccount & { password: string };
  /** Wirebench's broker, with its authority if the bridge is to use TLS. */
  wirebench: BrokerAddress & { authority?: string };
  /** For a Mosquitto that is started from these files, and whom it lets in. */
  listener: BrokerAddress & { username: string; password: string };
}

function bridgeLines({ bridge, wirebench: { host, port, authority } }: MosquittoPlan): string[] {
  return [
    "# Joins this Mosquitto to Wirebench's broker.",
    'connection wirebench',
    `address ${host}:${port}`,
    ...(authority ? [`bridge_cafile ${AUTHORITY_FILE}`] : []),
    `remote_username ${bridge.name}`,
    `remote_password ${bridge.password}`,
    `remote_clientid ${bridge.name}`,
    'bridge_protocol_version mqttv311',
    '# Known as a bridge, it gets no echo of its own messages, and retained ones stay retained.',
    'try_private true',
    '# A command is not saved up for when the bridge is back, and the retained states are then fetched anew.',
    'cleansession true',
    'local_cleansession true',
    'restart_timeout 2',
    'keepalive_interval 30',
    'notifications_local_only true',
    `notification_topic ${BRIDGE_STATE_TOPIC}`,
    "# In comes what the account may read. Out go only commands, so this broker's other topics stay here.",
    'topic # in 1',
    ...bridge.write.map((filter) => `topic ${filter} out 1`),
  ];
}

const textOf = (lines: string[]) => `${lines.join('\n')}\n`;

/** `wirebench-bridge.conf` is for a Mosquitto that is there already, and `mosquitto.conf` makes a new one. */
export function mosquittoFiles(plan: MosquittoPlan): Record<string, string> {
  const { listener, wirebench } = plan;
  return {
    'wirebench-bridge.conf': textOf(bridgeLines(plan)),
    'mosquitto.conf': textOf([
      '# Start it in this folder: mosquitto -c mosquitto.conf',
      `listener ${listener.port} ${listener.host}`,
      'allow_anonymous false',
      `password_file ${PASSWORD_FILE}`,
      '# Home Assistant gets the retained discovery of a whole fleet at once.',
      'max_queued_messages 100000',
      '',
      ...bridgeLines(plan),
    ]),
    [PASSWORD_FILE]: textOf([`${listener.username}:${mosquittoHash(listener.password)}`]),
    ...(wirebench.authority && { [AUTHORITY_FILE]: wirebench.authority }),
  };
}
