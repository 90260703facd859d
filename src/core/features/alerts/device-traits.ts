import type { ReplayedDevice } from '@shared/alerts/replay';
import type { Subsystem } from '@shared/definitions/subsystem';
import type { Watched } from '@shared/entities/alert-rule';
import type { Device } from '@shared/entities/device';
import { meetsFilter } from '@shared/devices/device-filter';
import { uptimeUnitOf } from '@shared/devices/health';
import { getOrInsert } from '@shared/maps';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';

/** A board restarts, and finds its network, after the job that wrote to it has ended. */
const AFTER_UPDATE_MS = 30_000;

export const covers = (rule: Watched, device: Device) =>
  (!rule.devices?.length || rule.devices.includes(device.name)) && meetsFilter(device, rule);

const uptimes = new WeakMap<Subsystem[], Map<string, number | undefined>>();

const uptimesOf = (subsystems: Subsystem[]) =>
  getOrInsert(uptimes, subsystems, () => {
    const monitors = subsystems.flatMap((subsystem) => subsystem.monitors);
    return new Map(monitors.map((monitor) => [monitor.endpoint, uptimeUnitOf(monitor)]));
  });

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
    uptimeUnitAt: (endpoint) => uptimesOf(forAlerts.layoutOf(current()).subsystems).get(endpoint),
    isUpdating: (at) =>
      jobs
        .all()
        .some(
          (job) =>
            job.device === current().name &&
            Boolean(job.simulated) === simulated &&
            (job.kind === 'update' || job.kind === 'flash') &&
            at >= Date.parse(job.created) &&
            (!job.ended || at <= Date.parse(job.ended) + AFTER_UPDATE_MS),
        ),
  };
}
