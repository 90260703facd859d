import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ADMIN, startTestCore } from '../support/core';
import { fleetTests } from '../support/fleet-suite';
import { historyOf, mirrorTests, openMirror } from '../support/mirror-suite';
import { freePort, mosquittoOn, selfSigned } from '../support/mosquitto';
import { addDevice, deviceClient, passwordOf } from '../support/mqtt';
import { CLI, peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

describe('the built-in broker', () => {
  let core;
  beforeAll(async () => (core = await startTestCore()));
  afterAll(() => core.close());
  const at = (port = core.services.broker.port) => ['-h', '127.0.0.1', '-p', String(port)];
  const asDemo = () => ['-u', 'demo', '-P', passwordOf(core, 'demo')];

  test.each(['0', '1', '2'])(
    "mosquitto_pub and mosquitto_sub talk at QoS %s with a device's credentials",
    async (qos) => {
      const topic = ['-t', `demo/q${qos}`, '-q', qos];
      const subscriber = run(peer('mosquitto_sub'), [
        ...at(),
        ...asDemo(),
        ...topic,
        '-C',
        '1',
        '-W',
        '20',
        '-c',
        '-i',
        `sub${qos}`,
      ]);
      await expect
        .poll(() => core.services.broker.status().clients.flatMap((client) => client.subscriptions))
        .toContain(`demo/q${qos}`);
      expect((await run(peer('mosquitto_pub'), [...at(), ...asDemo(), ...topic, '-m', '21.5'])).code).toBe(0);
      expect(await subscriber).toMatchObject({ code: 0, stdout: '21.5\n' });
      expect((await core.api.get(`/api/v1/allData?search=demo/q${qos}`)).data.items).toMatchObject([
        { data: { value: 21.5 } },
      ]);
    },
  );

  test('they are refused without them', async () => {
    for (const [program, ...args] of [
      ['mosquitto_pub', '-m', 'x'],
      ['mosquitto_sub', '-W', '5'],
      ['mosquitto_pub', '-m', 'x', '-u', 'demo', '-P', 'guess'],
    ]) {
      const { code, output } = await run(peer(program), [...at(), '-t', 'demo/x', ...args]);
      expect([code !== 0, output]).toEqual([true, expect.stringMatching(/not authori[sz]ed/i)]);
    }
  });

  test("TLS is turned on with the user's certificate, and a bad file is explained", async () => {
    const [tlsCertificate, tlsKey] = ['cert.pem', 'key.pem'].map((name) => join(scratchFolder(), name));
    const apply = async () => {
      await core.api.post('settings/broker', { tlsCertificate, tlsKey, tlsPort: 0 });
      return (await core.api.post('broker/retry')).data;
    };
    expect(await apply()).toMatchObject({ running: true, problem: expect.stringContaining('cert.pem') });
    await selfSigned(tlsCertificate, tlsKey);
    const { tlsPort } = await apply();
    const published = await run(peer('mosquitto_pub'), [
      ...at(tlsPort),
      ...asDemo(),
      '--cafile',
      tlsCertificate,
      '-t',
      'demo/tls',
      '-m',
      '1',
      '-q',
      '1',
    ]);
    expect(published).toMatchObject({ code: 0 });
    expect((await core.api.get('/api/v1/allData?search=demo/tls')).data.total).toBe(1);
  });

  test('`wirebench simulate devices` creates and runs a fleet, with faults on some', async () => {
    const args = [
      '--url',
      core.url,
      '--user',
      ADMIN.username,
      '--password-stdin',
      '--count',
      '50',
      '--fault',
      'flat-battery',
      '--faulty',
      '2',
    ];
    const child = spawn(process.execPath, [CLI, 'simulate', 'devices', ...args], {
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    onTestFinished(() => void child.kill());
    child.stdin.end(ADMIN.password);
    const overview = async () => (await core.api.get('fleet')).data;
    await expect.poll(overview).toMatchObject({
      presence: { online: 50 },
      simulated: 50,
      alerts: [{ kind: 'low-battery', simulated: true }, { kind: 'low-battery' }],
    });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    await expect.poll(overview).toMatchObject({ presence: { online: 0 } });
  });
});

describe('on a real Mosquitto', () => {
  let core, mosquitto, mqtt;
  const connected = (running = true) => expect.poll(() => core.services.broker.status().running).toBe(running);
  beforeAll(async () => {
    const port = await freePort();
    mqtt = { url: `mqtt://wirebench-core:core-secret@127.0.0.1:${port}` };
    core = await startTestCore({ mqtt });
    mosquitto = mosquittoOn(port);
    await mosquitto.load(core.api);
    await core.api.post('broker/retry');
  });
  afterAll(async () => {
    await core.close();
    await mosquitto.stop();
  });

  const setting = () => ({
    core,
    addDevice: (name, fields) => addDevice(core, name, fields).then(() => mosquitto.load(core.api)),
  });
  fleetTests(setting);
  mirrorTests(setting);

  test('a mirror follows a change of broker, and is offline after a crash', async () => {
    await setting().addDevice('mover');
    const watcher = await deviceClient(core, 'mover');
    await watcher.subscribeAsync('mover/#');
    const other = await startTestCore();
    onTestFinished(() => other.close());
    await addDevice(other, 'mover');
    const mirror = openMirror(other, 'mover');
    mirror.publish('n', '1', { retain: true });
    await expect.poll(() => other.services.broker.retained.get('mover/n')).toBeDefined();
    const account = { username: 'wirebench-core', password: 'core-secret' };
    await other.api.post('settings/broker', { url: core.services.broker.localUrl, ...account });
    await expect.poll(() => watcher.received).toEqual(['mover/status online', 'mover/n 1']);
    await other.api.post('devices/mover/subsystems/relay/actions/switch', { value: true });
    await expect.poll(() => mirror.commands).toEqual(['switch/relay/command ON']);
    expect(await historyOf(other, 'mover')).toEqual(['mover/status online', 'mover/n 1']);

    const stateFile = join(other.dataFolder, 'broker', 'state.jsonl');
    await expect.poll(() => readFile(stateFile, 'utf8').catch(() => '')).toContain('standIn:mover');
    const atCrash = await readFile(stateFile);
    await other.close();
    await watcher.publishAsync('mover/status', 'online', { qos: 1, retain: true });
    await writeFile(stateFile, atCrash);
    const restarted = await startTestCore({ dataFolder: other.dataFolder });
    onTestFinished(() => restarted.close());
    const statuses = ['offline', 'online', 'offline'].map((status) => `mover/status ${status}`);
    await expect.poll(() => watcher.received.slice(-3)).toEqual(statuses);
  });

  test('what is sent while Wirebench is away is stored once, and a retained replay not at all', async () => {
    const client = await deviceClient(core, 'demo');
    const values = async () =>
      (await core.api.get('/api/v1/allData?search=binId:demo&orderBy=ts')).data.items.map(({ data }) => data.value);
    await client.publishAsync('demo/kept', '1', { qos: 1, retain: true });
    await expect.poll(values).toEqual([1]);
    await core.close();
    await client.publishAsync('demo/away', '2', { qos: 1 });
    core = await startTestCore({ mqtt, dataFolder: core.dataFolder });
    await expect.poll(() => core.services.broker.retained.get('demo/kept')?.payload.toString()).toBe('1');
    await expect.poll(values).toEqual([1, 2]);
    await connected();
  });

  test('with the broker down, pages are still notified and the problem is named; it then reconnects by itself', async () => {
    await mosquitto.stop();
    await connected(false);
    const notified = [];
    core.services.broker.bus.subscribe('notifications/devices/create/+', ({ topic }) => notified.push(topic));
    await addDevice(core, 'meanwhile');
    expect(notified).toEqual(['notifications/devices/create/meanwhile']);
    expect((await core.api.post('messages', { topic: 'x' })).status).toBe(503);
    const status = await core.api.get('broker');
    expect(status.data.problem).toContain('Trying again');
    expect(status.text).not.toContain('core-secret');

    await mosquitto.load(core.api);
    await connected();
    await (await deviceClient(core, 'meanwhile')).publishAsync('meanwhile/keepalive', '{}', { qos: 1 });
    await expect.poll(async () => (await core.api.get('/api/v1/smafys/meanwhile')).status).toBe(200);
  });
});
