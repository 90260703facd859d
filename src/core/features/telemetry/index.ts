import { z } from 'zod';
import type { Lecture } from '@shared/entities/telemetry';
import type { FeatureContext } from '../../feature';
import { followRetention, keptSince } from '../../segments/retention';
import type { SegmentLog } from '../../segments/segment-log';
import type { DevicesFeature } from '../devices';
import { addDeviceRoutes } from './device-routes';
import { addExportRoutes } from './export-routes';
import { rowsMissingFrom, type TelemetryRow } from './missing-rows';
import { addListRoutes } from './list-routes';
import { openLogs, storeMessage, type TelemetryLogs } from './logs';
import { Rollups } from './rollups';

export type { TelemetryRow };
export type Telemetry = Awaited<ReturnType<typeof startTelemetry>>;
export type LogName = keyof TelemetryLogs;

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
  context.every(PRUNE_EVERY_MS, () => prune().then(() => rollups.foldIfDue()));

  addListRoutes(context, logs, devices);
  addExportRoutes(context, logs, devices);
  addDeviceRoutes(context, { logs, rollups, devices, keptSince: () => keptSince(retention, clock) });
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
