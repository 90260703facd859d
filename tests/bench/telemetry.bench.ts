import { execFileSync } from 'node:child_process';
import { batchNames } from '@shared/entities/device';
import { signIn, startTestCore } from '../support/core';
import { serve } from '../support/serve';
import { uidOf } from '../support/mqtt';
import { inTurns, median } from './figures';

const DEVICES = { deviceDefinition: 'demo', prefix: 'bin', count: 1000, start: 1 };
const DAY_MS = 24 * 3600_000;
/** Each device sends the default 16 keep-alives a day, so a million rows are two months. */
const ROW_GAP_MS = DAY_MS / 16 / DEVICES.count;
const STARTS = 5;

const residentMegabytes = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function folderWith(rows, now) {
  const core = await startTestCore();
  await core.api.post('fleet/devices', DEVICES);
  const names = batchNames(DEVICES);
  const { allData, lectures } = core.features.telemetry.logs;
  for (let row = 0; row < rows; row++) {
    const [ts, name] = [now - (rows - row) * ROW_GAP_MS, names[row % names.length]];
    const binId = uidOf(core, name);
    const data = { voltage: [12.6], contributions: row, fw_version: 'bench' };
    const stored = [
      lectures.append({ ts, binId, data }),
      allData.append({ ts, binId, data: { topic: `${name}/keepalive`, value: data } }),
    ];
    if (row % 1000 === 999) await Promise.all(stored);
  }
  await core.features.telemetry.logs.allData.flush();
  await core.features.telemetry.rollups.fold();
  await core.close();
  return core.dataFolder;
}

async function oneStart(dataFolder, now) {
  const began = performance.now();
  const server = await serve(dataFolder);
  const startUp = performance.now() - began;
  try {
    const api = await signIn(server.url);
    const times = [];
    for (const name of batchNames({ ...DEVICES, count: 100 })) {
      const start = performance.now();
      const { data } = await api.get(`/api/v1/allData?search=binId:${name}&from=${now - DAY_MS}&itemsPerPage=1000`);
      times.push(performance.now() - start);
      if (data.items.length !== 16) throw new Error(`${name} has ${data.items.length} rows in its last day`);
    }
    return { startUp, query: median(times), memory: residentMegabytes(server.pid) };
  } finally {
    await server.stop();
  }
}

async function measureExport(report, dataFolder, format, expectedLines) {
  const server = await serve(dataFolder);
  try {
    const { token } = await signIn(server.url);
    const before = residentMegabytes(server.pid);
    let [peak, lines, chunks] = [before, 0, 0];
    const start = performance.now();
    const { body } = await fetch(`${server.url}/adminapi/v1/telemetry/raw?format=${format}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    for await (const chunk of body) {
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
      if (chunks++ % 50 === 0) peak = Math.max(peak, residentMegabytes(server.pid));
    }
    if (lines !== expectedLines) throw new Error(`The export has ${lines} lines`);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    report(`Memory added by exporting 1,000,000 rows as ${format}`, peak - before, {
      unit: 'MB',
      atMost: 100,
      detail: `${seconds} s`,
    });
  } finally {
    await server.stop();
  }
}

export async function measure(report) {
  const now = Date.now();
  const folders = [await folderWith(100_000, now), await folderWith(1_000_000, now), await folderWith(10_000_000, now)];
  const runs = await inTurns(
    STARTS,
    folders.map((folder) => () => oneStart(folder, now)),
  );
  for (const [figure, label, unit] of [
    ['startUp', 'Start-up time', 'ms'],
    ['memory', 'Resident memory', 'MB'],
    ['query', "One device's last day", 'ms'],
  ]) {
    const [small, large, huge] = runs.map((starts) => median(starts.map((start) => start[figure])));
    report(`${label}, 1,000,000 rows against 100,000`, large / small, {
      unit: 'x',
      atMost: 1.5,
      detail: `${large.toFixed(1)} and ${small.toFixed(1)} ${unit}`,
    });
    report(`${label}, 10,000,000 rows against 1,000,000`, huge / large, {
      unit: 'x',
      atMost: figure === 'query' ? undefined : 1.2,
      detail: `${huge.toFixed(1)} and ${large.toFixed(1)} ${unit}`,
    });
  }
  await measureExport(report, folders[1], 'csv', 1_000_001);
  await measureExport(report, folders[1], 'json', 1_000_002);
}
