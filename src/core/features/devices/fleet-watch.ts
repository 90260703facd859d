import type { Device, DeviceFields } from '@shared/entities/device';
import type { AlertKind, Presence } from '@shared/fleet/device-state';
import { hasMissedKeepAlive } from '@shared/fleet/presence';
import { notificationTopic } from '@shared/broker/topics';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { Fleet } from './fleet';
import type { Side } from './sessions';
import type { Observations } from './observations';
import { ALERT_ACTOR } from './past-alerts';

/** A device that wakes says several things at once, which make one notification. */
const GATHER_MS = 250;
/** A large fleet's news goes out one device at a time, so that it neither floods the bus nor holds up the API. */
const NEWS_GAP_MS = 20;
/** A level that hovers at the minimum raises one alert, not one with each keep-alive. */
const RECOVERY_PERCENT = 3;

/** Raises and clears alerts, and tells lists of changes that no write caused. */
export class FleetWatch {
  private readonly news = new Set<string>();
  private readonly presences = new Map<string, Presence>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly services: Services,
    private readonly devices: Collection<DeviceFields>,
    private readonly fleet: Fleet,
    private readonly observations: Observations,
    private readonly defaultMinimumBattery: () => number,
  ) {}

  onNews(name: string): void {
    this.news.add(name);
    this.timer ??= setTimeout(() => this.announce(), GATHER_MS);
  }

  /** Looks at every device, since a silence brings no message to react to. */
  review(): void {
    const now = this.services.clock.now();
    for (const device of this.devices.all()) {
      const { name } = device;
      const shown = this.observations.shown(name);
      for (const side of [false, true].map((simulated) => ({ name, simulated }))) {
        const observed = this.observations.peek(side);
        if (!observed) continue;
        const { presence, battery, alerts } = this.fleet.stateOf(device, side);
        if (side.simulated === shown.simulated) {
          if (presence !== (this.presences.get(name) ?? presence)) this.onNews(name);
          this.presences.set(name, presence);
        }
        if (observed.ended) for (const { kind } of alerts) this.clear(side, kind);
        else {
          this.reviewKeepAlive(device, side, now);
          this.reviewBattery(device, side, battery?.percent, now);
        }
      }
    }
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private reviewKeepAlive(device: Device, side: Side, now: number): void {
    const facts = this.fleet.presenceFactsOf(device, side);
    const raised = this.observations.peek(side)?.alerts['missed-keepalive'];
    if (raised && facts.lastKeepAlive! > raised.since) this.clear(side, 'missed-keepalive');
    else if (!raised && hasMissedKeepAlive(facts, now))
      this.raise(side, 'missed-keepalive', 'Missed its keep-alive', now);
  }

  private reviewBattery(device: Device, side: Side, percent: number | undefined, now: number): void {
    if (percent === undefined) return;
    const minimum = this.fleet.modeOf(device, side)?.minimum_battery_level ?? this.defaultMinimumBattery();
    if (this.observations.peek(side)?.alerts['low-battery']) {
      if (minimum === 0 || percent >= Math.min(100, minimum + RECOVERY_PERCENT)) this.clear(side, 'low-battery');
    } else if (percent < minimum) {
      this.raise(side, 'low-battery', `Battery fell to ${percent}%, below the minimum of ${minimum}%`, now);
    }
  }

  private raise(side: Side, kind: AlertKind, message: string, since: number): void {
    const { name: device, simulated } = side;
    const observed = this.observations.edit(side);
    observed.alerts[kind] = { message, since };
    const alert = { device, kind, message, since, simulated };
    this.services.events.record(`alerts/${kind}/${device}`, ALERT_ACTOR, alert);
    this.notify(notificationTopic('alerts', 'create', `${device}.${kind}`), alert);
    this.onNews(device);
  }

  private clear(side: Side, kind: AlertKind): void {
    const { name: device, simulated } = side;
    const observed = this.observations.edit(side);
    delete observed.alerts[kind];
    const alert = { device, kind, simulated };
    this.services.events.record(`alerts/cleared/${device}`, ALERT_ACTOR, alert);
    this.notify(notificationTopic('alerts', 'delete', `${device}.${kind}`), alert);
    this.onNews(device);
  }

  private announce(): void {
    const [name = ''] = this.news;
    this.news.delete(name);
    this.timer = this.news.size > 0 ? setTimeout(() => this.announce(), NEWS_GAP_MS) : undefined;
    const device = this.devices.get(name);
    if (device) this.notify(notificationTopic('devices', 'update', name), this.devices.listed(device));
  }

  private notify(topic: string, item: object): void {
    void this.services.broker.bus.publish(topic, JSON.stringify(item));
  }
}
