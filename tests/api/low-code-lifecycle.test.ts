import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { memberOf, startTestCore, succeeding } from '../support/core';

let core, api;
beforeAll(async () => ({ api } = core = await startTestCore()));
afterAll(() => core.close());

const made = succeeding(() => api);
const stored = async (path) => (await api.get(path)).data;
const IMPORTS = "import { bus, collections, defineTask } from 'wirebench';\n";
const saveTask = (name, body) =>
  made(`files/custom/tasks/${name}.ts`, { content: `${IMPORTS}export default defineTask({ ${body} });` });
const run = (name) => made(`tasks/${name}/run?wait=1`);
const runsOf = async (name) => (await stored(`taskruns?search=task:${name}&all=1`)).items;
const inTrash = async (search) => (await stored(`trash?search=${search}`)).items;
const restore = async (search) => made(`trash/${(await inTrash(search)).at(-1).id}/restore`);
const deleteFile = (path) => made('fileactions/delete', { path: `custom/${path}` });

async function restart(meanwhile) {
  await core.close();
  meanwhile?.();
  ({ api } = core = await startTestCore({ dataFolder: core.dataFolder }));
}

async function objectWithRecord(name) {
  await made('objects', { name, keys: { text: 'string' } });
  await made(`databases/${name}/one`, { text: `old ${name}` });
}

describe('tasks', () => {
  test('one that failed says so until it works, also after a restart', async () => {
    await saveTask('shaky', "run() { throw new Error('no pump'); }");
    await run('shaky');
    await restart();
    expect((await stored('tasks?search=failed')).items).toMatchObject([
      { name: 'shaky', status: 'idle', lastError: expect.stringContaining('no pump') },
    ]);
    await saveTask('shaky', 'run() {}');
    await run('shaky');
    expect(await stored('tasks/shaky')).not.toHaveProperty('lastError');
  });

  test('one that its topic cannot start warns at once, and has one failed run however often it is tried', async () => {
    await saveTask('needy', "topic: 'site/needy', params: { to: { type: 'number' } }, run() {}");
    expect((await stored('tasks/needy')).warning).toContain('the parameter "to" has no default');
    for (const text of 'abc') await core.services.broker.bus.publish('site/needy', text);
    await expect.poll(() => runsOf('needy')).toMatchObject([{ error: 'Not started by its topic: to: Required' }]);
    expect(await stored('tasks/needy')).toMatchObject({ numExecutions: 0, lastError: expect.any(String) });
  });

  test.each([
    ['echo', "topic: 'echo/#', run: () => Promise.all([bus.publish('echo/a', ''), bus.publish('echo/b', '')])"],
    ['writer', "topic: 'notifications/visit/#', run: () => collections.visit.create({ bin: 'again' })"],
    ['nosy', "topic: 'notifications/tasks/update/nosy', run() {}"],
  ])('the task %s, which starts itself, is stopped and told why', async (name, body) => {
    await saveTask(name, body);
    onTestFinished(() => deleteFile(`tasks/${name}.ts`));
    await run(name);
    await expect
      .poll(() => stored(`tasks/${name}`), { timeout: 50_000 })
      .toMatchObject({ status: 'idle', lastError: expect.stringContaining(`kept starting itself (${name} → ${name}`) });
  });

  const tasksEnd = (name) => expect.poll(() => stored(`tasks/${name}`), { timeout: 50_000 });

  test('one that starts itself through a device or an API is stopped, and one that answers a busy device is not', async () => {
    const { bus } = core.services.broker;
    onTestFinished(bus.subscribe('lamp/command', () => setTimeout(() => bus.publish('lamp/state', 'ON'), 10)));
    await saveTask('flicker', "topic: 'lamp/state', run: () => bus.publish('lamp/command', 'TOGGLE')");
    await made('files/custom/apis/relay.ts', {
      content: `import { collections, defineApi } from 'wirebench';
        export default defineApi({ access: 'public', routes: { 'POST /api/v1/relay': () => collections.visit.create({ bin: 'again' }) } });`,
    });
    const call = `void (await fetch('${core.url}/api/v1/relay', { method: 'POST' }))`;
    await saveTask('caller', `topic: 'notifications/visit/#', run: async () => ${call}`);
    await saveTask('helpful', "topic: 'meter/reading', run: () => bus.publish('meter/thanks', '')");
    onTestFinished(async () => {
      for (const name of ['flicker', 'caller', 'helpful']) await deleteFile(`tasks/${name}.ts`);
    });

    await Promise.all([run('flicker'), run('caller')]);
    for (let n = 0; n < 40; n++) await Promise.all([bus.publish('meter/reading', '1'), sleep(100)]);
    const stopped = { status: 'idle', lastError: expect.stringContaining('kept starting itself through a device') };
    await tasksEnd('flicker').toMatchObject(stopped);
    await tasksEnd('caller').toMatchObject(stopped);
    await tasksEnd('helpful').toMatchObject({ status: 'idle', numExecutions: 40 });
    expect(await stored('tasks/helpful')).not.toHaveProperty('lastError');
  });

  test('one that touches each record once more is no loop, however many there are', async () => {
    await made('objects', { name: 'tag', keys: { text: 'string' } });
    await saveTask(
      'tidy',
      `topic: 'notifications/tag/#', async run({ message }) {
        if (!message) for (let n = 0; n < 30; n++) await collections.tag.create({ text: 'new' });
      }`,
    );
    await run('tidy');
    await expect
      .poll(() => stored('tasks/tidy'), { timeout: 50_000 })
      .toMatchObject({ status: 'idle', numExecutions: 31 });
    expect(await stored('tasks/tidy')).not.toHaveProperty('lastError');
  });

  test('deleting one ends its runs, the waiting ones too, and its history returns with it and not with a namesake', async () => {
    await saveTask('slow', 'run: () => new Promise(() => {})');
    for (let n = 0; n < 6; n++) await made('tasks/slow/run');
    await api.get('tasks/slow/delete');
    expect(await made('tasks', { name: 'slow' })).toMatchObject({ numExecutions: 0, numRunning: 0 });
    expect(await runsOf('slow')).toEqual([]);
    await api.get('tasks/slow/delete');
    await restore('tasks/slow.ts');
    expect((await runsOf('slow')).map(({ status }) => status)).toEqual(Array(6).fill('cancelled'));
    await made('fileactions/move', { from: 'custom/tasks/slow.ts', to: 'custom/tasks/slower.ts' });
    expect([(await runsOf('slow')).length, (await stored('tasks/slower')).numExecutions]).toEqual([0, 6]);
  });

  test.each([
    ['Buffers', 'Buffer.alloc(2 ** 24)', ''],
    ['typed arrays', 'new Float64Array(2 ** 21)', ''],
    [
      "what Node's own code makes",
      'await new Blob([new ArrayBuffer(2 ** 24)]).arrayBuffer()',
      'await new Promise((go) => setTimeout(go, 10));',
    ],
  ])('a leak of %s ends at the memory limit', async (_what, make, pause) => {
    await saveTask(
      'leak',
      `async run() { const held = []; while (held.length < 40) { held.push(${make}); ${pause} } return held.length; }`,
    );
    expect((await run('leak')).error).toContain('more than 256 MB');
  });

  test('Buffers that are let go do not count', async () => {
    await saveTask(
      'churn',
      `run() {
        const held = Buffer.alloc(200 * 2 ** 20);
        for (let n = 0; n < 20; n++) Buffer.alloc(2 ** 24);
        return [held instanceof Uint8Array, Uint8Array.from([1]).slice().constructor === Uint8Array];
      }`,
    );
    expect((await run('churn')).result).toEqual([true, true]);
  });
});

describe("a deleted object's records", () => {
  const recordsOf = async (name) => (await stored(`databases/${name}`)).entries.map(({ value }) => value.text);

  test('do not go to a namesake, and return with their own file after a restart', async () => {
    await objectWithRecord('valve');
    await api.get('objects/valve/delete');
    expect(await made('objects', { name: 'Valve' })).toMatchObject({ records: 0 });
    await api.get('objects/Valve/delete');
    await restart();
    await restore('name:custom/objects/valve.ts');
    expect(await recordsOf('valve')).toEqual(['old valve']);
  });

  test('do not go to an object that is renamed to their name, and are erased with the file', async () => {
    for (const name of ['gate', 'door']) await objectWithRecord(name);
    await deleteFile('objects/gate.ts');
    await made('fileactions/move', { from: 'custom/objects/door.ts', to: 'custom/objects/gate.ts' });
    expect(await recordsOf('gate')).toEqual(['old door']);
    await made('trash/erase', { ids: (await inTrash('objects/gate.ts')).map(({ id }) => id) });
    expect(JSON.stringify([...(await core.services.store.table('files.trash.data')).values()])).not.toContain(
      'old gate',
    );
  });

  test('that an older version left under the name return with the file, whether or not a namesake came between', async () => {
    for (const name of ['fan', 'pipe']) {
      await made('objects', { name, keys: { text: 'string' } });
      await deleteFile(`objects/${name}.ts`);
      const table = await core.services.store.table(`object.${name}`);
      await table.commit(() => ({ put: [{ id: 'one', text: name, created: '2026-01-01', _revision: 1 }] }));
    }
    expect(await made('objects', { name: 'pipe' })).toMatchObject({ records: 0 });
    await deleteFile('objects/pipe.ts');
    for (const name of ['fan', 'pipe']) {
      await restore(`objects/${name}.ts`);
      expect(await recordsOf(name)).toEqual([name]);
    }
  });

  test('go to the trash as JSON when an outside editor removed the file and a namesake is made', async () => {
    await objectWithRecord('hose');
    rmSync(join(core.dataFolder, 'files/custom/objects/hose.ts'));
    await expect.poll(async () => (await api.get('objects/hose')).status).toBe(404);
    expect(await made('objects', { name: 'hose' })).toMatchObject({ records: 0 });
    await restore('hose.records.json');
    expect((await stored('files/custom/objects/hose.records.json')).content).toContain('old hose');
  });

  test('stay when a second file of the name comes, which is named as not running', async () => {
    await objectWithRecord('twin');
    await made('files/custom/objects/twin.js', { content: 'export default { keys: {} };' });
    const warning = 'custom/objects/twin.js does not run, since custom/objects/twin.ts has the same name';
    expect(await stored('objects/twin')).toMatchObject({ records: 1, warning: expect.stringContaining(warning) });
    expect((await stored('codestatus?path=custom/objects/twin.js')).warning).toContain(warning);
    await deleteFile('objects/twin.js');
    expect(await recordsOf('twin')).toEqual(['old twin']);
    expect(await stored('objects/twin')).not.toHaveProperty('warning');
  });
});

describe('pages', () => {
  test.each([
    ['from its list', () => api.get('pages/visit/delete')],
    ['as a file', () => deleteFile('pages/visit.tsx')],
    ['with its folder', () => deleteFile('pages')],
  ])('the menu link of one deleted %s goes, and returns to its place', async (_how, remove) => {
    const menu = async () => (await stored('workspaces/workbench')).menu;
    const before = await menu();
    expect(JSON.stringify(before)).toContain('/admin/visits');
    await remove();
    expect(JSON.stringify(await menu())).not.toContain('/admin/visits');
    await restore('custom/pages');
    expect(JSON.stringify(await menu())).toBe(JSON.stringify(before));
  });

  test('so does the link of one that is deleted while Wirebench is off', async () => {
    await made('pages', { name: 'brief', route: '/brief', workspace: 'workbench' });
    await restart(() => rmSync(join(core.dataFolder, 'files/custom/pages/brief.tsx')));
    expect((await api.get('workspaces/workbench')).text).not.toContain('/brief');
  });

  test.each([
    ['useRecords(names[0])', 'names'],
    ['<ObjectScreen object={names[0]} />', 'screen'],
    ['api.get(`/api/v1/${names[0]}`)', 'address'],
  ])('a closed API is named when the page says %s', async (call, name) => {
    const content = `import { api, definePage, ObjectScreen, useRecords } from 'wirebench/ui';
      const names = ['visit'];
      export default definePage({ route: '/${name}', component: () => (${call}) });`;
    await made(`files/custom/pages/${name}.tsx`, { content });
    onTestFinished(() => deleteFile(`pages/${name}.tsx`));
    expect((await stored(`pages/${name}`)).warning).toContain('It uses /api/v1/visit');
  });

  test('one under /admin opens to its groups and is in their menu, with a warning while its API is closed to them', async () => {
    const [crew, other] = [await memberOf(core, 'crew'), await memberOf(core, 'others')];
    const statusFor = async (client) => (await client.get('pagecode?address=/admin/visits')).status;
    await made('pages/visit', { protected: true });
    expect(await statusFor(crew)).toBe(403);
    expect((await made('pages/visit', { permissions: ['crew'] })).warning).toContain(
      'It uses /api/v1/visit, which is closed to the group "crew"',
    );
    expect(await Promise.all([crew, other, core.anonymous].map(statusFor))).toEqual([200, 403, 401]);
    expect((await crew.get('menus')).data.items.map(({ menu }) => menu)).toEqual([
      { 'My pages': [expect.objectContaining({ name: 'Visits' })] },
    ]);
    expect((await other.get('menus')).data.items).toEqual([]);
    await made('apis/visit', { access: 'user' });
    expect(await stored('pages/visit')).not.toHaveProperty('warning');
    expect(
      (await made('pages', { name: 'open', template: 'admin', object: 'visit', route: '/open' })).warning,
    ).toContain('closed to visitors who are not signed in');
  });
});

test.each([
  ['pages?search=public', ['open']],
  ['apis?search="any user"', ['visit']],
  ['devices?search=offline', ['demo']],
  ['groups?search=admin:yes', ['admin']],
])('a search finds what a cell shows: %s', async (path, ids) =>
  expect((await stored(path)).items.map(({ id }) => id)).toEqual(ids),
);

test('a search finds a choice, though other keys are marked for it', async () => {
  const { id } = await made('/api/v1/visit', { bin: 'yard', reason: 'repaired' });
  expect((await stored('/api/v1/visit?search=repair')).items).toMatchObject([{ id }]);
});
