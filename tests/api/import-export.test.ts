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
  expect(text).toMatch(/^\ufeffname,workspaces,admin,created\r\nadmin,"\[""workbench""\]",true,\S+\r\n$/);
  expect(headers.get('content-disposition')).toContain('groups.csv');
  expect((await api.get('records/events/export?format=json')).body.length).toBeGreaterThan(0);
  expect((await send('events', 'path\nforged', 'commit=1')).status).toBe(405);
});
