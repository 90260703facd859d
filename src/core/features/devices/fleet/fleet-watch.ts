import type { DeviceFields } from '@shared/entities/device';
import type { Presence } from '@shared/devices/device-state';
import { presenceOf } from '@shared/devices/presence';
import { notify } from '../../../events/notify';
import type { Services } from '../../../feature';
import type { Collection } from '../../../store/collection';
import type { Fleet } from './fleet';
import type { Observations } from './observations';

/** A device that wakes says several things at once, which make one notification. */
const GATHER_MS = 250;
/** A large fleet's news goes out one device at a time, so that it neither floods the bus nor holds up the API. */
const NEWS_GAP_MS = 20;

/** Tells lists of changes that no write caused. */
export class FleetWatch {
  private readonly news = new Set<string>();
  private readonly presences = new Map<string, Presence>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly services: Services,
    private readonly devices: Collection<DeviceFields>,
    private readonly fleet: Fleet,
    private readonly observations: Observations,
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
      if (!this.observations.peek(shown)) continue;
      const presence = presenceOf(this.fleet.presenceFactsOf(device, shown), now);
      if (presence !== (this.presences.get(name) ?? presence)) this.onNews(name);
      this.presences.set(name, presence);
    }
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private announce(): void {
    const [name = ''] = this.news;
    this.news.delete(name);
    this.timer = this.news.size > 0 ? setTimeout(() => this.announce(), NEWS_GAP_MS) : undefined;
    const device = this.devices.get(name);
    if (device) notify(this.services, 'devices', 'update', name, JSON.stringify(this.devices.listed(device)));
  }
}
