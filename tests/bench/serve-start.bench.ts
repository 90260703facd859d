import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, inTurns } from './figures';
import { CLI } from '../support/peers';
import { scratchFolder } from '../support/scratch';

/** The last line that runs on Node 20. */
const NODE_RED = '4.1.18';
const ROUNDS = 9;
const SETTLE_MS = 1500;

function installNodeRed() {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'wirebench-peers/node-red');
  const program = join(folder, 'node_modules/node-red/red.js');
  if (!existsSync(program)) execFileSync('npm', ['install', '--prefix', folder, '--no-audit', `node-red@${NODE_RED}`]);
  return program;
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** In MB, with that of all its children. */
function residentMemory(pid) {
  const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  const children = readdirSync('/proc').filter((other) => /^\d+$/.test(other) && parentOf(other) === pid);
  return children.reduce((sum, child) => sum + residentMemory(Number(child)), own);
}

function parentOf(pid) {
  try {
    return Number(/PPid:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return undefined;
  }
}

/** From the start of the process until it has said that it is ready, and then answered a request. */
async function startServer(args, readyLine, url) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  try {
    let output = '';
    await new Promise((resolve, reject) => {
      child.stdout.on('data', (chunk) => readyLine.test((output += chunk)) && resolve());
      exited.then(() => reject(new Error(`It ended: ${output}`)));
    });
    if (!(await fetch(url)).ok) throw new Error(`${url} refused`);
    const time = performance.now() - started;
    await sleep(SETTLE_MS);
    return { time, memory: residentMemory(child.pid) };
  } finally {
    child.kill();
    await exited;
  }
}

export async function measure(report) {
  const nodeRed = installNodeRed();
  const port = await freePort();
  const ours = (folder) =>
    startServer(
      [CLI, 'serve', '--data', folder, '--port', port, '--mqtt-port', '0', '--mqtt-host', '127.0.0.1'],
      /running at/,
      `http://127.0.0.1:${port}/adminapi/v1/health`,
    );
  const theirs = (folder) =>
    startServer(
      [nodeRed, '--userDir', folder, '--port', port, '--no-telemetry', '-D', 'uiHost=127.0.0.1'],
      /Started flows/,
      `http://127.0.0.1:${port}/settings`,
    );

  const [ourFolder, theirFolder] = [scratchFolder(), scratchFolder()];
  await ours(ourFolder);
  await theirs(theirFolder);
  // A catalogue in the data folder takes the place of the one that ships.
  const bareFolder = scratchFolder();
  await ours(bareFolder);
  mkdirSync(join(bareFolder, 'esphome'), { recursive: true });
  writeFileSync(
    join(bareFolder, 'esphome/catalogue.json'),
    '{"version":"","components":[],"registries":{},"classes":{},"fields":[]}',
  );
  const overPeer = `\`serve\` over Node-RED ${NODE_RED}`;
  const cases = [
    [`, ${overPeer}`, [0.5, 1], ROUNDS, () => ours(ourFolder), () => theirs(theirFolder)],
    [
      ` at the first start, in a new folder, ${overPeer}`,
      [0.5, 1],
      5,
      () => ours(scratchFolder()),
      () => theirs(scratchFolder()),
    ],
    [
      ', with the catalogue over with an empty one',
      [1.05, 1.05],
      ROUNDS,
      () => ours(ourFolder),
      () => ours(bareFolder),
    ],
  ];
  for (const [when, targets, rounds, ...starts] of cases) {
    const runs = await inTurns(rounds, starts);
    for (const [key, what, unit, atMost] of [
      ['time', 'Time to ready', 'ms', targets[0]],
      ['memory', 'Resident memory', 'MB', targets[1]],
    ]) {
      const [wirebench, peer] = runs.map((each) => median(each.map((run) => run[key])));
      const detail = `${Math.round(wirebench)} ${unit} against ${Math.round(peer)} ${unit}, median of ${rounds}`;
      report(`${what}${when}`, wirebench / peer, {
        atMost,
        detail,
      });
    }
  }
}
