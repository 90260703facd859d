import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTestCore } from '../support/core';
import { network, part } from '../support/designs';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { median } from './figures';

const ROUNDS = 3;
const FLEET = 100;

const yamlWith = (limit) =>
  `sensor:\n  - id: part_voltage\n    on_value:\n      - lambda: id(part_relay).control(x > ${limit});\n`;
const components = [
  ...network(),
  part('keep_alive', { battery: 'voltage' }),
  part('relay', { pin: 26 }, 'relay'),
  part('gpio_binary_sensor', { pin: 18 }, 'button'),
  part('adc', { pin: 34, update_interval: '5s' }, 'voltage'),
];

async function secondsOf(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export async function measure(report) {
  process.env.WIREBENCH_ESPHOME = peer('esphome');
  const core = await startTestCore();
  const { api, features } = core;

  async function runUntilOnline(name) {
    await api.post(`devices/${name}/simulation`, { engine: 'firmware' });
    for (let tries = 0; features.devices.stateOf(name).presence !== 'online'; tries++) {
      const { problem } = features.simulations.describe(name);
      if (problem || tries > 30_000) throw new Error(problem ?? `${name} never came online`);
      await sleep(10);
    }
  }
  const stop = (name) => api.post(`devices/${name}/simulation/stop`);

  /** The very project that Wirebench compiled, without what that left. */
  async function bareCompile(definition) {
    const [cwd, project] = [scratchFolder(), join(features.twins.builder.folderOf(definition), 'updatable')];
    cpSync(project, cwd, { recursive: true, filter: (path) => !/\.esphome|__pycache__/.test(path) });
    return secondsOf(async () => {
      const { code, output } = await run(peer('esphome'), ['compile', 'wirebench-device.yaml'], { cwd });
      if (code !== 0) throw new Error(output);
    });
  }

  try {
    const times = { cold: [], bare: [], edit: [], unchanged: [] };
    let compiles = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const name = `round${round}`;
      await api.post('devicedefinitions', { name, board: 'ESP32 DevKitC', yaml: yamlWith(1), config: { components } });
      await api.post('devices', { name, deviceDefinition: name, otaEnabled: true });
      times.cold.push(await secondsOf(() => runUntilOnline(name)));
      await stop(name);
      times.bare.push(await bareCompile(name));
      await api.post(`devicedefinitions/${name}`, { yaml: yamlWith(2) });
      times.edit.push(await secondsOf(() => runUntilOnline(name)));
      await stop(name);
      times.unchanged.push(await secondsOf(() => runUntilOnline(name)));
      const { lines } = (await api.get(`devices/${name}/simulation/log`)).data;
      compiles += lines.filter((line) => line.startsWith('INFO ESPHome')).length;
      await stop(name);
    }
    const [cold, bare, edit, unchanged] = Object.values(times).map(median);
    const detail = (...seconds) => `${seconds.map((each) => each.toFixed(2)).join(' and ')} s`;
    report('from Run to online, against a bare compile', cold / bare, {
      unit: 'x',
      atMost: 1.15,
      detail: detail(cold, bare),
    });
    report('after an edit to one lambda, against cold', edit / cold, { unit: 'x', atMost: 0.3, detail: detail(edit) });
    report('compiles with nothing changed', compiles, { atMost: 0, detail: detail(unchanged) });

    /** Each from cold, so that both wait for one whole build. */
    async function sharedTwins(name, count) {
      const definition = { name, board: 'ESP32 DevKitC', yaml: yamlWith(1), sharedImage: true, config: { components } };
      await api.post('devicedefinitions', definition);
      const { names } = (await api.post('fleet/devices', { deviceDefinition: name, prefix: name, count })).data;
      const seconds = await secondsOf(() => Promise.all(names.map(runUntilOnline)));
      await Promise.all(names.map(stop));
      return seconds;
    }
    const shared = { one: [], twelve: [] };
    for (let round = 0; round < ROUNDS; round++) {
      shared.one.push(await sharedTwins(`one${round}`, 1));
      shared.twelve.push(await sharedTwins(`twelve${round}`, 12));
    }
    const [one, twelve] = Object.values(shared).map(median);
    report('twelve twins of a shared image, against one', twelve / one, {
      unit: 'x',
      atMost: 1.5,
      detail: detail(twelve, one),
    });

    await api.post('fleet/devices', { deviceDefinition: 'one0', prefix: 'twin', count: FLEET, otaEnabled: true });
    const names = Array.from({ length: FLEET }, (_, at) => `twin${String(at + 1).padStart(3, '0')}`);
    const starting = await secondsOf(async () => {
      for (const name of names) await runUntilOnline(name);
    });
    await sleep(10_000);
    const children = readdirSync('/proc/self/task').flatMap((task) =>
      readFileSync(`/proc/self/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
    );
    const twins = children
      .map((pid) => readFileSync(`/proc/${pid}/status`, 'utf8'))
      .filter((text) => /^Name:\sprogram$/m.test(text));
    const online = names.filter((name) => features.devices.stateOf(name).presence === 'online').length;
    if (twins.length !== FLEET || online !== FLEET) throw new Error(`${twins.length} run, and ${online} are online`);
    const megabytes = twins.reduce((sum, text) => sum + Number(/VmRSS:\s+(\d+)/.exec(text)[1]) / 1024, 0);
    report(`resident memory of ${FLEET} twins`, megabytes, {
      unit: 'MB',
      atMost: 1000,
      detail: `the core has ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB; each took ${(starting / FLEET).toFixed(2)} s to start`,
    });
  } finally {
    await core.close();
  }
}
