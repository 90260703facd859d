import { afterAll, beforeAll, expect, test } from 'vitest';
import { memberOf, startTestCore, succeeding } from '../support/core';

let core, api;
const made = succeeding(() => api);
const optional = [{ name: 'optional' }];
const link = (list, modifiers = optional) => ({ type: 'link', params: [list], modifiers });
const errorOf = async (answer) => (await answer).body.error;
const notes = async (query) => (await api.get(`/api/v1/job?${query}`)).data.items.map(({ note }) => note);
const importInto = (list, text) => api.post(`records/${list}/import?commit=1`, Buffer.from(text));

async function serve(name, keys) {
  await made('objects', { name, keys });
  await made('apis', { name, object: name });
}

const jobKeys = {
  note: { type: 'string' },
  due: { type: 'date', modifiers: optional },
  device: link('devices'),
  yard: link('yard'),
  crew: { type: 'array', params: [{ type: 'link', params: ['Groups'] }], modifiers: optional },
};
let north, south;
beforeAll(async () => {
  ({ api } = core = await startTestCore());
  await serve('yard', { name: 'string', code: { type: 'string', modifiers: optional } });
  await serve('job', jobKeys);
  [north, south] = [
    await made('/api/v1/yard', { name: 'North', code: 'x7' }),
    await made('/api/v1/yard', { name: 'South' }),
  ];
});
afterAll(() => core.close());

test('the keys come back as they were given', async () => {
  expect((await api.get('objects/job')).data.keys).toEqual(jobKeys);
  expect((await api.get('files/custom/objects/job.ts')).data.content).toContain("type: 'link', to: 'devices'");
});

test.each([
  [{ type: 'link' }, 'A link needs the list'],
  [link('nowhere'), 'There is no list "nowhere" to link to. There are: accounts,'],
  [link('events'), 'There is no list "events"'],
  [{ type: 'union', params: ['none', link('devices')] }, 'A union cannot hold a link'],
  [{ type: 'date', modifiers: [{ name: 'default', params: ['soon'] }] }, 'Must be a day such as 2027-02-28'],
])('the key %j is refused', async (key, message) =>
  expect(await errorOf(api.post('objects', { name: 'bad', keys: { key } }))).toContain(message),
);

test.each([
  [{ due: '2027-02-29' }, { due: ['Must be a day such as 2027-02-28'] }],
  [{ due: '2027-02-28T10:00:00Z' }, { due: ['Must be a day such as 2027-02-28'] }],
  [{ device: 'ghost' }, { device: ['There is no device "ghost"'] }],
  [{ crew: ['user', 'ghosts'] }, { 'crew.1': ['There is no group "ghosts"'] }],
])('the value %j is refused', async (fields, fieldErrors) =>
  expect((await api.post('/api/v1/job', { note: 'x', ...fields })).body.fieldErrors).toEqual(fieldErrors),
);

test('lists sort and search by day and by the title that a link shows, also after a rename and a restart', async () => {
  await made('/api/v1/job', { note: 'a', due: '2027-10-02', yard: south.id, device: 'demo' });
  await made('/api/v1/job', { note: 'b', due: '2028-02-29', yard: north.id });
  await made('/api/v1/job', { note: 'c', due: '2027-09-30', crew: ['user'] });
  expect(await notes('orderBy=due')).toEqual(['c', 'a', 'b']);
  expect(await notes('search=2027-10')).toEqual(['a']);
  expect(await notes('orderBy=yard')).toEqual(['c', 'b', 'a']);
  for (const search of ['nor', 'yard:north', `yard:${north.id}`])
    expect(await notes(`search=${search}`)).toEqual(['b']);

  await made(`/api/v1/yard/${north.id}`, { name: 'West' });
  expect([await notes('orderBy=yard'), await notes('search=nor')]).toEqual([['c', 'a', 'b'], []]);
  await core.close();
  ({ api } = core = await startTestCore({ dataFolder: core.dataFolder }));
  expect((await api.get('/api/v1/job?search=west')).data.items).toMatchObject([{ _labels: { yard: 'West' } }]);
});

test('what is linked to cannot be deleted, and the refusal names both as people know them', async () => {
  expect(await errorOf(api.get(`/api/v1/yard/${south.id}/delete`))).toContain('The yard "South" is used by job "a"');
  expect((await api.get('devices/demo/delete')).status).toBe(409);
  expect(await errorOf(api.get('groups/user/delete'))).toContain('job "c"');
  expect(await errorOf(api.get('objects/yard/delete'))).toContain('The object "job" links to "yard"');
});

test("a picker's choices go to those who may use an object that links there, and tell only titles", async () => {
  const fitter = await memberOf(core, 'fitters');
  expect((await fitter.get('links/yard')).status).toBe(403);
  await made('apis/job', { access: 'groups', groups: ['fitters'] });
  expect((await fitter.get('links/yard?search=sou')).data).toEqual([{ id: south.id, title: 'South' }]);
  expect((await fitter.get('links/yard?search=x7')).data).toEqual([]);
  expect([(await fitter.get('links/accounts')).status, (await core.anonymous.get('links/yard')).status]).toEqual([
    403, 401,
  ]);
});

test('an import reads days as a spreadsheet wrote them and links by title, and never guesses', async () => {
  expect(await errorOf(importInto('job', 'note,due\nd,01/02/2027'))).toContain('could be 2027-02-01 or 2027-01-02');
  await made('/api/v1/yard', { name: 'west' });
  expect(await errorOf(importInto('job', 'note,yard\nd,West'))).toContain('Several yards are called "West"');
  await importInto('job', 'Note;Due;Yard;Device\nd;01/02/2031;\uff53outh\u00a0;DEMO\ne;13/02/2031;;');
  expect((await api.get('/api/v1/job?search=2031&orderBy=due')).data.items).toMatchObject([
    { due: '2031-02-01', yard: south.id, device: 'demo' },
    { due: '2031-02-13' },
  ]);
});

test.each(['csv', 'json'])('a %s export imports whole, with rows that link to later ones', async (format) => {
  const name = `step${format}`;
  await serve(name, { text: 'string', on: 'date', next: link(name) });
  const last = await made(`/api/v1/${name}`, { text: 'last', on: '2027-01-02' });
  const first = await made(`/api/v1/${name}`, { text: 'first', on: '2027-01-01', next: last.id });
  const { text } = await api.get(`records/${name}/export?format=${format}`);
  await made(`records/${name}/delete`, { ids: [first.id, last.id] });
  expect((await importInto(name, text)).data).toMatchObject({ committed: true, ignoredColumns: [] });
  expect((await api.get(`/api/v1/${name}/${first.id}`)).data).toMatchObject({ on: '2027-01-01', next: last.id });
});

test("a task's link parameter must exist", async () => {
  await made('tasks', { name: 'call', params: { device: link('devices', []) } });
  expect(await errorOf(api.post('tasks/call/run', { device: 'ghost' }))).toContain('There is no device "ghost"');
});
