import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Exposition } from '@core/features/metrics/exposition';
import { apiClient, memberOf, startTestCore } from '../support/core';
import { freePort } from '../support/mosquitto';
import { addDevice, deviceClient, passwordOf } from '../support/mqtt';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const VOLTAGE = 'sensor/voltage/state';
const AWKWARD = 'a"} 1\nforged{b="\\ é';

let core;
let scraper;
beforeAll(async () => {
  core = await startTestCore();
  scraper = apiClient(core.url, (await core.api.post('tokens', { name: 'prometheus', group: 'viewer' })).data.token);
});
afterAll(() => core.close());

const promtool = (input) => run(peer('promtool'), ['check', 'metrics'], { input });
const say = (client, name, endpoint, text) => client.publishAsync(`${name}/${endpoint}`, text, { qos: 1 });

test("Prometheus scrapes readings with a viewer's token, and gets a device's text back as it was sent", async () => {
  const [folder, port] = [scratchFolder(), await freePort()];
  const job = {
    job_name: 'wirebench',
    scrape_interval: '500ms',
    metrics_path: '/adminapi/v1/metrics',
    authorization: { credentials: scraper.token },
    static_configs: [{ targets: [new URL(core.url).host] }],
  };
  writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
  const args = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=127.0.0.1:${port}`];
  const prometheus = spawn(peer('prometheus'), args, { cwd: folder, stdio: 'ignore' });
  onTestFinished(() => prometheus.kill() && once(prometheus, 'exit'));
  async function ask(query) {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/query?${new URLSearchParams({ query })}`);
    return (await response.json()).data.result.map(({ metric, value }) => ({ ...metric, value: value[1] }));
  }

  const board = await deviceClient(core, 'demo');
  await say(board, 'demo', VOLTAGE, '12.50');
  await say(board, 'demo', 'switch/relay/state', 'ON');
  await say(
    board,
    'demo',
    'health',
    JSON.stringify({ uptime: 60, signal: -67, freeMemory: 9000, resetReason: AWKWARD }),
  );
  await say(board, 'demo', 'version', AWKWARD);
  await say(board, 'demo', 'keepalive', JSON.stringify({ voltage: [12.1, 12.6], [AWKWARD]: 7 }));
  expect(await promtool((await core.api.get('metrics')).text)).toMatchObject({ code: 0, output: '' });

  await vi.waitFor(async () => expect(await ask('wirebench_reading{field="voltage"}')).toHaveLength(1), 60_000);
  expect(await ask('wirebench_reading{device="demo",simulated="false"}')).toEqual(
    expect.arrayContaining(
      [
        { endpoint: VOLTAGE, unit: 'V', value: '12.5' },
        { endpoint: 'switch/relay/state', value: '1' },
        { endpoint: 'keepalive', field: 'voltage', value: '12.6' },
        { endpoint: 'keepalive', field: AWKWARD, value: '7' },
      ].map((series) => expect.objectContaining(series)),
    ),
  );
  expect(await ask('wirebench_device_info')).toMatchObject([{ definition: 'demo', version: AWKWARD }]);
  expect(await ask('wirebench_device_online')).toMatchObject([{ value: '1' }]);
  expect(await ask('wirebench_device_signal_dbm')).toMatchObject([{ value: '-67' }]);
  expect(await ask('wirebench_device_reset_info')).toMatchObject([{ reason: AWKWARD }]);
  expect(await ask('forged')).toEqual([]);
});

test('any text in a label passes promtool', async () => {
  const metrics = new Exposition({ sample_info: 'A text.' });
  const unit = fc.oneof(
    fc.constantFrom('"', '\\', '\n', '\r', '\0', '\ud800', '\udc00'),
    fc.string({ unit: 'binary' }),
  );
  for (const text of fc.sample(fc.string({ unit }), { seed: 18, numRuns: 500 }))
    metrics.add('sample_info', 1, { text });
  expect(await promtool(metrics.text())).toMatchObject({ code: 0, output: '' });
});

test('a simulation has series of its own, which end with it', async () => {
  await addDevice(core, 'barn');
  const board = await deviceClient(core, 'barn');
  await say(board, 'barn', VOLTAGE, 'nan');
  await board.endAsync();
  await core.api.post('devices/barn/simulation');
  const series = async () => (await scraper.get('metrics')).text.match(/^wirebench_reading\{device="barn".*/gm);
  const real = `wirebench_reading{device="barn",simulated="false",endpoint="${VOLTAGE}",unit="V"} NaN`;
  await vi.waitFor(async () => expect((await series()).join()).toContain(`"true",endpoint="${VOLTAGE}"`), 20_000);
  expect(await series()).toContain(real);
  await core.api.post('devices/barn/simulation/stop');
  await vi.waitFor(async () => expect(await series()).toEqual([real]));
});

test("passwords stay out, the host's figures are for admins, and a group that may not see devices gets none", async () => {
  await say(await deviceClient(core, 'demo'), 'demo', VOLTAGE, `oops ${passwordOf(core, 'demo')}`);
  const { text } = await core.api.get('metrics');
  expect(text).toContain('text="oops ');
  expect(text).not.toContain(passwordOf(core, 'demo'));
  expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
  expect((await scraper.get('metrics')).text).not.toMatch(/process_|broker_clients/);
  expect((await (await memberOf(core, 'guests')).get('metrics')).status).toBe(403);
  expect((await core.anonymous.get('metrics')).status).toBe(401);
});
