import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { signIn, startTestCore } from '../support/core';
import { mqttClient, passwordOf, uidOf } from '../support/mqtt';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { serve } from '../support/serve';

/** A disk of 24 MB in a mount namespace of its own. `outside` is the way to it from here. */
async function smallDisk() {
  const inside = scratchFolder();
  const script = 'mount -t tmpfs -o size=24m small "$0" && echo mounted && read _';
  const holder = spawn(peer('unshare'), ['--user', '--map-root-user', '--mount', 'sh', '-c', script, inside]);
  onTestFinished(() => void holder.kill());
  const [answer] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
  expect(String(answer)).toBe('mounted\n');
  const launcher = [peer('nsenter'), '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'];
  return { inside, outside: `/proc/${holder.pid}/root${inside}`, launcher };
}

function fill(folder) {
  expect(() => appendFileSync(join(folder, 'filler'), Buffer.alloc(25 * 1024 * 1024))).toThrow('ENOSPC');
}

test('on a full disk it opens, says so, and lets the user make room', async () => {
  const before = await startTestCore();
  const password = passwordOf(before, 'demo');
  const data = { topic: 'demo/x', value: 'x'.repeat(500_000) };
  for (let row = 0; row < 34; row++)
    await before.features.telemetry.logs.allData.append({ ts: Date.now(), binId: uidOf(before, 'demo'), data });
  // Each next line of these journals then needs a new block.
  await before.services.settings.sections.get('telemetry').set({});
  for (const name of ['sessions', 'accounts', 'settings']) await (await before.services.store.table(name)).compact();
  await before.close();
  const disk = await smallDisk();
  cpSync(before.dataFolder, join(disk.outside, 'data'), { recursive: true });
  fill(disk.outside);

  const start = () => serve(join(disk.inside, 'data'), { launcher: disk.launcher });
  const server = await start();
  onTestFinished(() => server.stop());
  await expect(start()).rejects.toThrow('is open in another Wirebench');
  const api = await signIn(server.url);
  const health = async () => (await api.get('health')).data;
  expect(await health()).toMatchObject({ status: 'disk_full', problem: expect.stringContaining('is full') });
  expect((await api.get('/api/v1/allData?itemsPerPage=1')).data.total).toBe(34);
  for (const [path, body] of [
    ['resources', { name: 'n', type: 'text', url: 'https://example.com', description: 'x'.repeat(5000) }],
    ['files/note.txt', { content: 'hello' }],
    ['objects', { name: 'thing', keys: {} }],
    ['backups', {}],
  ]) {
    expect(await api.post(path, body), path).toMatchObject({ status: 507, body: { code: 'disk_full' } });
  }

  const board = await mqttClient(undefined, { url: `mqtt://127.0.0.1:${server.mqttPort}`, username: 'demo', password });
  await board.subscribeAsync(['demo/switch/relay/command', 'demo/big']);
  await board.publishAsync('demo/big', 'x'.repeat(10_000));
  await expect.poll(() => board.received).toHaveLength(1);
  expect((await api.post('devices/demo/subsystems/relay/actions/toggle')).data.status).toBe('sent');

  fill(disk.outside);
  expect((await api.post('settings/telemetry', { keepMegabytes: 10 })).data.values.keepMegabytes).toBe(10);
  await expect.poll(health).toMatchObject({ status: 'ok' });
  expect((await api.post('files/note.txt', { content: 'hello' })).status).toBe(200);
  await board.publishAsync('demo/after', '1', { qos: 1 });
  expect((await api.get('/api/v1/allData?itemsPerPage=1')).data.items[0].data.topic).toBe('demo/after');
});
