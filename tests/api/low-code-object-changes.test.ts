import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore, succeeding } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

async function restart() {
  await core.close();
  ({ api } = core = await startTestCore({ dataFolder: core.dataFolder }));
}
const made = succeeding(() => api);
async function serve(name, keys) {
  await made('objects', { name, keys });
  await made('apis', { name, object: name });
}
const idKey = (type) => ({ type, modifiers: [{ name: 'id' }] });
const move = (from, to) => api.post('fileactions/move', { from: `custom/objects/${from}`, to: `custom/objects/${to}` });

test('records with a numeric key named "id" can be read and changed, and are there after a restart', async () => {
  await serve('box', { id: idKey('number'), text: 'string' });
  const created = await made('/api/v1/box', { id: 5, text: 'a' });
  await made('/api/v1/box/5', { ...created, text: 'b' });
  expect((await api.post('/api/v1/box/5', { id: 6 })).body.error).toContain('Cannot be changed');
  expect((await api.post('/api/v1/box', { id: 'five', text: 'c' })).status).toBe(400);
  await restart();
  expect((await api.get('/api/v1/box/5')).data).toMatchObject({ id: '5', text: 'b' });
  expect((await api.get('objects/box')).data).toMatchObject({ records: 1, misfits: 0 });
  expect((await api.get('descriptions/box')).data.plural).toBe('boxes');
});

test('a key that becomes the id is unique among the older records too', async () => {
  await serve('battery', { serial: { type: 'string', modifiers: [{ name: 'optional' }] } });
  const [first, blank] = [await made('/api/v1/battery', { serial: 'A' }), await made('/api/v1/battery', {})];
  expect(await made('objects/battery', { keys: { serial: idKey('string') } })).toMatchObject({ misfits: 1 });
  expect((await api.post('/api/v1/battery', { serial: 'A' })).status).toBe(409);
  expect((await api.post(`/api/v1/battery/${blank.id}`, { serial: 'A' })).status).toBe(409);
  await made(`/api/v1/battery/${blank.id}`, { serial: 'B' });
  expect((await api.post('/api/v1/battery', { serial: 'B' })).status).toBe(409);
  await api.get(`/api/v1/battery/${first.id}/delete`);
  expect(await made('/api/v1/battery', { serial: 'A' })).toMatchObject({ id: 'A' });
  expect((await api.get('descriptions/battery')).data.plural).toBe('batteries');
});

test('a static value that no longer fits can be mended, once', async () => {
  const fixed = (type) => ({ size: { type, modifiers: [{ name: 'static' }] } });
  await serve('crate', fixed('string'));
  const { id } = await made('/api/v1/crate', { size: 'big' });
  await made('objects/crate', { keys: fixed('number') });
  await made(`/api/v1/crate/${id}`, { size: 3 });
  expect((await api.post(`/api/v1/crate/${id}`, { size: 4 })).body.error).toContain('Cannot be changed');
});

test('the file manager keeps an object that has an API, and a renamed one takes its records along', async () => {
  await serve('lid', { text: 'string' });
  const [kept, binned] = [await made('/api/v1/lid', { text: 'a' }), await made('/api/v1/lid', { text: 'b' })];
  await api.get(`/api/v1/lid/${binned.id}/delete`);
  expect((await move('lid.ts', 'cover.ts')).body.error).toContain('Delete its API first');
  for (const path of ['custom/objects/lid.ts', 'custom/objects'])
    expect((await api.post('fileactions/delete', { path })).body.code).toBe('in_use');

  await api.get('apis/lid/delete');
  expect((await move('lid.ts', 'my cover.ts')).body.error).toContain('Start with a letter');
  expect((await move('lid.ts', 'devices.ts')).body.error).toContain('the name of another list');
  expect((await move('lid.ts', 'cover.ts')).status).toBe(200);
  await made('apis', { name: 'cover', object: 'cover' });
  expect((await api.get('/api/v1/cover')).data.items).toEqual([kept]);
  await restart();
  expect((await api.get('/api/v1/cover')).data.items).toEqual([kept]);
  expect((await api.get('trash?search=entity:cover')).data.total).toBe(1);
  expect(await made('objects', { name: 'lid' })).toMatchObject({ records: 0 });
});

test('a group that a page or an API is open to is not deleted, and they are named', async () => {
  await made('groups', { name: 'crew' });
  await made('pages', { name: 'shifts', permissions: ['crew'] });
  await made('apis/visit', { access: 'groups', groups: ['crew'] });
  expect((await api.get('groups/crew/delete')).body.error).toContain('used by API "visit", page "shifts"');
});

test('an action whose fields were left blank says so', async () => {
  const content = `import { defineTask, devices } from 'wirebench';
export default defineTask({ run: () => devices.send('demo', '', '') });`;
  await made('files/custom/tasks/blank.ts', { content });
  expect((await made('tasks/blank/run?wait')).error).toContain('The name of the subsystem is empty');
});

test('an object keeps a name that a later built-in list has, and both work', async () => {
  await made('sites', { name: 'Barn' });
  await made('devices', { name: 'gate', deviceDefinition: 'demo', site: 'Barn' });
  await serve('sites', { name: idKey('string'), acres: 'number' });
  await serve('WorkOrders', { text: 'string' });
  await made('pages', { name: 'ourSites', route: '/admin/sites', template: 'admin', object: 'sites' });
  await made('/api/v1/sites', { name: 'Barn', acres: 4 });
  await restart();

  const topics = [];
  core.services.broker.bus.subscribe('notifications/+/create/+', ({ topic }) => topics.push(topic));
  await made('/api/v1/sites', { name: 'Mill', acres: 9 });
  await made('sites', { name: 'Yard' });
  expect(topics.filter((topic) => topic.includes('sites'))).toEqual([
    'notifications/sites/create/Mill',
    'notifications/wirebench.sites/create/Yard',
  ]);
  const exported = async (list) => (await api.get(`records/${list}/export?format=json`)).body.map(({ name }) => name);
  expect([await exported('sites'), await exported('wirebench.sites')]).toEqual([
    ['Mill', 'Barn'],
    ['Yard', 'Barn'],
  ]);
  expect((await api.post('devices/gate', { site: 'Mill' })).status).toBe(400);
  expect((await api.get('sites/Barn/delete')).status).toBe(409);
  expect((await api.get('/api/v1/sites/Barn/delete')).status).toBe(200);
  await api.get('sites/Yard/delete');
  const { items } = (await api.get('trash?all=1')).data;
  await made('trash/restore', { ids: items.filter(({ entity }) => entity.endsWith('sites')).map(({ id }) => id) });
  expect([(await api.get('sites')).data.total, (await api.get('/api/v1/sites')).data.total]).toEqual([2, 2]);
  expect((await api.post('kits/export', { devices: ['gate'] })).status).toBe(200);

  for (const path of ['pages/ourSites', 'apis/sites', 'objects/sites'])
    expect((await api.get(`${path}/delete`)).status).toBe(200);
  expect(await exported('sites')).toEqual(expect.arrayContaining(['Yard']));
});

test('every list that the first release did not have yields its name', () => {
  const first = `accounts alldata apis databaseentries databases deviceboards devicecores devicedefinitions devicenotes devices
    devicesdks events firmwares flashes groups lectures objects pages passports resources savedcommands smafys tasks taskruns tokens workspaces`;
  const { sources, store } = core.services;
  const objects = core.features.lowCode.objectKind.running();
  const later = [...sources.values(), ...store.collections.values()]
    .map(({ entity }) => entity)
    .filter(({ name, yieldsName }) => !yieldsName && !objects.has(name) && !first.split(/\s+/).includes(name));
  expect(later.map(({ name }) => name)).toEqual([]);
});
