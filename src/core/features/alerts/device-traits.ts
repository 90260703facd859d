import type { ReplayedDevice } from '@shared/alerts/replay';
import type { Subsystem } from '@shared/devices/subsystem';
import type { Watched } from '@shared/entities/alert-rule';
import type { Device } from '@shared/entities/device';
import { meetsFilter } from '@shared/fleet/device-filter';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';

/** A board restarts, and finds its network, after the job that wrote to it has ended. */
const AFTER_UPDATE_MS = 30_000;

export const covers = (rule: Watched, device: Device) =>
  (!rule.devices?.length || rule.devices.includes(device.name)) && meetsFilter(device, rule);

const SECONDS_IN = new Map(Object.entries({ s: 1, min: 60, h: 3600, d: 86_400 }));

/** What the evaluator asks about a device, answered alike for the live fleet and for a replay. */
export function traitsOf(
  { devices: { forAlerts }, jobs }: { devices: DevicesFeature; jobs: Jobs },
  current: () => Device,
  simulated: boolean,
): Omit<ReplayedDevice, 'facts'> {
  return {
    reportsAt(endpoint) {
      const { monitors, subsystems } = forAlerts.layoutOf(current());
      if (!monitors.has(endpoint)) return false;
      const observed = forAlerts.observedOf({ name: current().name, simulated });
      if (observed?.lastSeen === undefined) return false;
      const isSure = ({ monitors: own }: Subsystem) => own.some((each) => each.endpoint === endpoint && !each.optional);
      return endpoint in observed.values || subsystems.some(isSure);
    },
    uptimeUnitAt(endpoint) {
      if (!/up_*time/i.test(endpoint)) return undefined;
      const monitors = forAlerts.layoutOf(current()).subsystems.flatMap((each) => each.monitors);
      const reading = monitors.find((each) => each.endpoint === endpoint)?.reading;
      return reading?.kind === 'number' ? SECONDS_IN.get(reading.unit ?? '') : undefined;
    },
    isUpdating: (at) =>
      jobs
        .all()
        .some(
          (job) =>
            job.device === current().name &&
            (job.kind === 'update' || job.kind === 'flash') &&
            at >= Date.parse(job.created) &&
            (!job.ended || at <= Date.parse(job.ended) + AFTER_UPDATE_MS),
        ),
  };
}
