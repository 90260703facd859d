import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { prepareDataFolder } from '@core/open-data-folder';
import { Store } from '@core/store/store';
import { startTestCore } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { get, importKit, post } from '../support/kits';
import { addDevice, stateOf } from '../support/mqtt';
import { wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

// Release 0.1 made these. Its bench lent `gate` to its laptop, and deleted `binned`, `erased` and an earlier `gate`.
const fixture = (name) => join(import.meta.dirname, `fixtures/release-0.1-${name}`);

function folderOf(computer) {
  const cwd = scratchFolder();
  extract({ file: fixture(`${computer}.wbbackup`), cwd, sync: true });
  return cwd;
}

async function opened(computer) {
  const core = await startTestCore({ dataFolder: folderOf(computer) });
  onTestFinished(() => core.close());
  return core;
}

const voltsOf = async (core, name) =>
  (await get(core, `/api/v1/lectures?search=binId:${name}&orderBy=id`)).items.map(({ data }) => data.voltage[0]).sort();
const notesOf = async (core, name) =>
  (await get(core, `devicenotes?search=device:${name}`)).items.map(({ text }) => text).sort();

test('a folder of format 1 opens whole, after a backup', async () => {
  const core = await opened('bench');
  expect(readdirSync(join(core.dataFolder, 'backups'))).toEqual([expect.stringMatching(/before-format-2/)]);
  expect(await stateOf(core, 'gate')).toMatchObject({
    version: 'v1',
    values: { 'sensor/voltage/state': { text: '3.91' } },
    pending: [{ action: 'switch', topic: 'gate/switch/relay/command' }],
  });
  expect(await get(core, 'devices/gate/log')).toMatchObject([{ text: 'log of gate' }]);
  expect(await Promise.all(['gate', 'binned', 'erased'].map((name) => voltsOf(core, name)))).toEqual([
    [3.91],
    [3.92],
    [3.93],
  ]);

  for (const name of ['binned', 'erased']) {
    await addDevice(core, name);
    expect([await voltsOf(core, name), await notesOf(core, name)]).toEqual([[], []]);
  }
  expect([await voltsOf(core, 'erased-deleted'), await notesOf(core, 'erased-deleted')]).toEqual([
    [3.93],
    ['Note of erased'],
  ]);
});

test('an upgrade adds the two roles, and leaves every group that is there as it is', async () => {
  const dataFolder = folderOf('bench');
  const store = new Store(dataFolder, pino({ enabled: false }));
  const theirs = { id: 'viewer', name: 'viewer', workspaces: [], created: '2026-01-01T00:00:00.000Z', _revision: 1 };
  await (await store.table('groups')).commit(() => ({ put: [theirs] }));
  await store.close();
  const core = await startTestCore({ dataFolder });
  onTestFinished(() => core.close());
  const { permissions } = JSON.parse(readFileSync('workspace-data/records/groups/technician.json', 'utf8'));
  const { items } = await get(core, 'groups?orderBy=name');
  expect(Object.fromEntries(items.map((group) => [group.name, group.permissions]))).toEqual({
    technician: permissions,
  });
  expect(items.at(-1)).toEqual(theirs);
});

test('an untouched starter menu is upgraded, and an edited one only on request, with its pages', async () => {
  const starter = JSON.parse(readFileSync('workspace-data/records/workspaces/workbench.json', 'utf8')).menu;
  const menuOf = async (core) => (await get(core, 'workspaces/workbench')).menu;
  expect(await menuOf(await opened('bench'))).toEqual(starter);

  const dataFolder = folderOf('bench');
  const store = new Store(dataFolder, pino({ enabled: false }));
  const workspaces = await store.table('workspaces');
  const own = structuredClone(workspaces.get('workbench'));
  const rounds = { name: 'Rounds', icon: 'file', type: 'link', path: '/rounds' };
  own.menu.Fleet.push(rounds);
  await workspaces.commit(() => ({ put: [own] }));
  await store.close();
  const core = await startTestCore({ dataFolder });
  onTestFinished(() => core.close());
  expect(await menuOf(core)).toEqual(own.menu);
  await post(core, 'workspaces/workbench/starter-menu');
  expect(await menuOf(core)).toEqual({ ...starter, 'My pages': [rounds, ...own.menu['My pages']] });
});

test("a return kit of format 1 finds its device, also once that is renamed and its old name is another's", async () => {
  const core = await opened('bench');
  await post(core, 'devices/gate', { name: 'door' });
  await addDevice(core, 'gate');
  await importKit(core, readFileSync(fixture('return.wbkit')));
  expect([await voltsOf(core, 'door'), await notesOf(core, 'door')]).toEqual([
    [3.55, 3.91],
    ['From the field', 'Note of gate'],
  ]);
  expect([await voltsOf(core, 'gate'), await notesOf(core, 'gate')]).toEqual([[], []]);
});

test('on a laptop of format 1, a loan goes on, and a definition that came in a kit is not resolved', async () => {
  const core = await opened('laptop');
  const esphome = esphomeDouble();
  await post(core, 'settings/esphome', { program: esphome.program });
  expect(core.features.devices.loans.of(core.features.devices.devices.require('gate'))).toBeDefined();
  expect((await stateOf(core, 'gate')).profile.state).toBe('needs-consent');
  expect(esphome.calls().join()).not.toContain('config');
});

test('the migration gives the same after a SIGKILL at each of its steps', { timeout: 200_000 }, async () => {
  async function migrated(folder) {
    await prepareDataFolder(folder, '');
    const store = new Store(folder, pino({ enabled: false }));
    const names = ['devices', 'fleet.names', 'profiles.consents', 'devicenotes'];
    const tables = await Promise.all(names.map(async (name) => [...(await store.table(name)).values()]));
    await store.close();
    return tables;
  }
  const whole = await migrated(folderOf('laptop'));
  let kills = 0;
  for (let isDone = false; !isDone && kills < 40;) {
    const folder = folderOf('laptop');
    const preload = JSON.stringify(join(import.meta.dirname, '../support/kill-at.cjs'));
    const env = { ...process.env, KILL_AT: String(++kills), NODE_OPTIONS: `--require ${preload}` };
    const { code } = await wirebench(['kit', 'export', join(scratchFolder(), 'kit'), '--data', folder], { env });
    expect(code).toBe('SIGKILL');
    isDone = JSON.parse(readFileSync(join(folder, 'wirebench.json'), 'utf8')).format === 2;
    expect(await migrated(folder), `killed at step ${kills}`).toEqual(whole);
    expect(readdirSync(join(folder, 'backups')).join()).toContain('before-format-2.wbbackup');
  }
  expect(kills).toBeGreaterThan(5);
  expect(kills).toBeLessThan(40);
});
