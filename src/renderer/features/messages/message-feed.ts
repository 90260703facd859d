import type { LiveMessage } from '@shared/broker/bus-socket';
import { isTopicFilter, topicMatches } from '@shared/broker/topics';

export interface FeedMessage extends LiveMessage {
  id: number;
}

export interface TopicEntry {
  last: FeedMessage;
  count: number;
}

export interface FeedFilter {
  /** An MQTT filter if it has a wildcard, and otherwise a part of the topic. */
  topic: string;
  /** A part of the topic or the payload. */
  text: string;
}

/** What the screen draws. It is a copy, so pausing is keeping one. */
export interface FeedSnapshot {
  /** Newest first. */
  messages: FeedMessage[];
  topics: TopicEntry[];
  /** The watched topic's messages, oldest first. */
  watched: FeedMessage[];
  received: number;
  /** Never reached the page, because it could not keep up. */
  skipped: number;
  /** Matched the filter, but have made way for newer ones. */
  dropped: number;
  topicsLeftOut: boolean;
}

export const KEPT_MESSAGES = 5000;
const KEPT_TOPICS = 20_000;
const KEPT_CHARACTERS = 8_000_000;

/** An external broker does not say when a retained message came. */
export const arrivalOf = ({ at, retained, retainedAt }: LiveMessage) => (retained ? retainedAt : at);

const sizeOf = (message?: LiveMessage) => (message ? message.topic.length + message.payload.length : 0);

/** The latest messages, bounded by number and by size. */
class Recent {
  dropped = 0;
  private messages: FeedMessage[] = [];
  private first = 0;
  private characters = 0;

  constructor(private readonly limit: number) {}

  add(message: FeedMessage): void {
    this.messages.push(message);
    this.characters += sizeOf(message);
    while (this.messages.length - this.first > this.limit || this.characters > KEPT_CHARACTERS) {
      this.characters -= sizeOf(this.messages[this.first++]);
      this.dropped++;
    }
    if (this.first * 4 < this.messages.length) return;
    this.messages = this.all();
    this.first = 0;
  }

  all(): FeedMessage[] {
    return this.messages.slice(this.first);
  }
}

function testOf({ topic, text }: FeedFilter): (message: LiveMessage) => boolean {
  const isWildcard = /[+#]/.test(topic) && isTopicFilter(topic);
  const [part, words] = [topic.toLowerCase(), text.toLowerCase()];
  return (message) =>
    (isWildcard ? topicMatches(topic, message.topic) : !part || message.topic.toLowerCase().includes(part)) &&
    (!words || message.topic.toLowerCase().includes(words) || message.payload.toLowerCase().includes(words));
}

/** All that the Messages screen remembers. A filter has a buffer of its own, so a flood elsewhere cannot push its matches out. */
export class MessageFeed {
  /** Counts the batches, so that the screen can tell whether there is news. */
  version = 0;
  private readonly everything = new Recent(KEPT_MESSAGES);
  private matching = new Recent(KEPT_MESSAGES);
  private watched = new Recent(0);
  private watchedTopic?: string;
  private readonly topics = new Map<string, TopicEntry>();
  private topicCharacters = 0;
  private topicsLeftOut = false;
  private test = testOf({ topic: '', text: '' });
  private nextId = 0;
  private received = 0;
  private skipped = 0;

  add(messages: LiveMessage[], skipped: number): void {
    this.version++;
    this.skipped += skipped;
    for (const live of messages) {
      const message = { ...live, id: this.nextId++ };
      this.noteTopic(message);
      if (message.retained) continue;
      this.received++;
      this.everything.add(message);
      if (this.test(message)) this.matching.add(message);
      if (message.topic === this.watchedTopic) this.watched.add(message);
    }
  }

  setFilter(filter: FeedFilter): void {
    this.test = testOf(filter);
    this.matching = this.refill(KEPT_MESSAGES, this.test);
  }

  watch(topic?: string): void {
    this.watchedTopic = topic;
    this.watched = this.refill(1000, (message) => message.topic === topic);
  }

  lastOf(topic: string): TopicEntry | undefined {
    return this.topics.get(topic);
  }

  snapshot(withTopics: boolean): FeedSnapshot {
    return {
      messages: this.matching.all().reverse(),
      topics: withTopics ? [...this.topics.values()].filter(({ last }) => this.test(last)) : [],
      watched: this.watched.all(),
      received: this.received,
      skipped: this.skipped,
      dropped: this.matching.dropped,
      topicsLeftOut: this.topicsLeftOut,
    };
  }

  private refill(limit: number, test: (message: FeedMessage) => boolean): Recent {
    const recent = new Recent(limit);
    for (const message of this.everything.all()) if (test(message)) recent.add(message);
    return recent;
  }

  /** Past the limits, the topics that have been quiet longest go. */
  private noteTopic(message: FeedMessage): void {
    const known = this.topics.get(message.topic);
    if (known && message.retained) return;
    this.topicCharacters += sizeOf(message) - sizeOf(known?.last);
    this.topics.delete(message.topic);
    this.topics.set(message.topic, { last: message, count: (known?.count ?? 0) + (message.retained ? 0 : 1) });
    if (this.topics.size <= KEPT_TOPICS && this.topicCharacters <= KEPT_CHARACTERS) return;
    this.topicsLeftOut = true;
    for (const [topic, { last }] of this.topics) {
      if (this.topics.size <= 0.9 * KEPT_TOPICS && this.topicCharacters <= 0.9 * KEPT_CHARACTERS) break;
      this.topics.delete(topic);
      this.topicCharacters -= sizeOf(last);
    }
  }
}
