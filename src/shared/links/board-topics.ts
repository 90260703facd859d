import { topicMatches } from '../broker/topics';
import { DEVICE_ENDPOINTS } from './device-event';
import { endpointUnder, topicOf } from './mqtt-topics';

/** Boards answer an empty message here, each on a topic below it. */
export const DISCOVER_TOPIC = 'esphome/discover';
export const DISCOVERY_PREFIX = 'homeassistant';
/** Below it, each board has a topic on which only it is asked. */
export const PING_TOPIC = 'esphome/ping';

export interface StatusMessage {
  topic: string;
  payload: string;
  retain: boolean;
}

/** The topics of firmware that Wirebench did not name. */
export interface BoardTopics {
  hostname: string;
  /** Empty where only entities with topics of their own speak. */
  prefix: string;
  birth?: StatusMessage;
  will?: StatusMessage;
  shutdown?: StatusMessage;
  log?: string;
  discoveryPrefix: string;
  /** The topics that are not `{prefix}/{endpoint}`, by endpoint. */
  own: Record<string, string>;
  /** Every topic or filter that its file spells out. */
  named: string[];
  /** The filters of its `on_message` automations. What comes there is said to it, not by it. */
  inputs: string[];
}

/** ESPHome's defaults. */
export function usualTopics(hostname: string, prefix = hostname): BoardTopics {
  const status = (payload: string) => ({ topic: topicOf(prefix, DEVICE_ENDPOINTS.presence), payload, retain: true });
  const underPrefix = prefix && {
    birth: status('online'),
    will: status('offline'),
    shutdown: status('offline'),
    log: topicOf(prefix, DEVICE_ENDPOINTS.log),
  };
  return { hostname, prefix, ...underPrefix, discoveryPrefix: DISCOVERY_PREFIX, own: {}, named: [], inputs: [] };
}

/** Where it speaks or is commanded, apart from its prefix. */
const singleTopicsOf = ({ hostname, birth, will, shutdown, log, own }: BoardTopics) => [
  ...[birth?.topic, will?.topic, shutdown?.topic, log].flatMap((topic) => topic ?? []),
  ...Object.values(own),
  topicOf(DISCOVER_TOPIC, hostname),
];

export const filtersOf = (topics: BoardTopics) => [
  ...(topics.prefix ? [topicOf(topics.prefix, '#')] : []),
  ...singleTopicsOf(topics),
];

/** Without those that another covers, since a broker may send a message once for each filter that it matches. */
export function withoutOverlap(filters: string[]): string[] {
  const all = new Set(filters);
  const isCovered = (filter: string) =>
    filter.split('/').some((_level, at, levels) => {
      const wider = [...levels.slice(0, at + 1), '#'].join('/');
      return wider !== filter && all.has(wider);
    });
  return [...all].filter((filter) => !isCovered(filter));
}

export const topicForEndpoint = ({ own, prefix }: BoardTopics, endpoint: string) =>
  Object.hasOwn(own, endpoint) ? own[endpoint]! : topicOf(prefix, endpoint);

/** What a message on one of a board's topics means. */
export type Meaning = { presence: 'online' | 'offline' } | { endpoint: string } | { discovery: true };

/** Only Wirebench says what is on these, whatever a board has under its own prefix. */
const NOT_RELAYED: string[] = [DEVICE_ENDPOINTS.presence, DEVICE_ENDPOINTS.simulation];

function meaningOf(topics: BoardTopics, topic: string, payload: { toString(): string }): Meaning | undefined {
  const { birth, will, shutdown } = topics;
  const statuses = [birth, will, shutdown].filter((status) => status?.topic === topic);
  if (statuses.length > 0) {
    const said = statuses.find((status) => status!.payload === payload.toString());
    return said && { presence: said === birth ? 'online' : 'offline' };
  }
  if (topic === topics.log) return { endpoint: DEVICE_ENDPOINTS.log };
  if (endpointUnder(DISCOVER_TOPIC, topic) === topics.hostname) return { discovery: true };
  for (const endpoint in topics.own) if (topics.own[endpoint] === topic) return { endpoint };
  const endpoint = endpointUnder(topics.prefix, topic);
  const isInput = topics.inputs.some((filter) => topicMatches(filter, topic));
  return !endpoint || isInput || NOT_RELAYED.includes(endpoint) ? undefined : { endpoint };
}

/** Finds whose a topic is, among the boards on one broker. */
export class TopicIndex<Board extends { topics: BoardTopics }> {
  private readonly byPrefix = new Map<string, Board>();
  /** Boards may share a status topic, each with payloads of its own. */
  private readonly bySingleTopic = new Map<string, Set<Board>>();

  constructor(boards: Iterable<Board>) {
    for (const board of boards) {
      if (board.topics.prefix) this.byPrefix.set(board.topics.prefix, board);
      for (const topic of singleTopicsOf(board.topics))
        this.bySingleTopic.set(topic, (this.bySingleTopic.get(topic) ?? new Set<Board>()).add(board));
    }
  }

  /** Of two prefixes that both match, the longer has it. */
  ownersOf(topic: string): Board[] {
    const named = this.bySingleTopic.get(topic);
    if (named) return [...named];
    for (let end = topic.lastIndexOf('/'); end > 0; end = topic.lastIndexOf('/', end - 1)) {
      const board = this.byPrefix.get(topic.slice(0, end));
      if (board) return [board];
    }
    return [];
  }

  read(topic: string, payload: { toString(): string }): { board: Board; meaning: Meaning }[] {
    return this.ownersOf(topic).flatMap((board) => {
      const meaning = meaningOf(board.topics, topic, payload);
      return meaning ? { board, meaning } : [];
    });
  }
}
