import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { apiClient, memberOf, startTestCore, succeeding } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

const pathOf = (path) => join(core.dataFolder, 'files/custom', path);
const textOf = (path) => readFileSync(pathOf(path), 'utf8');
const IMPORTS =
  "import { bus, collections, defineApi, defineObject, defineTask, devices, events, HttpError, log } from 'wirebench';\n";
const save = (path, code) => api.post(`files/custom/${path}`, { content: path.endsWith('x') ? code : IMPORTS + code });
const made = succeeding(() => api);
const modifiers = (given) =>
  Object.entries(given).map(([name, value]) => (value === true ? { name } : { name, params: [value] }));

describe('objects', () => {
  const keys = {
    code: { type: 'string', modifiers: modifiers({ id: true, min: 2, max: 8 }) },
    owner: {
      type: 'string',
      modifiers: modifiers({ optional: true, search: true, email: true, label: "Owner's mail", hint: 'Who to ask' }),
    },
    level: { type: 'number', modifiers: modifiers({ min: 0, max: 100, default: 5 }) },
    sealed: { type: 'boolean', modifiers: modifiers({ static: true, default: false }) },
    pin: { type: 'string', modifiers: modifiers({ optional: true, secret: true }) },
    tags: { type: 'array', params: [{ type: 'string' }], modifiers: modifiers({ optional: true }) },
    place: { type: 'object', params: [{ lat: { type: 'number' } }], modifiers: modifiers({ optional: true }) },
    counts: { type: 'record', params: [{ type: 'number' }], modifiers: modifiers({ optional: true }) },
    kind: { type: 'union', params: ['glass', 'paper'], modifiers: modifiers({ optional: true }) },
  };

  test('every type and modifier comes back as it was given, and the five routes enforce them', async () => {
    expect(await made('objects', { name: 'bin', keys })).toMatchObject({
      id: 'binModel',
      features: [],
      keys,
      path: 'custom/objects/bin.ts',
    });
    expect((await api.get('/api/v1/bin')).status).toBe(404);
    expect(await made('apis', { name: 'bins', template: 'automatic-crud', object: 'binModel' })).toMatchObject({
      type: 'AutoAPI',
      object: 'bin',
    });
    expect((await api.get('objects/binModel')).data.features).toEqual(['AutoAPI']);

    const bad = {
      code: 'x',
      owner: 'nobody',
      level: 101,
      sealed: 1,
      tags: [1],
      place: {},
      counts: { a: 'b' },
      kind: 'wood',
    };
    expect(Object.keys((await api.post('/api/v1/bin', bad)).body.fieldErrors)).toEqual([
      'code',
      'owner',
      'level',
      'sealed',
      'tags.0',
      'place.lat',
      'counts.a',
      'kind',
    ]);
    expect(await made('/api/v1/bin', { code: 'b1', pin: '4711', owner: 'ana@example.com' })).toMatchObject({
      id: 'b1',
      level: 5,
    });
    expect((await api.post('/api/v1/bin/b1', { sealed: true })).body.error).toContain('Cannot be changed');
    expect((await api.get('/api/v1/BIN?search=ANA')).data).toMatchObject({ total: 1, items: [{ pin: '••••••••' }] });
    expect((await api.get('/api/v1/bin/b1')).data.pin).toBe('4711');
    await made('/api/v1/bin', { code: 'b2' });
    expect((await api.post('/api/v1/bin/b2/delete')).body).toEqual({ result: 'deleted' });
    expect(textOf('wirebench.d.ts')).toContain('"kind"?: "glass" | "paper"');
  });

  test('a change of schema counts the records that no longer fit, and drops nothing', async () => {
    const { owner: _owner, ...rest } = keys;
    expect(await made('objects/binModel', { keys: { ...rest, street: { type: 'string' } } })).toMatchObject({
      records: 1,
      misfits: 1,
    });
    expect(await made('/api/v1/bin/b1', { street: 'Quay' })).toMatchObject({ owner: 'ana@example.com' });
    expect((await api.get('objects/bin')).data.misfits).toBe(0);
  });

  test('one with a feature cannot be deleted; restored from the trash, it has its records', async () => {
    expect((await api.get('objects/binModel/delete')).body.error).toContain('has the feature AutoAPI');
    await api.get('apis/bins/delete');
    expect((await api.get('/api/v1/bin')).status).toBe(404);
    expect((await api.get('objects/binModel/delete')).status).toBe(200);
    await api.post(`trash/${(await api.get('trash?search=objects/bin.ts')).data.items[0].id}/restore`);
    expect((await api.get('objects/binModel')).data).toMatchObject({ records: 1, features: [] });
  });

  test.each([
    [{ name: 'Visit', keys: {} }, 'This id already exists'],
    [{ name: 'devices', keys: {} }, 'the name of another list'],
    [{ name: '../x', keys: {} }, 'Start with a letter'],
    [{ name: 'a', keys: { n: { type: 'colour' } } }, 'keys.n.type'],
    [{ name: 'a', keys: { n: { type: 'string', modifiers: [{ name: 'regex' }] } } }, 'There is no modifier "regex"'],
    [
      { name: 'a', keys: { n: { type: 'number', modifiers: modifiers({ default: 'x' }) } } },
      'Its default does not fit',
    ],
    [{ name: 'a', keys: { _revision: { type: 'string' } } }, 'cannot name a key'],
  ])('%j is refused', async (body, message) => expect((await api.post('objects', body)).body.error).toContain(message));

  test('a form keeps hand-written code and comments, and an outside edit shows in the form', async () => {
    const source = `${IMPORTS}const MOST = 6 * 7; // worked out\nexport default defineObject({\n  keys: {\n    // How many.\n    count: { type: 'number', max: MOST }, // pieces\n  },\n});\n`;
    writeFileSync(pathOf('objects/stock.ts'), source);
    await expect
      .poll(async () => (await api.get('objects/stock')).data?.keys)
      .toEqual({ count: { type: 'number', modifiers: modifiers({ max: 42 }) } });
    const { data: loaded } = await api.get('objects/stock');
    await made('objects/stock', { ...loaded, keys: { ...loaded.keys, shelf: { type: 'string' } } });
    expect(textOf('objects/stock.ts')).toBe(
      source.replace('// pieces\n', "// pieces\n    shelf: { type: 'string' },\n"),
    );
    expect((await api.post('objects/stock', loaded)).body.code).toBe('conflict');
    expect((await api.post('objects/stock', { keys: { count: { type: 'number' } } })).body.error).toBe(
      'Line 6: "keys.count.max" is set by hand-written code. Change it in the file',
    );
    rmSync(pathOf('objects/stock.ts'));
    await expect.poll(async () => (await api.get('objects/stock')).status).toBe(404);
  });
});

describe('APIs', () => {
  test('one is for admins until it is opened to a group or to everyone, and a token works until it is revoked', async () => {
    await made('objects', { name: 'note', keys: { text: 'string' } });
    await made('apis', { name: 'note', object: 'note' });
    const [crew, guest] = [await memberOf(core, 'crew'), await memberOf(core, 'guest')];
    const script = apiClient(core.url, (await made('tokens', { name: 'cron', group: 'crew' })).token);
    const statuses = () =>
      Promise.all(
        [core.anonymous, guest, crew, script].map(async (client) => (await client.get('/api/v1/note')).status),
      );
    expect(await statuses()).toEqual([401, 403, 403, 403]);
    await made('apis/note', { access: 'groups', groups: ['crew'] });
    expect(await statuses()).toEqual([401, 403, 200, 200]);
    expect((await api.get('tokens/cron')).text).not.toMatch(/wb_|digest/);
    await api.get('tokens/cron/delete');
    expect(await statuses()).toEqual([401, 403, 200, 401]);
    expect((await api.get('trash?search=cron')).data.total).toBe(0);
    await made('apis/note', { access: 'public' });
    expect(await statuses()).toEqual([200, 200, 200, 200]);
    expect((await api.post('apis', { name: 'again', object: 'note' })).body.error).toContain('has a CRUD API already');
    expect((await api.get('apis/again')).status).toBe(404);
  });

  test('CRUD on custom storage validates, searches and notifies', async () => {
    await made('objects', { name: 'memo', keys: { text: 'string' } });
    await made('templates/api', {
      name: 'memo',
      data: { options: { template: 'custom-storage-crud', object: 'memo' } },
    });
    const topics = [];
    onTestFinished(
      core.services.broker.bus.subscribe('notifications/memo/#', ({ topic }) => topics.push(topic.split('/')[2])),
    );
    const [one] = await Promise.all(['one', 'two'].map((text) => made('/api/v1/memo', { text })));
    expect((await api.post('/api/v1/memo', {})).status).toBe(400);
    await made(`/api/v1/memo/${one.id}`, { text: 'first' });
    expect((await api.get('/api/v1/memo?search=fir')).data.items).toMatchObject([{ id: one.id }]);
    await api.post(`/api/v1/memo/${one.id}/delete`);
    expect(JSON.parse(textOf('../data/memo.json'))).toMatchObject([{ text: 'two' }]);
    expect(topics).toEqual(['create', 'create', 'update', 'delete']);
  });

  test('a save replaces routes, timers and subscriptions; a broken one leaves the last good version, across a restart too', async () => {
    const version = (name) => `setInterval(() => bus.publish('test/tick', '${name}'), 10);
      bus.subscribe('test/ping', () => bus.publish('test/pong', '${name}'));
      export default defineApi({ routes: { 'GET /api/v1/${name}/:who': ({ params }) => '${name} ' + params.who } });`;
    await save('apis/hot.ts', version('old'));
    expect((await api.get('/api/v1/old/a%20b')).data).toBe('old a b');
    await save('apis/hot.ts', version('new'));
    const heard = [];
    const stop = core.services.broker.bus.subscribe('test/+', ({ topic, payload }) =>
      heard.push(`${topic} ${payload}`),
    );
    await core.services.broker.bus.publish('test/ping', '');
    await expect.poll(() => heard.filter((line) => line === 'test/tick new').length).toBeGreaterThan(5);
    stop();
    expect(heard.filter((line) => !line.endsWith('tick new')).sort()).toEqual(['test/ping ', 'test/pong new']);
    expect((await api.get('/api/v1/old/x')).status).toBe(404);

    await save('apis/hot.ts', '\nconst = broken;');
    for (const restart of [false, true]) {
      if (restart) ({ api } = core = await core.close().then(() => startTestCore({ dataFolder: core.dataFolder })));
      expect((await api.get('apis/hot')).data).toMatchObject({
        running: true,
        problem: { line: 3, path: 'custom/apis/hot.ts' },
      });
      expect((await api.get('/api/v1/new/x')).data).toBe('new x');
    }
    await api.get('apis/hot/delete');
  });

  test('a throw, process.exit and an endless loop fail their request and nothing else', async () => {
    await save(
      'apis/wild.ts',
      `export default defineApi({ routes: {
      'GET /api/v1/wild/throw': () => { throw new Error('boom'); },
      'GET /api/v1/wild/refuse': () => { throw new HttpError(418, 'No coffee'); },
      'GET /api/v1/wild/exit': () => process.exit(3),
      'GET /api/v1/wild/loop': () => { for (;;) log.info('again'); },
      'GET /api/v1/wild/fine': () => 'fine',
    } });`,
    );
    const answer = async (name) =>
      api.get(`/api/v1/wild/${name}`).then(({ status, body }) => [status, body.error ?? body.data]);
    expect(await answer('throw')).toEqual([500, 'custom/apis/wild.ts, line 3: boom']);
    expect(await answer('refuse')).toEqual([418, 'No coffee']);
    expect(await answer('exit')).toEqual([500, expect.stringContaining('process.exit(3)')]);
    const looping = answer('loop');
    expect((await api.post('groups', { name: 'meanwhile' })).status).toBe(200);
    expect(await looping).toEqual([500, expect.stringContaining('kept its thread busy')]);
    expect(await answer('fine')).toEqual([200, 'fine']);
  });

  test('the IoT router template answers a virtual device', async () => {
    await made('apis', { name: 'router', template: 'iot-router' });
    await made('devices/demo/simulation', {});
    onTestFinished(() => api.get('apis/router/delete'));
    const relay = async () => (await api.get('devices/demo/subsystems/relay/monitors/state')).data.value;
    await expect.poll(relay).toBe('OFF');
    await core.services.broker.bus.publish('demo/binary_sensor/button/state', 'ON');
    await expect.poll(relay).toBe('ON');
    await expect
      .poll(async () => (await api.get('/api/v1/visit')).data.items[0])
      .toMatchObject({ bin: 'demo', reason: 'inspected' });
  });
});

describe('pages', () => {
  const codeAt = (client, address) => client.get(`pagecode?address=${address}`);

  test('the server gives a page only to those who may open it', async () => {
    await made('pages', { name: 'board', route: '/board/:site' });
    const [porter, other] = [await memberOf(core, 'porters'), await memberOf(core, 'others')];
    const statuses = () =>
      Promise.all(
        [core.anonymous, other, porter, api].map(async (client) => (await codeAt(client, '/board/north')).status),
      );
    expect((await codeAt(core.anonymous, '/board/north')).data).toMatchObject({
      params: { site: 'north' },
      code: expect.stringContaining('useState'),
    });
    await made('pages/board', { protected: true });
    expect(await statuses()).toEqual([401, 200, 200, 200]);
    await made('pages/board', { permissions: ['porters'] });
    expect(await statuses()).toEqual([401, 403, 200, 200]);
    expect((await codeAt(porter, '/admin/visits')).status).toBe(403);
    await made('pages', { name: 'rota', permissions: ['porters'] });
    expect((await porter.get('pagelinks')).data).toEqual([{ name: 'rota', route: '/rota' }]);
    expect((await other.get('pagelinks')).data).toEqual([]);

    await save('pages/board.tsx', textOf('pages/board.tsx').replace('protected', 'protectd'));
    expect((await api.get('pages/board')).data.problem.message).toContain('plain values');
    expect(await statuses()).toEqual([401, 403, 200, 200]);
  });

  test.each(['/BOARD/:other', '/login', '/admin/devices/x', '/api/x', '/'])(
    'the route %s is refused',
    async (route) => {
      expect((await api.post('pages', { name: 'clash', route })).body.code).toBe('route_taken');
    },
  );

  test('an admin screen needs an AutoAPI object, and its menu item follows it', async () => {
    expect((await api.post('pages', { name: 'x', template: 'admin', object: 'bin' })).body.fieldErrors).toHaveProperty(
      'object',
    );
    await api.post('workspaces', { name: 'field' });
    const menu = async () => (await api.get('workspaces/field')).data.menu;
    expect(await made('pages', { name: 'notes', template: 'admin', object: 'note', workspace: 'field' })).toMatchObject(
      { route: '/admin/notes', workspace: 'field' },
    );
    await made('pages/notes', { route: '/notes' });
    expect(await menu()).toMatchObject({ 'My pages': [{ name: 'Notes', type: 'link', path: '/notes' }] });
    await api.get('pages/notes/delete');
    expect(await menu()).toEqual({});
  });
});

describe('tasks', () => {
  const run = async (name, params) => made(`tasks/${name}/run?wait=1`, params);

  test('a run has its parameters checked, and keeps its log, result or error', async () => {
    await save(
      'tasks/sum.ts',
      `export default defineTask({
      params: { a: { type: 'number' }, key: { type: 'string', secret: true, optional: true } },
      async run({ params }) {
        console.log('adding', params.a);
        if (params.a === 0) await collections.visit.create({});
        events.emit('sums/made', { a: params.a });
        return params.a + 1;
      },
    });`,
    );
    expect((await api.post('tasks/sum/run', {})).body.fieldErrors).toEqual({ a: ['Required'] });
    expect(await run('sum', { a: 2, key: 'hush' })).toMatchObject({
      status: 'done',
      result: 3,
      params: { key: '••••••••' },
      logs: [{ text: 'adding 2' }],
    });
    expect(await run('sum', { a: 0 })).toMatchObject({
      status: 'error',
      error: 'custom/tasks/sum.ts, line 6: bin: Required',
    });
    expect((await api.get('/api/v1/tasks/sum?a=4')).status).toBe(404);
    await made('tasks/sum', { api: true });
    expect([
      (await api.get('/api/v1/tasks/sum?a=4')).data,
      (await core.anonymous.get('/api/v1/tasks/sum?a=4')).status,
    ]).toEqual([5, 401]);
    expect((await api.get('tasks/sum')).data).toMatchObject({
      numExecutions: 3,
      status: 'idle',
      apiRoute: '/api/v1/tasks/sum',
    });
    expect((await api.get('taskruns?search=task:sum')).data.items.map(({ trigger }) => trigger)).toEqual([
      'api',
      'manual',
      'manual',
    ]);
    await core.services.events.flush();
    expect((await api.get('events?search=path:sums/made')).data.items).toMatchObject([
      { user: 'task:sum' },
      { payload: { a: 2 } },
    ]);
  });

  test('an endless run shows as running, and ends by cancel or by its time limit', async () => {
    await save('tasks/spin.ts', 'export default defineTask({ run() { for (;;); } });');
    const runs = [await made('tasks/spin/run'), await made('tasks/spin/run')];
    expect((await api.get('tasks/spin')).data).toMatchObject({ status: 'running', numRunning: 2 });
    for (const { id } of runs) expect((await made(`taskruns/${id}/cancel`)).status).toBe('cancelled');
    await made('tasks/spin', { timeLimit: 0.3 });
    expect((await run('spin')).error).toContain('did not finish within 0.3 s');
    expect((await api.get('tasks/spin')).data.status).toBe('idle');
  });

  test('a schedule starts runs, and a bad one is refused', async () => {
    expect((await api.post('tasks', { name: 'tick', schedule: 'daily' })).body.fieldErrors).toHaveProperty('schedule');
    expect(await made('tasks', { name: 'tick', schedule: '* * * * * *' })).toHaveProperty('nextRun');
    await expect
      .poll(async () => (await api.get('taskruns?search=task:tick status:done')).data.items[0]?.trigger)
      .toBe('schedule');
    expect(await made('tasks/tick', { schedule: null })).not.toHaveProperty('nextRun');
  });

  test('an import of tasks is all or nothing', async () => {
    const send = (text) => api.post('records/tasks/import?commit=1', Buffer.from(text));
    expect((await send('name;api;API route\nfirst;yes;/api/v1/same\nsecond;yes;/api/v1/same')).body.error).toContain(
      'Row 3',
    );
    expect((await api.get('tasks/first')).status).toBe(404);
    expect((await send('name;time limit\nfirst;1,5')).data.committed).toBe(true);
    expect(textOf('tasks/first.ts')).toContain('timeLimit: 1.5,');
  });
});
