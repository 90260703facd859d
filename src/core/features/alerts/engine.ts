import { RuleSet, subjectOf } from '@shared/alerts/rule-set';
import { Watch, type WatchHost } from '@shared/alerts/watch';
import { alertText, choiceFor, readingChoicesOf } from '@shared/alerts/wording';
import { watchesReading, type AlertRule, type AlertRuleFields } from '@shared/entities/alert-rule';
import type { Device } from '@shared/entities/device';
import { SECRET_MASK } from '@shared/entities/entity';
import { getOrInsert } from '@shared/maps';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { DeviceMessage, DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import { covers, traitsOf } from './device-traits';
import type { ListeningTimes } from './listening';
import { sideKey, type OpenAlerts } from './open-alerts';

/** A real board or its simulation, with the record that its rules were chosen by. */
interface Followed {
  device: Device;
  simulated: boolean;
  /** Its rules must be chosen again. */
  isStale?: boolean;
  rules: RuleSet;
  watch: Watch;
}

interface Parts {
  services: Services;
  devices: DevicesFeature;
  jobs: Jobs;
  rules: Collection<AlertRuleFields>;
  alerts: OpenAlerts;
  listening: ListeningTimes;
  minimumBattery(): number;
}

const RULE_CHANGED = 'its rule has changed, or no longer covers the device';

const sideOf = ({ device, simulated }: Followed) => ({ uid: device.uid!, simulated });

/** Keeps a `Watch` for each device that has been seen, and gives it the device's messages, its state and the time. */
export class AlertEngine {
  private readonly followed = new Map<string, Followed>();
  private readonly ruleSets = new Map<string, RuleSet>();
  private readonly changed = new Set<string>();
  private enabled: AlertRule[] = [];
  /** Those that any rule reads. Without it, every message counts. */
  private endpoints?: Set<string | undefined>;
  /** Why an alert that clears now does so, where that is not a recovery. */
  private reason?: string;
  private mustReview = false;

  constructor(private readonly parts: Parts) {}

  /** At the start, and after each change to the rules. */
  loadRules(): void {
    this.enabled = this.parts.rules.all().filter(({ enabled }) => enabled);
    const onReadings = this.enabled.filter(({ condition }) => watchesReading(condition));
    const countsReboots = this.enabled.some(({ condition }) => condition === 'rebooting');
    this.endpoints = countsReboots ? undefined : new Set(onReadings.map(({ endpoint }) => endpoint));
    this.ruleSets.clear();
    for (const each of this.followed.values()) each.isStale = true;
    this.mustReview = true;
  }

  hear({ device: name, endpoint, type, ts, payload, simulated, fromUser }: DeviceMessage): void {
    if (fromUser || type === 'log' || this.endpoints?.has(endpoint) === false) return;
    this.noteListening(ts);
    const device = this.parts.devices.devices.get(name);
    if (device) this.follow(device, simulated, ts)?.watch.hear(ts, endpoint, payload);
  }

  /** It is looked at with the next tick, ahead of the next review. */
  onSessionChange(name: string): void {
    this.changed.add(name);
  }

  /** A review looks at the state of every device, since a silence brings no message to react to. */
  tick(isReview: boolean): void {
    const all = isReview || this.mustReview;
    this.mustReview = false;
    const { services, devices, alerts } = this.parts;
    const now = services.clock.now();
    if (all)
      for (const { uid, simulated } of [...alerts.sides(), ...Array.from(this.followed.values(), sideOf)]) {
        if (!devices.names.isLive(uid)) this.end(uid, simulated, 'the device was deleted');
        else if (simulated && !devices.forAlerts.isSimulating(devices.names.nameOf(uid))) this.endSimulation(uid);
      }
    if (services.broker.isRunning) this.noteListening(now);
    else {
      // Rules are still followed, but no wait gets any further.
      this.parts.listening.stop(now);
      for (const { watch } of this.followed.values()) watch.resume(now);
    }
    const looked = all ? devices.devices.all() : [...this.changed].flatMap((name) => devices.devices.get(name) ?? []);
    this.changed.clear();
    for (const device of looked)
      for (const simulated of [false, true]) {
        const { watch } = this.follow(device, simulated, now) ?? {};
        watch?.observe(now, this.factsOf(device, simulated));
      }
    for (const { watch } of this.followed.values()) if (watch.nextDue <= now) watch.advance(now);
  }

  endSimulation(uid: string): void {
    this.end(uid, true, 'the simulation ended');
  }

  retime(move: (time: number) => number): void {
    for (const { watch } of this.followed.values()) watch.retime(move);
  }

  /** Whether another device of the site is gone too, and will raise one of these alerts by then. */
  expectsMore(site: string | undefined, simulated: boolean, kinds: string[], by: number): boolean {
    return [...this.followed.values()].some(
      (each) =>
        (each.device.site || undefined) === site &&
        each.simulated === simulated &&
        kinds.some((kind) => each.watch.expectedAt(kind) <= by),
    );
  }

  private factsOf(device: Device, simulated: boolean) {
    return this.parts.devices.forAlerts.factsOf(device, { name: device.name, simulated }, this.parts.minimumBattery());
  }

  private noteListening(now: number): void {
    if (this.parts.listening.confirm(now)) for (const { watch } of this.followed.values()) watch.resume(now);
  }

  private follow(device: Device, simulated: boolean, now: number): Followed | undefined {
    const key = sideKey(device.uid!, simulated);
    let followed = this.followed.get(key);
    if (followed && (followed.device !== device || followed.isStale))
      this.chooseRules(Object.assign(followed, { device }), now);
    if (followed) return followed;
    const observed = this.parts.devices.forAlerts.observedOf({ name: device.name, simulated });
    // After a crash, an alert may be on disk while what its device last said is not.
    if (observed ? observed.ended : this.parts.alerts.of(device.uid!, simulated).length === 0) return undefined;
    if (this.parts.devices.names.isMoving(device.uid!)) return undefined;
    this.followed.set(key, (followed = this.begin(device, simulated)));
    return followed;
  }

  private begin(device: Device, simulated: boolean): Followed {
    const { alerts, listening, devices } = this.parts;
    const uid = device.uid!;
    const rules = this.rulesFor(device);
    for (const { kind, subject } of alerts.of(uid, simulated)) {
      const rule = rules.byName.get(kind);
      if (!rule || subjectOf(rule) !== subject) alerts.clear(uid, simulated, kind, listening.since, RULE_CHANGED);
    }
    const host: WatchHost = {
      ...traitsOf(this.parts, () => followed.device, simulated),
      sleeps: () => this.factsOf(followed.device, simulated).sleeps,
      raise: (rule, { since, text, minimum }) => {
        const { subsystems, secrets } = devices.forAlerts.layoutOf(followed.device);
        const watched = rule.source ? this.parts.rules.get(rule.name) : undefined;
        const reading = choiceFor(readingChoicesOf(subsystems), watched ?? {});
        // Before the text is cut short, which could leave half a secret.
        const shown = text && (secrets.has(reading.endpoint) ? SECRET_MASK : this.parts.services.redactor.text(text));
        const message = alertText(rule, { since, text: shown, minimum }, reading);
        const about = { uid, simulated, kind: rule.name, subject: subjectOf(rule), endpoint: watched?.endpoint };
        alerts.raise({ ...about, since, message, text: rule.condition === 'unchanged' ? text : undefined });
      },
      clear: (name, at) => alerts.clear(uid, simulated, name, at, this.reason),
    };
    const firing = new Map(alerts.of(uid, simulated).map(({ kind, since, text }) => [kind, { since, text }]));
    const followed: Followed = { device, simulated, rules, watch: new Watch(rules, host, listening.since, firing) };
    return followed;
  }

  private chooseRules(followed: Followed, now: number): void {
    const { device, watch } = followed;
    // A rule learns a device's new name a moment after the device has it.
    followed.isStale = this.parts.devices.names.isMoving(device.uid!);
    const rules = followed.isStale ? followed.rules : this.rulesFor(device);
    if (rules === followed.rules) return;
    this.reason = RULE_CHANGED;
    watch.follow(now, (followed.rules = rules));
    this.reason = undefined;
  }

  private rulesFor(device: Device): RuleSet {
    const rules = this.enabled.filter((rule) => covers(rule, device));
    const key = rules.map(({ name }) => name).join('\n');
    return getOrInsert(this.ruleSets, key, () => new RuleSet(rules));
  }

  private end(uid: string, simulated: boolean, reason: string): void {
    const { alerts, services } = this.parts;
    const now = services.clock.now();
    this.followed.delete(sideKey(uid, simulated));
    for (const { kind } of alerts.of(uid, simulated)) alerts.clear(uid, simulated, kind, now, reason);
  }
}
