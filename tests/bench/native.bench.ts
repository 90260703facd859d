import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectNatively } from '@core/features/links';
import { signIn } from '../support/core';
import { ok } from '../support/kits';
import { AIR, keyOf, nativeBoards } from '../support/native-boards';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const BOARDS = 200;
const WARM_UP_SECONDS = 15;
const SECONDS = 30;

/** Of all its threads, in milliseconds. */
const cpuOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, task) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e6,
    0,
  );

async function cpuDuring(pids, work) {
  const before = pids.map(cpuOf);
  await work();
  return pids.map((pid, at) => cpuOf(pid) - before[at]);
}

/** From a start until all are online, with the longest that a request had to wait meanwhile. */
async function connecting(dataFolder) {
  const server = await serve(dataFolder);
  const began = performance.now();
  const api = await signIn(server.url);
  let longest = 0;
  for (let online = 0; online < BOARDS; await sleep(20)) {
    const asked = performance.now();
    ({ online } = (await ok(api.get('fleet'))).presence);
    longest = Math.max(longest, performance.now() - asked);
    if (asked - began > 60_000) throw new Error(`Only ${online} came online`);
  }
  return { server, api, longest, seconds: (performance.now() - began) / 1000 };
}

/** `wirebench serve`, our link alone in this process, and `aioesphomeapi` all hear the same simulated boards at once. */
async function compare(report, label, key) {
  const simulator = nativeBoards();
  const stops = [() => simulator.close()];
  try {
    const boards = [];
    for (let at = 0; at < BOARDS; at++)
      boards.push(await simulator.add(`node-${at}`, { key, entities: [AIR], states: [] }));
    const dataFolder = scratchFolder();
    await addAdmin(dataFolder);
    const first = await serve(dataFolder);
    stops.push(() => first.stop());
    const admin = await signIn(first.url);
    for (const { address } of boards) await ok(admin.post('fleet/adopt', { address, key }));
    await first.stop();
    const { server, api, longest, seconds } = await connecting(dataFolder);
    stops.push(() => server.stop());
    report(`${label}: from a start until ${BOARDS} are online`, seconds, {
      unit: 's',
      detail: `slowest request ${Math.round(longest)} ms`,
    });

    const ports = boards.map(({ port }) => String(port));
    const python = spawn(peer('python'), [join(import.meta.dirname, 'native_clients.py'), key ?? '', ...ports], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    stops.push(() => python.kill());
    const pythonsCount = async () => python.stdin.write('\n') && Number(await once(python.stdout, 'data'));
    await pythonsCount();
    let heard = 0;
    for (const { address } of boards) {
      const connection = await connectNatively({ address, key });
      stops.push(() => connection.close());
      connection.listen(() => heard++);
    }

    const pids = [server.pid, process.pid, python.pid];
    const [idle] = await cpuDuring(pids, () => sleep(5000));
    await simulator.stream(WARM_UP_SECONDS);
    const [whole, link, theirs] = await cpuDuring(pids, () => simulator.stream(SECONDS));
    await sleep(1000);
    const sent = BOARDS * (WARM_UP_SECONDS + SECONDS);
    const { total } = await ok(api.get('/api/v1/allData?search=sensor/air&itemsPerPage=1'));
    if (heard !== sent || (await pythonsCount()) !== sent) throw new Error('A client did not hear the whole stream');
    report(`${label}: readings that were not stored`, Math.abs(sent - total), { atMost: 0, detail: `of ${sent}` });
    const against = (ms) => `${Math.round(ms)} ms against ${Math.round(theirs)} ms in ${SECONDS} s`;
    report(`${label}: CPU time of the link alone, over aioesphomeapi's`, link / theirs, {
      atMost: 1,
      detail: against(link),
    });
    report(`${label}: CPU time of all of Wirebench, over aioesphomeapi's`, whole / theirs, {
      atMost: 1,
      detail: `${against(whole)}; ${Math.round((idle * SECONDS) / 5)} ms with no readings`,
    });
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

export async function measure(report) {
  await compare(report, 'Plain');
  await compare(report, 'Encrypted', keyOf(1));
}
