import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestCore } from '../support/core';
import { addDevice } from '../support/mqtt';
import { openSocket, userIn } from '../support/roles';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

const source = (device) => ({ device, endpoint: 'sensor/voltage/state' });
const tile = (more) => ({ id: 'a', kind: 'value', sources: [source('demo')], ...more });

test('a dashboard reaches only the groups that it is open to, by any way in', async () => {
  const viewer = await userIn(core, 'viewer');
  const { socket, messages } = await openSocket(core, viewer.token);
  const { data: closed } = await core.api.post('dashboards', { name: 'Closed', groups: ['technician'] });
  const { data: open } = await core.api.post('dashboards', { name: 'Open', groups: ['viewer'], tiles: [tile()] });
  expect((await viewer.get('dashboards')).data).toMatchObject({ total: 1, items: [{ name: 'Open' }] });
  expect((await viewer.get('dashboards?search=closed')).data.total).toBe(0);
  expect((await viewer.get(`dashboards/${open.id}`)).data.tiles).toHaveLength(1);
  const refused = [
    viewer.get(`dashboards/${closed.id}`),
    viewer.get('records/dashboards/export'),
    viewer.post(`dashboards/${open.id}`, { name: 'Mine' }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403, 403]);

  await addDevice(core, 'later');
  await expect.poll(() => JSON.stringify(messages)).toContain('later');
  expect(JSON.stringify(messages)).not.toContain('Closed');
  socket.close();
});

test.each([
  [{ groups: ['user'] }, 'may not see devices'],
  [{ groups: ['nobody'] }, 'There is no group'],
  [{ tiles: [tile({ sources: [source('ghost')] })] }, 'There is no device'],
  [{ tiles: [tile({ kind: 'gauge', min: 5, max: 5 })] }, 'a maximum above it'],
  [{ tiles: [tile({ kind: 'control' })] }, 'needs its subsystem'],
  [{ tiles: [tile(), tile()] }, 'an id of its own'],
])('refuses %j', async (fields, reason) => {
  const { status, body } = await core.api.post('dashboards', { name: 'Bad', ...fields });
  expect([status, body.error]).toEqual([400, expect.stringContaining(reason)]);
});

test("a tile follows a rename, and never shows a deleted device's namesake", async () => {
  await addDevice(core, 'barn');
  const { id } = (await core.api.post('dashboards', { name: 'Farm', tiles: [tile({ sources: [source('barn')] })] }))
    .data;
  const shown = async () => (await core.api.get(`dashboards/${id}`)).data.tiles[0].sources[0].device;
  await core.api.post('devices/barn', { name: 'stable' });
  expect(await shown()).toBe('stable');
  expect((await core.api.post('devices/stable/delete')).status).toBe(200);
  await addDevice(core, 'stable');
  expect(await shown()).toBe('stable-deleted');
  expect((await core.api.post(`dashboards/${id}`, { name: 'Still editable' })).status).toBe(200);
});
