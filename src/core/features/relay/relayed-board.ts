import { PING_TOPIC, topicForEndpoint, type BoardTopics, type Meaning } from '@shared/links/board-topics';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { discoveryIn } from '@shared/links/discovery-message';
import { endpointUnder, entityOfEndpoint, isStateEndpoint, topicOf } from '@shared/links/mqtt-topics';
import { sameValue } from '@shared/values';
import type { Mirror, Mirrors, MqttLink } from '../links';

export interface Links {
  link: MqttLink;
  mirrors: Mirrors;
}

/** Publishes on the board's broker, at QoS 0: a command that cannot go now must not go later. */
export type Send = (topic: string, payload: Buffer) => void;

/** ESPHome logs, and runs `on_connect`, just before its birth message. */
const EARLY_MS = 5000;
const MOST_EARLY = 100;
const MOST_RETAINED = 5000;
/** How long after its birth a board may still be subscribing. */
const SUBSCRIBING_MS = 1000;
/** A board with no will is taken for gone after this long a silence. It is asked half way. */
const SILENCE_MS = 5 * 60_000;

const LASTING: string[] = [DEVICE_ENDPOINTS.version, DEVICE_ENDPOINTS.build];
/** A subscriber is not told whether a fresh message was retained, so this goes by ESPHome's defaults. */
const isLasting = (endpoint: string) =>
  LASTING.includes(endpoint) || (isStateEndpoint(endpoint) && endpointUnder('event', endpoint) === undefined);

/** One board as a subscriber to its topics sees it, passed on through a mirror for as long as it is there. */
export class RelayedBoard {
  private mirror?: Mirror;
  private isGone = false;
  private retained = new Map<string, Buffer>();
  private early: { endpoint: string; payload: Buffer; at: number }[] = [];
  /** The entities that have reported since its birth, and the commands for others, while it may be subscribing. */
  private starting?: { reported: Set<string>; commands: [string, Buffer][]; timer: NodeJS.Timeout };
  private silence?: NodeJS.Timeout;
  private wasAsked = false;
  /** Only where a will replaces it does a retained birth message say anything of the present. */
  private readonly trustsRetained: boolean;

  constructor(
    readonly name: string,
    readonly uid: string,
    public topics: BoardTopics,
    private readonly links: Links,
    private readonly send: Send,
  ) {
    const { birth, will } = topics;
    this.trustsRetained = !!birth?.retain && !!will?.retain && birth.topic === will.topic;
  }

  get isThere(): boolean {
    return this.mirror !== undefined;
  }

  /** Takes other topics, unless they are so different that what is known of its presence no longer holds. */
  moveTo(topics: BoardTopics): boolean {
    const isAlike = (['prefix', 'birth', 'will'] as const).every((key) => sameValue(topics[key], this.topics[key]));
    if (isAlike) this.topics = topics;
    return isAlike;
  }

  /** For when its topics have been subscribed to. It is asked if no retained message can tell whether it is there. */
  begin(hasAllRetained: boolean): void {
    if (!this.mirror && !this.isGone && (hasAllRetained || !this.trustsRetained)) this.ask();
  }

  hear(meaning: Meaning, payload: Buffer, isReplay: boolean): void {
    if ('presence' in meaning) {
      if (isReplay && !this.trustsRetained) return;
      if (meaning.presence === 'online') return isReplay ? this.resume() : this.wake();
      void this.end();
      this.isGone = true;
    } else if ('discovery' in meaning) {
      const address = discoveryIn(payload.toString())?.address;
      if (!address) return;
      if (!isReplay) this.noteLife();
      if (this.mirror) this.mirror.setAddress(address);
      else this.links.mirrors.recallAddress(this.name, address);
    } else if (!this.links.link.isCommand(this.name, meaning.endpoint)) {
      if (isReplay) this.restore(meaning.endpoint, payload);
      else this.pass(meaning.endpoint, payload);
    }
  }

  /** Nothing is known of it any more. */
  async end(): Promise<void> {
    const { mirror } = this;
    clearTimeout(this.starting?.timer);
    clearTimeout(this.silence);
    this.mirror = this.starting = this.silence = undefined;
    this.isGone = false;
    await mirror?.close();
  }

  private open(resumed: boolean): Mirror {
    this.isGone = false;
    if (!this.topics.will) this.silence = setTimeout(() => this.onSilence(), SILENCE_MS / 2).unref();
    const onCommand = (endpoint: string, payload: Buffer) => this.command(endpoint, payload);
    return (this.mirror = this.links.mirrors.open(this.name, { link: 'mqtt', resumed, onCommand }));
  }

  private resume(): void {
    if (this.mirror) return;
    const mirror = this.open(true);
    for (const [endpoint, payload] of this.retained) mirror.restore(endpoint, payload);
    this.retained.clear();
  }

  private wake(): void {
    clearTimeout(this.starting?.timer);
    const timer = setTimeout(() => this.release(), SUBSCRIBING_MS);
    this.starting = { reported: new Set(), commands: this.starting?.commands ?? [], timer };
    this.retained.clear();
    if (this.mirror) this.mirror.publish(DEVICE_ENDPOINTS.presence, 'online', { retain: true });
    else this.open(false);
    for (const { endpoint, payload, at } of this.early.splice(0))
      if (performance.now() - at < EARLY_MS) this.pass(endpoint, payload);
  }

  /** After a goodbye, only a birth message brings back a board that sends one: anybody may publish under its prefix. */
  private noteLife(): void {
    if (!(this.isGone && this.topics.birth)) this.resume();
    this.wasAsked = false;
    this.silence?.refresh();
  }

  private restore(endpoint: string, payload: Buffer): void {
    if (!isLasting(endpoint)) return;
    if (this.mirror) return this.mirror.restore(endpoint, payload);
    this.links.mirrors.recall(this.name, endpoint, payload);
    if (this.retained.size < MOST_RETAINED) this.retained.set(endpoint, Buffer.from(payload));
  }

  private pass(endpoint: string, payload: Buffer): void {
    // Somebody clears a retained message. Only a text's state may really be empty.
    if (payload.length > 0) this.noteLife();
    else if (!this.mirror || !isStateEndpoint(endpoint)) return;
    if (!this.mirror) {
      if (this.early.push({ endpoint, payload, at: performance.now() }) > MOST_EARLY) this.early.shift();
      return;
    }
    this.mirror.publish(endpoint, payload, { retain: isLasting(endpoint) });
    if (!this.starting) return;
    this.starting.reported.add(entityOfEndpoint(endpoint));
    for (const waiting of this.starting.commands.splice(0)) this.command(...waiting);
  }

  /** An entity reports its state once it has subscribed. */
  private command(endpoint: string, payload: Buffer): void {
    if (this.starting && !this.starting.reported.has(entityOfEndpoint(endpoint)))
      this.starting.commands.push([endpoint, payload]);
    else this.send(topicForEndpoint(this.topics, endpoint), payload);
  }

  private release(): void {
    const { commands = [] } = this.starting ?? {};
    this.starting = undefined;
    for (const waiting of commands) this.command(...waiting);
  }

  private ask(): void {
    this.send(topicOf(PING_TOPIC, this.topics.hostname), Buffer.alloc(0));
  }

  private onSilence(): void {
    if (this.wasAsked) return void this.end();
    this.wasAsked = true;
    this.silence?.refresh();
    this.ask();
  }
}
