import type { Watched } from '../entities/alert-rule';
import { batteryOf, isUsualVoltage, readKeepAlive } from '../devices/keep-alive';
import type { KeptPayload } from '../links/payload';
import { DEVICE_ENDPOINTS } from '../links/device-event';
import type { Span } from './alert-api';
import { isNan, isSame, readingOf, readingOfText } from './reading';
import { RuleSet } from './rule-set';
import { Watch, type DeviceFacts, type WatchHost } from './watch';

/** A time in which Wirebench was not listening. */
export type Gap = [from: number, to: number];

/** After a crash, a gap is taken to have begun up to this much too early. */
export const GAP_PRECISION_MS = 60_000;

/** History does not hold how a device was set up at the time, so it is taken to have been as it is now. */
export interface ReplayedDevice extends Pick<WatchHost, 'reportsAt' | 'uptimeUnitAt' | 'isUpdating'> {
  facts: Pick<DeviceFacts, 'sleeps' | 'keepAliveMs' | 'minimumBattery'>;
  batteryRange?: Parameters<typeof batteryOf>[1];
}

/** Runs one rule over one device's stored messages, with the evaluator that the live fleet has. */
export class Replay {
  readonly spans: Span[] = [];
  private readonly watch: Watch;
  private readonly facts: DeviceFacts;
  private readonly gaps: Gap[];
  private usualVolts?: number;
  private enteredGap?: number;

  constructor(
    private readonly rule: Watched,
    private readonly device: ReplayedDevice,
    from: number,
    gaps: readonly Gap[],
  ) {
    this.facts = { ...device.facts, connected: false };
    this.gaps = gaps.filter(([, end]) => end > from);
    const host: WatchHost = {
      ...device,
      sleeps: () => device.facts.sleeps,
      raise: (_rule, { since }) => void this.spans.push({ since }),
      clear: (_name, at) => void (this.spans.at(-1)!.until = at),
    };
    this.watch = new Watch(new RuleSet([{ ...rule, name: 'replayed' }]), host, from);
  }

  /** Takes the messages oldest first, and gives what a chart should draw for each, if anything. */
  hear(at: number, endpoint: string, payload: KeptPayload): number | undefined {
    this.advance(at);
    const { facts } = this;
    const isPresence = endpoint === DEVICE_ENDPOINTS.presence;
    const isKeepAlive = endpoint === DEVICE_ENDPOINTS.keepalive;
    const isLeaving = isPresence && payload.value === 'offline';
    // A reading may still follow a goodbye. History has no end of a connection but that, and a sleeper may say none.
    if (isPresence || facts.lastSeen === undefined) facts.connected = !isLeaving && !facts.sleeps;
    if (!isLeaving) facts.lastSeen = at;
    if (isKeepAlive) this.noteKeepAlive(at, payload);
    this.watch.hear(at, endpoint, payload);
    this.watch.observe(at, facts);

    const { condition, field, equals = '' } = this.rule;
    if (condition === 'offline' || condition === 'rebooting') return isPresence ? Number(!isLeaving) : undefined;
    if (condition === 'missed-keepalive') return isKeepAlive ? 1 : undefined;
    if (condition === 'low-battery') return isKeepAlive ? facts.batteryPercent : undefined;
    const reading = endpoint === this.rule.endpoint ? readingOf(payload, field) : undefined;
    if (!reading || reading.number !== undefined || isNan(reading) || condition === 'limit') return reading?.number;
    return condition === 'equal' ? Number(isSame(reading, readingOfText(equals))) : 1;
  }

  advance(to: number): void {
    for (; this.gaps[0] && this.gaps[0][0] < to; this.gaps.shift()) {
      const [from, end] = this.gaps[0];
      const isInside = to < end;
      // A message inside a gap came just before a crash, or in a kit from a computer that was listening.
      if (!isInside || (this.enteredGap !== end && to - from > GAP_PRECISION_MS)) {
        this.observe(from);
        this.watch.resume(Math.min(end, to));
        this.observe(Math.min(end, to));
      }
      if (!isInside) continue;
      [this.gaps[0], this.enteredGap] = [[to, end], end];
      break;
    }
    this.observe(to);
  }

  /** As in the live fleet, a device is watched once it has been seen. */
  private observe(at: number): void {
    if (this.facts.lastSeen !== undefined) this.watch.observe(at, this.facts);
  }

  private noteKeepAlive(at: number, { value }: KeptPayload): void {
    const { volts, percent, interval } = readKeepAlive(value);
    const { facts, device } = this;
    if (isUsualVoltage(volts)) this.usualVolts = volts;
    const battery = batteryOf({ volts, percent, usualVolts: this.usualVolts }, device.batteryRange);
    facts.lastKeepAlive = at;
    facts.keepAliveMs = interval ? interval * 1000 : device.facts.keepAliveMs;
    if (battery) facts.batteryPercent = battery.percent;
  }
}
