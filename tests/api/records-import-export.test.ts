import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

const send = (entity, text, query = '') => api.post(`records/${entity}/import?${query}`, Buffer.from(text));

test('one bad row stores nothing, and every bad row is named', async () => {
  const file = 'name,workspaces\ngood,workbench\nadmin,\nlost,nowhere\ngood,';
  const { status, body } = await send('groups', file, 'commit=1');
  expect(status).toBe(400);
  expect(body.details.errors).toEqual([
    { row: 3, error: 'This id already exists' },
    { row: 4, error: 'workspaces: There is no workspace "nowhere"' },
    { row: 5, error: 'This id already exists' },
  ]);
  expect((await api.get('groups/good')).status).toBe(404);
});

test('a preview stores nothing and hides passwords; the commit makes users who can sign in', async () => {
  const file = 'Email;Type;Password\nana@example.com;user;ana-secret';
  const preview = await send('accounts', file);
  expect(preview.data).toMatchObject({ committed: false, creates: 1, errorCount: 0 });
  expect(preview.text).not.toContain('ana-secret');
  expect((await api.get('accounts/ana@example.com')).status).toBe(404);
  expect((await send('accounts', file, 'commit=1')).data.committed).toBe(true);
  expect(
    (await core.anonymous.post('auth/login', { username: 'ana@example.com', password: 'ana-secret' })).status,
  ).toBe(200);
});

test.each(['csv', 'json'])('every list exports as %s and imports over itself unchanged', async (format) => {
  await api.post('resources', {
    name: '=1+1',
    type: 'pdf',
    url: 'files/a.pdf',
    description: 'two\nlines',
    tags: ['a,b'],
  });
  const contentOf = (collection) => collection.all().map(({ _revision, _updated, ...fields }) => fields);
  for (const [name, collection] of core.services.store.collections) {
    if (collection.size === 0) continue;
    const before = contentOf(collection);
    const { bytes } = await api.get(`records/${name}/export?format=${format}`);
    expect((await send(name, bytes, 'commit=1&overwrite=1')).body, name).toMatchObject({
      data: { creates: 0, updates: before.length },
    });
    expect(contentOf(collection), name).toEqual(before);
  }
});

test('an export follows the search and order, and the event log takes no import', async () => {
  const { text, headers } = await api.get('records/groups/export?search=admin:true&orderBy=name');
  expect(text).toMatch(/^\ufeffname,workspaces,admin,permissions,created\r\nadmin,"\[""workbench""\]",true,,\S+\r\n$/);
  expect(headers.get('content-disposition')).toContain('groups.csv');
  expect((await api.get('records/events/export?format=json')).body.length).toBeGreaterThan(0);
  expect((await send('events', 'path\nforged', 'commit=1')).status).toBe(405);
});

test('an import keeps when each record was created, and names a time that it cannot read', async () => {
  const file = 'Name,Created\nexact,2021-03-04T05:06:07.089Z\nlocal,28.02.2022 17:30\nblank,';
  expect((await send('groups', file, 'commit=1')).data).toMatchObject({ committed: true, ignoredColumns: [] });
  await send('groups', '[{"name":"json","created":"2020-01-02T03:04:05+02:00"}]', 'commit=1');
  const createdOf = async (name) => (await api.get(`groups/${name}`)).data.created;
  expect(await createdOf('exact')).toBe('2021-03-04T05:06:07.089Z');
  expect(await createdOf('local')).toBe(new Date(2022, 1, 28, 17, 30).toISOString());
  expect(await createdOf('json')).toBe('2020-01-02T01:04:05.000Z');
  expect(Date.parse(await createdOf('blank'))).toBeGreaterThan(Date.parse('2023-01-01'));
  expect((await send('groups', 'name,created\na,01/02/2021 10:00\nb,soon')).data.errors).toMatchObject([
    { row: 2, error: expect.stringContaining('01/02/2021') },
    { row: 3, error: expect.stringContaining('soon') },
  ]);
});

test('a row of totals is left out and named', async () => {
  const { data } = await send('groups', 'name,workspaces,Members\nnorth,,3\nsouth,,4\nTotal,,7', 'commit=1');
  expect(data).toMatchObject({ creates: 2, totalsRows: [4], ignoredColumns: ['Members'] });
});

test('a long file is refused by its start if that has too many rows, and read whole if not', async () => {
  expect((await send('groups', `[${'{"name":"many"},'.repeat(600_000)}{}]`)).body.error).toContain(
    'at most 100,000 rows',
  );
  const rows = Array.from({ length: 50 }, (_, n) => `wide${n},"${'x'.repeat(100_000)}"`);
  expect((await send('groups', `name,note\n${rows.join('\n')}`)).data).toMatchObject({ creates: 50, errorCount: 0 });
});

test('the sign-in refuses a long body by its start', async () => {
  const signIn = (text) => core.anonymous.post('auth/login', Buffer.from(text));
  expect((await signIn('['.repeat(10_000_000))).body.error).toContain('at most 64 levels');
  expect((await signIn(`[${'{},'.repeat(3_000_000)}{}]`)).body.error).toContain('at most 64 KB');
});
