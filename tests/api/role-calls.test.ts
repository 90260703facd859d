import { afterAll, beforeAll, expect, test } from 'vitest';
import { SECRET_MASK } from '@shared/entities/entity';
import { exportKit, get, importKit, ok, post, startBench, startLaptop } from '../support/kits';
import { deviceClient } from '../support/mqtt';
import { userIn } from '../support/roles';

const DEEDS = `import { bus, collections, defineApi, defineTask, devices } from 'wirebench';
const deeds = {
  password: async () => (await collections.sites.get('farm')).wifi[0].password,
  readings: async () => (await collections.lectures.list()).total,
  move: async () => (await collections.devices.update('demo', { location: 'Loft' })).location,
  accounts: async () => (await collections.accounts.list()).total > 0,
  send: async () => (await devices.send('demo', 'relay', 'switch', true)).status,
  forge: () => bus.publish('demo/sensor/voltage/state', 9).then(() => 'sent'),
  visit: async () => (await collections.visit.create({ bin: 'yard' })).bin,
};
const tryAll = () => Promise.all(Object.values(deeds).map((deed) => deed().catch((error) => error.status)));
`;
const AS_ADMIN = ['hay and oats', 1, 'Loft', true, 'sent', 'sent', 'yard'];
const BY_GROUP = {
  viewer: [SECRET_MASK, 1, 403, 403, 403, 403, 'yard'],
  technician: [SECRET_MASK, 1, 'Loft', 403, 'sent', 403, 'yard'],
  user: AS_ADMIN,
};

let core, members;
beforeAll(async () => {
  core = await startLaptop();
  members = await Promise.all(Object.keys(BY_GROUP).map((group) => userIn(core, group)));
  await post(core, 'sites', { name: 'farm', wifi: [{ ssid: 'barn', password: 'hay and oats' }] });
});
afterAll(() => core.close());

test("code that is open to anyone signed in has a role's own rights, unless it names the role", async () => {
  await (await deviceClient(core, 'demo')).publishAsync('demo/keepalive', '{}', { qos: 1 });
  const write = (path, code) => post(core, `files/custom/${path}.ts`, { content: `${DEEDS}export default ${code};` });
  await write('apis/open', `defineApi({ access: 'user', routes: { 'POST /api/v1/open': tryAll } })`);
  await write('tasks/open', `defineTask({ api: true, access: 'user', run: tryAll })`);
  await write('tasks/lent', `defineTask({ api: true, access: { groups: ['viewer'] }, run: tryAll })`);
  // All at once, since an API's one thread must keep its callers apart.
  for (const path of ['/api/v1/open', '/api/v1/tasks/open'])
    expect(await Promise.all(members.map((member) => ok(member.post(path)))), path).toEqual(Object.values(BY_GROUP));
  expect(await ok(members[0].post('/api/v1/tasks/lent'))).toEqual(AS_ADMIN);
});

test("a technician moves the broker to the port that a kit's boards expect, and to no other", async () => {
  const bench = await startBench();
  const { port } = bench.services.broker;
  await post(bench, 'devices', { name: 'gate', deviceDefinition: 'demo' });
  await importKit(core, await exportKit(bench, { devices: ['gate'] }));
  await bench.close();
  const technician = members[1];
  expect((await technician.post('kits/field/port', { port: port + 1 })).body.error).toContain('No device from a kit');
  await ok(technician.post('kits/field/port', { port }));
  expect(await get(core, 'broker/summary')).toMatchObject({ port, running: true });
});
