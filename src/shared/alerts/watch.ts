import { MOST_REBOOTS } from '../entities/alert-rule';
import type { KeptPayload } from '../links/payload';
import { givenUpAt, keepAliveMissedAt, type PresenceFacts } from '../devices/presence';
import { isNan, isSame, readingOf, readingOfText, textOf, type Reading } from './reading';
import { RebootDetector } from './reboots';
import { meetsNone, meetsRule, subjectOf, type Rule, type RuleSet, type Source } from './rule-set';

export interface Firing {
  since: number;
  /** The reading or the battery level that raised it. */
  text?: string;
  /** The battery's minimum at that time. */
  minimum?: number;
}

/** What no single message tells. */
export interface DeviceFacts extends Omit<PresenceFacts, 'listeningSince'> {
  batteryPercent?: number;
  minimumBattery: number;
}

/** What a watch asks of its device, and whom it tells. */
export interface WatchHost {
  sleeps(): boolean;
  /** It has a monitor there, so its silence means something before it has ever spoken. */
  reportsAt(endpoint: string): boolean;
  /** The seconds in one unit of the reading there, if that is its uptime. */
  uptimeUnitAt(endpoint: string): number | undefined;
  /** Wirebench is giving it new firmware. */
  isUpdating(at: number): boolean;
  raise(rule: Rule, firing: Firing): void;
  clear(name: string, at: number): void;
}

interface Heard {
  /** Absent until there has been one. */
  reading?: Reading;
  /** The last that was not `nan`, and when that changed. */
  value?: Reading;
  changedAt: number;
  heardAt: number;
  /** One of its rules may be firing or holding, so even a harmless reading is news. */
  wasMet: boolean;
}

const unheard = (at: number): Heard => ({
  reading: undefined,
  value: undefined,
  changedAt: at,
  heardAt: at,
  wasMet: true,
});

/** How long devices get to find a broker that was away. */
const RECONNECT_MS = 60_000;
const UPDATE_RECHECK_MS = 1000;

const isAbsence = ({ condition }: Rule) =>
  condition === 'silent' || condition === 'offline' || condition === 'missed-keepalive';

/**
 * Evaluates the rules of one device, for the live fleet and for a replay alike. It has no clock: each call says what time
 * it is, and an alert is dated when it fell due, so the outcome does not depend on how often it is asked.
 */
export class Watch {
  /** Nothing falls due before this. */
  nextDue = Infinity;
  private readonly heard = new Map<string, Heard>();
  /** Since when each rule that is not yet firing has held, or from when it will unless there is news. */
  private readonly holding = new Map<string, number>();
  /** From when a rule's wait has begun anew, because it ended during our own update. */
  private readonly excused = new Map<string, number>();
  private reboots: number[] = [];
  private detector: RebootDetector;
  private keepAliveMs = 0;
  private now: number;

  constructor(
    private rules: RuleSet,
    private readonly host: WatchHost,
    private listeningSince: number,
    private readonly firing = new Map<string, Firing>(),
  ) {
    this.detector = new RebootDetector(host);
    this.now = listeningSince;
    this.nextDue = listeningSince;
  }

  /** A fresh message that the device itself has sent. */
  hear(at: number, endpoint: string, payload: KeptPayload): void {
    this.advance(at);
    for (const source of this.rules.byEndpoint.get(endpoint) ?? []) {
      const reading = readingOf(payload, source.field);
      if (reading) this.read(source, reading);
    }
    if (this.rules.onReboots.length > 0 && this.detector.hear(at, endpoint, payload) && !this.host.isUpdating(at))
      this.countReboot();
    this.advance(at);
  }

  /** How the device stands now. The rules on that fire only here, where the facts are known to be fresh. */
  observe(at: number, facts: DeviceFacts): void {
    this.advance(at);
    this.keepAliveMs = facts.keepAliveMs;
    for (const { key, endpoint } of this.rules.awaited) {
      if (this.heard.has(key) || !this.host.reportsAt(endpoint)) continue;
      this.heard.set(key, unheard(this.now));
      this.nextDue = this.now;
    }
    for (const rule of this.rules.onState) {
      const firing = this.firing.get(rule.name);
      const minimum = Number.isNaN(rule.below) ? facts.minimumBattery : rule.below;
      if (firing) {
        if (this.hasRecovered(rule, firing, facts, minimum)) this.clear(rule.name, this.now);
        continue;
      }
      const from = this.holdsFrom(rule, facts, minimum);
      if (from === undefined) this.holding.delete(rule.name);
      else this.holding.set(rule.name, from);
      const since = this.dueBy(rule, this.now);
      if (since > this.now) continue;
      const battery = rule.condition === 'low-battery' && { text: String(facts.batteryPercent), minimum };
      this.raise(rule, { since, ...battery });
    }
  }

  /** Time has passed. */
  advance(to: number): void {
    const from = this.now;
    if (to > from) this.now = to;
    if (this.now < this.nextDue) return;
    this.nextDue = Infinity;
    for (const rule of this.rules.byName.values()) {
      if (!rule.source && rule.condition !== 'rebooting') continue;
      const due = Math.max(from, this.dueBy(rule, this.now));
      const { value, reading } = this.heard.get(rule.source) ?? {};
      const cause = rule.condition === 'unchanged' ? value : reading;
      if (due > this.now) this.nextDue = Math.min(this.nextDue, due);
      else if (rule.condition === 'rebooting') this.clear(rule.name, due);
      else this.raise(rule, { since: due, text: cause && textOf(cause) });
    }
  }

  /** Nobody was listening until now. Anything may have been said, so alerts stay as they are and every wait starts anew. */
  resume(at: number): void {
    this.listeningSince = this.now = this.nextDue = at;
    this.holding.clear();
    this.reboots = [];
    this.detector = new RebootDetector(this.host);
    for (const key of this.heard.keys()) this.heard.set(key, unheard(at));
  }

  /** An edited rule keeps its alert and its wait, and is judged again by the last reading, unless it now watches something else. */
  follow(at: number, rules: RuleSet): void {
    this.now = Math.max(this.now, at);
    const before = this.rules;
    this.rules = rules;
    for (const [name, old] of before.byName) {
      const rule = rules.byName.get(name);
      if (rule && subjectOf(rule) === subjectOf(old)) continue;
      this.holding.delete(name);
      if (this.firing.has(name)) this.clear(name, this.now);
    }
    const sources = [...rules.byEndpoint.values()].flat();
    for (const [key, heard] of this.heard) {
      heard.wasMet = true;
      if (!sources.some((source) => source.key === key)) this.heard.delete(key);
    }
    for (const { key, rules: onSource } of sources) {
      const { reading } = this.heard.get(key) ?? {};
      for (const rule of onSource)
        if (reading && before.byName.has(rule.name) && ['limit', 'equal'].includes(rule.condition))
          this.compare(rule, reading);
    }
    if (before.onReboots.length === 0) this.detector = new RebootDetector(this.host);
    this.nextDue = this.now;
    this.advance(at);
  }

  /** For a clock that has been set. */
  retime(move: (time: number) => number): void {
    for (const heard of this.heard.values())
      [heard.heardAt, heard.changedAt] = [move(heard.heardAt), move(heard.changedAt)];
    for (const times of [this.holding, this.excused]) for (const [name, from] of times) times.set(name, move(from));
    for (const [name, firing] of this.firing) this.firing.set(name, { ...firing, since: move(firing.since) });
    this.reboots = this.reboots.map(move);
    this.detector.retime(move);
    this.listeningSince = move(this.listeningSince);
    this.nextDue = this.now = move(this.now);
  }

  /** When a rule on the device's absence would fire, if the device seems to be gone already. */
  expectedAt(name: string): number {
    const rule = this.rules.byName.get(name);
    if (!rule || !isAbsence(rule)) return Infinity;
    // One that is only between two reports has most of its time left.
    const { condition, forMs } = rule;
    const left = condition === 'silent' ? forMs / 2 : forMs + this.keepAliveMs / (condition === 'offline' ? 1 : 4);
    const due = this.dueOf(rule);
    return due - this.now <= left ? due : Infinity;
  }

  private read(source: Source, reading: Reading): void {
    const { now } = this;
    const { key, rules } = source;
    let heard = this.heard.get(key);
    if (!heard) {
      this.heard.set(key, (heard = unheard(now)));
      this.nextDue = now;
    }
    const isValue = !isNan(reading);
    const isReport = isValue && reading.text !== '';
    if (isValue && !(heard.value && isSame(reading, heard.value))) heard.changedAt = now;
    if (isValue) heard.value = reading;
    if (isReport) heard.heardAt = now;
    heard.reading = reading;
    this.nextDue = Math.min(this.nextDue, now + source.soonestMs);
    if (!heard.wasMet && meetsNone(source, reading)) return;
    for (const rule of rules) {
      if (rule.condition === 'limit' || rule.condition === 'equal') {
        this.compare(rule, reading);
        continue;
      }
      const firing = this.firing.size > 0 && this.firing.get(rule.name);
      if (
        firing &&
        (rule.condition === 'silent' ? isReport : isValue && !isSame(reading, readingOfText(firing.text ?? '')))
      )
        this.clear(rule.name, now);
    }
    heard.wasMet = rules.some(({ name }) => this.firing.has(name) || this.holding.has(name));
  }

  private compare(rule: Rule, reading: Reading): void {
    const { name } = rule;
    const isFiring = this.firing.size > 0 && this.firing.has(name);
    const holds = meetsRule(rule, reading, isFiring);
    if (holds === false) {
      if (isFiring) this.clear(name, this.now);
      else if (this.holding.size > 0) this.holding.delete(name);
    } else if (holds && !isFiring) {
      if (!this.holding.has(name)) this.holding.set(name, this.now);
      this.nextDue = Math.min(this.nextDue, this.holding.get(name)! + rule.forMs);
    }
  }

  private countReboot(): void {
    this.reboots = [...this.reboots, this.now].slice(-MOST_REBOOTS);
    for (const rule of this.rules.onReboots) {
      const count = this.reboots.filter((at) => at > this.now - rule.forMs).length;
      if (count >= rule.times && !this.firing.has(rule.name)) this.raise(rule, { since: this.now });
    }
    this.nextDue = this.now;
  }

  private holdsFrom({ name, condition }: Rule, facts: DeviceFacts, minimum: number): number | undefined {
    const { listeningSince, now } = this;
    const { connected, sleeps, lastSeen, batteryPercent = NaN } = facts;
    if (condition === 'low-battery') return batteryPercent < minimum ? (this.holding.get(name) ?? now) : undefined;
    if (condition === 'missed-keepalive') return keepAliveMissedAt({ ...facts, listeningSince });
    if (connected || lastSeen === undefined) return undefined;
    const isBack = lastSeen >= listeningSince;
    const earliest = isBack ? lastSeen : listeningSince + RECONNECT_MS;
    if (sleeps) return Math.max(earliest, givenUpAt(Math.max(lastSeen, listeningSince), facts));
    const known = this.holding.get(name) ?? now;
    return Math.max(earliest, isBack ? Math.min(known, now) : known);
  }

  private hasRecovered(rule: Rule, { since }: Firing, facts: DeviceFacts, minimum: number): boolean {
    const { connected, sleeps, lastSeen = 0, lastKeepAlive = 0, batteryPercent = NaN } = facts;
    if (rule.condition === 'missed-keepalive') return lastKeepAlive >= since;
    if (rule.condition === 'offline') return connected || (sleeps && lastSeen >= since);
    return minimum === 0 || batteryPercent >= Math.min(100, minimum + rule.hysteresis);
  }

  /** When time alone raises the rule's alert, or clears one on reboots. */
  private dueOf(rule: Rule): number {
    const { name, condition, forMs } = rule;
    const isFiring = this.firing.has(name);
    if (condition === 'rebooting') return isFiring ? (this.reboots.at(-1) ?? this.listeningSince) + forMs : Infinity;
    if (isFiring) return Infinity;
    const heard = this.heard.get(rule.source);
    if (condition === 'unchanged') return heard?.value ? heard.changedAt + forMs : Infinity;
    // A wait goes on through a `nan`, but ends only on a reading that tells.
    if (heard?.reading && condition !== 'silent' && !meetsRule(rule, heard.reading, false)) return Infinity;
    const from = (condition === 'silent' ? heard?.heardAt : this.holding.get(name)) ?? Infinity;
    return Math.max(from, this.excused.get(name) ?? from) + forMs;
  }

  /** The same, where an absence that falls due by `now` during our own update is put off. */
  private dueBy(rule: Rule, now: number): number {
    let due = this.dueOf(rule);
    for (; due <= now && isAbsence(rule) && this.host.isUpdating(due); due = this.dueOf(rule))
      this.excused.set(rule.name, due + UPDATE_RECHECK_MS);
    return due;
  }

  private raise(rule: Rule, firing: Firing): void {
    const heard = this.heard.get(rule.source);
    if (heard) heard.wasMet = true;
    this.holding.delete(rule.name);
    this.firing.set(rule.name, firing);
    this.host.raise(rule, firing);
  }

  private clear(name: string, at: number): void {
    this.firing.delete(name);
    this.host.clear(name, at);
  }
}
