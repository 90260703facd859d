import { join } from 'node:path';
import type { DataRow, Lecture } from '@shared/entities/telemetry';
import { textOfPayload } from '@shared/links/payload';
import type { LogLine } from '@shared/telemetry/telemetry';
import { topicOf } from '@shared/links/mqtt-topics';
import { TopicCache } from '../../broker/topic-cache';
import type { Clock } from '../../clock';
import { SegmentLog } from '../../segments/segment-log';
import type { DeviceMessage } from '../devices';

export interface TelemetryLogs {
  lectures: SegmentLog<Lecture>;
  allData: SegmentLog<DataRow>;
  deviceLogs: SegmentLog<LogLine>;
}

export async function openLogs(dataFolder: string, clock: Clock): Promise<TelemetryLogs> {
  const open = <Row extends { ts: number; binId: string }>(name: string, isShared = false) =>
    SegmentLog.open<Row>(join(dataFolder, 'telemetry', name), {
      timeOf: (row) => row.ts,
      keyOf: (row) => row.binId,
      countedTime: () => clock.counted(),
      isShared,
    });
  const [lectures, allData, deviceLogs] = await Promise.all([
    open<Lecture>('lectures'),
    open<DataRow>('alldata'),
    open<LogLine>('logs', true),
  ]);
  return { lectures, allData, deviceLogs };
}

/** What stands between the time and the value in a row's JSON, in two pieces that are each made once. */
const heads = new Map<string, { binId: string; text: string }>();
const tails = new TopicCache((endpoint) => `${JSON.stringify(endpoint).slice(1)},"value":`);

function headOf(binId: string, device: string): string {
  const known = heads.get(device);
  if (known?.binId === binId) return known.text;
  const text = `,${JSON.stringify({ binId, data: { topic: topicOf(device, '') } }).slice(1, -3)}`;
  heads.set(device, { binId, text });
  return text;
}

/** Resolves once the message is on disk. There `binId` is the device's uid, and whoever reads it puts the name in. */
export function storeMessage(logs: TelemetryLogs, binId: string, message: DeviceMessage): Promise<unknown> {
  const { device, endpoint, type, ts, payload } = message;
  const simulated = message.simulated || undefined;
  if (type === 'log') return logs.deviceLogs.add({ ts, binId, text: textOfPayload(payload), simulated });
  const { value, raw, encoding } = payload;
  if (Number.isFinite(value) && raw === undefined && !simulated && !message.fromUser && type === 'reading') {
    // Nearly every row is of this kind, and `JSON.stringify` would take a tenth of a message's time.
    return logs.allData.addJson(
      `{"ts":${ts}${headOf(binId, device)}${tails.get(endpoint)}${value as number}}}`,
      ts,
      binId,
    );
  }
  const marks = { raw, encoding, simulated, fromUser: message.fromUser || undefined };
  const stored = logs.allData.add({ ts, binId, data: { topic: topicOf(device, endpoint), value }, ...marks });
  if (type !== 'keepalive') return stored;
  return Promise.all([stored, logs.lectures.add({ ts, binId, data: value, ...marks })]);
}
