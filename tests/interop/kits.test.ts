import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { APP_FOLDER, startTestCore } from '../support/core';
import { BENCH_ADDRESS, everythingIn, ok, startBench } from '../support/kits';
import { addDevice, passwordOf } from '../support/mqtt';
import { peer, run, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const passphrase = 'a long passphrase';
const mac = '24:0a:c4:00:00:02';

test('a kit goes to a laptop that has only loopback and no ESPHome, and the work comes back', async () => {
  let bench = await startBench();
  onTestFinished(() => bench.close());
  const { dataFolder, esphome } = bench;
  await addDevice(bench, 'gate');
  await ok(bench.api.post('passports', { mac: '24:0a:c4:00:00:01', device: 'gate', chip: 'ESP32' }));
  const password = passwordOf(bench, 'gate');
  await bench.close();

  const folder = scratchFolder();
  const [fieldKit, returnKit] = [join(folder, 'site visit.wbkit'), join(folder, 'back.wbkit')];
  const atBench = (...args) => wirebench(['kit', ...args, '--data', dataFolder], { input: passphrase });
  expect(await atBench('check')).toMatchObject({
    code: 3,
    stdout: 'demo, gate: No firmware has been built.\nNot ready for offline.\n',
  });
  expect(await atBench('export', fieldKit, '--build', '--passphrase-stdin')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Building gate: 50%[^]*Packing: 100%[^]*a field kit with 2 devices/),
  });

  const yaml = readFileSync(join(dataFolder, 'esphome', 'projects', 'gate', 'wirebench-device.yaml'), 'utf8');
  const { broker, port, username } = load(yaml.replaceAll('!secret ', '')).mqtt;
  const image = esphome.images.ESP32;
  const day = {
    ip: peer('ip'),
    data: join(folder, 'laptop'),
    fieldKit,
    returnKit,
    passphrase,
    mac,
    imageSize: image.length,
  };
  const script = [
    join(import.meta.dirname, 'fixtures/field-day.ts'),
    JSON.stringify({ ...day, compiled: `mqtt://${username}:${password}@${broker}:${port}` }),
  ];
  const field = await run(
    peer('unshare'),
    ['--map-root-user', '--net', process.execPath, '--import', 'tsx', ...script],
    {
      cwd: APP_FOLDER,
      env: { HOME: folder, PATH: folder, WIREBENCH_ESPHOME: join(folder, 'none') },
    },
  );
  expect(field.code, field.output).toBe(0);
  expect(JSON.parse(field.stdout)).toMatchObject({
    imported: { code: 0, stdout: expect.stringContaining(`expects the broker at ${BENCH_ADDRESS}:1883`) },
    esphome: false,
    held: [false, true],
    flash: { reused: true, state: 'finished', sha256: createHash('sha256').update(image).digest('hex') },
    command: 'gate/switch/relay/command ON',
    exported: { code: 0, stdout: expect.stringContaining('a return kit with 2 devices') },
  });

  async function reopened(work) {
    bench = await startTestCore({ dataFolder });
    return work().finally(() => bench.close());
  }
  await reopened(() => ok(bench.api.post('devices/gate', { machineName: 'Gate 1' })));
  const bringBack = (...args) => atBench('import', returnKit, '--passphrase-stdin', ...args);
  expect(await bringBack()).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/gate: machineName\n.*\n +Gate 1 +\| North gate/),
  });
  expect(await bringBack('--prefer', 'here')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Imported\.\n$/),
  });
  const merged = await reopened(async () => {
    const items = async (path) => (await ok(bench.api.get(path))).items;
    expect(await ok(bench.api.get('devices/gate'))).toMatchObject({
      machineName: 'Gate 1',
      substitutions: { apn: 'field' },
    });
    expect(await items('flashes')).toMatchObject([{ device: 'gate', mac, result: 'written' }]);
    expect(await items('passports')).toMatchObject([{ mac }]);
    expect(await items('devicenotes')).toMatchObject([{ text: expect.stringContaining('Lightning') }]);
    expect(await items('/api/v1/lectures')).toMatchObject([{ binId: 'gate', data: { voltage: [12.4] } }]);
    return everythingIn(bench);
  });
  expect(await bringBack()).toMatchObject({ code: 0, stdout: expect.stringContaining('here already') });
  expect(await reopened(async () => everythingIn(bench))).toBe(merged);
});
