import { afterAll, beforeAll, expect, test } from 'vitest';
import { ADMIN, signIn, startTestCore, succeeding } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

const made = succeeding(() => api);
const trash = async () => (await api.get('trash?all=1')).data.items;
const idsInTrash = async () => (await trash()).map(({ id }) => id);

async function events(search) {
  await core.services.events.flush();
  return (await api.get(`events?search=${search}&orderBy=created`)).data.items;
}

test('a restore, an erasing and a sign-out are each logged as what they are', async () => {
  await made('groups', { name: 'night' });
  await made('files/night.txt', { content: '' });
  const remove = () => Promise.all([api.get('groups/night/delete'), made('fileactions/delete', { path: 'night.txt' })]);
  await remove();
  await made('trash/restore', { ids: await idsInTrash() });
  await remove();
  await made('trash/erase', { all: true });
  const paths = (await events('night')).map(({ path }) => path);
  for (const list of ['groups', 'files']) {
    expect(paths.filter((path) => path.startsWith(list)).map((path) => path.split('/')[1])).toEqual([
      'create',
      'delete',
      'restore',
      'delete',
      'erase',
    ]);
  }
  await (await signIn(core.url)).post('auth/logout');
  expect(await events('auth/logout')).toMatchObject([{ user: ADMIN.username }]);
});

test('several come back at once, whatever needs which, and one that cannot holds up no other', async () => {
  const link = (list) => ({ type: 'link', params: [list], modifiers: [{ name: 'optional' }] });
  await made('objects', { name: 'pair', keys: { text: 'string', other: link('pair'), crew: link('groups') } });
  for (const name of ['day', 'taken']) await made('groups', { name });
  await made('databases/pair/a', { text: 'Left', crew: 'day' });
  await made('databases/pair/b', { text: 'Right', other: 'a' });
  await made('databases/pair/a', { text: 'Left', crew: 'day', other: 'b' });
  await made('records/pair/delete', { ids: ['a', 'b'] });
  await made('records/groups/delete', { ids: ['day', 'taken'] });
  await made('groups', { name: 'taken' });
  expect((await trash()).map(({ name }) => name).sort()).toEqual(['Left', 'Right', 'day', 'taken']);

  const { body } = await api.post('trash/restore', { ids: await idsInTrash() });
  expect(body.error).toMatch(/^Restored 3 of 4\.\ntaken: Another group now has the id/);
  expect(await trash()).toMatchObject([{ name: 'taken' }]);
});

test('the restored event log says who restored which backup', async () => {
  const { id } = await made('backups');
  const { services } = core;
  await made(`backups/${id}/restore`);
  await expect.poll(() => core.services !== services, { timeout: 40_000 }).toBe(true);
  expect(await events('backups/restore')).toMatchObject([{ user: ADMIN.username, payload: { backup: id } }]);
});

test('a save of settings or of an entry over a newer one is refused with that one; without a revision it goes through', async () => {
  const { revision } = (await api.get('settings/events')).data;
  await made('settings/events', { keepDays: 10, _revision: revision });
  const stale = await api.post('settings/events', { keepDays: 20, _revision: revision });
  expect([stale.status, stale.body.details.current.keepDays]).toEqual([409, 10]);
  expect((await made('settings/events', { keepDays: 30 })).values.keepDays).toBe(30);

  await made('databases/notes/a?revision=0', { n: 1 });
  expect((await api.post('databases/notes/a?revision=0', { n: 2 })).body.details.current).toEqual({
    key: 'a',
    value: { n: 1 },
    revision: 1,
  });
  expect((await made('databases/notes/a', { n: 3 })).value).toEqual({ n: 3 });
});
