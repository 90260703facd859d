import { Qlobber } from 'qlobber';
import { TopicCache } from './topic-cache';

type Done = (error?: Error) => void;
interface Message {
  topic: string;
  /** Of the publisher. The core has none. */
  clientId?: string;
}
type Deliver = (message: Message, done: Done) => void;

const nothing = () => {};

/**
 * Aedes' emitter interface. It matches with the same trie as Aedes' own, but only once for a topic while the
 * subscriptions stay the same. A client's message does not wait for its deliveries, since no `Connection` ever waits.
 */
export class Emitter {
  private readonly trie = new Qlobber<Deliver>({
    separator: '/',
    wildcard_one: '+',
    wildcard_some: '#',
    match_empty_levels: true,
  });
  private readonly matches = new TopicCache((topic) => [...this.trie.match(topic)]);
  private isClosed = false;

  on(filter: string, deliver: Deliver, done: Done = nothing): void {
    this.trie.add(filter, deliver);
    this.matches.clear();
    setImmediate(done);
  }

  removeListener(filter: string, deliver: Deliver, done: Done = nothing): void {
    // What was published before has then gone out.
    setImmediate(() => {
      this.trie.remove(filter, deliver);
      this.matches.clear();
      done();
    });
  }

  emit(message: Message, done: Done): void {
    if (this.isClosed) return done(new Error('The broker has closed'));
    const deliveries = this.matches.get(message.topic);
    if (message.clientId !== undefined || deliveries.length === 0) {
      for (const deliver of deliveries) deliver(message, nothing);
      return done();
    }
    // The core may close the broker as soon as its last message has gone out.
    let left = deliveries.length;
    for (const deliver of deliveries) deliver(message, () => --left === 0 && done());
  }

  close(done: Done): void {
    this.isClosed = true;
    setImmediate(done);
  }
}
