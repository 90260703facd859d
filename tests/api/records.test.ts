import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

const resource = (name, more) => ({ name, type: 'text', url: 'files/a.txt', ...more });

test('a record is created, read, listed, updated and deleted', async () => {
  const { data: made } = await api.post('resources', resource('Manual', { tags: ['crud'] }));
  expect((await api.get(`resources/${made.id}`)).data).toEqual(made);
  expect((await api.get('resources?search=tags:crud')).body).toEqual({
    data: { items: [made], total: 1, itemsPerPage: 25, page: 0, pages: 1 },
  });
  const { data: updated } = await api.post(`resources/${made.id}`, { description: 'New' });
  expect(updated).toMatchObject({ name: 'Manual', description: 'New', created: made.created, _revision: 2 });
  expect((await api.get(`resources/${made.id}/delete`)).body).toEqual({ result: 'deleted' });
  expect((await api.get(`resources/${made.id}`)).status).toBe(404);
});

test.each([
  ['a duplicate id', 'groups', { name: 'admin' }, 409, 'This id already exists'],
  ['a missing field', 'resources', { type: 'text', url: 'files/a' }, 400, 'name: Required'],
  ['a script address', 'resources', resource('x', { url: 'javascript:alert(1)' }), 400, 'Must start with https://'],
  ['a missing reference', 'groups', { name: 'g', workspaces: ['nope'] }, 400, 'There is no workspace "nope"'],
  ['a changed id', 'groups/user', { name: 'other' }, 400, 'Cannot be changed'],
  ['an id that is a path step', 'groups', { name: '..' }, 400, 'An id has at most'],
  ['a list for a record', 'groups', [], 400, 'must be a JSON object'],
  ['an unknown record', 'groups/nope', {}, 404, 'There is no group "nope"'],
  ['broken JSON', 'groups', Buffer.from('{"name":'), 400, 'not valid JSON'],
  ['a __proto__ key', 'workspaces', Buffer.from('{"name":"p","menu":{"__proto__":[]}}'), 400, '"__proto__" cannot'],
  ['deep nesting', 'groups', Buffer.from('['.repeat(100_000) + ']'.repeat(100_000)), 400, 'at most 64 levels'],
  ['a huge body', 'groups', Buffer.alloc(11 << 20, ' '), 413, 'at most 10 MB'],
])('%s is refused with its cause', async (_name, path, body, status, message) => {
  const answer = await api.post(path, body);
  expect([answer.status, answer.body.error]).toEqual([status, expect.stringContaining(message)]);
  expect(answer.body.code).toMatch(/^[a-z_]+$/);
});

test('the entity in a route has any case, the id does not', async () => {
  expect((await api.get('GROUPS/admin')).data.name).toBe('admin');
  expect((await api.get('groups/ADMIN')).status).toBe(404);
});

test('ids with slashes, wildcards and object-like names stay data', async () => {
  for (const name of ['a/b #+?%', '__proto__', 'constructor']) {
    expect((await api.post('groups', { name })).status).toBe(200);
    expect((await api.get(`groups/${encodeURIComponent(name)}`)).data.id).toBe(name);
    expect((await api.post(`groups/${encodeURIComponent(name)}/delete`)).status).toBe(200);
  }
});

test('lists page, sort and refuse a page past the limit', async () => {
  for (const name of ['b', 'C', 'a10', 'a9']) await api.post('resources', resource(name, { tags: ['paged'] }));
  const names = async (query) =>
    (await api.get(`resources?search=tags:paged&${query}`)).data.items.map((item) => item.name);
  expect(await names('')).toEqual(['a9', 'a10', 'C', 'b']);
  expect(await names('orderBy=name')).toEqual(['a9', 'a10', 'b', 'C']);
  expect(await names('orderBy=name&orderDirection=desc&itemsPerPage=3&page=1')).toEqual(['a9']);
  expect(await names('itemsPerPage=1&all=1&orderBy=&view=grid')).toHaveLength(4);
  expect((await api.get('resources?itemsPerPage=100001')).body.error).toContain('100,000');
});

test('of two edits from the same revision, the second gets the first one back', async () => {
  const { data: loaded } = await api.post('resources', resource('Shared'));
  const answers = await Promise.all(
    ['one', 'two'].map((description) => api.post(`resources/${loaded.id}`, { ...loaded, description })),
  );
  const [won, lost] = answers.sort((a, b) => a.status - b.status);
  expect([won.status, lost.status, lost.body.code]).toEqual([200, 409, 'conflict']);
  expect(lost.body.details.current).toEqual(won.data);
});

test('of many creations with one id, exactly one succeeds', async () => {
  const answers = await Promise.all(Array.from({ length: 20 }, () => api.post('groups', { name: 'raced' })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
});

test('a record in use is not deleted, and its users are named', async () => {
  await api.post('workspaces', { name: 'field' });
  await api.post('workspaces', { name: 'spare' });
  await api.post('groups', { name: 'crew', workspaces: ['field'] });
  const answer = await api.post('records/workspaces/delete', { ids: ['spare', 'field'] });
  expect([answer.status, answer.body.error]).toEqual([409, expect.stringContaining('is used by group "crew"')]);
  expect((await api.get('workspaces/spare')).status).toBe(200);
});

test('the trash restores a record, and a deleted id can be used again', async () => {
  await api.post('workspaces', { name: 'twice', label: 'First' });
  await api.get('workspaces/twice/delete');
  await api.post('workspaces', { name: 'twice', label: 'Second' });
  const [first] = (await api.get('trash?search=name:twice')).data.items;
  expect((await api.post(`trash/${first.id}/restore`)).body.error).toContain('now has the id "twice"');
  await api.get('workspaces/twice/delete');
  expect((await api.post(`trash/${first.id}/restore`)).data.label).toBe('First');

  const { items } = (await api.get('trash?search=name:twice')).data;
  expect(items.map(({ record }) => record.label)).toEqual(['Second']);
  await api.post('trash/erase', { ids: [items[0].id] });
  expect((await api.get('trash?search=name:twice')).data.total).toBe(0);
});

test('each change is published and logged', async () => {
  const heard = [];
  const stop = core.services.broker.bus.subscribe('notifications/groups/#', ({ topic, payload }) =>
    heard.push([topic, JSON.parse(payload).name]),
  );
  await api.post('groups', { name: 'a+b' });
  await api.post('groups/a%2Bb', { workspaces: ['workbench'] });
  await api.post('groups/a%2Bb/delete');
  stop();
  expect(heard).toEqual(['create', 'update', 'delete'].map((kind) => [`notifications/groups/${kind}/a%2Bb`, 'a+b']));
  await core.services.events.flush();
  const { items } = (await api.get(`events?search=${encodeURIComponent('a+b')}`)).data;
  expect(items.map(({ path }) => path)).toEqual(['groups/delete/a+b', 'groups/update/a+b', 'groups/create/a+b']);
  expect(items[1]).toMatchObject({ user: 'admin@example.com', from: 'admin', payload: { changed: ['workspaces'] } });
  expect((await api.post('events', { path: 'forged' })).status).toBe(404);
});

test('a free-form database stores any JSON by key', async () => {
  await api.post('databases/notes/first', { any: [1, 'two'] });
  await api.post('databases/notes/second', 0);
  expect((await api.get('databases/notes?orderBy=key')).data.entries).toEqual([
    { key: 'first', value: { any: [1, 'two'] } },
    { key: 'second', value: 0 },
  ]);
  expect((await api.get('databases?search=name:notes')).data.items).toMatchObject([{ name: 'notes', count: 2 }]);
  expect((await api.get('databases/notes/second')).data).toEqual({ key: 'second', value: 0 });
  expect((await api.get('databases/notes/first/delete')).body).toEqual({ result: 'deleted' });
  expect((await api.get('databases/notes')).data.total).toBe(1);
});

test("an entity's database keeps its validation and rules", async () => {
  await api.post('databases/Workspaces/grid', { label: 'Grid' });
  expect((await api.get('workspaces/grid')).data.label).toBe('Grid');
  expect((await api.post('databases/workspaces/grid', { default: 'yes' })).body.fieldErrors).toHaveProperty('default');
  await api.post('databases/workspaces/grid', { name: 'grid' });
  expect((await api.get('workspaces/grid')).data).not.toHaveProperty('label');
  expect((await api.get('databases/accounts/admin@example.com/delete')).body.code).toBe('last_admin');
});

test('settings are validated, kept and put back to their default', async () => {
  expect((await api.post('settings/events', { keepDays: 0 })).body.fieldErrors).toHaveProperty('keepDays');
  expect((await api.post('settings/events', { keepDays: 7 })).data.values.keepDays).toBe(7);
  expect((await api.post('settings/events', { keepDays: null })).data.values.keepDays).toBe(365);
});

test('a flag that stands alone is set, and any other empty parameter is left out', async () => {
  expect((await api.get('groups?all&search&itemsPerPage=1')).data.items.length).toBeGreaterThan(1);
  expect((await api.get('groups?all=&itemsPerPage=1')).data.items).toHaveLength(1);
  expect((await api.get('files/custom/objects/visit.ts?download')).text).toMatch(/^import/);
});
