import { expect, vi } from 'vitest';
import { meets } from '@shared/checks/expectation';
import { startTestCore } from './core';
import { peer } from './peers';

/** A compile on two busy cores. */
export const BUILD = { timeout: 600_000, interval: 100 };
const SOON = { timeout: 20_000, interval: 20 };

/** A core that builds twins with the real ESPHome and compiler. */
export function startTwinCore(options) {
  peer('g++');
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  return startTestCore(options);
}

export async function succeeded(call) {
  const { status, data, text } = await call;
  if (status >= 300) throw new Error(text);
  return data;
}

/** Watches and drives the simulation of one device, through the API and the broker alone. */
export function benchFor(core, name) {
  const path = `devices/${name}/simulation`;
  let heard = [];
  core.services.broker.bus.subscribe(`${name}/#`, ({ topic, payload, retained }) => {
    if (!retained) heard.push([topic.slice(name.length + 1), payload.toString()]);
  });
  const all = (endpoint) => heard.filter(([at]) => at === endpoint).map(([, payload]) => payload);
  const bench = {
    name,
    all,
    last: (endpoint) => all(endpoint).at(-1),
    forget: () => void (heard = []),
    view: async () => (await succeeded(core.api.get(path))).twin,
    log: async () => (await succeeded(core.api.get(`${path}/log`))).lines.join('\n'),
    state: () => succeeded(core.api.get(`devices/${name}/state`)),
    post: (body) => succeeded(core.api.post(path, body)),
    stop: () => succeeded(core.api.post(`${path}/stop`)),
    set: (endpoint, value) => succeeded(core.api.post(`${path}/inputs`, { endpoint, value })),
    send: (endpoint, payload) => core.services.broker.bus.publish(`${name}/${endpoint}`, payload),
    /** Waits until the endpoint's latest message meets an expectation, as a check's step would write it. */
    says: (endpoint, expected) =>
      vi.waitFor(() => {
        const last = bench.last(endpoint);
        if (last === undefined || !meets(expected, last)) throw new Error(`${endpoint} is ${last}, not ${expected}`);
      }, SOON),
    output: (endpoint) => expect.poll(async () => (await bench.view()).outputs[endpoint], { message: endpoint }),
    is: (state) => expect.poll(async () => (await bench.view()).state, { interval: 20 }).toBe(state),
    async built() {
      await vi.waitUntil(async () => (await bench.view()).state !== 'building', BUILD);
      return bench.view();
    },
    async start(engine = 'firmware', more = {}) {
      bench.forget();
      await bench.post({ engine, restart: true, ...more });
      if (engine === 'firmware' && (await bench.built()).failure) throw new Error((await bench.log()).slice(-6000));
      await bench.says('status', 'online');
      await bench.says('version', '*');
      return bench;
    },
  };
  return bench;
}

/** Adds a device, and with `definition` its definition too. */
export async function addDevice(core, device, definition) {
  if (definition) await succeeded(core.api.post('devicedefinitions', definition));
  await succeeded(core.api.post('devices', { deviceDefinition: definition?.name, ...device }));
  return benchFor(core, device.name);
}
