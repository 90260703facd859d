import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fileWith } from '../support/boards';
import {
  alteredKit,
  buildAll,
  everythingIn,
  exportKit,
  importKit,
  ok,
  previewKit,
  sealed,
  sendKit,
  startBench,
  startLaptop,
} from '../support/kits';
import { wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const PASSPHRASE = 'contraseña larga';

let bench, laptop, kit, encrypted;
beforeAll(async () => {
  [bench, laptop] = await Promise.all([startBench(), startLaptop()]);
  await buildAll(bench);
  [kit, encrypted] = [await exportKit(bench), await exportKit(bench, { passphrase: PASSPHRASE })];
  symlinkSync('custom', join(laptop.dataFolder, 'files', 'shortcut'), 'junction');
});
afterAll(() => Promise.all([bench.close(), laptop.close()]));

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
const altered = (change) => () => alteredKit(kit, change);
const first = (manifest, kind) => manifest.records[kind][0].fields;

function tarEntry(fields) {
  const header = new Header({ type: 'File', size: 0, mode: 0o644, ...fields });
  header.encode();
  return () => sealed([gzipSync(Buffer.concat([header.block, Buffer.alloc(1024)]))]);
}

const withFile = (...paths) =>
  altered((manifest, folder) => {
    const sha256 = createHash('sha256').update('export default 1').digest('hex');
    writeFileSync(join(folder, sha256), 'export default 1');
    for (const id of paths)
      manifest.records.files.push({ id, created: manifest.created, fields: { sha256, size: 16 } });
  });

const withRow = (row) =>
  altered((_, folder) => writeFileSync(join(folder, 'lectures.jsonl'), `{"ts":1,"binId":"demo","data":1}\n${row}\n`));

test.each([
  ['an empty file', () => Buffer.alloc(0), 'cut short'],
  ['another kind of file', () => gzipSync('a backup'), 'not a Wirebench kit'],
  ['a cut in the header', () => kit.subarray(0, 40), 'cut short within its header'],
  ['a cut of one byte', () => kit.subarray(0, -1), 'cut short, at'],
  ['bytes at the end', () => Buffer.concat([kit, Buffer.from('\n')]), 'damaged'],
  ['a flipped bit in the body', () => flipped(kit, 1000), 'damaged'],
  ['a flipped bit in an encrypted body', () => flipped(encrypted, 1000), 'damaged'],
  ['a flipped bit in the salt', () => flipped(encrypted, encrypted.indexOf('"salt"') + 12), 'damaged'],
  ['a newer format', () => Buffer.concat([Buffer.from('wirebench-kit 2\n'), kit.subarray(16)]), 'newer Wirebench'],
  ['a body that is no archive', () => sealed([Buffer.from('text')]), 'cannot be unpacked'],
  ['an entry that climbs out', tarEntry({ path: '../kit.json' }), 'no part of a kit'],
  ['a link', tarEntry({ path: 'kit.json', type: 'SymbolicLink', linkpath: 'x' }), 'no part of a kit'],
  ['an entry of 3 GB', tarEntry({ path: 'logs.jsonl', size: 3 * 2 ** 30 }), 'more than 2048 MB'],
  ['an entry that is cut short', tarEntry({ path: 'logs.jsonl', size: 5000 }), 'end too early'],
  ['no manifest', tarEntry({ path: 'logs.jsonl' }), 'no manifest'],
  ['a reserved name', altered((m) => (first(m, 'devices').name = 'firmware')), 'This name is reserved'],
  ['an unknown field', altered((m) => (first(m, 'devices').colour = 'red')), '"colour" is unknown'],
  ['a missing board', altered((m) => (m.records.deviceboards = [])), 'lacks the board'],
  ['an SDK that its core lacks', altered((m) => (first(m, 'devicedefinitions').sdk = 'x')), 'The core esp32 offers'],
  ['accounts', altered((m) => (m.records.accounts = [])), 'accounts'],
  ['a command for an address', altered((m) => (m.devices[0].broker.host = 'a; reboot')), 'broker.host'],
  ['missing firmware', altered((m, folder) => rmSync(join(folder, first(m, 'firmwares').hash))), 'file is missing'],
  ['swapped firmware', altered((m, folder) => writeFileSync(join(folder, first(m, 'firmwares').hash), 'x')), 'damaged'],
  [
    'a part past the flash',
    altered((m) => (first(m, 'firmwares').builds[0].parts[0].offset = 2 ** 31)),
    'out of place',
  ],
  ['a broken row', withRow('{"ts":'), 'row 2 of its lectures.jsonl'],
  ['a row of no time', withRow('{"ts":1e300,"binId":"demo","data":1}'), 'row 2'],
  ['a file outside the root', withFile('../wirebench.json'), 'cannot be used'],
  ['a task', withFile('Custom/tasks/run.txt'), 'could run'],
  ['a task by way of a link', withFile('shortcut/tasks/run.txt'), 'could run'],
  ['a script that a task might import', withFile('lib/helper.ts'), 'could run'],
  ['a file inside a file', withFile('a.txt', 'A.txt/b.txt'), 'a file and a folder'],
])('%s is refused with the cause, and changes nothing', async (_name, make, cause) => {
  const before = everythingIn(laptop);
  const { status, body } = await sendKit(laptop, await make());
  expect(body.error).toContain(cause);
  expect(body.error).toContain('Nothing was changed.');
  expect(status).toBeLessThan(500);
  expect(everythingIn(laptop)).toBe(before);
});

test('code stays out of a kit, and a definition that would fetch some is pointed out but not built', async () => {
  await ok(bench.api.post('resources', { name: 'Task', type: 'code', url: 'files/custom/tasks/visit.ts' }));
  expect((await ok(bench.api.post('kits/check'))).resources.at(-1).problem).toContain('could run');
  expect((await previewKit(laptop, await exportKit(bench))).records.map(({ kind }) => kind)).not.toContain('files');

  const calls = bench.esphome.calls();
  const fetching = await alteredKit(kit, (manifest) => {
    manifest.lineage = [];
    first(manifest, 'devicedefinitions').yaml = 'external_components:\n  - source: my_components\n';
  });
  expect((await importKit(bench, fetching)).warnings).toContainEqual(expect.stringContaining('fetch and run code'));
  expect(bench.esphome.calls()).toEqual(calls);
});

test('an encrypted kit opens only with its passphrase, and leaves nothing unpacked behind', async () => {
  expect((await bench.api.post('kits/export', { passphrase: 'short' })).body.error).toContain('At least 8');
  const before = everythingIn(laptop);
  const scratch = () => readdirSync(join(laptop.dataFolder, 'cache', 'kits'));
  const others = scratch();
  const { id, ...upload } = await ok(laptop.api.post('kits/imports', encrypted));
  const apply = (passphrase) => laptop.api.post(`kits/imports/${id}/apply`, { passphrase });
  expect(upload).toEqual({ encrypted: true });
  expect((await apply()).body.code).toBe('passphrase_needed');
  expect((await apply('contrasena larga')).body.code).toBe('wrong_passphrase');
  expect(everythingIn(laptop)).toBe(before);
  expect((await apply(PASSPHRASE.normalize('NFD'))).data.kit.encrypted).toBe(true);
  expect(scratch().filter((name) => !others.includes(name))).toEqual([]);
  expect((await laptop.api.get('events?all=1')).text).not.toMatch(/larga|change-this-password/);
});

test('an import that the disk stops part-way is finished by the next', async () => {
  const withManual = await withFile('manual.txt')();
  const blocker = join(laptop.dataFolder, 'cache', 'uploads');
  rmSync(blocker, { recursive: true, force: true });
  writeFileSync(blocker, '');
  expect((await sendKit(laptop, withManual)).body.code).toBe('import_stopped');
  rmSync(blocker);
  await importKit(laptop, withManual);
  expect(readFileSync(join(laptop.dataFolder, 'files', 'manual.txt'), 'utf8')).toBe('export default 1');
});

test('the command refuses an oversized or locked kit before it makes a data folder, and an export of none', async () => {
  const data = join(scratchFolder(), 'data');
  const huge = fileWith(kit, 'huge.wbkit');
  truncateSync(huge, 257 << 20);
  const run = (...args) => wirebench(['kit', ...args, '--data', data]);
  expect(
    await Promise.all([run('import', huge), run('import', fileWith(encrypted)), run('export', huge)]),
  ).toMatchObject([
    { code: 1, stderr: expect.stringContaining('larger than 256 MB') },
    { code: 1, stderr: expect.stringContaining('--passphrase-stdin') },
    { code: 1, stderr: expect.stringContaining('no Wirebench data') },
  ]);
  expect(existsSync(data)).toBe(false);
});
