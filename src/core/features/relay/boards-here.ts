import { filtersOf, TopicIndex, topicForEndpoint, withoutOverlap, DISCOVER_TOPIC } from '@shared/links/board-topics';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { addressOf, topicOf } from '@shared/links/mqtt-topics';
import type { Broker } from '../../broker/broker';
import type { BusMessage } from '../../broker/bus';
import { BoardGroup, type Board } from './board-group';
import { rootsOf } from './our-broker';
import type { Links } from './relayed-board';

/** It speaks under its device's name, where it is heard already. A relay would store each message a second time. */
const isUnderItsName = (board: Board) => rootsOf(board).includes(board.name);

/** The boards with topics of their own that are on our broker, built in or external. They are heard on the bus. */
export class BoardsHere {
  private readonly relayed: BoardGroup;
  private direct = new Map<string, Board>();
  private directIndex = new TopicIndex<Board>([]);
  private unsubscribe?: () => void;
  private isRepeating = false;

  constructor(
    private readonly broker: Broker,
    private readonly links: Links,
  ) {
    this.relayed = new BoardGroup(links, (topic, payload) => void broker.bus.publish(topic, payload).catch(() => {}));
  }

  set(boards: Board[]): Promise<unknown> {
    const { broker, links } = this;
    const relayed = boards.filter((board) => !isUnderItsName(board));
    const added = this.relayed.changedAmong(relayed);
    const ended = this.relayed.set(relayed);
    this.direct = new Map(boards.filter(isUnderItsName).map((board) => [board.name, board]));
    this.directIndex = new TopicIndex(this.direct.values());
    links.link.translate = this.direct.size > 0 ? (topic, payload) => this.usualFormOf(topic, payload) : undefined;
    this.unsubscribe?.();
    this.unsubscribe = undefined;
    if (boards.length === 0) return ended;
    this.unsubscribe = broker.bus.subscribe('#', (message) => this.hear(message), { replay: false });
    const toReplay = withoutOverlap([...added, ...this.direct.values()].flatMap(({ topics }) => filtersOf(topics)));
    for (const { topic, payload } of toReplay.flatMap((filter) => broker.retained.matching(filter)))
      this.hear({ topic, payload, retained: true });
    this.relayed.begin(added, true);
    return ended;
  }

  isThere(name: string): boolean {
    return this.direct.has(name) ? this.links.mirrors.isBoardConnected(name) : this.relayed.isThere(name);
  }

  /** The device whose board, unrelayed, would be the one to publish this. */
  speakerOf(topic: string, payload: Buffer): string | undefined {
    const [{ board, meaning } = {}] = this.directIndex.read(topic, payload);
    return meaning && 'endpoint' in meaning && this.links.link.isCommand(board!.name, meaning.endpoint)
      ? undefined
      : board?.name;
  }

  /** Where an unrelayed board listens for what is sent to this topic of its device. */
  listeningTopicOf(topic: string): string {
    const { device, endpoint } = addressOf(topic);
    const board = this.direct.get(device);
    return board ? topicForEndpoint(board.topics, endpoint) : topic;
  }

  private usualFormOf(topic: string, payload: Buffer): { topic: string; payload: Buffer } | undefined {
    const [{ board, meaning } = {}] = this.directIndex.read(topic, payload);
    if (!board || !meaning) return undefined;
    if ('discovery' in meaning) return { topic: topicOf(DISCOVER_TOPIC, board.name), payload };
    if ('endpoint' in meaning) return { topic: topicOf(board.name, meaning.endpoint), payload };
    return { topic: topicOf(board.name, DEVICE_ENDPOINTS.presence), payload: Buffer.from(meaning.presence) };
  }

  private hear(message: BusMessage): void {
    const { topic, payload, retained, clears } = message;
    if (clears || this.isRepeating) return;
    this.relayed.hear(topic, payload, retained);
    if (this.direct.size > 0) this.repeat(message);
  }

  /** Repeats what an unrelayed board says elsewhere on its device's usual topic, and its commands the other way. */
  private repeat(message: BusMessage): void {
    const { broker, links } = this;
    const usual = this.usualFormOf(message.topic, message.payload);
    const { device, endpoint } = addressOf(usual?.topic ?? message.topic);
    if (!this.direct.has(device)) return;
    if (links.link.isCommand(device, endpoint)) {
      const topic = this.listeningTopicOf(topicOf(device, endpoint));
      const isForBoard = !message.retained && links.mirrors.isBoardConnected(device);
      if (isForBoard && topic !== message.topic) void broker.forward(topic, message.payload);
      return;
    }
    if (!usual || (message.retained && links.link.retainedAt(device, endpoint) === usual.payload.toString())) return;
    const isElsewhere = usual.topic !== message.topic;
    if (!isElsewhere && usual.payload.equals(message.payload)) return;
    if (isElsewhere) void broker.forward(usual.topic, usual.payload, { retain: endpoint !== DEVICE_ENDPOINTS.log });
    this.isRepeating = true;
    broker.deliver({ ...message, ...usual });
    this.isRepeating = false;
  }
}
