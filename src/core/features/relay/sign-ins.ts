import { createHmac, randomBytes } from 'node:crypto';
import { topicMatches } from '@shared/broker/topics';
import { DISCOVER_TOPIC, PING_TOPIC, TopicIndex } from '@shared/links/board-topics';
import { announcerOf } from '@shared/links/discovery-message';
import { addressOf, allTopicsOf, endpointUnder } from '@shared/links/mqtt-topics';
import { isReservedTopic } from '../../broker/access-rules';
import type { Board } from './board-group';

/** Sign-ins are looked up by a keyed digest, so the time that it takes tells nothing of a password. */
const PEPPER = randomBytes(32);
const idOf = (username: string, password: string | Buffer) =>
  createHmac('sha256', PEPPER).update(`${username}\0`).update(password).digest('hex');

const usernameOf = ([first]: Set<Board>) => first!.access.username;

/** The sign-ins in the files of boards on the built-in broker. Boards that share one share their topics, and no others. */
export class SignIns {
  private readonly groups = new Map<string, Set<Board>>();
  private readonly index: TopicIndex<Board>;
  private readonly byHostname: Map<string, Board>;

  constructor(
    boards: Board[],
    private readonly isDevice: (name: string) => boolean,
    private readonly onNewcomer: (hostname: string, username: string) => void,
  ) {
    this.index = new TopicIndex(boards);
    this.byHostname = new Map(boards.map((board) => [board.topics.hostname, board]));
    for (const board of boards) {
      const { username, password } = board.access;
      const id = idOf(username, password);
      if (username && !board.isAnnounced) this.groups.set(id, (this.groups.get(id) ?? new Set<Board>()).add(board));
    }
    for (const board of boards.filter(({ isAnnounced }) => isAnnounced))
      for (const group of this.groups.values()) if (usernameOf(group) === board.access.username) group.add(board);
  }

  ids(): string[] {
    return [...this.groups.keys()];
  }

  find(username: string, password: Buffer): string | undefined {
    if (this.groups.size === 0) return undefined;
    const id = idOf(username, password);
    return this.groups.has(id) ? id : undefined;
  }

  hasUser(username: string): boolean {
    return [...this.groups.values()].some((group) => usernameOf(group) === username);
  }

  /** To publish on a topic, or to be sent what comes on it. */
  mayUse(id: string, topic: string, use: 'write' | 'read'): boolean {
    const group = this.groups.get(id);
    if (!group || isReservedTopic(topic)) return false;
    const owners = this.index.ownersOf(topic);
    if (owners.length > 0) return owners.some((board) => group.has(board));
    if (this.isDevice(addressOf(topic).device)) return false;
    if (topic === DISCOVER_TOPIC) return use === 'read';
    const boards = [...group];
    const prefixes = new Set(boards.map(({ topics }) => topics.discoveryPrefix));
    const hostname = use === 'write' ? announcerOf(topic, prefixes) : endpointUnder(PING_TOPIC, topic);
    if (hostname === undefined) return boards.some(({ topics }) => topics.named.some((f) => topicMatches(f, topic)));
    // One that is no device yet may announce itself, which is how it is found.
    const known = this.byHostname.get(hostname);
    if (known || this.isDevice(hostname)) return group.has(known!);
    if (use === 'write') this.onNewcomer(hostname, usernameOf(group));
    return true;
  }

  /** What a subscription brings is checked again, message by message. One to a topic that is nobody's may come good later. */
  maySubscribe(id: string, filter: string): boolean {
    if (!/[+#]/.test(filter)) {
      const isNobodys = this.index.ownersOf(filter).length === 0 && !this.isDevice(addressOf(filter).device);
      return this.mayUse(id, filter, 'read') || (isNobodys && !isReservedTopic(filter));
    }
    return [...(this.groups.get(id) ?? [])].some(
      ({ topics: { prefix, named } }) =>
        named.includes(filter) || (prefix && topicMatches(allTopicsOf(prefix), filter)),
    );
  }
}
