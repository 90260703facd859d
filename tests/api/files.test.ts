import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';
import { scratchFolder } from '../support/scratch';

let core, api, root;
beforeAll(async () => {
  ({ api } = core = await startTestCore());
  root = join(core.dataFolder, 'files');
});
afterAll(() => core.close());

test('a text file comes and goes byte for byte, and a save over a changed one is refused', async () => {
  const content = '\ufeffone\r\ntwo\nthré';
  const { data: saved } = await api.post('files/notes/a%20b.txt', { content });
  expect(readFileSync(join(root, 'notes/a b.txt'), 'utf8')).toBe(content);
  expect((await api.get('files/notes/a%20b.txt')).data).toEqual(saved);
  expect((await api.get('files/notes')).data.items).toMatchObject([{ name: 'a b.txt', type: 'file', size: 17 }]);

  writeFileSync(join(root, 'notes/a b.txt'), 'theirs');
  const { status, body } = await api.post('files/notes/a%20b.txt', { content: 'mine', revision: saved.revision });
  expect([status, body.details.current.content]).toEqual([409, 'theirs']);
  expect((await api.post('files/notes/a%20b.txt', { content: '', revision: null })).body.error).toContain(
    'already exists',
  );
  expect((await api.post('files/notes/a%20b.txt/below', { content: '' })).body.error).toContain('is a file');
});

test('an upload is served only as a download, and what it replaces goes to the trash', async () => {
  const upload = (bytes, query = '') => api.post(`fileactions/upload?path=up/page.html${query}`, Buffer.from(bytes));
  await upload('<script>1</script>');
  const { headers, text } = await api.get('files/up/page.html?download=1');
  expect([text, headers.get('content-type'), headers.get('content-security-policy')]).toEqual([
    '<script>1</script>',
    'application/octet-stream',
    expect.stringContaining('sandbox'),
  ]);
  expect((await upload([255, 0])).status).toBe(409);
  await upload([255, 0], '&overwrite=1');
  expect((await api.get('files/up/page.html')).data).not.toHaveProperty('content');
  expect((await api.get('trash?search=up/page.html')).data.total).toBe(1);
});

test('a folder is made, moved, deleted and restored', async () => {
  await api.post('templates/folder', { name: 'inner', data: { path: '/outer' } });
  await api.post('templates/file', { name: 'x.md', data: { path: 'outer/inner' } });
  expect((await api.post('fileactions/move', { from: 'outer', to: 'outer/inner/outer' })).body.error).toContain(
    'into itself',
  );
  expect((await api.post('fileactions/move', { from: 'outer', to: 'custom' })).status).toBe(409);
  await api.post('fileactions/move', { from: 'outer/inner', to: 'moved' });
  await api.post('fileactions/delete', { path: 'moved' });
  expect(existsSync(join(root, 'moved'))).toBe(false);
  await api.post(`trash/${(await api.get('trash?search=name:moved')).data.items[0].id}/restore`);
  expect(readdirSync(join(root, 'moved'))).toEqual(['x.md']);
  expect((await api.post('fileactions/delete', { path: '' })).status).toBe(400);
});

test('nothing outside the root can be read, written, moved or deleted', async () => {
  const outside = scratchFolder();
  writeFileSync(join(outside, 'kept.txt'), 'private');
  mkdirSync(join(root, 'links'));
  symlinkSync(outside, join(root, 'links/out'), 'junction');
  symlinkSync(join(outside, 'not-yet'), join(root, 'links/dangling'), 'junction');
  await api.post('files/mine.txt', { content: 'mine' });

  const paths = [
    '../wirebench.json',
    'custom/../../wirebench.json',
    '..\\wirebench.json',
    join(outside, 'kept.txt'),
    'C:\\kept.txt',
    'C:kept.txt',
    '\\\\host\\share',
    'mine.txt::$DATA',
    '.. /x',
    'NUL',
    'a\0b',
    'links/out/kept.txt',
    'links/out/new.txt',
    'links/dangling',
  ];
  for (const path of paths) {
    const encoded = encodeURIComponent(path);
    const answers = await Promise.all([
      api.get(`files/${encoded}`),
      api.get(`files/${encoded}?download=1`),
      api.post(`files/${encoded}`, { content: 'x' }),
      api.post(`fileactions/upload?overwrite=1&path=${encoded}`, Buffer.from('x')),
      api.post('fileactions/folder', { path }),
      api.post('fileactions/delete', { path }),
      api.post('fileactions/move', { from: path, to: 'taken' }),
      api.post('fileactions/move', { from: 'mine.txt', to: path }),
    ]);
    expect(
      answers.map(({ body }) => body?.code).filter((code) => code !== 'bad_path' && code !== 'outside_root'),
      path,
    ).toEqual([]);
  }
  expect((await api.get('files/%252e%252e%252fwirebench.json')).status).toBe(404);
  expect((await api.get('files/links')).data.items).toEqual([]);
  expect([readdirSync(outside), readFileSync(join(outside, 'kept.txt'), 'utf8')]).toEqual([['kept.txt'], 'private']);
});
