import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTestCore } from '../support/core';
import { addDevice, uidOf } from '../support/mqtt';

test('a flood of log lines costs only the flooding device its older lines, and leaves few files', async () => {
  const first = await startTestCore();
  await addDevice(first, 'loud');
  const { deviceLogs } = first.features.telemetry.logs;
  const filler = 'x'.repeat(10_000);
  for (let round = 0; round < 30; round++) {
    void deviceLogs.append({ ts: Date.now(), binId: uidOf(first, 'demo'), text: `quiet ${round}` });
    await Promise.all(
      Array.from({ length: 100 }, () =>
        deviceLogs.append({ ts: Date.now(), binId: uidOf(first, 'loud'), text: `${round} ${filler}` }),
      ),
    );
  }
  await first.api.post('settings/telemetry', { keepMegabytes: 10 });
  await expect.poll(() => deviceLogs.stats().bytes).toBeLessThan(10 * 1024 * 1024);
  await first.close();

  const core = await startTestCore({ dataFolder: first.dataFolder });
  onTestFinished(() => core.close());
  const linesOf = async (name) => (await core.api.get(`devices/${name}/log?lines=10000`)).data.map(({ text }) => text);
  expect(await linesOf('demo')).toEqual(Array.from({ length: 30 }, (_, round) => `quiet ${round}`));
  const loud = await linesOf('loud');
  expect([loud.length > 500, loud.length < 1050, loud.at(-1)]).toEqual([true, true, `29 ${filler}`]);
  const files = readdirSync(join(core.dataFolder, 'telemetry/logs')).filter((name) => name.endsWith('.jsonl'));
  expect(files.length).toBeLessThan(7);
});
