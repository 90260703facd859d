import { join } from 'node:path';
import { readingOf } from '@shared/alerts/reading';
import { RebootDetector } from '@shared/alerts/reboots';
import type { Services } from '../../feature';
import { SegmentLog, type Retention } from '../../segments/segment-log';
import type { DeviceMessage, DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import { traitsOf } from './device-traits';

interface Reboot {
  /** When it was noticed. */
  at: number;
  uid: string;
  simulated: boolean;
  reason?: string;
}

const RETENTION: Retention = { maxAgeMs: 365 * 24 * 3600_000, maxBytes: 20 * 1024 * 1024 };

/** Each reboot, told as the rule on reboots tells it, whether or not there is such a rule. */
export class PastReboots {
  /** By uid, for real boards and for simulations. */
  private readonly detectors = [new Map<string, RebootDetector>(), new Map<string, RebootDetector>()] as const;

  private constructor(
    private readonly parts: { services: Services; devices: DevicesFeature; jobs: Jobs },
    private readonly log: SegmentLog<Reboot>,
  ) {}

  static async open(parts: PastReboots['parts']): Promise<PastReboots> {
    const { paths, clock } = parts.services;
    const log = await SegmentLog.open<Reboot>(join(paths.data, 'telemetry', 'reboots'), {
      timeOf: ({ at }) => at,
      keyOf: ({ uid }) => uid,
      countedTime: () => clock.counted(),
      // One board in a boot loop must not push out the others' reboots.
      isShared: true,
    });
    return new PastReboots(parts, log);
  }

  hear({ device, endpoint, type, ts, payload, simulated, fromUser }: DeviceMessage): void {
    if (fromUser || type === 'log') return;
    const uid = this.parts.devices.devices.get(device)?.uid;
    if (!uid || !this.detectorOf(uid, simulated).hear(ts, endpoint, payload)) return;
    const reason = readingOf(payload, 'resetReason')?.text?.slice(0, 100);
    this.log
      .add({ at: ts, uid, simulated, reason })
      .catch((err: unknown) => this.parts.services.log.warn({ err }, 'Could not keep a reboot'));
  }

  /** The next one starts afresh, which is no reboot. */
  endSimulation(uid: string): void {
    this.detectors[1].delete(uid);
  }

  retime(move: (time: number) => number): void {
    for (const side of this.detectors) for (const detector of side.values()) detector.retime(move);
  }

  /** Newest first. */
  async find(range: { uid: string; simulated: boolean; from: number; to: number }, limit: number): Promise<Reboot[]> {
    await this.log.flush();
    const found: Reboot[] = [];
    for await (const rows of this.log.rows({ key: range.uid, from: range.from, to: range.to, newestFirst: true }))
      if (found.push(...rows.filter(({ simulated }) => simulated === range.simulated)) >= limit) break;
    return found.slice(0, limit);
  }

  prune(): void {
    const { clock, log } = this.parts.services;
    this.log
      .prune(RETENTION, Math.min(clock.now(), clock.counted()))
      .catch((err: unknown) => log.error({ err }, 'Could not remove old reboots'));
  }

  close(): Promise<void> {
    return this.log.close();
  }

  private detectorOf(uid: string, simulated: boolean): RebootDetector {
    const side = this.detectors[simulated ? 1 : 0];
    const known = side.get(uid);
    if (known) return known;
    const { devices, names, forAlerts } = this.parts.devices;
    const current = () => devices.require(names.nameOf(uid));
    const detector = new RebootDetector({
      uptimeUnitAt: traitsOf(this.parts, current, simulated).uptimeUnitAt,
      sleeps: () => forAlerts.factsOf(current(), { name: current().name, simulated }, 0).sleeps,
    });
    side.set(uid, detector);
    return detector;
  }
}
