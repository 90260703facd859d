import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { prepareDataFolder } from '@core/open-data-folder';
import { MIGRATIONS } from '@core/migrations';
import { ADMIN, apiClient, signIn, startTestCore } from '../support/core';
import { wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const owned = async (starting) => {
  const started = await starting;
  onTestFinished(() => (started.close ?? started.stop)());
  return started;
};
const contentOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? [[entry.name, readFileSync(join(entry.parentPath ?? entry.path, entry.name), 'latin1')]] : [],
  );

test('serve refuses a second launch with a way on, and comes back from a kill with everything', async () => {
  const folder = join(scratchFolder(), 'new folder');
  const first = await owned(serve(folder));
  const key = /setup#(\S+)/.exec(first.output())[1];
  const { token } = (await apiClient(first.url).post('auth/setup', { ...ADMIN, key })).data;
  await apiClient(first.url, token).post('groups', { name: 'kept' });
  await apiClient(first.url, token).get('groups/user/delete');

  const second = await wirebench(['serve', '--data', folder, '--port', '0']);
  expect([second.code, second.stderr]).toEqual([1, expect.stringContaining(`Use it at ${first.url}`)]);
  await first.stop('SIGKILL');

  const third = await owned(serve(folder));
  expect(third.output()).not.toContain('setup#');
  expect((await apiClient(third.url, token).get('groups?orderBy=name')).data.items.map(({ id }) => id)).toEqual([
    'admin',
    'kept',
    'technician',
    'viewer',
  ]);
});

test('a port in use is named, with the flag that changes it', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => other.close());
  const { port } = other.address();
  const refused = await wirebench([
    'serve',
    '--data',
    scratchFolder(),
    '--port',
    `${port}`,
    '--mqtt-port',
    '0',
    '--mqtt-host',
    '127.0.0.1',
  ]);
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringMatching(new RegExp(`^wirebench: Port ${port} is in use.*--port\\.\\n$`)),
  ]);
});

test('user add and user passwd work without the interface', async () => {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const user = (args, input) => wirebench(['user', ...args, '--password-stdin', '--data', dataFolder], { input });
  expect((await user(['add', 'b@example.com', '--group', 'nope'], 'long enough')).stderr).toContain(
    'There is no group "nope"',
  );
  expect((await user(['passwd', ADMIN.username], ' new secret\r\n')).code).toBe(0);
  const core = await owned(startTestCore({ dataFolder }));
  expect((await core.anonymous.post('auth/login', ADMIN)).status).toBe(401);
  expect((await core.anonymous.post('auth/login', { ...ADMIN, password: ' new secret' })).data.user.admin).toBe(true);
});

test("a newer format, or a folder of someone's other files, is refused untouched", async () => {
  const dataFolder = scratchFolder();
  writeFileSync(join(dataFolder, 'thesis.odt'), 'mine');
  await expect(startTestCore({ dataFolder })).rejects.toThrow('holds other files such as "thesis.odt"');
  writeFileSync(join(dataFolder, 'wirebench.json'), '{"format":99}');
  const before = contentOf(dataFolder);
  await expect(startTestCore({ dataFolder })).rejects.toThrow('written by a newer Wirebench (format 99');
  expect(contentOf(dataFolder)).toEqual(before);
});

test('a migration runs once, after a backup', async () => {
  const { dataFolder, close } = await startTestCore({ admin: false });
  await close();
  const backupsSeen = [];
  const migrations = [...MIGRATIONS, async (folder) => backupsSeen.push(readdirSync(join(folder, 'backups')))];
  for (let start = 0; start < 2; start++) await prepareDataFolder(dataFolder, '', migrations);
  expect(backupsSeen).toEqual([[expect.stringMatching(/before-format-3\.wbbackup$/)]]);
  expect(JSON.parse(readFileSync(join(dataFolder, 'wirebench.json'), 'utf8'))).toEqual({ format: 3 });
});

test('the command line backs up beside a writing core, and restores into another folder', async () => {
  const core = await owned(startTestCore());
  writeFileSync(join(core.dataFolder, 'files/note.txt'), 'mine');
  const add = (at) =>
    core.api.post('resources', {
      name: `r${at}`,
      type: 'text',
      url: 'files/note.txt',
      description: 'x'.repeat(20_000),
      tags: ['load'],
    });
  for (let at = 0; at < 20; at++) await add(at);
  const file = join(scratchFolder(), 'all.wbbackup');
  let backup;
  void wirebench(['backup', file, '--data', core.dataFolder]).then((result) => (backup = result));
  for (let at = 20; at < 400 && !backup; at++) await add(at);
  await expect.poll(() => backup?.code, { timeout: 50_000 }).toBe(0);

  const dataFolder = join(scratchFolder(), 'other');
  expect((await wirebench(['restore', file, '--data', dataFolder])).code).toBe(0);
  const restored = await signIn((await owned(startTestCore({ dataFolder, admin: false }))).url);
  const names = (await restored.get('resources?search=tags:load&all=1&orderBy=name')).data.items.map(
    ({ name }) => name,
  );
  expect(names.length).toBeGreaterThanOrEqual(20);
  expect(names).toEqual(names.map((_, at) => `r${at}`));
  expect(readFileSync(join(dataFolder, 'files/note.txt'), 'utf8')).toBe('mine');
});

test('a restore through the API keeps a backup of what it replaces, and a bad file changes nothing', async () => {
  const { api, anonymous } = await owned(startTestCore());
  const { data: taken } = await api.post('backups');
  const { bytes } = await api.get(`backups/${taken.id}`);
  await api.post('groups', { name: 'later' });

  const folder = scratchFolder();
  const pack = (...names) => create({ cwd: folder, gzip: true, sync: true, preservePaths: true }, names).read();
  mkdirSync(join(folder, 'sub'));
  writeFileSync(join(folder, 'wirebench.json'), '{"format":99}');
  symlinkSync(join(folder, 'sub'), join(folder, 'link'), 'junction');
  for (const [file, cause] of [
    [bytes.subarray(0, -10), 'cut short'],
    [Buffer.from('plain text'), 'not a Wirebench backup'],
    [pack('sub'), 'not a Wirebench backup'],
    [pack('wirebench.json'), 'newer Wirebench'],
    [pack('link'), 'not a plain file'],
    [pack(join(folder, 'wirebench.json')), 'no part of a backup'],
  ])
    expect((await api.post('restore', file)).body.error).toContain(cause);
  expect((await api.get('groups/later')).status).toBe(200);

  const restore = async (send) => {
    const { started } = (await anonymous.get('health')).data;
    expect((await send()).data).toEqual({ restarting: true });
    await expect
      .poll(
        () =>
          anonymous.get('health').then(
            ({ data }) => data?.started ?? started,
            () => started,
          ),
        { timeout: 40_000 },
      )
      .not.toBe(started);
  };
  await restore(() => api.post('restore', bytes));
  expect((await api.get('groups/later')).status).toBe(404);
  const [safety] = (await api.get('backups')).data;
  expect(safety.id).toContain('before-restore');
  await restore(() => api.post(`backups/${safety.id}/restore`));
  expect((await api.get('groups/later')).status).toBe(200);
});
