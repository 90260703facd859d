import type { SubsystemMonitor } from '@shared/definitions/subsystem';
import type { DataRow } from '@shared/entities/telemetry';
import { textOfPayload } from '@shared/links/payload';
import { MOST_CHANGES, type Changes } from '@shared/telemetry/telemetry';
import { addressOf } from '@shared/links/mqtt-topics';
import { isCharted } from '@shared/profile/readings';
import type { SegmentLog } from '../../segments/segment-log';
import type { DeviceRange } from './rollup-level';

const LONGEST_TEXT = 1000;

/** The history of what no chart can show, such as a lock or a mode: the latest changes of each, oldest first. */
export async function readChanges(
  log: SegmentLog<DataRow>,
  monitors: SubsystemMonitor[],
  { uid, from, to, simulated }: DeviceRange,
  signal: AbortSignal,
): Promise<Changes> {
  const listed = monitors.filter((monitor) => monitor.entityKind && !isCharted(monitor));
  const series = new Map(listed.map((monitor) => [monitor.endpoint, { monitor, changes: [] as Changes[string] }]));
  for await (const rows of series.size > 0 ? log.rows({ key: uid, from, to, byTime: true }) : []) {
    signal.throwIfAborted();
    for (const row of rows) {
      const found = (row.simulated ?? false) === simulated && series.get(addressOf(row.data.topic).endpoint);
      if (!found || (found.monitor.reading.kind === 'text' && found.monitor.reading.secret)) continue;
      const text = textOfPayload({ value: row.data.value, raw: row.raw }).slice(0, LONGEST_TEXT);
      // The same event twice is two events.
      if (text === found.changes.at(-1)?.text && !found.monitor.waitsForEvent) continue;
      if (found.changes.push({ at: row.ts, text }) > MOST_CHANGES) found.changes.shift();
    }
  }
  return Object.fromEntries(
    [...series].flatMap(([endpoint, { changes }]) => (changes.length > 0 ? [[endpoint, changes]] : [])),
  );
}
