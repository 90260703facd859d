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

const uptimes = new WeakMap<Subsystem[], string | undefined>();

/** ESPHome's uptime sensor, by its unit and its usual name. */
function uptimeEndpointOf(subsystems: Subsystem[]): string | undefined {
  if (!uptimes.has(subsystems)) {
    const found = subsystems
      .flatMap(({ type, monitors }) => monitors.map((monitor) => ({ ...monitor, type })))
      .find(
        ({ type, endpoint, reading }) =>
          reading.kind === 'number' && reading.unit === 's' && /up_?time/i.test(type + endpoint),
      );
    uptimes.set(subsystems, found?.endpoint);
  }
  return uptimes.get(subsystems);
}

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
    isUptime: (endpoint) => endpoint === uptimeEndpointOf(forAlerts.layoutOf(current()).subsystems),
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
