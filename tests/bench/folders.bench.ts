import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { signIn } from '../support/core';
import { folderOf, HOUSE, writeFiles } from '../support/folders';
import { ok } from '../support/kits';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const COUNT = 200;
const PACKAGES = 12;
const times = (count, each) => Array.from({ length: count }, (_, n) => each(n));
const sensors = (owner, count) =>
  `sensor:\n${times(count, (n) => `  - platform: template\n    name: ${owner} ${n}\n    lambda: return ${n};\n    update_interval: 60s\n`).join('')}`;

/** Each reads the secrets, a base and twelve packages, and has ten entities of its own. */
const files = {
  'secrets.yaml': HOUSE['secrets.yaml'],
  'common/base.yaml': HOUSE['common/base.yaml'],
  ...Object.fromEntries(times(PACKAGES, (n) => [`common/p${n}.yaml`, sensors(`Package ${n}`, 3)])),
  ...Object.fromEntries(
    times(COUNT, (n) => [
      `room-${n}.yaml`,
      `substitutions:\n  name: room-${n}\npackages:\n  base: !include common/base.yaml\n${times(PACKAGES, (p) => `  p${p}: !include common/p${p}.yaml\n`).join('')}${sensors('Own', 9)}switch:\n  - platform: gpio\n    name: Relay\n    pin: 26\n`,
    ]),
  ),
};

async function secondsOf(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export async function measure(report) {
  const [root, dataFolder] = [folderOf(files), scratchFolder()];
  await addAdmin(dataFolder);
  const server = await serve(dataFolder, { env: { WIREBENCH_ESPHOME: peer('esphome') } });
  const api = await signIn(server.url);
  const configurations = async () => (await ok(api.get('folders/house/contents'))).configurations;
  async function until(isDone, pauseMs, rounds) {
    for (let round = 0; !(await configurations()).every(isDone); round++) {
      if (round === rounds) throw new Error('The configurations did not get there');
      await sleep(pauseMs);
    }
  }
  let listed, resolved, edited, megabytes;
  try {
    listed = await secondsOf(async () => {
      await ok(api.post('folders', { name: 'house', path: root, connect: false }));
      const [rows, devices] = [await configurations(), await ok(api.get('devices?all=1'))];
      if (rows.length !== COUNT || devices.total <= COUNT) throw new Error(`Only ${rows.length} were listed`);
    });
    resolved = listed + (await secondsOf(() => until(({ state }) => state === 'ready', 2000, 600)));
    edited = await secondsOf(() => {
      writeFiles(root, { 'common/p0.yaml': sensors('Edited', 3) });
      return until(({ devices }) => devices[0].firmware === 'outdated', 100, 600);
    });
    megabytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) / 1024;
  } finally {
    await server.stop();
  }
  const esphome = await secondsOf(async () => {
    const env = { ...process.env, ESPHOME_DATA_DIR: scratchFolder() };
    const names = times(COUNT, (n) => `room-${n}.yaml`);
    const { code, output } = await run(peer('esphome'), ['config', ...names], { cwd: root, env, timeout: 1200_000 });
    if (code !== 0) throw new Error(output.slice(-2000));
  });
  const against = (seconds) => `${seconds.toFixed(1)} s against ${esphome.toFixed(0)} s`;
  report(`${COUNT} configurations listed, of \`esphome config\``, listed / esphome, {
    atMost: 0.1,
    detail: against(listed),
  });
  report('All resolved in the background', resolved / esphome, { detail: against(resolved) });
  report('All outdated after an outside edit of a package', edited / esphome, { detail: against(edited) });
  report("The core's peak memory", megabytes, { unit: 'MB' });
}
