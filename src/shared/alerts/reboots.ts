import type { KeptPayload } from '../links/payload';
import { DEVICE_ENDPOINTS } from '../links/device-event';
import { readingOf } from './reading';

/** A birth and an uptime that come this close, in either order, are of one connection. */
const TOGETHER_MS = 2000;

/** Tells a reboot from a reconnection and from a wake, as far as a device's messages allow. */
export class RebootDetector {
  private last?: { endpoint: string; uptime: number; at: number };
  private hasHadPresence = false;
  /** It has connected, and has yet to say how long it has been up. */
  private isUnexplained = false;

  constructor(private readonly device: { sleeps(): boolean; uptimeUnitAt(endpoint: string): number | undefined }) {}

  /** Whether this message shows a reboot that has not been counted. */
  hear(at: number, endpoint: string, payload: KeptPayload): boolean {
    if (endpoint === DEVICE_ENDPOINTS.presence) return this.hearPresence(at, payload.value === 'online');
    const isHealth = endpoint === DEVICE_ENDPOINTS.health;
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
    const startedAfter = at - uptime * 1000 - last.at;
    const hasStartedAnew = isUnexplained ? startedAfter > 0 : isHealth && startedAfter > TOGETHER_MS;
    if (uptime >= last.uptime && !hasStartedAnew) return false;
    const reason = isHealth ? readingOf(payload, 'resetReason')?.text : undefined;
    return reason && reason !== 'unknown' ? !/sleep/i.test(reason) : !this.device.sleeps();
  }

  retime(move: (time: number) => number): void {
    if (this.last) this.last.at = move(this.last.at);
  }

  /** Without an uptime to go by, a birth counts. The first does not: all devices connect when the broker starts. */
  private hearPresence(at: number, isBirth: boolean): boolean {
    const counts = isBirth && (this.last ? this.isUnexplained : this.hasHadPresence);
    this.hasHadPresence = true;
    this.isUnexplained ||= isBirth && !(this.last && at - this.last.at < TOGETHER_MS);
    return counts && !this.device.sleeps();
  }
}
