import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { ADMIN, apiClient, signIn, startTestCore } from '../support/core';

/** Every route that is not for admins alone. A new one must be added here on purpose. */
const OPEN_ROUTES = {
  'GET /adminapi/v1/health': 'public',
  'GET /adminapi/v1/auth/status': 'public',
  'GET /adminapi/v1/pagecode': 'public',
  'POST /adminapi/v1/auth/login': 'public',
  'POST /adminapi/v1/auth/setup': 'public',
  'GET /adminapi/v1/pagelinks': 'user',
  'GET /adminapi/v1/menus': 'user',
  'POST /adminapi/v1/auth/logout': 'user',
  'POST /adminapi/v1/auth/password': 'user',
};

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

async function newUser(name, type) {
  const credentials = { username: `${name}@example.com`, password: `${name}-secret` };
  expect((await api.post('accounts', { ...credentials, type })).status).toBe(200);
  return Object.assign(await signIn(core.url, credentials), credentials);
}

async function openSocket(token, filters = ['notifications/#']) {
  const socket = new WebSocket(`${core.url.replace('http', 'ws')}/adminapi/v1/bus`);
  const messages = [];
  const closed = once(socket, 'close').then(([code]) => code);
  socket.on('message', (frame) => messages.push(...JSON.parse(frame).messages));
  await once(socket, 'open');
  socket.send(JSON.stringify({ token, filters }));
  await Promise.race([once(socket, 'message'), closed]);
  return { socket, messages, closed };
}

test('every route answers nobody, a plain user and an admin as it should', async () => {
  await newUser('plain', 'user');
  const { auth, router } = core.services;
  const as = async (name) => apiClient(core.url, (await auth.startSession(auth.findAccount(name))).token);
  expect(router.routes.length).toBeGreaterThan(60);
  const wrong = [];
  for (const { method, path } of router.routes) {
    const open = OPEN_ROUTES[`${method} ${path}`];
    const address = path.replace(/:\w+|\*/g, 'no-such-thing');
    const callers = [
      ['nobody', core.anonymous, open === 'public' ? 'let in' : 'unauthenticated'],
      ['a user', await as('plain@example.com'), open ? 'let in' : 'forbidden'],
      ['an admin', await as(ADMIN.username), 'let in'],
    ];
    for (const [who, client, expected] of callers) {
      // Broken JSON is refused after the caller is checked and before the handler, so that nothing is set off.
      const { status, body } = await (method === 'GET' ? client.get(address) : client.post(address, Buffer.from('{')));
      const outcome = ['unauthenticated', 'forbidden'].includes(body?.code)
        ? body.code
        : status < 500
          ? 'let in'
          : status;
      if (outcome !== expected) wrong.push(`${method} ${path} as ${who}: ${outcome}`);
    }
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

test('the websocket takes admins only', async () => {
  expect(await (await openSocket('made-up')).closed).toBe(4401);
  expect(await (await openSocket((await newUser('viewer', 'user')).token)).closed).toBe(4401);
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
    const { closed, messages } = await openSocket(user.token, ['notifications/resources/#']);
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
  const { socket, messages } = await openSocket(api.token, ['#']);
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
