import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startTestCore } from '../support/core';
import { scratchFolder } from '../support/scratch';

const WARM_UP = 50;
const RELOADS = 200;
const PAUSE_MS = 200;

const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];

/** Each version holds 8 MB, a timer and a subscription, so one that lingers shows. */
const apiSource = (version) => `import { bus, defineApi } from 'wirebench';
const ballast = new Array(1_000_000).fill(${version});
export default defineApi({
  routes: { 'GET /api/v1/version': () => ballast[0] },
  setup() { setInterval(() => ballast.length, 50); bus.subscribe('bench/#', () => ballast.length); },
});`;

/** The peer: Node's own watch mode, restarting a script that needs no compiling. */
async function nodeWatchTimes() {
  const script = join(scratchFolder(), 'watched.mjs');
  const save = (version) => writeFileSync(script, `console.log('version ${version}'); setInterval(() => {}, 1000);`);
  save(0);
  const child = spawn(process.execPath, ['--watch', script], { stdio: ['ignore', 'pipe', 'ignore'] });
  const times = [];
  let savedAt;
  for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(60_000) })) {
    if (!line.includes('version ')) continue;
    if (savedAt) times.push(performance.now() - savedAt);
    if (times.length === 15) break;
    await sleep(3 * PAUSE_MS);
    savedAt = performance.now();
    save(times.length + 1);
  }
  child.kill();
  await once(child, 'exit');
  return times;
}

export async function measure(report) {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const core = await startTestCore();
  async function reload(version) {
    await sleep(PAUSE_MS);
    const savedAt = performance.now();
    writeFileSync(join(core.dataFolder, 'files/custom/apis/version.ts'), apiSource(version));
    for (let tries = 0; (await core.api.get('/api/v1/version')).data !== version; tries++) {
      if (tries > 1000) throw new Error(`Version ${version} never went live`);
      await sleep(5);
    }
    return performance.now() - savedAt;
  }
  async function memory() {
    await sleep(1000);
    collectGarbage();
    return process.memoryUsage();
  }

  try {
    for (let version = 1; version <= WARM_UP; version++) await reload(version);
    const before = await memory();
    const times = [];
    for (let version = 1; version <= RELOADS; version++) times.push(await reload(WARM_UP + version));
    const after = await memory();
    const [median, peer] = [quantile(times, 0.5), quantile(await nodeWatchTimes(), 0.5)];
    const growth = (kind) => `${(before[kind] / 2 ** 20).toFixed(1)} to ${(after[kind] / 2 ** 20).toFixed(1)} MB`;
    report('save on disk to live route, 95th percentile', quantile(times, 0.95), { unit: 'ms', atMost: 300 });
    report('median, against node --watch', median / peer, {
      unit: 'x',
      detail: `${median.toFixed(0)} and ${peer.toFixed(0)} ms`,
    });
    report(`heap after ${RELOADS} reloads`, after.heapUsed / before.heapUsed, {
      unit: 'x',
      atMost: 1.1,
      detail: growth('heapUsed'),
    });
    report('resident memory after them', after.rss / before.rss, { unit: 'x', atMost: 1.1, detail: growth('rss') });
  } finally {
    await core.close();
  }
}
