import type { RolloutFirmware } from '@shared/entities/rollout';
import { isBirth, isLeaving } from '@shared/links/device-event';
import { mismatchOf, type DevicesFeature, type FirmwareIdentity } from '../devices';

/** What one device says of itself during a rollout. Nobody else can say it for it. */
export class DeviceSight {
  reported: FirmwareIdentity = {};
  /** How often it has come or gone, or told its build as it does on each connection. */
  changes = 0;
  readonly stop: () => void;
  private readonly values = new Map<string, { seconds: number }>();
  private upSince?: number;

  constructor(
    private readonly devices: DevicesFeature,
    private readonly name: string,
    private readonly simulated: boolean,
  ) {
    this.stop = devices.link.listen(name, (event) => {
      const { type, endpoint, text, retained, from } = event;
      if (from === 'user' || (from !== undefined && (from === 'simulation') !== simulated)) return;
      if (!retained && (isBirth(event) || isLeaving(event) || type === 'build')) this.changes++;
      if (type === 'build') this.reported.buildId = text.slice(0, 100) || undefined;
      if (type === 'version') this.reported.version = text.slice(0, 100) || undefined;
      if (type === 'reading' && endpoint.includes('sleep_duration'))
        this.values.set(endpoint, { seconds: Number(text) });
    });
  }

  get isUp(): boolean {
    return this.devices.isConnected(this.name) && this.devices.stateOf(this.name).simulated === this.simulated;
  }

  runs(firmware: RolloutFirmware): boolean {
    return this.isUp && (firmware.version ?? firmware.buildId) !== undefined && !mismatchOf(firmware, this.reported);
  }

  /** Each report is another object. */
  sleepAt(endpoint: string): { seconds: number } | undefined {
    return this.values.get(endpoint);
  }

  /** As far as this was asked meanwhile. */
  hasBeenUpFor(seconds: number): boolean {
    this.upSince = this.isUp ? (this.upSince ?? performance.now()) : undefined;
    return performance.now() - (this.upSince ?? Infinity) > 1000 * seconds;
  }

  /** For just before it is sent firmware. Only what it says from then on tells which runs. */
  forget(): void {
    this.reported = {};
    this.upSince = undefined;
    this.values.clear();
  }
}
