import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { keyFingerprintOf } from '@core/tls/certificates';
import { OwnAuthority } from '@core/tls/own-authority';
import { APP_FOLDER, startTestCore, succeeding } from '../support/core';
import { boardFor, part } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';
import { freePort, mosquittoOn, selfSigned } from '../support/mosquitto';
import { addDevice, passwordOf, stateOf } from '../support/mqtt';
import { peer, run, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { serve } from '../support/serve';

let core;
const post = succeeding(() => core.api);
const files = scratchFolder();
const [certificate, key] = [join(files, 'server.crt'), join(files, 'server.key')];

const definition = (name, mqtt, more) => ({
  name,
  board: boardFor('ESP32').name,
  config: { components: [part('wifi', { ssid: 'bench', password: 'bench-password' }), part('mqtt', mqtt)] },
  ...more,
});
const setBroker = (settings) => post('settings/broker', settings).then(() => core.services.broker.settled());
const yamlOf = (name) => core.api.get(`devices/${name}/yaml`);

beforeAll(async () => {
  core = await startTestCore();
  await selfSigned(certificate, key);
  await post('devicedefinitions', definition('secure', { tls: true, discovery: true }));
  await addDevice(core, 'barn', { deviceDefinition: 'secure' });
});
afterAll(() => core.close());

/** Publishes as the board would, with nothing but what ESPHome read from its configuration. */
function publishAs({ certificate_authority, port, username }) {
  const authority = join(scratchFolder(), 'ca.crt');
  writeFileSync(authority, certificate_authority);
  const args = `-h 127.0.0.1 -p ${port} -u ${username} -P ${passwordOf(core, username)} -t ${username}/version -m tls -q 1`;
  return run(peer('mosquitto_pub'), ['--cafile', authority, ...args.split(' ')]);
}

test("firmware gets the TLS port and an authority that Mosquitto's client accepts, in a shared image too", async () => {
  expect((await yamlOf('barn')).body.error).toContain("asks for TLS. The broker's TLS is off");
  expect((await stateOf(core, 'barn')).problem).toContain('TLS is off');
  const tlsPort = await freePort();
  await setBroker({ tlsOwn: true, tlsPort, boardAddress: 'hub.example' });
  expect((await stateOf(core, 'barn')).problem).toBeUndefined();
  expect((await yamlOf('demo')).text).not.toContain('certificate');

  await post('devicedefinitions', definition('shared', { tls: true }, { sharedImage: true }));
  await addDevice(core, 'shed', { deviceDefinition: 'shared' });
  const { devices, stamps } = core.features.devices;
  const image = stamps.forBoard(devices.require('shed'));
  expect(image.ownBuild).toBeUndefined();
  expect(image.stamp.network.broker).toEqual({ host: 'hub.example', port: tlsPort });
  const local = { host: '127.0.0.1', port: core.services.broker.port };
  expect(stamps.forTwin(devices.require('shed'), local).stamp.network.broker).toEqual(local);

  const preview = (await core.api.get('devicedefinitions/secure/yaml')).data;
  const [own, ...others] = await checkWithEsphome([(await yamlOf('barn')).data, image.configuration, preview]);
  const authority = (await core.api.get('broker/authority.crt')).text;
  expect(own.config?.mqtt, own.log).toMatchObject({ port: tlsPort, certificate_authority: authority });
  expect(own.config.mqtt).toMatchObject({ discovery: true, discovery_unique_id_generator: 'mac' });
  expect(others.map(({ config }) => config?.mqtt.certificate_authority)).toEqual([authority, expect.any(String)]);
  expect(await publishAs(own.config.mqtt)).toMatchObject({ code: 0 });
  expect((await stateOf(core, 'barn')).version).toBe('tls');
  const stranger = await publishAs({ ...own.config.mqtt, certificate_authority: readFileSync(certificate) });
  expect(stranger.code).not.toBe(0);
  const served = new X509Certificate(readFileSync(join(core.dataFolder, 'tls/broker.crt')));
  expect(served.checkHost('hub.example')).toBeDefined();
});

test("of the user's own files firmware gets the certificate and never the key; so too of an external broker's", async () => {
  const both = join(files, 'both.pem');
  writeFileSync(both, `${readFileSync(key)}${readFileSync(certificate)}`);
  await setBroker({ tlsCertificate: both, tlsKey: both });
  const line = readFileSync(certificate, 'utf8').split('\n')[2];
  expect((await yamlOf('barn')).data.yaml).toContain(line);
  expect((await yamlOf('barn')).text).not.toContain('PRIVATE');

  await setBroker({
    tlsCertificate: join(core.dataFolder, 'tls/broker.crt'),
    tlsKey: join(core.dataFolder, 'tls/broker.key'),
  });
  expect((await yamlOf('barn')).body.error).toContain('Give the CA certificate file');

  const [port, account] = [await freePort(), { username: 'wirebench-core', password: 'core-secret' }];
  const external = mosquittoOn(port, [`certfile ${certificate}`, `keyfile ${key}`]);
  onTestFinished(external.stop);
  await external.admit(account);
  await setBroker({ url: `mqtts://127.0.0.1:${port}`, caCertificate: certificate, ...account });
  const { yaml } = (await yamlOf('barn')).data;
  expect(yaml).toContain(`port: ${port}`);
  expect(yaml).toContain(line);
  await setBroker({ url: '' });
});

test('where TLS cannot work, the reason is given', async () => {
  const problemsOf = async (draft) =>
    (await core.api.post('devicedefinitions', draft)).text +
    (await core.api.get(`devicedefinitions/${draft.name}/problems`)).text;
  expect(await problemsOf(definition('small', { tls: true }, { board: boardFor('ESP8266').name }))).toContain(
    'no TLS for MQTT on an ESP8266',
  );
  expect(await problemsOf(definition('other', { tls: true, broker: 'other.example' }))).toContain('who signed');
  await post('sites', { name: 'farm', wifi: [], broker: 'farm.example:1883' });
  await addDevice(core, 'silo', { deviceDefinition: 'secure', site: 'farm' });
  expect((await yamlOf('silo')).body.error).toContain('The site farm names another broker');
});

test('a certificate is renewed for a new name or near its end, and keeps its key and its authority', async () => {
  const folder = scratchFolder();
  const issued = async (...hosts) => (await new OwnAuthority(folder).serverCertificate('https', hosts)).cert;
  const first = await issued('hub.example');
  expect(await issued('HUB.example')).toBe(first);
  const second = await issued('192.0.2.7');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 760 * 24 * 3600_000 });
  const third = await issued('192.0.2.7').finally(vi.useRealTimers);
  expect(new Set([first, second, third]).size).toBe(3);
  expect(new Set([first, second, third].map(keyFingerprintOf)).size).toBe(1);
  const verify = ['verify', '-x509_strict', '-purpose', 'sslserver', '-verify_ip', '192.0.2.7'];
  const verdict = await run(peer('openssl'), [...verify, '-CAfile', join(folder, 'tls/authority.crt')], {
    input: second,
  });
  expect(verdict.output).toBe('stdin: OK\n');
  expect(statSync(join(folder, 'tls/authority.key')).mode & 0o77).toBe(0);
});

test('serve speaks HTTPS with its own authority or the given files, and names files that do not fit', async () => {
  const data = scratchFolder();
  const health = (url, authority) =>
    run(peer('curl'), ['-sS', '--noproxy', '*', '--cacert', authority, `${url}/adminapi/v1/health`]);
  for (const [args, authority, served] of [
    [['--https'], join(data, 'tls/authority.crt'), join(data, 'tls/https.crt')],
    [['--https-cert', certificate, '--https-key', key], certificate, certificate],
  ]) {
    const hub = await serve(data, { args });
    onTestFinished(() => hub.stop());
    expect((await health(hub.url, authority)).output).toContain('"status":"ok"');
    expect(hub.output()).toContain(keyFingerprintOf(readFileSync(served, 'utf8')));
    await hub.stop();
  }
  const loopback = ['--port', '0', '--mqtt-port', '0', '--mqtt-host', '127.0.0.1'];
  const misfit = ['--https-cert', certificate, '--https-key', join(data, 'tls/https.key')];
  expect((await wirebench(['serve', '--data', data, ...loopback, ...misfit], { timeout: 30_000 })).stderr).toContain(
    'are not a PEM certificate and its key',
  );
});

test('systemd accepts the unit, and serve has every option that the unit and the container give it', async () => {
  const unit = join(APP_FOLDER, 'resources/hub/wirebench.service');
  expect(await run(peer('systemd-analyze'), ['verify', unit])).toMatchObject({ code: 0, output: '' });
  const help = (await wirebench(['serve', '--help'])).stdout.match(/--[\w-]+/g);
  for (const file of [unit, join(APP_FOLDER, 'build/Containerfile')]) {
    const [command] = readFileSync(file, 'utf8').match(/^(ExecStart|CMD).*/m);
    expect(help).toEqual(expect.arrayContaining(command.match(/--[\w-]+/g)));
  }
});
