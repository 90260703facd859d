import type { KeptPayload } from '../fleet/payload';
import { DEVICE_ENDPOINTS } from '../links/device-event';
import { readingOf } from './reading';

/** Generated firmware reports `{uptime, resetReason}` here. */
const HEALTH = 'health';

/** Tells a reboot from a reconnection and from a wake, as far as a device's messages allow. */
export class RebootDetector {
  private last?: { endpoint: string; uptime: number; at: number };
  private hasHadPresence = false;
  /** It has connected, and has yet to say how long it has been up. */
  private isUnexplained = false;

  constructor(private readonly device: { sleeps(): boolean; uptimeUnitAt(endpoint: string): number | undefined }) {}

  /** Whether this message shows a reboot that has not been counted. */
  hear(at: number, endpoint: string, payload: KeptPayload): boolean {
    if (endpoint === DEVICE_ENDPOINTS.presence) return this.hearPresence(payload.value === 'online');
    const isHealth = endpoint === HEALTH;
    // Two sources would count each reboot twice.
    if (!isHealth && this.last && this.last.endpoint !== endpoint) return false;
    const unit = isHealth ? 1 : this.device.uptimeUnitAt(endpoint);
    const count = unit && readingOf(payload, isHealth ? 'uptime' : undefined)?.number;
    if (count === undefined) return false;
    const uptime = count * unit!;
    const { last, isUnexplained } = this;
    [this.last, this.isUnexplained] = [{ endpoint, uptime, at }, false];
    if (!last || (last.endpoint !== endpoint && !isUnexplained)) return false;
    // In a boot loop the uptime is the same each time, but the start that it points to is after the last report.
    if (uptime >= last.uptime && !(isUnexplained && at - uptime * 1000 > last.at)) return false;
    const reason = isHealth ? readingOf(payload, 'resetReason')?.text : undefined;
    return reason && reason !== 'unknown' ? !/sleep/i.test(reason) : !this.device.sleeps();
  }

  retime(move: (time: number) => number): void {
    if (this.last) this.last.at = move(this.last.at);
  }

  /** Without an uptime to go by, a birth counts. The first does not: all devices connect when the broker starts. */
  private hearPresence(isBirth: boolean): boolean {
    const counts = isBirth && (this.last ? this.isUnexplained : this.hasHadPresence);
    this.hasHadPresence = true;
    this.isUnexplained ||= isBirth;
    return counts && !this.device.sleeps();
  }
}
