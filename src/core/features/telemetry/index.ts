import { z } from 'zod';
import { checkMemberQuery } from '@shared/accounts/admin-fields';
import type { Rights } from '@shared/accounts/permissions';
import type { Lecture } from '@shared/entities/telemetry';
import { EXPORT_KINDS, type LogLine } from '@shared/telemetry/telemetry';
import { filterSearch } from '@shared/devices/device-filter';
import type { FeatureContext } from '../../feature';
import { pacer } from '../../pacer';
import { followRetention, keptSince } from '../../segments/retention';
import type { SegmentLog } from '../../segments/segment-log';
import { omit } from '../../store/record-shape';
import type { DevicesFeature } from '../devices';
import { rowsMissingFrom, type TelemetryRow } from './missing-rows';
import { exportTelemetry, type ExportedDevices } from './exports';
import { readHistory } from './history';
import { addListRoutes, endpointsHiddenFrom } from './list-routes';
import { openLogs, storeMessage, type TelemetryLogs } from './logs';
import { readChanges } from './changes';
import { DAY_MS } from './rollup-level';
import { Rollups } from './rollups';

export type { TelemetryRow };
export type Telemetry = Awaited<ReturnType<typeof startTelemetry>>;
export type LogName = keyof TelemetryLogs;

/** Searching a longer line for secrets would hold up the core. */
const LONGEST_LOG_LINE = 65_536;
const PRUNE_EVERY_MS = 60_000;
/** More than the devices feature lets pass between two saves of its state. */
const UNSAVED_MS = 15_000;

const retentionSchema = z.object({
  keepDays: z.number().int().min(1).default(365).meta({ label: 'Days to keep history' }),
  keepMegabytes: z.number().int().min(10).default(2000).meta({
    label: 'Largest size, in MB',
    hint: 'For each of keep-alives, all data, device logs and rollups. Past it, the oldest go first; of the logs, those of the devices that have most',
  }),
});

/** After a crash, the last keep-alives are in the log but not yet in the devices' saved state. */
async function catchUp(
  { lectures }: TelemetryLogs,
  { devices, names, noteKeepAlive, lastKeepAliveOf }: DevicesFeature,
): Promise<void> {
  const newest = await lectures.read(lectures.lastId);
  if (!newest) return;
  for await (const rows of lectures.rows({ from: newest.ts - UNSAVED_MS, to: newest.ts })) {
    for (const { binId, ts, data, raw, simulated = false, fromUser } of rows) {
      const side = { name: names.nameOf(binId), simulated };
      const known = lastKeepAliveOf(side) ?? (simulated ? Infinity : Date.parse(devices.get(side.name)?.created ?? ''));
      if (ts >= known && ts <= Date.now()) noteKeepAlive(side, ts, { value: data, raw }, fromUser);
    }
  }
}

export async function startTelemetry(context: FeatureContext, { devices }: { devices: DevicesFeature }) {
  const { paths, clock, events, log, listening } = context.services;
  const logs = await openLogs(paths.data, clock);
  const allLogs = [logs.lectures, logs.allData, logs.deviceLogs];
  context.onDispose(() => Promise.all(allLogs.map((each) => each.close())));
  const rollups = new Rollups(logs.allData, context.services);
  context.onDispose(() => rollups.close());
  await catchUp(logs, devices);
  context.onDispose(
    devices.keepHistoryWith((message) => storeMessage(logs, devices.names.uidOf(message.device), message)),
  );

  const retention = context.settings('telemetry', 'Telemetry history', retentionSchema);
  const prune = followRetention(retention, [logs.lectures, rollups, logs.deviceLogs], clock, log);
  if (listening) {
    const pruning = setInterval(() => void prune().then(() => rollups.foldIfDue()), PRUNE_EVERY_MS);
    context.onDispose(() => clearInterval(pruning));
  }

  addListRoutes(context, logs, devices);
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
  context.route('GET telemetry', async () => ({
    ...retention.get(),
    clockAheadDays: clock.daysAhead(),
    logs: ['Keep-alives', 'All data', 'Device logs'].map((name, index) => ({ name, ...allLogs[index]!.stats() })),
    rollups: await rollups.stats(),
  }));
  context.route('POST telemetry/confirm-clock', async ({ actor }) => {
    await clock.confirm();
    events.record('telemetry/confirm-clock', actor);
    await prune();
  });
  context.route(
    'GET devices/:id/history',
    async ({ param, query: { to = Date.now(), from = to - DAY_MS, points, simulated }, user }) => {
      const { name: device, uid } = devices.devices.require(param('id'));
      simulated ??= devices.stateOf(device).simulated;
      // Rollups are removed a month at a time, but show nothing that has expired.
      from = Math.max(from, Math.min(keptSince(retention, clock), logs.allData.stats().since ?? Infinity));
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

  /** A keep-alive from another computer counts as the latest, unless that computer's clock ran ahead. */
  function noteKeepAlive({ binId, ts, data, raw, simulated, fromUser }: Lecture): void {
    const board = { name: devices.names.nameOf(binId), simulated: false };
    if (simulated || ts > Date.now() || ts <= (devices.lastKeepAliveOf(board) ?? 0)) return;
    devices.noteKeepAlive(board, ts, { value: data, raw }, fromUser);
  }

  return {
    logs,
    rollups,
    /** Adds those of another computer's rows, already under this one's uids, that are not here yet, and counts them. */
    async absorb(name: LogName, rows: AsyncIterable<TelemetryRow>, { dryRun = false } = {}): Promise<number> {
      const target = logs[name] as SegmentLog<TelemetryRow>;
      let count = 0;
      for await (const missing of rowsMissingFrom(target, rows)) {
        count += missing.length;
        if (dryRun) continue;
        await target.adopt(missing);
        if (name === 'lectures') (missing as Lecture[]).reverse().forEach(noteKeepAlive);
      }
      if (name === 'allData' && count > 0 && !dryRun && listening) void rollups.fold();
      return count;
    },
  };
}
