import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SYSTEM } from '@core/store/record-source';
import {
  alteredKit,
  everythingIn,
  exportKit,
  get,
  importKit,
  post,
  previewKit,
  sendKit,
  startBench,
  startLaptop,
} from '../support/kits';
import { addDevice } from '../support/mqtt';
import { wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

// One trip after another between the same two computers, so each test goes on from the last.
let bench, laptop, vendor, backup;
beforeAll(async () => ([bench, laptop] = await Promise.all([startBench(), startLaptop()])));
afterAll(() => Promise.all([bench.close(), laptop.close()]));

const recordsIn = (core, name) => core.services.store.collections.get(name);
const DEVICES = ['gate'];

test('the check offers what belongs to no device, and names what stays behind', async () => {
  for (const name of ['gate', 'pump']) await addDevice(bench, name);
  const { board, sdk, config } = await get(bench, 'devicedefinitions/demo');
  await post(bench, 'devicedefinitions', { name: 'prototype', board, sdk, config });
  const { library } = bench.features.firmware;
  vendor = await library.importImage('vendor.bin', Buffer.from(bench.esphome.images.ESP32), SYSTEM);
  const dump = [{ chipFamily: 'ESP32', parts: [{ name: 'backup.bin', offset: 0, bytes: Buffer.alloc(4096, 7) }] }];
  backup = await library.add({ name: 'Backup of pump', version: '', source: 'backup', device: 'pump' }, dump, SYSTEM);
  await post(bench, 'objects', { name: 'site', keys: { name: { type: 'string', modifiers: [{ name: 'id' }] } } });
  const keys = {
    site: { type: 'link', params: ['site'] },
    device: { type: 'link', params: ['devices'] },
    litres: { type: 'number' },
  };
  await post(bench, 'objects', { name: 'check', keys });
  await recordsIn(bench, 'site').create({ name: 'north' }, SYSTEM);
  for (const device of ['gate', 'pump'])
    await recordsIn(bench, 'check').create({ id: device, site: 'north', device, litres: 1 }, SYSTEM);

  const { extras, staysBehind } = await post(bench, 'kits/check', { devices: DEVICES });
  expect(extras.definitions).toEqual([{ id: 'prototype', name: 'prototype', included: false }]);
  expect(staysBehind).toEqual([
    'Devices: demo, pump',
    'Definitions: prototype',
    'Imported firmware: vendor',
    'Backups of boards: Backup of pump',
    'Records of objects: check (2), site (1)',
  ]);
  expect((await post(bench, 'kits/check', { devices: DEVICES, everything: true })).staysBehind).toEqual([
    'Devices: demo, pump',
    'Records of check that link to something that stays: north (pump)',
  ]);
});

test('each of them goes along when it is chosen, and a missing object is made from its keys', async () => {
  const request = {
    devices: DEVICES,
    definitions: ['prototype'],
    firmware: [vendor.id, backup.id],
    objects: ['check'],
  };
  const kit = await exportKit(bench, request);
  const before = everythingIn(laptop);
  expect((await previewKit(laptop, kit)).newObjects).toEqual(['site', 'check']);
  expect(everythingIn(laptop)).toBe(before);

  await importKit(laptop, kit);
  expect((await get(laptop, 'devicedefinitions/prototype')).config).toEqual(
    (await get(bench, 'devicedefinitions/prototype')).config,
  );
  for (const firmware of [vendor, backup]) {
    const { library } = laptop.features.firmware;
    expect(await library.isIntact(library.records.require(firmware.id))).toBe(true);
  }
  expect(recordsIn(laptop, 'check').all()).toEqual([recordsIn(bench, 'check').get('gate')]);
  expect((await get(laptop, 'objects/check')).keys).toEqual((await get(bench, 'objects/check')).keys);
  expect((await importKit(laptop, kit)).changesNothing).toBe(true);
});

test('a return kit takes back the definitions and objects that came, and their records merge by field', async () => {
  await recordsIn(laptop, 'site').create({ name: 'south' }, SYSTEM);
  await recordsIn(laptop, 'check').update('gate', { site: 'south' }, SYSTEM);
  await recordsIn(bench, 'check').update('gate', { litres: 5 }, SYSTEM);
  await post(laptop, 'devicedefinitions/prototype', { yaml: 'logger:\n  level: WARN\n' });
  expect((await post(laptop, 'kits/check', {})).staysBehind).toEqual([]);
  expect((await importKit(bench, await exportKit(laptop))).conflicts).toEqual([]);
  expect(recordsIn(bench, 'check').all()).toMatchObject(
    [{ id: 'pump' }, { id: 'gate', site: 'south', litres: 5 }].toReversed(),
  );
  expect((await get(bench, 'devicedefinitions/prototype')).yaml).toContain('WARN');
});

test.each([
  [
    'a key that the object here lacks',
    (manifest) => (manifest.records['object.check'][0].fields.colour = 'red'),
    '"colour"',
  ],
  ['a link to nothing', (manifest) => (manifest.records['object.check'][0].fields.site = 'nowhere'), 'nowhere'],
  ['the name of a built-in list', (manifest) => manifest.objects.push({ name: 'accounts', keys: {} }), 'another list'],
  ['a path for a name', (manifest) => manifest.objects.push({ name: '../x', keys: {} }), '../x'],
  ['records of an object that it does not describe', (manifest) => (manifest.objects = []), 'object'],
])('a kit with %s is refused whole', async (_name, change, cause) => {
  const kit = await alteredKit(await exportKit(laptop), change);
  const before = everythingIn(bench);
  expect((await sendKit(bench, kit)).body).toMatchObject({ code: 'bad_kit', error: expect.stringContaining(cause) });
  expect(everythingIn(bench)).toBe(before);
});

test('when two kits cross, a value changed back and a note deleted afterwards both come home', async () => {
  await post(bench, 'devices/gate', { machineName: 'first' });
  await importKit(laptop, await exportKit(bench, { devices: DEVICES }));
  await post(laptop, 'devices/gate', { machineName: 'second' });
  const note = await post(laptop, 'devicenotes', { device: 'gate', text: 'A mistake' });
  const [back, out] = [await exportKit(laptop), await exportKit(bench, { devices: DEVICES })];
  await importKit(bench, back);
  await importKit(laptop, out);
  expect((await get(laptop, 'devicenotes')).total).toBe(1);
  await post(laptop, 'devices/gate', { machineName: 'first' });
  await post(laptop, `devicenotes/${note.id}/delete`);
  await importKit(bench, await exportKit(laptop));
  expect([(await get(bench, 'devices/gate')).machineName, (await get(bench, 'devicenotes')).total]).toEqual([
    'first',
    0,
  ]);
});

test('the command line names what stays behind, and takes it when asked', async () => {
  await bench.close();
  const [file, data] = [join(scratchFolder(), 'kit.wbkit'), scratchFolder()];
  const make = (...flags) => wirebench(['kit', 'export', file, '--data', bench.dataFolder, ...flags]);
  const { output } = await make('--object', 'site', '--firmware', 'vendor');
  expect(output).toMatch(
    /Stays behind:\n {2}Definitions: prototype\n {2}Backups of boards: .*\n {2}Records of objects: check/,
  );
  expect((await wirebench(['kit', 'import', file, '--data', data])).output).toMatch(
    /vendor[^]*Records of site added: north, south/,
  );
});

test('a kit of the first release imports', async () => {
  const core = await startLaptop();
  try {
    await importKit(core, readFileSync(join(import.meta.dirname, 'fixtures/release-0.1.wbkit')));
    expect((await get(core, 'devices/gate')).machineName).toBe('G-1');
    expect((await get(core, 'devicenotes')).items).toMatchObject([{ text: 'Lid loose' }]);
  } finally {
    await core.close();
  }
});
