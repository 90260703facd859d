import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Configurations } from '@core/features/devices/deployment/configurations';
import {
  BENCH_ADDRESS,
  exportKit,
  get,
  importKit,
  post,
  previewKit,
  sendKit,
  startBench,
  startLaptop,
} from '../support/kits';
import { addDevice, deviceClient } from '../support/mqtt';
import { userIn } from '../support/roles';

const PASSWORD = 'hay-and-oats-77';
let bench, laptop;
beforeAll(async () => {
  [bench, laptop] = await Promise.all([startBench(), startLaptop()]);
  await post(bench, 'files/plan.txt', { content: 'The gate is on the left.' });
  const plan = await post(bench, 'resources', { name: 'Plan', type: 'text', url: 'files/plan.txt' });
  await post(bench, 'resources', { name: 'Shop', type: 'text', url: 'https://shop.example' });
  const wifi = [{ ssid: 'farm', password: PASSWORD }];
  await post(bench, 'sites', { name: 'North farm', wifi, timeZone: 'Asia/Tokyo', resources: [plan.id] });
  await post(bench, 'sites', { name: 'Depot', broker: 'depot.example:1884' });
  await addDevice(bench, 'gate', { site: 'North farm', location: 'Rack 19"', tags: ['Solar', 'outdoor', 'solar'] });
  await addDevice(bench, 'pump', { site: 'North farm', tags: ['outdoor'] });
  await post(bench, 'fleet/devices', {
    deviceDefinition: 'demo',
    prefix: 'bin',
    count: 2,
    site: 'Depot',
    tags: ['solar'],
  });
});
afterAll(() => Promise.all([bench.close(), laptop.close()]));

const names = (list) => list.map((each) => each.name ?? each.device).sort();
const query = (values) => new URLSearchParams(values);

test("a site's Wi-Fi password stays out of lists, events and exports, and a site in use stays", async () => {
  for (const path of ['sites', 'events?all=1', 'records/sites/export', 'sites/North farm/status'])
    expect([path, (await bench.api.get(path)).text]).toEqual([path, expect.not.stringContaining(PASSWORD)]);
  expect((await get(bench, `sites?search=${PASSWORD}`)).total).toBe(0);
  expect((await bench.api.post('sites/Depot/delete')).status).toBe(409);
});

test.each([
  [{ site: 'north FARM' }, 'site:"north FARM"', ['gate', 'pump']],
  [{ tags: 'solar' }, 'tags:solar', ['bin001', 'bin002', 'gate']],
  [{ tags: 'solar,outdoor' }, 'tags:solar,outdoor', ['gate']],
  [{ site: 'Depot', tags: 'solar' }, 'site:Depot tags:solar', ['bin001', 'bin002']],
  [{ location: 'rack 19"' }, 'location:"rack 19"""', ['gate']],
])('the list, the overview and a kit agree on %o', async (filter, search, expected) => {
  expect(names((await get(bench, `devices?${query({ search })}`)).items)).toEqual(expected);
  const overview = await get(bench, `fleet?${query(filter)}`);
  expect([names(overview.devices), overview.presence.offline]).toEqual([expected, expected.length]);
  expect(names((await post(bench, 'kits/check', filter)).devices)).toEqual(expected);
});

test('a filter that finds nothing says so', async () => {
  expect((await bench.api.get('fleet?site=Nroth')).body.error).toBe(
    'There is no site "Nroth". There are: North farm, Depot',
  );
  expect((await bench.api.post('kits/check', { tags: ['x'] })).body.error).toBe(
    'There is no device with tags:x to put in a kit.',
  );
  expect(await get(bench, 'fleet/filters?site=Depot')).toEqual({
    sites: ['Depot', 'North farm'],
    tags: ['solar'],
    locations: [],
  });
});

test("alerts and downloads are those of the filter, and a site's download is in its time zone", async () => {
  for (const name of ['gate', 'bin001'])
    await (await deviceClient(bench, name)).publishAsync(`${name}/keepalive`, '{"battery": 3}', { qos: 1 });
  await expect.poll(async () => names((await get(bench, 'fleet')).alerts)).toEqual(['bin001', 'gate']);
  expect(names((await get(bench, 'fleet?site=Depot')).alerts)).toEqual(['bin001']);
  const rows = async (values) =>
    (await bench.api.get(`telemetry/keepalives?format=json&${query(values)}`)).body.map(
      (row) => `${row.device} ${row.time_zone}`,
    );
  expect(await rows({ site: 'North farm' })).toEqual(['gate Asia/Tokyo']);
  expect(await rows({ device: 'gate' })).toEqual(['gate Asia/Tokyo']);
  expect(await rows({ site: 'North farm', timeZone: 'UTC' })).toEqual(['gate UTC']);
  expect(await rows({ tags: 'solar' })).toEqual(['gate UTC', 'bin001 UTC']);
});

test('a viewer sees the alerts of a site after they have cleared', async () => {
  await (await deviceClient(bench, 'bin001')).publishAsync('bin001/keepalive', '{"battery": 90}', { qos: 1 });
  const viewer = { api: await userIn(bench, 'viewer') };
  await expect
    .poll(() => get(viewer, 'fleet/past-alerts?site=Depot'))
    .toMatchObject([{ device: 'bin001', kind: 'low-battery', until: expect.any(Number) }]);
  expect((await get(viewer, 'fleet/past-alerts')).filter(({ until }) => !until)).toMatchObject([{ device: 'gate' }]);
});

test.each([
  [{ address: '10.0.0.5', gateway: '10.0.1.1' }, 'staticAddress.gateway: Must be in the network of 10.0.0.5'],
  [{ address: '10.0.0.5', gateway: '10.0.0.1', subnet: '255.0.255.0' }, 'staticAddress.subnet: Must be a mask'],
  [{ address: '10.0.0.1', gateway: '10.0.0.1' }, "staticAddress.address: This is the gateway's address"],
])('a static address that would put a board out of reach is refused: %o', async (staticAddress, error) => {
  expect((await bench.api.post('devices/pump', { staticAddress })).body.error).toContain(error);
});

describe('an edit of many devices', () => {
  const devices = ['bin001', 'bin002'];
  const preview = (changes) => post(bench, 'fleet/edit/preview', { devices, changes });

  test('shows old and new values and who needs firmware, without secrets', async () => {
    await post(bench, 'devices/bin002', { location: 'Dock', substitutions: { api_token: 'old-secret-1' } });
    expect(await preview({ location: 'Dock', addTags: ['SOLAR'] })).toMatchObject({
      devices: [{ name: 'bin001', values: [{ field: 'location', to: 'Dock' }], needsFirmware: false }],
      unchanged: 1,
    });
    const moved = await preview({ site: null, removeTags: ['Solar'], substitutions: { api_token: 'new-secret-2' } });
    expect(moved.devices[1]).toEqual({
      name: 'bin002',
      needsFirmware: true,
      values: [
        { field: 'site', from: 'Depot' },
        { field: 'tags', from: ['solar'] },
        { field: 'substitutions.api_token', from: '••••••••', to: '••••••••' },
      ],
    });
  });

  test('works out a configuration once for devices that are alike', async () => {
    await post(bench, 'sites', { name: 'Bare' });
    const { names: alike } = await post(bench, 'fleet/devices', { deviceDefinition: 'demo', prefix: 'lot', count: 20 });
    const generate = vi.spyOn(Configurations.prototype, 'generate');
    const edit = { devices: [...alike, 'bin001'], changes: { site: 'Bare' } };
    const { devices: edited } = await post(bench, 'fleet/edit/preview', edit);
    expect([names(edited.filter((each) => each.needsFirmware)), generate.mock.calls.length]).toEqual([['bin001'], 4]);
    generate.mockRestore();
  });

  test('changes all or none, and nothing that has changed since the preview', async () => {
    const changes = { addTags: ['checked'] };
    const tagged = async () => (await get(bench, 'devices?search=tags:checked')).total;
    const { fingerprint } = await preview(changes);
    await post(bench, 'devices/bin002', { tags: Array.from({ length: 50 }, (_, at) => `t${at}`) });
    expect((await bench.api.post('fleet/edit', { devices, changes, fingerprint })).status).toBe(409);
    expect((await bench.api.post('fleet/edit', { devices, changes })).body.error).toMatch(
      /^bin002: tags: .*No device was changed/,
    );
    expect(await tagged()).toBe(0);

    await post(bench, 'devices/bin002', { tags: null });
    await post(bench, 'fleet/edit', { devices, changes, fingerprint: (await preview(changes)).fingerprint });
    expect(await tagged()).toBe(2);
    expect((await get(bench, 'devices/bin002')).substitutions.api_token).toBe('old-secret-1');
  });
});

describe('devices from a table', () => {
  const send = (text, values) => bench.api.post(`fleet/devices/import?${query(values)}`, Buffer.from(text));
  beforeAll(async () => {
    const { board, sdk, config } = await get(bench, 'devicedefinitions/demo');
    await post(bench, 'devicedefinitions', {
      name: 'meter',
      board,
      sdk,
      config,
      yaml: 'substitutions:\n  room: hall\n',
    });
  });

  test('headings are as people write them, and an update keeps what the file does not name', async () => {
    const table =
      'Meters;;\r\nDevice;SITE;Tags;IP address;Gateway;Room;APN;Bought\r\n' +
      'M1;depot;"a, b";10.1.2.3/16;10.1.0.1;cellar;iot;2020\r\n;;;;;;;\r\nm2;;;;10.1.0.1;;;\r\n';
    const { data } = await send(table, { commit: 1, deviceDefinition: 'meter' });
    expect(data).toMatchObject({ committed: true, creates: 2, ignoredColumns: ['Bought'] });
    const m1 = {
      deviceDefinition: 'meter',
      site: 'Depot',
      tags: ['a', 'b'],
      staticAddress: { address: '10.1.2.3', gateway: '10.1.0.1', subnet: '255.255.0.0' },
      substitutions: { room: 'cellar', apn: 'iot' },
    };
    expect(await get(bench, 'devices/m1')).toMatchObject(m1);
    expect(await get(bench, 'devices/m2')).not.toHaveProperty('staticAddress');

    await send('name,room\nm1,attic', { commit: 1, overwrite: 1, deviceDefinition: 'demo' });
    const updated = await get(bench, 'devices/m1');
    expect(updated).toMatchObject({ ...m1, substitutions: { room: 'attic', apn: 'iot' } });
    const exported = (await bench.api.get('records/devices/export?search=name:m1')).text;
    expect((await send(exported, { commit: 1, overwrite: 1 })).data).toMatchObject({ updates: 1, ignoredColumns: [] });
    expect(await get(bench, 'devices/m1')).toEqual({ ...updated, _revision: 3, _updated: expect.any(String) });
  });

  test('settings come from a table or an edit, need no firmware, and keep to their limits', async () => {
    await post(bench, 'devicedefinitions/meter', { settings: [{ name: 'offset', default: 0, max: 5 }] });
    await send('Name;Offset\nm1;-0,25\nm2;', { commit: 1, overwrite: 1 });
    expect((await get(bench, 'devices/m1')).settings).toEqual({ offset: -0.25 });
    expect((await send('name,offset\nm1,9', { overwrite: 1 })).data.errors[0].error).toBe('offset: Must be at most 5');
    const edit = (devices) => bench.api.post('fleet/edit', { devices, changes: { settings: { offset: 2 } } });
    expect((await edit(['m1', 'gate'])).body.error).toContain('gate: offset: Its definition has no such setting');
    expect((await edit(['m1'])).data.devices).toEqual([
      { name: 'm1', values: [{ field: 'settings.offset', from: -0.25, to: 2 }], needsFirmware: false },
    ]);
  });

  test('the template is read back, each wrong row is named, and none is stored', async () => {
    const header = (await bench.api.get('fleet/devices/template?deviceDefinition=meter')).text;
    expect(header).toContain('DNS server,settings.offset,substitutions.room');
    const rows = [
      'fine,meter',
      'gate,meter',
      'n1,meter,Nowhere',
      'n2,meter,Depot,,,,,10.1.2.3,10.1.2.1',
      'n3,demo,,,,,,,,,,,hall',
      'n4,meter,,,,,,10.0.0.2',
    ];
    const { status, body } = await send(header + rows.join('\n'), { commit: 1 });
    expect([status, body.details.ignoredColumns]).toEqual([400, []]);
    expect(body.details.errors.map(({ row, error }) => `${row} ${error}`)).toEqual([
      '3 This id already exists',
      '4 site: There is no site "Nowhere"',
      '5 staticAddress: m1 has this address too',
      expect.stringContaining('6 room: The definition demo has no such substitution'),
      '7 staticAddress.gateway: Required',
    ]);
    expect((await bench.api.get('devices/fine')).status).toBe(404);
  });
});

describe('a kit of a site', () => {
  const SITE = 'sites/North farm';

  test('takes that site and its resources, and no other', async () => {
    const kit = await exportKit(bench, { site: 'North farm' });
    const added = (await importKit(laptop, kit)).records.map(({ kind, added }) => [kind, added]);
    expect(Object.fromEntries(added)).toMatchObject({
      sites: ['North farm'],
      resources: ['Plan'],
      files: ['plan.txt'],
    });
    expect(await get(laptop, SITE)).toMatchObject({ wifi: [{ password: PASSWORD }], timeZone: 'Asia/Tokyo' });
  });

  test('its boards can be pointed at the laptop', async () => {
    const hosts = ({ devices }) => devices.map(({ broker }) => broker.host);
    await post(laptop, 'settings/broker', { boardAddress: '203.0.113.77' });
    expect(hosts(await get(laptop, `${SITE}/status`))).toEqual([BENCH_ADDRESS, BENCH_ADDRESS]);
    await post(laptop, SITE, { broker: 'old.example' });
    expect(hosts(await post(laptop, `${SITE}/point-here`))).toEqual(['203.0.113.77', '203.0.113.77']);
    expect((await get(laptop, 'devices/gate/yaml')).yaml).toContain('203.0.113.77');
  });

  test('brings back the Wi-Fi and the devices of the field, beside what the bench changed', async () => {
    const wifi = [{ ssid: 'farm5', password: 'new-router-2027' }];
    await post(laptop, SITE, { wifi });
    await addDevice(laptop, 'spare', { site: 'North farm', tags: ['spare'] });
    await addDevice(laptop, 'bin002', { site: 'North farm' });
    await post(bench, SITE, { notes: 'Mind the dog.' });
    expect((await sendKit(bench, await exportKit(laptop))).body.error).toContain("The kit's bin002 is not the bin002");

    await post(laptop, 'devices/bin002/delete');
    const kit = await exportKit(laptop);
    expect((await previewKit(bench, kit)).conflicts).toEqual([]);
    await importKit(bench, kit);
    expect(await get(bench, SITE)).toMatchObject({ wifi, notes: 'Mind the dog.' });
    const { mqttPassword } = await get(laptop, 'devices/spare');
    expect(await get(bench, 'devices/spare')).toMatchObject({ site: 'North farm', tags: ['spare'], mqttPassword });
  });

  test('brings back a site that the bench has deleted, if a device needs it', async () => {
    await post(bench, 'fleet/edit', { devices: ['gate', 'pump', 'spare'], changes: { site: null } });
    await post(bench, `${SITE}/delete`);
    await addDevice(laptop, 'late', { site: 'North farm' });
    await importKit(bench, await exportKit(laptop));
    expect(names((await get(bench, `${SITE}/status`)).devices)).toEqual(['late']);
  });
});
