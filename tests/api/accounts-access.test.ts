import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { ADMIN, apiClient, signIn, startTestCore } from '../support/core';
import { openSocket } from '../support/roles';
import { OPEN_ROUTES } from './open-routes';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

async function newUser(name, type) {
  const credentials = { username: `${name}@example.com`, password: `${name}-secret` };
  expect((await api.post('accounts', { ...credentials, type })).status).toBe(200);
  return Object.assign(await signIn(core.url, credentials), credentials);
}

test('every route answers nobody, each role, each permission alone and an admin as it should', async () => {
  const field = [
    'controlDevices',
    'writeNotes',
    'flashBoards',
    'editDevices',
    'editSites',
    'carryKits',
    'doWorkOrders',
  ];
  const brings = { carryKits: 'flashBoards', writeWorkOrders: 'doWorkOrders' };
  const groups = {
    user: [],
    viewer: ['viewDevices'],
    technician: ['viewDevices', ...field],
    ...Object.fromEntries([...field, 'writeWorkOrders'].map((name) => [name, ['viewDevices', name, brings[name]]])),
  };
  const callers = [['nobody', core.anonymous, ['public']]];
  for (const [group, opens] of Object.entries({ ...groups, admin: [...Object.keys(OPEN_ROUTES), 'admin'] })) {
    if (group in OPEN_ROUTES && group !== 'user') await api.post('groups', { name: group, permissions: [group] });
    const { token } = (await api.post('tokens', { name: group, group })).data;
    callers.push([group, apiClient(core.url, token), ['public', 'user', ...opens]]);
  }
  const { routes } = core.services.router;
  const keyOf = ({ method, path }) => `${method} ${path.replace('/adminapi/v1/', '')}`;
  expect(routes.map(keyOf)).toEqual(expect.arrayContaining(Object.values(OPEN_ROUTES).flat()));
  const wrong = [];
  for (const route of routes) {
    const needed = Object.keys(OPEN_ROUTES).find((access) => OPEN_ROUTES[access].includes(keyOf(route))) ?? 'admin';
    const address = route.path.replace(':entity', 'devices').replace(/:\w+|\*/g, 'no-such-thing');
    const walk = async ([who, client, opens]) => {
      // Broken JSON is refused after the caller is checked and before the handler, so that nothing is set off.
      const { status } = await (route.method === 'GET' ? client.get(address) : client.post(address, Buffer.from('{')));
      const outcome = status === 401 || status === 403 || status >= 500 ? status : 'let in';
      const expected = opens.includes(needed) ? 'let in' : who === 'nobody' ? 401 : 403;
      if (outcome !== expected) wrong.push(`${keyOf(route)} as ${who}: ${outcome}`);
    };
    // What is closed to a technician is closed to each of a technician's permissions.
    await Promise.all(callers.filter(([who]) => needed !== 'admin' || !field.includes(who)).map(walk));
  }
  expect(wrong).toEqual([]);
});

test('OpenAPI names every route, and each of its references resolves', async () => {
  const { body: document, text } = await api.get('openapi.json');
  const operations = Object.values(document.paths).flatMap(Object.values);
  expect(operations).toHaveLength(core.services.router.routes.length);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  const follow = (reference) => reference.split('/').reduce((node, key) => node?.[key], document);
  for (const [, reference] of text.matchAll(/"\$ref":"#\/([^"]+)"/g))
    expect(follow(reference), reference).toBeDefined();
  const { $ref } = document.paths['/adminapi/v1/resources'].post.requestBody.content['application/json'].schema;
  expect(follow($ref.slice(2)).properties.type.enum).toContain('youtube');
});

test('only the Authorization header signs a call in', async () => {
  expect((await core.anonymous.get(`groups?token=${api.token}`)).status).toBe(401);
  expect((await core.anonymous.get('groups', { cookie: `token=${api.token}` })).status).toBe(401);
});

test('a foreign Host or Origin is refused, on the websocket too', async () => {
  const statusWith = async (headers) => {
    const [response] = await once(request(`${core.url}/adminapi/v1/health`, { headers }).end(), 'response');
    return response.resume().statusCode;
  };
  expect(await statusWith({ host: 'rebound.example' })).toBe(403);
  expect(await statusWith({ origin: 'https://other.example' })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
  expect(await statusWith({ origin: core.url })).toBe(200);
  const [error] = await once(
    new WebSocket(`${core.url.replace('http', 'ws')}/adminapi/v1/bus`, { origin: 'https://other.example' }),
    'error',
  );
  expect(error.message).toContain('403');
});

test('the websocket takes nobody who may not see devices', async () => {
  expect(await (await openSocket(core, 'made-up')).closed).toBe(4401);
  expect(await (await openSocket(core, (await newUser('plain', 'user')).token)).closed).toBe(4401);
});

describe('a loss of rights counts at once, on an open websocket too', () => {
  test.each([
    ['removed', ({ username }) => api.get(`accounts/${username}/delete`), 401],
    ['repassworded', ({ username }) => api.post(`accounts/${username}`, { password: 'another-one' }), 401],
    ['regrouped', ({ username }) => api.post(`accounts/${username}`, { type: 'user' }), 403],
    ['demoted', () => api.post('groups/demoted', { admin: false }), 403],
    ['signedout', (user) => user.post('auth/logout'), 401],
  ])('%s', async (name, revoke, status) => {
    await api.post('groups', { name, admin: true });
    const user = await newUser(name, name);
    const { closed, messages } = await openSocket(core, user.token, ['notifications/resources/#']);
    expect((await user.get('groups')).status).toBe(200);
    await revoke(user);
    await api.post('resources', { name: 'after', type: 'text', url: 'files/a' });
    expect([(await user.get('groups')).status, await closed, messages]).toEqual([status, 4401, []]);
  });
});

test('a restored user does not get old tokens back', async () => {
  const user = await newUser('returning', 'user');
  await api.get(`accounts/${user.username}/delete`);
  await api.post(`trash/${(await api.get('trash?search=returning')).data.items[0].id}/restore`);
  expect((await user.get('auth/status')).data.user).toBeNull();
  expect(
    (await (await signIn(core.url, { username: user.username, password: user.password })).get('auth/status')).data.user
      .id,
  ).toBe(user.username);
});

test('users change their own password, given the current one', async () => {
  const user = await newUser('changer', 'user');
  expect(
    (await user.post('auth/password', { current: 'guess', password: 'brand-new' })).body.fieldErrors,
  ).toHaveProperty('current');
  const { data } = await user.post('auth/password', { current: user.password, password: 'brand-new' });
  expect((await user.get('auth/status')).data.user).toBeNull();
  expect((await apiClient(core.url, data.token).get('auth/status')).data.user.id).toBe(user.username);
  expect(
    (await core.anonymous.post('auth/login', { username: ' CHANGER@example.com', password: 'brand-new' })).status,
  ).toBe(200);
});

test('an update without a password keeps it, and an email is one id in any case', async () => {
  const { username, password } = await newUser('steady', 'user');
  await api.post(`accounts/${username}`, (await api.get(`accounts/${username}`)).data);
  expect((await core.anonymous.post('auth/login', { username, password })).status).toBe(200);
  expect((await api.post('accounts', { username: 'STEADY@example.com', password, type: 'user' })).status).toBe(409);
});

test('hashes and secrets are in no list, export, event or notification', async () => {
  const { socket, messages } = await openSocket(core, api.token, ['#']);
  await newUser('planted', 'user');
  const demo = (await api.get('devicedefinitions/demo')).data;
  demo.config.components.find(({ type }) => type === 'wifi').params.password = 'planted-secret';
  for (const name of ['secretive', 'binned'])
    expect((await api.post('devicedefinitions', { ...demo, name })).status).toBe(200);
  await api.get('devicedefinitions/binned/delete');
  await api.post('devices', { name: 'planted', deviceDefinition: 'secretive' });
  await api.post('settings/broker', { password: 'planted-secret' });
  await core.anonymous.post('auth/login', { username: 'planted-secret', password: 'planted-secret' });
  await expect.poll(() => messages.some(({ payload }) => payload.includes('auth/login/error'))).toBe(true);
  socket.close();

  const { secrets } = (await api.get('devices/planted/yaml')).data;
  const generated = secrets.match(/[\w-]{20,}/g);
  expect(generated.length).toBeGreaterThan(0);
  const lists = [...core.services.sources.values()].map(({ entity }) => entity.name);
  const texts = { notifications: JSON.stringify(messages) };
  for (const path of [
    ...lists.flatMap((name) => [`${name}?all=1`, `records/${name}/export`, `databases/${name}?all=1`]),
    'trash?all=1',
    'settings',
    'accounts/planted@example.com',
    'records/accounts/export?secrets=1&format=json',
  ])
    texts[path] = (await api.get(path)).text;
  const leaks = Object.entries(texts).filter(([, text]) =>
    ['scrypt$', 'planted-secret', ...generated].some((secret) => text.includes(secret)),
  );
  expect(leaks.map(([path]) => path)).toEqual([]);
  expect((await api.get('accounts?search=scrypt')).data.total).toBe(0);

  // What a list gave can be sent back without wiping the secret.
  const [listed] = (await api.get('devicedefinitions?search=name:secretive')).data.items;
  expect((await api.post('devicedefinitions/secretive', listed)).status).toBe(200);
  expect((await api.get('devicedefinitions/secretive')).text).toContain('planted-secret');
  expect((await api.post('devicedefinitions', { ...listed, name: 'copy' })).body.error).toContain('hidden secret');
});

test('failed sign-ins are limited, even when they come all at once', async () => {
  const guesses = Array.from({ length: 15 }, (_, at) =>
    core.anonymous.post('auth/login', { username: 'guessed@example.com', password: `guess${at}` }),
  );
  const statuses = (await Promise.all(guesses)).map(({ status }) => status).sort();
  expect(statuses).toEqual([...Array(10).fill(401), ...Array(5).fill(429)]);
  expect((await core.anonymous.post('auth/login', ADMIN)).status).toBe(200);
});

describe('on a new data folder', () => {
  let fresh;
  beforeAll(async () => (fresh = await startTestCore({ admin: false })));
  afterAll(() => fresh.close());

  test('the first admin needs the one-time key, and can then be neither removed nor demoted', async () => {
    const setUp = (key, username = ADMIN.username) => fresh.anonymous.post('auth/setup', { ...ADMIN, username, key });
    expect((await setUp('guess')).status).toBe(403);
    const { setupKey } = fresh.services.auth;
    const first = apiClient(fresh.url, (await setUp(setupKey)).data.token);
    expect((await setUp(setupKey, 'late@example.com')).status).toBe(403);

    for (const [path, body] of [
      [`accounts/${ADMIN.username}/delete`],
      [`accounts/${ADMIN.username}`, { type: 'user' }],
      ['groups/admin', { admin: false }],
      ['groups/admin', { admin: null }],
    ])
      expect((await first.post(path, body)).body.code).toBe('last_admin');
    expect((await first.post('groups/admin/delete')).body.error).toContain(`is used by user "${ADMIN.username}"`);

    await first.post('accounts', { username: 'second@example.com', password: 'second-secret', type: 'admin' });
    expect(
      (await first.post('records/accounts/delete', { ids: [ADMIN.username, 'second@example.com'] })).body.code,
    ).toBe('last_admin');
    const { accounts } = fresh.services.auth.directory;
    const demotions = await Promise.allSettled(
      accounts.all().map(({ id }) => accounts.update(id, { type: 'user' }, { user: id, from: 'admin' })),
    );
    expect(demotions.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });
});
