import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createLog, logFilesOf } from '@core/log';
import { secretsIn } from '@shared/definitions/secrets';
import { startTestCore } from '../support/core';
import { part } from '../support/designs';
import { buildAll, exportKit, importKit, ok, startBench, startLaptop } from '../support/kits';
import { AWKWARD_PASSWORDS, wifiPassword } from '../support/passwords';
import { scratchFolder } from '../support/scratch';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

test('any Wi-Fi password reaches the secrets of the definition and of the device, and no diff', async () => {
  const survives = fc.asyncProperty(wifiPassword, async (password) => {
    const components = [part('wifi', { ssid: 'bench', password }), part('mqtt')];
    await api.post('devicedefinitions/demo', { config: { components } });
    for (const path of ['devices/demo/yaml', 'devicedefinitions/demo/yaml'])
      expect(secretsIn((await api.get(path)).data.secrets).device_wifi_password).toBe(password);
    expect((await api.get('devices/demo/diff')).data.currentYaml).toContain('password: !secret device_wifi_password');
  });
  await fc.assert(survives, { seed: 12, numRuns: 50, examples: AWKWARD_PASSWORDS.map((password) => [password]) });
});

test('awkward passwords reach the builder, and a laptop by way of a kit', async () => {
  const [bench, laptop] = await Promise.all([startBench(), startLaptop()]);
  onTestFinished(() => Promise.all([bench.close(), laptop.close()]));
  const secrets = { networks: AWKWARD_PASSWORDS.map((password, at) => ({ ssid: `n${at}`, password })) };
  const yaml = 'esp32:\n  board: esp32dev\nwifi:\n  networks: !secret networks\nmqtt:\n';
  await ok(bench.api.post('imports/esphome', { name: 'roamer', yaml, secrets }));
  await ok(bench.api.post('devices', { name: 'roamer', deviceDefinition: 'roamer' }));
  await buildAll(bench, ['roamer']);
  const built = readFileSync(join(bench.dataFolder, 'esphome/projects/roamer/secrets.yaml'), 'utf8');
  expect(secretsIn(built)).toMatchObject(secrets);
  await importKit(laptop, await exportKit(bench, { devices: ['roamer'] }));
  expect((await laptop.api.get('devices/roamer/yaml')).data.secrets).toBe(built);
  expect((await laptop.api.get('devices/roamer/firmware')).status).toBe(200);
});

test('a password written inline is hidden on both sides of the diff, which still says that it changed', async () => {
  const file = (password) =>
    `substitutions:\n  home: ${password}\nesp32:\n  board: esp32dev\nwifi:\n  ssid: a\n  password: \${home}\n  ap:\n    password: ap-${password}\nmqtt:\n`;
  await api.post('imports/esphome', { name: 'inline', yaml: file('first-one') });
  await api.post('devices', { name: 'inline', deviceDefinition: 'inline' });
  const { version } = (await api.get('devices/inline/yaml')).data;
  await core.services.broker.bus.publish('inline/version', version);
  await api.post('devicedefinitions/inline', { yaml: file('second-one') });
  await expect.poll(async () => (await api.get('devices/inline/diff')).data.runningYaml).toContain('ssid: a');
  const { text, data } = await api.get('devices/inline/diff');
  expect(text).not.toMatch(/first-one|second-one/);
  expect(data.otherChanges).toEqual(['a password in the YAML']);
});

test.each([
  ['an alias', '*hunter22'],
  ['a tag handle', '!hunter22!x'],
  ['a tag', '!hunter22{x'],
])('the error for a password that YAML takes for %s does not repeat it', async (_kind, password) => {
  const { status, body, text } = await api.post('imports/esphome', {
    name: 'x',
    yaml: `wifi:\n  password: ${password}\n`,
  });
  expect([status, body.error]).toEqual([400, expect.stringContaining('line 2')]);
  expect(text).not.toContain('hunter22');
});

test('the error for a body that is not JSON does not quote it', async () => {
  const { status, text } = await api.post('auth/login', Buffer.from('{"password": hunter22}'));
  expect(status).toBe(400);
  expect(text).not.toContain('hunter22');
});

test('an unforeseen error shows nothing of what it was reading, in the answer or in the log', async () => {
  const fail = () => load('first: hunter22\nsecond: !odd x\n');
  core.features.devices.deployments.diffOf = fail;
  const { status, text } = await api.get('devices/demo/diff');
  expect(status).toBe(500);
  expect(text).not.toContain('hunter22');

  const folder = scratchFolder();
  const log = createLog(folder);
  for (const work of [fail, () => JSON.parse('[hunter22]'), () => new URL('mqtt://me:hunter22@[')])
    await Promise.resolve()
      .then(work)
      .catch((err) => log.info({ err }, 'Failed'));
  const written = readFileSync(logFilesOf(folder)[1], 'utf8');
  expect(written).toMatch(/YAMLException.*passwords\.test\.ts.*\n.*SyntaxError.*\n.*ERR_INVALID_URL/);
  expect(written).not.toContain('hunter22');
});
