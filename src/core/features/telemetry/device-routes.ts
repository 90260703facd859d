import type { LogLine } from '@shared/telemetry/telemetry';
import { omit } from '@shared/values';
import type { FeatureContext } from '../../feature';
import { pacer } from '../../pacer';
import type { DevicesFeature } from '../devices';
import { readHistory } from './history';
import { endpointsHiddenFrom } from './list-routes';
import type { TelemetryLogs } from './logs';
import { readChanges } from './changes';
import { DAY_MS } from './rollup-level';
import { Rollups } from './rollups';

/** Searching a longer line for secrets would hold up the core. */
const LONGEST_LOG_LINE = 65_536;

interface Parts {
  logs: TelemetryLogs;
  rollups: Rollups;
  devices: DevicesFeature;
  /** What is older has expired. */
  keptSince(): number;
}

/** One device's past: its charts, its changes and its log. */
export function addDeviceRoutes(context: FeatureContext, { logs, rollups, devices, keptSince }: Parts): void {
  context.route(
    'GET devices/:id/history',
    async ({ param, query: { to = Date.now(), from = to - DAY_MS, points, simulated }, user }) => {
      const { name: device, uid } = devices.devices.require(param('id'));
      simulated ??= devices.stateOf(device).simulated;
      // Rollups are removed a month at a time, but show nothing that has expired.
      from = Math.max(from, Math.min(keptSince(), logs.allData.stats().since ?? Infinity));
      const history = await readHistory(rollups, { uid: uid!, from, to, points, simulated });
      return omit(history, endpointsHiddenFrom(user, devices));
    },
  );
  context.route(
    'GET devices/:id/changes',
    ({ param, query: { to = Date.now(), from = to - DAY_MS, simulated }, signal }) => {
      const { name: device, uid } = devices.devices.require(param('id'));
      const monitors = devices.subsystemsOf(device).flatMap((subsystem) => subsystem.monitors);
      simulated ??= devices.stateOf(device).simulated;
      return readChanges(logs.allData, monitors, { uid: uid!, from, to, simulated }, signal);
    },
  );
  context.route('GET devices/:id/log', async ({ param, query }) => {
    const { name, uid: key } = devices.devices.require(param('id'));
    const [lines, pause] = [[] as LogLine[], pacer()];
    for await (const rows of logs.deviceLogs.rows({ key, asHappened: true, newestFirst: true, limit: query.lines })) {
      for (const row of rows) {
        // Here and not as they arrive, which must stay fast, and may be before the secret is stored.
        lines.push({ ...row, binId: name, text: context.services.redactor.text(row.text.slice(0, LONGEST_LOG_LINE)) });
        await pause();
      }
    }
    return lines.reverse();
  });
}
