import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GIVE_UP_MS } from '@shared/jobs/report';
import { SimulatedBoard } from '@simulator/board/board';
import { serveBoard } from '@simulator/board/board-server';
import { sampleApp, sampleImage } from '@simulator/board/sample-image';
import { fileWith, holds, MiB, startBoardProcess } from '../support/boards';
import { startTestCore } from '../support/core';
import { CLI, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

async function served(options, rfc2217) {
  const board = new SimulatedBoard({ flashSize: MiB, ...options });
  const server = await serveBoard(board, { host: '127.0.0.1', port: 0, rfc2217 });
  onTestFinished(server.close);
  return { board, url: server.url };
}

test('`simulate board` keeps its flash between connections', async () => {
  const board = await startBoardProcess('--chip', 'esp32c3');
  onTestFinished(board.stop);
  const command = ['flash', fileWith(sampleImage('ESP32-C3')), '--port', board.url, '--before', 'no-reset'];
  expect(await wirebench(command)).toMatchObject({ code: 0, stdout: expect.stringContaining('at 921600 baud') });
  expect((await wirebench(command)).stdout).toContain('already had this firmware');
  expect(readdirSync(process.env.WIREBENCH_DATA)).toEqual([]);
});

test('a manifest gives each board its own build, and one failure stops no other', async () => {
  const boards = [
    await served({ chip: 'ESP32' }, true),
    await served({ chip: 'ESP8266' }),
    await served({ chip: 'ESP32-S3' }),
  ];
  const chips = ['ESP32', 'ESP8266'];
  const builds = chips.map((chipFamily) => ({ chipFamily, parts: [{ path: `${chipFamily}.bin`, offset: 0 }] }));
  const manifest = fileWith(JSON.stringify({ name: 'two', builds }), 'manifest.json');
  for (const chip of chips) writeFileSync(join(dirname(manifest), `${chip}.bin`), sampleImage(chip));
  const backups = scratchFolder();

  const ports = boards.flatMap(({ url }) => ['--port', url]);
  const { code, stdout, stderr } = await wirebench(['flash', manifest, ...ports, '--backup', backups]);
  expect(stdout).toContain('Flashed 2 of 3 boards.');
  expect(stderr).toContain(`${boards[2].url}: Your ESP32-S3 board is not supported.`);
  expect(code).toBe(1);
  expect(chips.map((chip, index) => holds(boards[index].board, sampleImage(chip)))).toEqual([true, true]);
  expect(readdirSync(backups).map((file) => readFileSync(join(backups, file)).length)).toEqual([MiB, MiB]);
});

test('`erase-flash` leaves a blank flash', async () => {
  const { board, url } = await served({ chip: 'ESP32' }, true);
  board.memory.bytes.fill(7);
  expect(await wirebench(['erase-flash', '--port', url, '--data', scratchFolder()])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('no job is listed'),
  });
  expect(holds(board, Buffer.alloc(MiB, 0xff))).toBe(true);
});

test('bad input is named before any port is opened', async () => {
  const port = join(scratchFolder(), 'no-port');
  const cases = [
    [[fileWith(sampleApp('ESP32', 0x8000)), '--port', port], 'firmware.factory.bin'],
    [[fileWith(sampleImage('ESP32')), '--port', 'socket://127.0.0.1'], 'is not a port'],
    [[fileWith(sampleImage('ESP32')), '--port', port], 'There is no such port'],
    [[join(scratchFolder(), 'gone.bin'), '--port', port], 'There is no file'],
  ];
  for (const [args, message] of cases) {
    expect(await wirebench(['flash', ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
});

test('a flash is a job, live beside a core and later without one, and can be cancelled or killed', async () => {
  let core = await startTestCore();
  onTestFinished(() => core.close());
  const { dataFolder } = core;
  const jobs = async () => (await core.api.get('jobs')).data.items;
  const large = fileWith(sampleImage('ESP32', MiB - 0x20000), 'large.bin');
  async function slowFlash(boards) {
    const ports = await Promise.all(
      Array.from({ length: boards }, () => served({ chip: 'ESP32', throttle: true }, true)),
    );
    const args = ['flash', large, '--baud', '115200', '--data', dataFolder, '--port', ...ports.map(({ url }) => url)];
    const child = spawn(process.execPath, [CLI, ...args], { stdio: 'ignore' });
    onTestFinished(() => void child.kill());
    const exit = once(child, 'exit');
    const writing = async () =>
      (await jobs()).filter(({ state, message }) => state === 'running' && message.startsWith('Writing'));
    await expect.poll(writing, { timeout: 30_000 }).toHaveLength(boards);
    return { child, exit };
  }

  const batch = await slowFlash(2);
  await core.api.post(`jobs/${(await jobs()).find(({ kind }) => kind === 'batch').id}/cancel`);
  expect((await batch.exit)[0]).toBe(1);
  await expect.poll(async () => (await jobs()).map(({ state }) => state)).toEqual(Array(3).fill('cancelled'));
  expect((await jobs())[0]).toMatchObject({ from: 'cli', message: expect.stringContaining('only partly written') });

  const killed = await slowFlash(1);
  await core.close();
  killed.child.kill('SIGKILL');
  await killed.exit;
  const { url } = await served({ chip: 'ESP32' }, true);
  const env = { ...process.env, WIREBENCH_DATA: dataFolder };
  expect((await wirebench(['flash', fileWith(sampleImage('ESP32')), '--port', url], { env })).code).toBe(0);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + GIVE_UP_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  core = await startTestCore({ dataFolder });
  await expect
    .poll(async () => (await jobs()).slice(0, 2))
    .toMatchObject([
      {
        title: `Flash firmware.bin on ${url}`,
        state: 'succeeded',
        message: expect.stringContaining('Verified by MD5'),
      },
      { title: expect.stringContaining('large.bin'), state: 'interrupted' },
    ]);
  expect((await core.api.get(`jobs/${(await jobs())[0].id}/log`)).data.lines.join()).toContain('Writing');
  expect((await core.api.get('flashes')).data.total).toBe(0);
});
