import { topicMatches } from '@shared/broker/topics';
import { esphomeTopics } from './access-rules';
import type { StateFile } from './state-file';

export interface RetainedMessage {
  topic: string;
  payload: Buffer;
  qos: number;
  /** When it came, if that was seen. */
  at?: number;
  /** From a simulation. It is never saved, and only covers the topic's real message. */
  simulated?: true;
  covered?: RetainedMessage;
}

const KEY = 'retained:';
/** Each top-level prefix has its own allowance, so one device cannot use up the others'. */
const PREFIX_BYTES = 16 * 1024 * 1024;
const BYTES_PER_ENTRY = 256;

const prefixOf = (topic: string) => topic.split('/', 1)[0]!;
const sizeOf = (message?: Omit<RetainedMessage, 'qos'>) =>
  message?.payload.length ? message.topic.length + message.payload.length + BYTES_PER_ENTRY : 0;

/** The last retained message of each topic, grouped by first level so that a device's subscription reads only its own. */
export class RetainedMessages {
  private readonly prefixes = new Map<string, { bytes: number; messages: Map<string, RetainedMessage> }>();

  constructor(private readonly state?: StateFile) {
    for (const [topic, [payload, qos, at]] of state?.under<[string, number, number?]>(KEY) ?? []) {
      this.hold({ topic, payload: Buffer.from(payload, 'base64'), qos, at });
    }
  }

  get size(): number {
    return [...this.prefixes.values()].reduce((sum, { messages }) => sum + messages.size, 0);
  }

  get(topic: string): RetainedMessage | undefined {
    return this.prefixes.get(prefixOf(topic))?.messages.get(topic);
  }

  hasRoomFor(topic: string, payload: Buffer): boolean {
    const used = this.prefixes.get(prefixOf(topic))?.bytes ?? 0;
    return used - sizeOf(this.get(topic)) + sizeOf({ topic, payload }) <= PREFIX_BYTES;
  }

  /** An empty payload clears the topic. */
  set({ topic, payload, qos, simulated }: RetainedMessage, isFresh = true): void {
    const at = isFresh ? Date.now() : undefined;
    if (!this.hasRoomFor(topic, payload)) return;
    // A copy, because the payload is a view that would keep a whole network read alive.
    const copy = Buffer.allocUnsafeSlow(payload.length);
    payload.copy(copy);
    if (simulated) {
      const held = this.get(topic);
      const covered = held?.simulated ? held.covered : held;
      return this.hold(copy.length === 0 && covered ? covered : { topic, payload: copy, qos, at, simulated, covered });
    }
    this.hold({ topic, payload: copy, qos, at });
    if (copy.length > 0) this.state?.set(KEY + topic, () => [copy.toString('base64'), qos, at]);
    else this.state?.delete(KEY + topic);
  }

  dropSimulated(device: string): void {
    const filters = [`${device}/#`, ...esphomeTopics(device).write];
    for (const { topic, simulated, covered } of filters.flatMap((filter) => this.matching(filter))) {
      if (simulated) this.hold(covered ?? { topic, payload: Buffer.alloc(0), qos: 0 });
    }
  }

  matching(filter: string): RetainedMessage[] {
    const prefix = prefixOf(filter);
    const groups = prefix === '#' || prefix === '+' ? [...this.prefixes.values()] : [this.prefixes.get(prefix)];
    return groups.flatMap((group) =>
      [...(group?.messages.values() ?? [])].filter(({ topic }) => topicMatches(filter, topic)),
    );
  }

  private hold(message: RetainedMessage): void {
    const prefix = prefixOf(message.topic);
    const group = this.prefixes.get(prefix) ?? { bytes: 0, messages: new Map<string, RetainedMessage>() };
    group.bytes += sizeOf(message) - sizeOf(group.messages.get(message.topic));
    if (message.payload.length > 0) group.messages.set(message.topic, message);
    else group.messages.delete(message.topic);
    if (group.messages.size > 0) this.prefixes.set(prefix, group);
    else this.prefixes.delete(prefix);
  }
}
