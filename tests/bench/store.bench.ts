import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { SYSTEM } from '@core/store/record-source';
import { Store } from '@core/store/store';
import { resourceEntity } from '@shared/entities/resource';
import { signIn } from '../support/core';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const RECORDS = 100_000;
const CLIENTS = 8;
const SECONDS = 4;
const WORDS = 'relay sensor valve pump meter gate lamp probe motor switch filter tank door scale fan heater'.split(' ');

const word = (at) => WORDS[at % WORDS.length];
const resource = (at) => ({
  name: `${word(at * 7)} ${(at * 7919) % RECORDS} ${word(at >> 4)}`,
  type: 'pdf',
  url: `files/manuals/${word(at)}/${at}.pdf`,
  description: `How to wire the ${word(at >> 8)} to the ${word(at >> 2)} at site ${at % 977}, with the fuse ratings and the order of commissioning.`,
  tags: [word(at), word(at >> 6)],
});

async function folderWith(count) {
  const folder = scratchFolder();
  await addAdmin(folder);
  const store = new Store(folder, console);
  const resources = await store.openCollection(resourceEntity);
  await resources.saveMany(
    Array.from({ length: count }, (_, at) => resource(at)),
    SYSTEM,
  );
  await store.close();
  return { folder, records: resources.all() };
}

/** Answers a second from `clients` that each wait for their answer. */
async function rate(url, token, makeCall, clients = CLIENTS) {
  const agent = new Agent({ keepAlive: true });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const call = async (at) => {
    const [path, body] = makeCall(at);
    const [response] = await once(
      request(url + path, { agent, headers, method: body ? 'POST' : 'GET' }).end(JSON.stringify(body)),
      'response',
    );
    await once(response.resume(), 'end');
    if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}`);
  };
  await call(0);
  let calls = 0;
  const started = performance.now();
  const client = async () => {
    while (performance.now() - started < SECONDS * 1000) await call(++calls);
  };
  await Promise.all(Array.from({ length: clients }, client));
  agent.destroy();
  return calls / ((performance.now() - started) / 1000);
}

async function startJsonServer(records) {
  const file = join(scratchFolder(), 'db.json');
  writeFileSync(file, JSON.stringify({ resources: records }));
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const program = createRequire(import.meta.url).resolve('json-server/lib/cli/bin.js');
  const child = spawn(
    process.execPath,
    [program, file, '--host', '127.0.0.1', '--port', port, '--quiet', '--no-gzip'],
    { stdio: 'ignore' },
  );
  const url = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < 300 && !(await fetch(`${url}/resources/none`).catch(() => undefined)); tries++)
    await sleep(100);
  return { url, stop: () => child.kill() };
}

async function longestCompactionStall(folder) {
  const store = new Store(folder, console);
  const table = await store.table('resources');
  await sleep(500);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  for (let round = 0; round < 3; round++) await table.compact();
  delay.disable();
  await store.close();
  return delay.max / 1e6;
}

const term = (at) => encodeURIComponent(`${word(at)}`);
const OURS = '/adminapi/v1/resources';
const create = (at) => [OURS, resource(at)];
const JOBS = [
  [
    'List page',
    (at) => [`${OURS}?page=${(at * 37) % 4000}`],
    (at) => [`/resources?_page=${((at * 37) % 4000) + 1}&_limit=25`],
  ],
  [
    'Searched and sorted page',
    (at) => [`${OURS}?search=${term(at)}&orderBy=name`],
    (at) => [`/resources?q=${term(at)}&_sort=name&_page=1&_limit=25`],
  ],
  ['Create', create, (at) => ['/resources', resource(at)]],
];

export async function measure(report) {
  const [large, small] = [await folderWith(RECORDS), await folderWith(1000)];
  const peer = await startJsonServer(large.records.splice(0));
  const peerRates = [];
  try {
    for (const [, , call] of JOBS) peerRates.push(await rate(peer.url, '', call));
  } finally {
    peer.stop();
  }

  const [core, smallCore] = [await serve(large.folder), await serve(small.folder)];
  try {
    const { token } = await signIn(core.url);
    for (const [at, [label, call]] of JOBS.entries()) {
      const ours = await rate(core.url, token, call);
      report(label, ours / peerRates[at], {
        unit: 'x json-server',
        atLeast: 50,
        detail: `${ours.toFixed(0)} against ${peerRates[at].toFixed(1)} a second`,
      });
    }
    const smallToken = (await signIn(smallCore.url)).token;
    // Updates, so that the small collection stays small. Both get the same warm-up, and keep a sort order up.
    const writeRate = async ({ url }, bearer) => {
      const ids = (
        await (
          await fetch(`${url}${OURS}?orderBy=name&itemsPerPage=1000`, {
            headers: { authorization: `Bearer ${bearer}` },
          })
        ).json()
      ).data.items.map(({ id }) => id);
      const update = (at) => [`${OURS}/${ids[at % ids.length]}`, resource(at)];
      await rate(url, bearer, update, 1);
      return rate(url, bearer, update, 1);
    };
    const [atSmall, atLarge] = [await writeRate(smallCore, smallToken), await writeRate(core, token)];
    report('A write at 100,000 records', atSmall / atLarge, {
      unit: 'x one at 1,000',
      atMost: 2,
      detail: `${(1000 / atLarge).toFixed(2)} against ${(1000 / atSmall).toFixed(2)} ms`,
    });
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${core.pid}/status`, 'utf8'))[1]) / 1024;
    report('Peak resident memory of the core', peak, { unit: 'MB', atMost: 350 });
  } finally {
    await Promise.all([core.stop(), smallCore.stop()]);
  }
  report('Longest stall during compaction', await longestCompactionStall(large.folder), { unit: 'ms', atMost: 50 });
}
