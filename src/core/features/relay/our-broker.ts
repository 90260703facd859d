import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MqttClient } from 'mqtt';
import type { BrokerAccess } from '@shared/links/board-mqtt';
import { filtersOf } from '@shared/links/board-topics';
import { addressOf } from '@shared/links/mqtt-topics';
import type { Broker } from '../../broker/broker';
import { isLoopback } from '../../broker/lan-addresses';
import type { MqttLink } from '../links';
import type { Board } from './board-group';

const ECHO_MS = 1000;
const keyOf = ({ host, port }: BrokerAccess) => `${host}:${port}`;

/** The first levels of a board's topics, which on our broker are devices' names. */
export const rootsOf = ({ topics }: Board) => [...new Set(filtersOf(topics).map((each) => addressOf(each).device))];

/** Tells whether the broker that a file names is the one that our bus runs over, under whatever name. */
export class OurBroker {
  private readonly aliases = new Set<string>();
  private readonly cleared = new WeakSet<MqttClient>();

  constructor(
    private readonly broker: Broker,
    private readonly link: MqttLink,
    private readonly onAlias: () => void,
  ) {}

  /** For when the broker's settings have changed. */
  forgetAliases(): void {
    this.aliases.clear();
  }

  /** Going by the file alone, and by what has been found out. */
  test(): (access: BrokerAccess) => boolean {
    const { hosts, ports, isHere } = this.broker.whereabouts();
    return (access) =>
      this.aliases.has(keyOf(access)) ||
      (ports.includes(access.port) && (hosts.includes(access.host) || (isHere && isLoopback(access.host))));
  }

  /** Going by the address that its name has. */
  recognises(access: BrokerAccess, address: string): boolean {
    return this.test()({ ...access, host: address }) && this.learn(access);
  }

  /**
   * Going by a connection to it, since a proxy or a second address hides that from all else. It matters for boards
   * whose topics are under a device's name: relayed to the broker that they came from, their messages would go round.
   */
  async isBehind(access: BrokerAccess, client: MqttClient, boards: Board[]): Promise<boolean> {
    const { broker } = this;
    if (!broker.isExternal)
      return broker.status().clients.some(({ clientId }) => clientId === client.options.clientId) && this.learn(access);
    const root = boards.flatMap(rootsOf).find((each) => this.link.knows(each));
    if (!root || this.cleared.has(client)) return false;
    const prefix = boards.find((board) => addressOf(board.topics.prefix).device === root)?.topics.prefix ?? root;
    const topic = `${prefix}/wirebench-echo/${randomUUID()}`;
    let onEcho = () => {};
    const echo = new Promise<true>((resolve) => (onEcho = () => resolve(true)));
    const listener = (heard: string) => heard === topic && onEcho();
    client.on('message', listener);
    try {
      await client.subscribeAsync(topic);
      if (!(await broker.forward(topic, Buffer.alloc(0), { qos: 1 })))
        throw new Error("Wirebench's own broker must be reached first, to tell the two apart");
      if (await Promise.race([echo, sleep(ECHO_MS, false, { ref: false })])) return this.learn(access);
      await client.unsubscribeAsync(topic);
      this.cleared.add(client);
      return false;
    } finally {
      client.off('message', listener);
    }
  }

  private learn(access: BrokerAccess): true {
    this.aliases.add(keyOf(access));
    this.onAlias();
    return true;
  }
}
