import { checkMemberQuery } from '@shared/accounts/admin-fields';
import type { Rights } from '@shared/accounts/permissions';
import { EXPORT_KINDS } from '@shared/telemetry/telemetry';
import { filterSearch } from '@shared/devices/device-filter';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import { exportTelemetry, type ExportedDevices } from './exports';
import { endpointsHiddenFrom } from './list-routes';
import type { TelemetryLogs } from './logs';

/** The downloads, for the devices that a query names and its user may see. */
export function addExportRoutes(context: FeatureContext, logs: TelemetryLogs, devices: DevicesFeature): void {
  const exported: Omit<ExportedDevices, 'hiddenEndpoints'> = {
    names: devices.names,
    machineOf: (name) => devices.devices.get(name)?.machineName || name,
    scopeOf(query) {
      const { device, deviceSearch } = query;
      const isNarrowed = Boolean(deviceSearch || filterSearch(query));
      if (!isNarrowed && !device) return {};
      const searched = deviceSearch ? devices.filtering.searching(deviceSearch) : undefined;
      const matches = devices.filtering.matching(query, searched).filter(({ name }) => !device || name === device);
      const found = isNarrowed ? new Set(matches.map(({ name }) => name)) : undefined;
      return { found, timeZone: devices.filtering.timeZoneOf(matches) };
    },
  };
  function exportedFor(user: Rights | undefined, { deviceSearch }: { deviceSearch?: string }): ExportedDevices {
    if (!user?.admin) checkMemberQuery(devices.devices.description.schema, { search: deviceSearch });
    return { ...exported, hiddenEndpoints: endpointsHiddenFrom(user, devices) };
  }
  for (const kind of EXPORT_KINDS) {
    context.route(`GET telemetry/${kind}`, ({ query, user }) =>
      exportTelemetry(logs, kind, query, exportedFor(user, query)),
    );
  }
  context.route('GET telemetry/time-zone', ({ query, user }) => ({
    timeZone: exportedFor(user, query).scopeOf(query).timeZone,
  }));
}
