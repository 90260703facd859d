import type { z } from 'zod';
import type { replaySchema, ReplayResult } from '@shared/alerts/alert-api';
import { Replay } from '@shared/alerts/replay';
import { badRequest } from '@shared/api/errors';
import type { Watched } from '@shared/entities/alert-rule';
import type { Device } from '@shared/entities/device';
import type { HistoryPoint } from '@shared/telemetry/telemetry';
import { addressOf } from '@shared/links/mqtt-topics';
import { pacer } from '../../pacer';
import { covers, traitsOf } from './device-traits';
import type { AlertParts } from './parts';

/** No further device is begun past this many rows, so that the form has its answer within seconds. */
const MOST_ROWS = 500_000;
const MOST_SPANS = 500;
const POINTS = 400;

/** Adds a reading to a chart whose stretches keep their extremes. They start at the first reading, as on a device's page. */
function draw(points: (HistoryPoint & { count: number })[], at: number, value: number, to: number): void {
  const last = points.at(-1);
  if (!last || at - last.at >= (to - points[0]!.at) / POINTS)
    return void points.push({ at, mean: value, min: value, max: value, count: 1 });
  last.mean += (value - last.mean) / ++last.count;
  [last.min, last.max] = [Math.min(last.min, value), Math.max(last.max, value)];
}

async function replayDevice(
  parts: AlertParts,
  rule: Watched,
  device: Device,
  from: number,
  to: number,
  signal: AbortSignal,
) {
  const { devices, telemetry, listening } = parts;
  const { name, uid, batteryRange } = device;
  const { simulated } = devices.stateOf(name);
  const { sleeps, keepAliveMs, minimumBattery } = devices.forAlerts.factsOf(
    device,
    { name, simulated },
    parts.minimumBattery(),
  );
  const traits = {
    ...traitsOf(parts, () => device, simulated),
    facts: { sleeps, keepAliveMs, minimumBattery },
    batteryRange,
  };
  const replay = new Replay(rule, traits, from, listening.gaps);
  const points: Parameters<typeof draw>[0] = [];
  const pause = pacer();
  let read = 0;
  for await (const rows of telemetry.logs.allData.rows({ key: uid, from, to, byTime: true })) {
    signal.throwIfAborted();
    read += rows.length;
    for (const { ts, data, raw, encoding, fromUser, simulated: isSimulated = false } of rows) {
      if (fromUser || isSimulated !== simulated) continue;
      const value = replay.hear(ts, addressOf(data.topic).endpoint, { value: data.value, raw, encoding });
      if (value !== undefined) draw(points, ts, value, to);
    }
    await pause();
  }
  replay.advance(to);
  return { device: name, simulated, read, spans: replay.spans, points };
}

/** Each device is replayed as its page shows it: the simulation while one runs, else the real board. */
export async function replayHistory(
  parts: AlertParts,
  request: z.output<typeof replaySchema>,
  signal: AbortSignal,
): Promise<ReplayResult> {
  const { rule, from, device: wanted } = request;
  const to = Math.min(request.to ?? Infinity, Date.now());
  if (from >= to) throw badRequest('The range must start before it ends, and before now');
  const covered = parts.devices.devices
    .all()
    .filter((device) => covers(rule, device))
    .sort((a, b) => Number(b.name === wanted) - Number(a.name === wanted));
  const result: ReplayResult = { from, to, covered: covered.length, replayed: 0, devices: [] };
  let [rows, most] = [0, -1];
  for (const each of covered) {
    if (rows >= MOST_ROWS) break;
    if (!parts.devices.devices.get(each.name)) continue;
    const { device, simulated, read, spans, points } = await replayDevice(parts, rule, each, from, to, signal);
    rows += read;
    result.replayed++;
    if (points.length + spans.length === 0) continue;
    result.devices.push({ device, simulated, count: spans.length });
    if (spans.length <= most) continue;
    most = device === wanted ? Infinity : spans.length;
    result.chart = {
      device,
      spans: spans.slice(-MOST_SPANS),
      points: points.map(({ count: _count, ...point }) => point),
    };
  }
  result.devices.sort((a, b) => b.count - a.count);
  return result;
}
