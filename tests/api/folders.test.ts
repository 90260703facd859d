import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { writeBackup } from '@core/backup/archive';
import { startTestCore } from '../support/core';
import { fingerprint, folderOf, gitIn, HOUSE, WIFI_PASSWORD, writeFiles, zipWith } from '../support/folders';
import { exportKit, get, importKit, ok, post, previewKit, startBench, startLaptop } from '../support/kits';
import { wirebench } from '../support/peers';
import { userIn } from '../support/roles';
import { scratchFolder } from '../support/scratch';

let core, root;
beforeAll(async () => void (core = await startLaptop()));
afterAll(() => core.close());
afterEach(async () => {
  for (const { id } of (await get(core, 'folders')).items) await post(core, `folders/${id}/delete`);
  const { devices, definitions } = core.features;
  const system = { user: 'test', from: 'test' };
  await devices.devices.removeMany(
    devices.devices.all().flatMap(({ id }) => (id === 'demo' ? [] : id)),
    system,
  );
  await definitions.definitions.removeMany(
    definitions.definitions.all().flatMap(({ id, config }) => (config?.imported ? id : [])),
    system,
  );
});

/** Nothing here may look for boards on the network. */
const link = (files = HOUSE, on = core) =>
  post(on, 'folders', { name: 'house', path: (root = folderOf(files)), connect: false });
const contents = (on = core) => get(on, 'folders/house/contents');
const byPath = async (pick, on) =>
  Object.fromEntries((await contents(on)).configurations.map((each) => [each.path, pick(each)]));
const causes = () => byPath(({ state, cause }) => (state === 'problem' ? cause : undefined));
const standings = () => byPath(({ devices }) => devices[0].firmware);
const onDisk = (path) => readFileSync(join(root, path), 'utf8');
const editOutside = (path, from, to) => writeFiles(root, { [path]: onDisk(path).replace(from, to) });
const fileAt = (path, more) => core.api.get(`folders/house/file?${new URLSearchParams({ path, ...more })}`);

describe('linking', () => {
  test('each configuration becomes a definition with its device, and nothing is written or copied', async () => {
    root = folderOf(HOUSE);
    const before = fingerprint(root);
    expect(await post(core, 'folders', { name: 'house', path: `"${root}/"`, connect: false })).toMatchObject({
      path: root,
      configurations: 3,
    });
    expect(await byPath(({ definition, hostname, devices }) => [definition, hostname, devices[0].name])).toEqual({
      'pool-pump.yaml': ['pool-pump', 'pool-pump', 'poolpump'],
      'porch.yml': ['porch', 'porch_light', 'porchlight'],
      'shed/meter.yaml': ['meter', 'meter', 'meter'],
    });
    expect(await get(core, 'devices/poolpump')).toMatchObject({ hostname: 'pool-pump', otaEnabled: true });
    const built = await get(core, 'devices/porchlight/yaml');
    expect(built.yaml).toBe(HOUSE['porch.yml']);
    expect(Object.keys(built.files).sort()).toEqual(['common/base.yaml', 'lib/glow.h', 'switches/lamp.yaml']);
    expect(built.secrets).toContain(WIFI_PASSWORD);
    expect(built.secrets).not.toContain('not-for-any-board');
    expect(Object.keys((await get(core, 'devices/meter/yaml')).files)).toEqual(['../components/tally/__init__.py']);
    expect(fingerprint(root)).toEqual(before);
    const stored = JSON.stringify(core.features.definitions.definitions.all());
    expect(stored).not.toContain('platform: uptime');
    expect(core.services.redactor.text('hotspot fallback-hotspot-41')).not.toContain('hotspot-41');
  });

  test('the chip comes from whichever file names it, and names that are taken get others', async () => {
    await link({
      'chips/small.yaml': 'esp8266:\n  board: ${board}\n',
      'demo.yaml': 'substitutions: {board: d1_mini}\nesphome: {name: demo}\n<<: !include chips/small.yaml\n',
      'a/node.yaml': 'esphome: {name: firmware}\nesp32: {variant: esp32c3}\n',
      'b/node.yaml': 'esphome: {name: firm-ware}\nesp32: {board: esp32dev}\n',
    });
    expect(await byPath(({ definition, devices }) => [definition, devices[0].name])).toEqual({
      'a/node.yaml': ['node', 'firmware2'],
      'b/node.yaml': ['b-node', 'firmware3'],
      'demo.yaml': ['house-demo', 'demo2'],
    });
    expect(['demo2', 'firmware2'].map((name) => core.features.devices.configurationOf(name).chip)).toEqual([
      'ESP8266',
      'ESP32-C3',
    ]);
  });

  test('a path that cannot be linked is refused with its cause, and only an admin may link', async () => {
    await link();
    const refusal = async (path) => (await core.api.post('folders', { name: 'other', path })).body.fieldErrors.path[0];
    expect(await refusal('esphome')).toMatch(/^Give the whole path/);
    expect(await refusal(join(root, 'none'))).toMatch(/^There is no folder at/);
    expect(await refusal(join(root, 'porch.yml'))).toMatch(/is a file/);
    expect(await refusal(folderOf({ 'a.yaml': 'b: 1' }))).toMatch(/^It holds no ESPHome configuration/);
    expect(await refusal(join(root, 'shed'))).toMatch(/linked already, as part of "house"/);
    const technician = await userIn(core, 'technician');
    expect((await technician.post('folders', { name: 'other', path: root })).status).toBe(403);
    expect((await technician.get('folders/house/contents')).status).toBe(403);
  });

  test('a folder does not come back from the trash while its files are linked under another name', async () => {
    await link();
    await post(core, 'folders/house/delete');
    await post(core, 'folders', { name: 'other', path: root, connect: false });
    const { id } = (await get(core, 'trash')).items.find(({ name }) => name === 'house');
    expect((await core.api.post(`trash/${id}/restore`)).text).toContain('linked already');
  });

  test('a board that was adopted by its address becomes the device of its file', async () => {
    const adopted = await post(core, 'devices', {
      name: 'pump',
      hostname: 'pool-pump',
      deviceDefinition: '',
      apiAddress: '127.0.0.1:1',
    });
    await link();
    expect((await byPath(({ devices }) => devices.map(({ name }) => name)))['pool-pump.yaml']).toEqual(['pump']);
    expect(await get(core, 'devices/pump')).toMatchObject({ uid: adopted.uid, deviceDefinition: 'pool-pump' });
  });
});

describe('what is wrong with a configuration', () => {
  test('is its cause in the list, holds up no other, and goes when it is mended', async () => {
    await link({
      ...HOUSE,
      'broken.yaml': 'esphome:\n  name: [gate\n',
      'latin.yaml': Buffer.from('esphome:\n  name: k\xfcche\n', 'latin1'),
      'lost.yaml': 'esphome: {name: lost}\npackages: [!include common/gone.yaml]\n',
      'bad-package.yaml': 'esphome: {name: bad}\npackages: [!include common/bad.yaml]\n',
      'common/bad.yaml': 'a: b: c\n',
    });
    expect(await causes()).toEqual({
      'bad-package.yaml': expect.stringMatching(/^common\/bad.yaml: YAML error at line 1/),
      'broken.yaml': expect.stringMatching(/^broken.yaml: YAML error at line 3/),
      'latin.yaml': 'latin.yaml is not UTF-8 text. Save it as UTF-8.',
      'lost.yaml': 'It includes what is not there: common/gone.yaml.',
    });
    expect((await get(core, 'devices/broken/state')).problem).toMatch(/^broken.yaml: YAML error/);
    expect((await core.api.get('devices/broken/yaml')).status).toBe(409);
    writeFiles(root, { 'broken.yaml': 'esphome:\n  name: side-gate\n' });
    await expect.poll(() => get(core, 'devices/broken')).toMatchObject({ hostname: 'side-gate' });
    expect((await causes())['broken.yaml']).toBeUndefined();
  });

  test('a file that breaks later keeps its last text, of which nothing is built, and frees no package', async () => {
    await link({
      'a.yaml': 'packages: [!include base.yaml]\n',
      'base.yaml': 'esphome: {name: gate}\nesp32: {board: esp32dev}\n',
    });
    writeFiles(root, { 'a.yaml': '[' });
    await expect.poll(causes).toEqual({ 'a.yaml': expect.stringMatching(/YAML error/) });
    expect((await get(core, 'devicedefinitions/a')).yaml).toContain('base.yaml');
    expect((await core.api.get('devices/gate/yaml')).body.code).toBe('broken_file');
  });

  test('a missing secret is asked for once, and goes where ESPHome looks for it', async () => {
    const { 'secrets.yaml': _secrets, ...cloned } = HOUSE;
    await link(cloned);
    expect((await causes())['shed/meter.yaml']).toBe('It lacks the secrets wifi_ssid, wifi_password.');
    expect((await contents()).missingSecrets).toMatchObject([
      { name: 'ota_password', configurations: ['pool-pump.yaml', 'porch.yml'] },
      { name: 'wifi_password', files: ['secrets.yaml'] },
      { name: 'wifi_ssid', configurations: { length: 3 } },
    ]);
    await post(core, 'folders/house/secrets', { wifi_ssid: '0123', wifi_password: '*pa$s #1' });
    const { missingSecrets } = await post(core, 'folders/house/secrets', { ota_password: 'on' });
    expect([missingSecrets, await causes()]).toEqual([[], {}]);
    expect((await get(core, 'devicedefinitions/porch')).config.secrets).toEqual({
      wifi_ssid: '0123',
      wifi_password: '*pa$s #1',
      ota_password: 'on',
    });
    expect([onDisk('shed/secrets.yaml'), statSync(join(root, 'secrets.yaml')).mode & 0o777]).toEqual([
      HOUSE['shed/secrets.yaml'],
      0o600,
    ]);
    expect(new Set(Object.values(await standings()))).toEqual(new Set(['unknown']));
    expect((await core.api.post('folders/house/secrets', { wifi_ssid: 'other' })).status).toBe(400);
  });
});

describe('edits', () => {
  test('one in the editor changes only its own range of the right file', async () => {
    await link();
    chmodSync(join(root, 'pool-pump.yaml'), 0o640);
    const { config, _revision } = await get(core, 'devicedefinitions/pool-pump');
    const components = config.components.map((part) =>
      part.type === 'relay' ? { ...part, params: { ...part.params, pin: 27 } } : part,
    );
    const secrets = { ...config.secrets, wifi_ssid: 'mill' };
    await post(core, 'devicedefinitions/pool-pump', { config: { ...config, components, secrets }, _revision });
    expect(onDisk('pool-pump.yaml')).toBe(HOUSE['pool-pump.yaml'].replace('pin: 26', 'pin: 27'));
    expect(onDisk('secrets.yaml')).toBe(HOUSE['secrets.yaml'].replace('weir', 'mill'));
    expect(onDisk('common/base.yaml')).toBe(HOUSE['common/base.yaml']);
    expect(statSync(join(root, 'pool-pump.yaml')).mode & 0o777).toBe(0o640);
    await expect.poll(async () => (await get(core, 'devices/meter/yaml')).secrets).toContain('mill');
  });

  test('a part that is drawn is written into the file, and what needs other firmware is refused', async () => {
    await link();
    const { config } = await get(core, 'devicedefinitions/meter');
    const adding = (part) =>
      core.api.post('devicedefinitions/meter', { config: { ...config, components: [...config.components, part] } });
    expect((await adding({ type: 'keep_alive', params: {} })).text).toContain('Keep-alives need firmware');
    expect((await core.api.post('devicedefinitions/meter', { sharedImage: true })).status).toBe(400);
    expect((await core.api.post('devicedefinitions/meter', { config: { components: [] } })).status).toBe(400);
    const saved = await ok(adding({ type: 'mqtt', params: {} }));
    expect(saved.config.components.every(({ origin }) => origin)).toBe(true);
    expect(onDisk('shed/meter.yaml').startsWith(HOUSE['shed/meter.yaml'])).toBe(true);
    expect(onDisk('shed/meter.yaml')).toContain('password: !secret meter_mqtt_password');
    expect(onDisk('secrets.yaml')).toMatch(/\nmeter_mqtt_password: '?\w{32}'?\n$/);
  });

  test('a shared package shows its devices, and an edit of it makes just those outdated', async () => {
    await link();
    const path = 'common/base.yaml';
    expect((await contents()).files.find((file) => file.path === path).devices).toEqual(['poolpump', 'porchlight']);
    await post(core, 'folders/house/file', { path, base: HOUSE[path], text: HOUSE[path].replace('Uptime', 'Up') });
    expect(await standings()).toEqual({
      'pool-pump.yaml': 'outdated',
      'porch.yml': 'outdated',
      'shed/meter.yaml': 'unknown',
    });
    expect((await get(core, 'devices/poolpump/diff')).otherChanges).toEqual([path]);
    expect(await get(core, 'devicedefinitions/porch/revisions')).toHaveLength(1);
    writeFiles(root, { [path]: HOUSE[path] });
    await expect.poll(async () => new Set(Object.values(await standings()))).toEqual(new Set(['unknown']));
  });

  test('one here and one outside are both kept, and where they clash nothing is written', async () => {
    const path = 'common/base.yaml';
    const base = HOUSE[path].replaceAll('\n', '\r\n');
    await link({ ...HOUSE, [path]: base });
    editOutside(path, 'logger:', 'logger: {level: WARN}');
    await post(core, 'folders/house/file', { path, base, text: HOUSE[path].replace('Uptime', 'Up') });
    const both = base.replace('logger:', 'logger: {level: WARN}').replace('Uptime', 'Up');
    expect(onDisk(path)).toBe(both);
    const { status, body } = await core.api.post('folders/house/file', {
      path,
      base,
      text: base.replace('Uptime', 'Age'),
    });
    expect([status, onDisk(path)]).toEqual([409, both]);
    expect(body.details.marked).toMatch(/<<<<<<< Yours\s+name: Age\s+=======\s+name: Up\s+>>>>>>>/);
    expect((await core.api.post('folders/house/file', { path, base: both, text: body.details.marked })).status).toBe(
      400,
    );
  });

  test('a git pull appears by itself, with a rename and a new file, and each file has its history', async () => {
    const origin = folderOf(HOUSE);
    const git = gitIn(origin);
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First']]) git(...args);
    git('clone', '.', (root = join(scratchFolder(), 'clone')));
    await post(core, 'folders', { name: 'house', path: root, connect: false });
    const { uid } = await get(core, 'devices/poolpump');
    git('mv', 'pool-pump.yaml', 'pümp [1].yaml');
    writeFiles(origin, { 'gate.yaml': 'esphome: {name: gate}\nesp32: {board: esp32dev}\n' });
    for (const args of [
      ['add', '.'],
      ['commit', '-m', 'Rename the pump'],
    ])
      git(...args);
    gitIn(root)('pull');
    await expect
      .poll(() => byPath(({ devices }) => devices[0]?.name))
      .toEqual({
        'gate.yaml': 'gate',
        'pümp [1].yaml': 'poolpump',
        'porch.yml': 'porchlight',
        'shed/meter.yaml': 'meter',
      });
    expect((await get(core, 'devices/poolpump')).uid).toBe(uid);
    const before = fingerprint(root);
    const { commits } = await get(core, `folders/house/history?${new URLSearchParams({ path: 'pümp [1].yaml' })}`);
    expect(commits).toMatchObject([{ subject: 'Rename the pump', author: 'Test' }, { subject: 'First' }]);
    expect((await fileAt('pümp [1].yaml', { commit: commits[1].commit })).data.text).toBe(HOUSE['pool-pump.yaml']);
    expect((await fileAt('porch.yml', { commit: commits[0].commit })).status).toBe(404);
    expect(fingerprint(root)).toEqual(before);
  });

  test('a definition that is deleted stays left out until it is taken in', async () => {
    await link();
    for (const path of ['devices/meter/delete', 'devicedefinitions/meter/delete']) await post(core, path);
    expect((await post(core, 'folders/house/check')).leftOut).toEqual(['shed/meter.yaml']);
    expect(onDisk('shed/meter.yaml')).toBe(HOUSE['shed/meter.yaml']);
    expect((await post(core, 'folders/house/check', { takeIn: ['shed/meter.yaml'] })).configurations).toHaveLength(3);
  });
});

test('the page reaches only what is YAML of the folder, or read by a configuration', async () => {
  root = folderOf({
    ...HOUSE,
    'far.yaml':
      'esphome: {name: far}\ncomment: ../private.pem\nlogger: !include ../logger.yaml\nx: !include ../${y}.yaml\n',
  });
  writeFiles(dirname(root), { 'logger.yaml': 'level: WARN\n', 'private.yaml': '[ private', 'private.pem': 'private' });
  symlinkSync(join(root, '../private.yaml'), join(root, 'peek.yaml'));
  await post(core, 'folders', { name: 'house', path: root, connect: false });
  expect((await fileAt('../logger.yaml')).data.text).toBe('level: WARN\n');
  expect(
    JSON.stringify([await contents(), await get(core, 'devicedefinitions/far')]).match(/private\.yaml|peek|"private"/),
  ).toBeNull();
  for (const path of [
    '../private.yaml',
    'peek.yaml',
    'notes.txt',
    join(root, 'porch.yml'),
    'common/../../private.yaml',
  ]) {
    expect((await fileAt(path)).status, path).toBe(404);
    expect((await core.api.post('folders/house/file', { path, base: '', text: 'a: 1' })).status, path).toBe(404);
  }
  const { config } = await get(core, 'devicedefinitions/far');
  expect(
    (await core.api.post('devicedefinitions/far', { config: { ...config, files: { '../new.yaml': 'a: 1' } } })).status,
  ).toBe(400);
  const copy = await post(core, 'devicedefinitions', { ...(await get(core, 'devicedefinitions/far')), name: 'copy' });
  expect(copy.linked).toBeUndefined();
});

describe('a folder that has gone', () => {
  test('loses nothing, over a restart and in a backup too, and is followed again when it is back', async () => {
    let own = await startLaptop();
    await link(HOUSE, own);
    const built = await get(own, 'devices/porchlight/yaml');
    renameSync(root, `${root}-away`);
    await own.close();
    const [backup, dataFolder] = [join(scratchFolder(), 'all.wbbackup'), join(scratchFolder(), 'restored')];
    await writeBackup(own.dataFolder, backup);
    expect((await wirebench(['restore', backup, '--data', dataFolder])).code).toBe(0);
    own = await startTestCore({ dataFolder });
    try {
      await expect.poll(async () => (await contents(own)).problem).toMatch(/^There is no folder at/);
      mkdirSync(root);
      expect((await post(own, 'folders/house/check')).problem).toMatch(/is empty/);
      expect(await get(own, 'devices/porchlight/yaml')).toEqual(built);
      expect((await own.api.post('devicedefinitions/porch', { yaml: 'esphome: {name: x}' })).body.code).toBe(
        'folder_gone',
      );
      expect(existsSync(join(root, 'porch.yml'))).toBe(false);
      rmSync(root, { recursive: true });
      writeFiles(`${root}-away`, { 'lib/glow.h': '// Changed\n' });
      await post(own, 'folders/house', { path: `${root}-away` });
      expect((await get(own, 'devices/porchlight/yaml')).files['lib/glow.h']).toBe('// Changed\n');
    } finally {
      await own.close();
    }
  });

  test('or is unlinked leaves whole definitions, which linking again takes back', async () => {
    await link();
    const built = await get(core, 'devices/porchlight/yaml');
    await post(core, 'folders/house/delete');
    expect((await get(core, 'devicedefinitions/porch')).linked).toBeUndefined();
    expect(await get(core, 'devices/porchlight/yaml')).toEqual(built);
    await link();
    expect((await byPath(({ definition, devices }) => [definition, devices.length]))['porch.yml']).toEqual([
      'porch',
      1,
    ]);
  });
});

test('a kit carries what a linked definition needs, and never writes into the folder', async () => {
  const bench = await startBench();
  try {
    const font = Buffer.from([0, 255, 254, 1]);
    await link(
      {
        ...HOUSE,
        'fonts/Grot[wght].ttf': font,
        'switches/lamp.yaml': HOUSE['switches/lamp.yaml'],
        'porch.yml': `${HOUSE['porch.yml']}font:\n  - {id: big, file: "fonts/Grot[wght].ttf"}\n`,
      },
      bench,
    );
    const before = fingerprint(root);
    await Promise.all(
      (await bench.features.kits.build({ devices: ['porchlight'] }, { user: 'admin@example.com', from: 'test' })).map(
        ({ ended }) => ended,
      ),
    );
    await importKit(core, await exportKit(bench, { devices: ['porchlight'] }));
    const carried = await get(core, 'devices/porchlight/yaml');
    expect(carried).toEqual(await get(bench, 'devices/porchlight/yaml'));
    expect(carried.files['fonts/Grot[wght].ttf']).toContain(font.toString('base64'));
    expect(await core.features.firmware.builds.isAtHand('porchlight')).toBe(true);

    await post(core, 'devicedefinitions/porch', { yaml: `${carried.yaml}# From the field\n` });
    const back = await exportKit(core, { kind: 'return', devices: ['porchlight'] });
    expect((await previewKit(bench, back)).warnings.join()).toContain("the kit's edits to them are left out: porch");
    await importKit(bench, back);
    expect(fingerprint(root)).toEqual(before);
  } finally {
    await bench.close();
  }
});

describe('a zip', () => {
  const upload = async (bytes) => core.api.post('imports/folder?name=house&connect=false', await bytes);

  test('is linked like a folder, reaches nothing around it, and comes back out with its edits', async () => {
    const nosy =
      'esphome: {name: nosy}\nesp32: {board: esp32dev}\nx: !include ../../format.json\ny: !include_dir_list ../..\n';
    const files = {
      ...HOUSE,
      'shed/secrets.yaml': { to: '../secrets.yaml' },
      'out.yaml': { to: '/etc/hostname' },
      'nosy.yaml': nosy,
    };
    expect(await ok(upload(zipWith(files, 'my-house-main/')))).toMatchObject({ configurations: 4, uploaded: true });
    expect((await get(core, 'devices/meter/yaml')).secrets).toContain(WIFI_PASSWORD);
    expect((await get(core, 'devices/nosy/yaml')).files).toEqual({});
    await post(core, 'folders/house/file', { path: 'lib/glow.h', base: HOUSE['lib/glow.h'], text: '// Edited\n' });
    const { bytes } = await core.api.get('folders/house/zip');
    await post(core, 'folders/house/delete');
    await ok(upload(bytes));
    expect((await fileAt('lib/glow.h')).data.text).toBe('// Edited\n');
  });

  test('that is none, holds nothing or leads outside is refused with its cause', async () => {
    expect((await upload(Buffer.from('esphome:'))).text).toContain('This is no zip');
    expect((await upload(zipWith({ 'a.txt': 'b' }))).text).toContain('It holds no ESPHome configuration');
    const climbing = Buffer.from(
      (await zipWith({ 'aa/x.yaml': 'b' })).toString('latin1').replaceAll('aa/x', '../x'),
      'latin1',
    );
    expect((await upload(climbing)).text).toContain('invalid relative path');
    expect((await get(core, 'folders')).total).toBe(0);
  });
});
