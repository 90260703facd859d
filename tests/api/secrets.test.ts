import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createLog, logFilesOf, redactingLog } from '@core/log';
import { SYSTEM } from '@core/store/record-source';
import { routes } from '@shared/api/routes';
import { SECRET_MASK } from '@shared/entities/entity';
import { columnOf } from '@shared/kits/difference-text';
import { buildOf } from '../support/builds';
import { memberOf, startTestCore, succeeding } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { deviceClient } from '../support/mqtt';
import { ask, startScriptedModel } from '../support/scripted-model';

/** Each secret says where it was planted, so a failure names the place. No name or shape gives one away. */
const planted = [];
const plant = (place) => planted[planted.push(`planted-${place}`) - 1];
const leaksIn = (text) => planted.filter((secret) => text.includes(secret));

const YAML = `substitutions:
  wifi_pass: ${plant('substitution')}
  one: ${plant('for-a-package')}
  two: \${three}
  three: ${plant('through-a-chain')}
packages:
  base: !include {file: base.yaml, vars: {api_token: ${plant('variable')}, four: ${plant('innocent-variable')}}}
.shared: &shared ${plant('anchor')}
web_server:
  auth: {username: me, password: *shared}
sensor:
  - platform: xiaomi_lywsd03mmc
    bindkey: "${plant('bindkey')}"
api:
  encryption:
    key: ${plant('api-key')}
http_request:
  useragent: !secret agent
  api_token: ${plant('inline')}
  psk: \${two}
`;
const PACKAGE = `wireguard: {private_key: "\${one}", peer_preshared_key: "\${four}", address: 10.0.0.2}
text:
  - wifi_pass: ${plant('package')}
    api_token: >-
      ${plant('package-block')}
    bindkey: ${plant('package-bindkey')}
`;
const CONFIG = {
  components: [
    { type: 'wifi', params: { ssid: 'shop', password: plant('wifi-part') } },
    { type: 'mqtt', params: { username: 'me', password: plant('mqtt-part') } },
  ],
  secrets: { agent: plant('secrets-yaml'), networks: [{ word: plant('nested-secret') }] },
  files: { 'base.yaml': PACKAGE, 'keys.h': `#define API_TOKEN "${plant('header')}"\n` },
};

/** What a careless task does with all that it is given. */
const TASK = `import { defineTask, events } from 'wirebench';
export default defineTask({
  params: { text: { type: 'string', secret: true }, once: { type: 'string', secret: true } },
  async run({ params }) {
    console.log('saw', params.text, params.once);
    await events.emit('careless/saw', { text: params.text });
    throw new Error('saw ' + params.text + ' ' + params.once);
  },
});`;

let core, api, model, esphome, everything;
const made = succeeding(() => api);
const notifications = [];

beforeAll(async () => {
  [core, model, esphome] = [await startTestCore(), await startScriptedModel(), esphomeDouble()];
  ({ api } = core);
  for (const filter of ['notifications/#', 'firmware/#'])
    core.services.broker.bus.subscribe(filter, ({ payload }) => notifications.push(String(payload)));

  await made('settings/esphome', { program: esphome.program, builderPassword: plant('builder') });
  await made('settings/assistant', { address: model.url, model: 'tiny', key: plant('assistant') });
  await made('settings/broker', { password: plant('broker') });
  const { board } = (await api.get('devicedefinitions/demo')).data;
  await made('devicedefinitions', { name: 'vault', board, yaml: YAML, config: CONFIG });
  const substitutions = { api_token: plant('device'), hook: `https://me:${plant('address')}@example.com/` };
  await made('devices', { name: 'vault', deviceDefinition: 'vault', otaEnabled: true, substitutions });
  const peer = { address: '10.8.0.2', peerEndpoint: 'vpn', peerPublicKey: `${'A'.repeat(43)}=` };
  await made('devices/vault/wireguard', peer);
  await made('devices', { name: 'gone', deviceDefinition: 'vault', substitutions: { wifi_pass: plant('trashed') } });
  await made('devices/gone/delete');
  await made('objects', { name: 'lock', keys: { code: { type: 'string', modifiers: [{ name: 'secret' }] } } });
  await made('apis', { name: 'locks', template: 'automatic-crud', object: 'lock' });
  await made('/api/v1/lock', { code: plant('record') });
  const notifier = {
    url: `http://127.0.0.1:9/${plant('webhook-4f9a')}`,
    token: plant('ntfy'),
    password: plant('smtp'),
  };
  await made('notifiers', { name: 'vault', type: 'webhook', ...notifier });
  const before = core.features.devices.devices.require('vault');
  const { mqttPassword } = await made('devices/vault/rotate-password');
  planted.push(before.mqttPassword, mqttPassword, before.otaPassword, before.wgConfig.privateKey);
  everything = `saw ${planted.join(' and ')}`;
});
afterAll(() => Promise.all([core.close(), model.close()]));

/** An output that is empty would pass too, so each must show the mask. */
function expectMasked(output) {
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  expect(leaksIn(text)).toEqual([]);
  expect(text).toContain(SECRET_MASK);
}

test('a build log, and the failure that quotes it', async () => {
  esphome.behave({ lines: [`ERROR ${everything}`], code: 1 });
  expectMasked(await buildOf(api, 'vault'));
  esphome.behave({ lines: [everything] });
  expectMasked((await api.get(`firmwares/${(await buildOf(api, 'vault')).firmware}/log`)).text);
});

test("a job's log, progress and failure", async () => {
  const jobs = core.features.jobs.define({ name: 'careless', interrupted: '', kept: 1 });
  const { job, ended } = jobs.start({ title: 'Careless', data: {} }, SYSTEM, async (run) => {
    run.log(everything);
    run.progress(everything);
    expectMasked(run.job);
    throw new Error(`Failed, and ${everything}`);
  });
  expectMasked((await ended).message);
  expect(job.message).toMatch(/^Failed, and/);
  expectMasked((await api.get(`jobs/${job.id}/log`)).text);
});

test("a device's log", async () => {
  const client = await deviceClient(core, 'vault');
  await client.publishAsync('vault/debug', `[W][main:1]: ${everything}`, { qos: 1 });
  expectMasked((await api.get('devices/vault/log')).text);
});

test("a task's log, error and event, with a secret that only this run was given", async () => {
  await made('files/custom/tasks/careless.ts', { content: TASK });
  const run = await made('tasks/careless/run?wait=1', { text: everything, once: 'only-this-run' });
  expect([run.error, run.logs[0].text]).toEqual(Array(2).fill(expect.stringMatching(/saw •+ •+/)));
  expectMasked(run);
  await core.services.events.flush();
  expectMasked((await api.get('events?search=careless/saw')).text);
});

test('the differences of a device and of a kit', async () => {
  expectMasked((await api.get('devices/vault/diff')).text);
  const { substitutions } = core.features.devices.devices.require('vault');
  const here = { config: CONFIG, substitutions };
  expectMasked(columnOf({ path: [], here, kit: { config: { components: [] } } }, 'here'));
});

test('an error, but no refusal tells a guesser that a guess was right', async () => {
  expectMasked((await api.get(`devices/${planted[0]}`)).text);
  expectMasked((await api.post('devices', { name: 'other', deviceDefinition: planted[0] })).text);
  for (const guesser of [core.anonymous, await memberOf(core, 'crew')])
    expect((await guesser.get(planted[0])).body.error).toContain(planted[0]);
});

test("the app's log and the support bundle", async () => {
  const log = createLog(core.dataFolder);
  redactingLog(log, core.services.redactor).info({ err: new Error(everything) }, 'A leak');
  expectMasked(readFileSync(logFilesOf(core.dataFolder)[1], 'utf8'));
  log.info(everything);
  expectMasked((await api.get('support-bundle')).text);
});

test('what the assistant sends', async () => {
  model.script({ calls: [['read_device', { device: 'vault' }]] }, 'Done');
  await ask(api, everything, { context: [{ id: 'page', text: `${YAML}\n${PACKAGE}` }] });
  expect(model.requests).toHaveLength(2);
  expectMasked(model.received());
});

/** These hand an admin the thing itself, to edit, flash or sign in with. */
const GIVE_SECRETS =
  /^(devices|devicedefinitions|notifiers)\/:\w+(\/yaml|\/revisions\/:revision|\/simulation\/plan)?$|^broker\/files\//;

test('every other GET of the map, every export, and every notification', async () => {
  await core.services.events.flush();
  const paths = Object.keys(routes)
    .flatMap((key) => (key.startsWith('GET ') && !key.endsWith('/delete') ? key.slice(4) : []))
    .filter((path) => !GIVE_SECRETS.test(path))
    .map((path) => path.replace(/:\w+|\*/g, 'vault'));
  const names = [...core.services.sources.keys()];
  const lists = names.flatMap((name) => [`records/${name}/export`, `databases/${name}`]);
  const leaks = [];
  for (const path of [...paths, ...lists, '/api/v1/lock', 'settings/esphome']) {
    const { text } = await api.get(`${path}?all=1`);
    leaks.push(...leaksIn(text).map((secret) => `${path}: ${secret}`));
  }
  expect(leaks).toEqual([]);
  expectMasked(notifications.join('\n'));
});

test('a plain word that someone chose as a password stays in our own messages, but does not leave the computer', async () => {
  await made('settings/esphome', { builderPassword: 'device' });
  expect((await api.get('devices/nobody')).body.error).toContain('device');
  expect(core.services.secrets.forOutsiders().text('a device')).toBe(`a ${SECRET_MASK}`);
});
