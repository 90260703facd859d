import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { pack } from '@core/features/kits/format/archive';
import { readEnvelope, seal } from '@core/features/kits/format/envelope';
import { fileWith } from './boards';
import { startTestCore } from './core';
import { esphomeDouble } from './esphome-double';
import { scratchFolder } from './scratch';

/** From a range kept for documentation. It only goes into firmware. */
export const BENCH_ADDRESS = '203.0.113.10';

/** The data of an answer that must be a success. */
export async function ok(answer) {
  const { status, text, data } = await answer;
  if (status !== 200) throw new Error(`${status}: ${text}`);
  return data;
}

/** A core that can build, through the double. */
export async function startBench(options) {
  const core = await startTestCore(options);
  const esphome = esphomeDouble();
  await ok(core.api.post('settings/esphome', { program: esphome.program }));
  await ok(core.api.post('settings/broker', { boardAddress: BENCH_ADDRESS }));
  return Object.assign(core, { esphome });
}

/** A core with no ESPHome, whatever this computer has. */
export async function startLaptop() {
  const core = await startTestCore();
  await ok(core.api.post('settings/esphome', { program: join(scratchFolder(), 'none') }));
  return core;
}

export async function buildAll(core, devices) {
  const queued = await core.features.kits.build({ devices }, { user: 'test', from: 'test' });
  await Promise.all(queued.map(({ ended }) => ended));
}

export async function exportKit({ api }, request = {}) {
  const answer = await api.post('kits/export', request);
  await ok(answer);
  return answer.bytes;
}

/** Uploads a kit, then previews or applies it. Gives the first answer that fails, or the last. */
export async function sendKit({ api }, bytes, step = 'apply', body = {}) {
  const upload = await api.post('kits/imports', bytes);
  return upload.data ? api.post(`kits/imports/${upload.data.id}/${step}`, body) : upload;
}

export const importKit = (core, bytes, body) => ok(sendKit(core, bytes, 'apply', body));
export const previewKit = (core, bytes, body) => ok(sendKit(core, bytes, 'preview', body));

/** A kit with good checksums around any body. */
export async function sealed(body) {
  const folder = scratchFolder();
  await seal(body, join(folder, 'draft'), join(folder, 'kit'));
  return readFileSync(join(folder, 'kit'));
}

/** A copy of an unencrypted kit, under a new id, after `change(manifest, folder)`. */
export async function alteredKit(bytes, change) {
  const { start } = await readEnvelope(fileWith(bytes));
  const cwd = join(scratchFolder(), 'contents');
  mkdirSync(cwd);
  await extract({ file: fileWith(bytes.subarray(start)), cwd });
  const manifest = { ...JSON.parse(readFileSync(join(cwd, 'kit.json'), 'utf8')), id: crypto.randomUUID() };
  change(manifest, cwd);
  writeFileSync(join(cwd, 'kit.json'), JSON.stringify(manifest));
  return sealed(pack(cwd, () => {}));
}

/** All that an import could change in a running core, to compare before and after. */
export function everythingIn({ services, features, dataFolder }) {
  const files = readdirSync(dataFolder, { recursive: true }).filter((path) =>
    /^(files|firmware|kits|trash)\b/.test(path),
  );
  return JSON.stringify({
    records: [...services.store.collections].map(([name, collection]) => [name, collection.all()]),
    loans: features.devices.devices.all().map((device) => features.devices.loans.of(device)),
    telemetry: Object.values(features.telemetry.logs).map((log) => log.lastId),
    files: files.sort(),
  });
}

export const get = (core, path) => ok(core.api.get(path));
export const post = (core, path, body) => ok(core.api.post(path, body));
