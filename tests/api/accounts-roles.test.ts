import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { callRoute } from '@core/http/call-route';
import { SECRET_MASK } from '@shared/entities/entity';
import { buildOf } from '../support/builds';
import { apiClient } from '../support/core';
import { alteredKit, buildAll, everythingIn, exportKit, get, ok, post, sendKit, startBench } from '../support/kits';
import { deviceClient, mqttClient } from '../support/mqtt';
import { openSocket, userIn } from '../support/roles';

/** Each secret says where it was planted, so a failure names the place. */
const planted = [];
const plant = (place) => planted[planted.push(`planted-${place}`) - 1];
const leaksIn = (text) => planted.filter((secret) => text.includes(secret));

const NETWORKS = [
  { ssid: 'barn', password: plant('site') },
  { ssid: 'shed', password: plant('second-network') },
];
const CODE_TOPIC = 'vault/text/door_code';

let core, api, viewer, technician, ids;
const stored = (name, id) => core.services.store.collections.get(name).require(id);

beforeAll(async () => {
  ({ api } = core = await startBench());
  [viewer, technician] = await Promise.all([userIn(core, 'viewer'), userIn(core, 'technician')]);
  const { board, config } = await get(core, 'devicedefinitions/demo');
  config.components.find(({ type }) => type === 'wifi').params.password = plant('wifi-part');
  config.components.push({ type: 'text.template', name: 'code', params: { name: 'Door code', mode: 'password' } });
  const yaml = `web_server:\n  auth: {username: me, password: "\${word}"}\napi:\n  password: ${plant('inline')}\n`;
  await post(core, 'devicedefinitions', {
    name: 'vault',
    board,
    config: { ...config, secrets: { a: plant('secrets') } },
    yaml,
  });
  await post(core, 'sites', { name: 'vault', wifi: NETWORKS });
  await post(core, 'devices', {
    name: 'vault',
    deviceDefinition: 'vault',
    site: 'vault',
    otaEnabled: true,
    substitutions: { word: plant('innocent-substitution') },
  });
  await post(core, 'devices/vault/wireguard', {
    address: '10.8.0.2',
    peerEndpoint: 'vpn',
    peerPublicKey: `${'A'.repeat(43)}=`,
  });
  await post(core, 'settings/broker', { password: plant('broker') });
  const { mqttPassword, otaPassword, wgConfig } = stored('devices', 'vault');
  planted.push(mqttPassword, otaPassword, wgConfig.privateKey);
  core.esphome.behave({ lines: [`saw ${planted.join(' and ')}`] });
  const build = await buildOf(api, 'vault');
  core.esphome.behave();
  await post(core, 'files/custom/tasks/note.ts', { content: `// ${plant('code')}` });
  const resource = await post(core, 'resources', { name: 'code', type: 'code', url: 'files/custom/tasks/note.ts' });
  ids = ['vault', build.id, build.firmware, resource.id, '1', '2'];
  await post(core, 'devices/vault', { data: [{ login: plant('free-data') }] });
  plant('typed-code');
});
afterAll(() => core.close());

/** What a careless board says. */
async function speak() {
  const board = await deviceClient(core, 'vault');
  await board.publishAsync(`${CODE_TOPIC}/state`, 'planted-typed-code', { qos: 1 });
  await board.publishAsync('vault/debug', `[C][wifi]: ${planted.slice(0, 3).join(' ')}`, { qos: 1 });
  await board.publishAsync('vault/sensor/voltage/state', '3.9', { qos: 1 });
  return board;
}

test('no GET gives a viewer or a technician a password, and none of a viewer changes anything', async () => {
  await speak();
  expect((await api.get('/api/v1/allData')).text).toContain('planted-typed-code');
  const lists = [...core.services.sources.keys()].flatMap((name) =>
    ['format=json', 'secrets=1'].map((query) => `records/${name}/export?${query}`),
  );
  const addresses = core.services.router.routes
    .filter(({ method }) => method === 'GET')
    .flatMap(({ path, access = 'admin' }) =>
      (access === 'admin' ? ['vault'] : ids).map((id) => path.replace(':file', 'yaml').replace(/:\w+|\*/g, id)),
    );
  const files = ['log', 'manifest'].map((file) => `firmwares/${ids[2]}/${file}`);
  const monitors = core.features.devices
    .subsystemsOf('vault')
    .flatMap(({ name, monitors }) => monitors.map((each) => `devices/vault/subsystems/${name}/monitors/${each.name}`));
  const before = everythingIn(core);
  const leaks = [];
  const answered = new Set();
  for (const [role, client] of Object.entries({ viewer, technician })) {
    for (const address of new Set([...addresses, ...lists, ...files, ...monitors])) {
      const { status, text } = await client.get(address);
      leaks.push(...leaksIn(text).map((secret) => `${role} ${address}: ${secret}`));
      if (status === 200) answered.add(`${role} ${address.replace('/adminapi/v1/', '')}`);
    }
    if (client === viewer) expect(everythingIn(core)).toBe(before);
  }
  expect(leaks).toEqual([]);
  expect([...answered]).toEqual(
    expect.arrayContaining([
      ...['devices/vault', 'devices/vault/state', 'sites/vault', 'telemetry/raw'].map((path) => `viewer ${path}`),
      ...['devices/vault/diff', `jobs/${ids[1]}/log`, 'devicedefinitions/vault/wiring'].map(
        (path) => `technician ${path}`,
      ),
    ]),
  );
});

test('a search or a sort tells nothing of a password', async () => {
  const total = async (path) => (await ok(viewer.get(path))).total;
  expect(await total('sites?search=wifi.0.ssid:barn')).toBe(1);
  expect(await total('sites?search=wifi.0.password:planted-site')).toBe(0);
  expect(await total('sites?search=planted-site')).toBe(0);
  expect(await total(`devices?search=mqttPassword:${stored('devices', 'vault').mqttPassword}`)).toBe(0);
  expect(await total('/api/v1/allData?search=planted')).toBe(0);
  for (const path of [
    'devices?search=substitutions.word:guess',
    'devices?orderBy=substitutions.word',
    'records/devices/export?orderBy=data',
    'telemetry/raw?deviceSearch=substitutions.word:guess',
    'devicedefinitions?orderBy=yaml',
  ])
    expect((await viewer.get(path)).status, path).toBe(403);
});

test('a technician adds and edits devices, but sets no substitution, and learns no password from the answers', async () => {
  const added = await technician.post('devices', { name: 'spare', deviceDefinition: 'demo', substitutions: {} });
  expect(added.data).toMatchObject({ name: 'spare', mqttPassword: SECRET_MASK });
  const edited = await technician.post('devices/vault', { location: 'Loft', substitutions: null });
  const stale = await technician.post('devices/vault', { location: 'Cellar', _revision: 1 });
  expect(stale.body.details.current.location).toBe('Loft');
  expect(leaksIn(edited.text + stale.text)).toEqual([]);
  expect(stored('devices', 'vault').substitutions.word).toBe('planted-innocent-substitution');

  const substitutions = { apn: '"); system("x' };
  for (const [path, body] of [
    ['devices/vault', { substitutions }],
    ['devices', { name: 'other', deviceDefinition: 'demo', substitutions }],
    ['fleet/edit/preview', { devices: ['vault'], changes: { substitutions: { word: null } } }],
    ['fleet/edit', { devices: ['vault'], changes: { substitutions } }],
  ])
    expect((await technician.post(path, body)).status, path).toBe(403);
  const table = (apn) =>
    technician.post('fleet/devices/import?commit=1', Buffer.from(`name,definition,apn\nrow,demo,${apn}\n`));
  expect((await table('x')).body.error).toContain('Only an admin');
  expect((await table('')).status).toBe(200);
});

test("a technician edits a site's networks without knowing their passwords", async () => {
  const save = async (change) => {
    await post(core, 'sites/vault', { wifi: NETWORKS });
    const answer = await technician.post('sites/vault', {
      wifi: change((await ok(technician.get('sites/vault'))).wifi),
    });
    expect(leaksIn(answer.text)).toEqual([]);
    return answer.body.fieldErrors ?? stored('sites', 'vault').wifi;
  };
  const [barn, shed] = NETWORKS;
  const added = { ssid: 'yard', password: 'a new password' };
  expect(await save((wifi) => [added, ...wifi])).toEqual([added, barn, shed]);
  expect(await save(([a, b]) => [b, { ...a, password: 'changed one' }])).toEqual([
    shed,
    { ...barn, password: 'changed one' },
  ]);
  expect(await save(([, b]) => [b])).toEqual([shed]);
  expect(await save(([a, b]) => [a, { ...b, ssid: 'hut' }])).toEqual([barn, { ...shed, ssid: 'hut' }]);
  // Either network could be the one that was renamed.
  expect(await save(([, b]) => [{ ...b, ssid: 'hut' }])).toHaveProperty(['wifi.0.password']);
});

test('a note is changed only by its author or an admin', async () => {
  const theirs = await post(core, 'devicenotes', { device: 'vault', text: 'By the admin' });
  const own = await ok(technician.post('devicenotes', { device: 'vault', text: 'By me' }));
  expect((await technician.post(`devicenotes/${theirs.id}`, { text: 'Forged' })).status).toBe(403);
  expect((await technician.get(`devicenotes/${theirs.id}/delete`)).status).toBe(403);
  expect((await technician.post(`devicenotes/${own.id}`, { text: 'Mended' })).status).toBe(200);
});

test('the websocket brings each role the news of what it may read, without passwords', async () => {
  const sockets = await Promise.all([viewer, technician].map(({ token }) => openSocket(core, token, ['#'])));
  await post(core, 'groups', { name: 'unheard' });
  await post(core, 'messages', { topic: 'private/thing', payload: 'x' });
  await buildOf(api, 'vault');
  await post(core, 'devices/vault', { location: 'Roof' });
  await post(core, 'devicedefinitions/vault', {});
  await speak();
  const kinds = [];
  for (const { socket, messages } of sockets) {
    await expect.poll(() => messages.some(({ payload }) => payload === '3.9')).toBe(true);
    socket.close();
    expect(leaksIn(JSON.stringify(messages))).toEqual([]);
    kinds.push(new Set(messages.map(({ topic }) => /^(notifications\/)?[^/]+/.exec(topic)[0])));
  }
  const [ofViewer, ofTechnician] = kinds.map((heard) =>
    [...heard].filter((kind) => !/profiles|firmwares/.test(kind)).sort(),
  );
  expect(ofViewer).toEqual(['notifications/devicedefinitions', 'notifications/devices', 'vault']);
  expect(ofTechnician).toEqual(['firmware', 'notifications/background-jobs', ...ofViewer]);
});

test('on the broker a viewer hears readings, and only a technician publishes, and only commands', async () => {
  const [watching, working] = await Promise.all(
    [viewer, technician].map(({ credentials }) => mqttClient(core, credentials)),
  );
  await watching.subscribeAsync('#');
  await post(core, 'messages', { topic: 'private/thing', payload: 'x' });
  await post(core, 'devices/vault', { location: 'Yard' });
  await speak();
  await working.publishAsync(`${CODE_TOPIC}/command`, 'planted-typed-code', { qos: 1 });
  await working.publishAsync('vault/switch/relay/command', 'ON', { qos: 1 });
  await expect
    .poll(() => watching.received)
    .toEqual(['vault/sensor/voltage/state 3.9', 'vault/switch/relay/command ON']);

  watching.publish('vault/switch/relay/command', 'OFF');
  working.publish('vault/sensor/voltage/state', '9');
  await expect.poll(() => [watching.connected, working.connected]).toEqual([false, false]);
  expect((await get(core, 'devices/vault/state')).values['sensor/voltage/state'].text).toBe('3.9');
  await expect(mqttClient(core, (await userIn(core, 'user')).credentials)).rejects.toThrow('Not authorized');
});

test('a change of permissions counts at once: for sessions, tokens, open connections and work under way', async () => {
  await post(core, 'groups', { name: 'crew', permissions: ['carryKits'] });
  const member = await userIn(core, 'crew');
  const script = apiClient(core.url, (await post(core, 'tokens', { name: 'script', group: 'crew' })).token);
  const statuses = (path) => Promise.all([member, script].map(async (client) => (await client.get(path)).status));
  const actors = [member.credentials.username, 'token:script'].map((user) => ({ user, from: 'assistant' }));
  const calls = () => Promise.allSettled(actors.map((actor) => callRoute(core.services, 'GET builds', actor, {})));
  expect(await statuses('firmwares')).toEqual([200, 200]);
  expect(await calls()).toMatchObject([{ status: 'fulfilled' }, { status: 'fulfilled' }]);
  const [{ closed }, client] = [await openSocket(core, script.token), await mqttClient(core, member.credentials)];

  await post(core, 'groups/crew', { permissions: ['writeNotes'] });
  expect([await statuses('firmwares'), await statuses('devices'), await closed]).toEqual([
    [403, 403],
    [200, 200],
    4401,
  ]);
  expect(await calls()).toMatchObject([{ reason: { status: 403 } }, { reason: { status: 403 } }]);
  await expect.poll(() => client.connected).toBe(false);
  expect((await api.post('groups/crew', { permissions: ['everything'] })).body.fieldErrors).toHaveProperty([
    'permissions.0',
  ]);
});

describe('kits', () => {
  const compiles = ({ esphome }) => esphome.calls().filter((call) => call.includes('compile')).length;
  const recordIn = (manifest, kind, id) => manifest.records[kind].find((record) => record.id === id).fields;

  test('a technician flashes what a kit brings, but builds it only after an admin has; the return kit edits no design', async () => {
    await buildAll(core, ['vault']);
    const field = await startBench();
    onTestFinished(field.close);
    const carrier = { api: await userIn(field, 'technician') };
    await ok(sendKit(carrier, await exportKit({ api: technician }, { devices: ['vault'] })));
    expect(await buildOf(carrier.api, 'vault')).toMatchObject({ state: 'succeeded', reused: true });

    await ok(carrier.api.post('devices', { name: 'added', deviceDefinition: 'vault' }));
    for (const path of ['devices/added/build', 'devices/added/build/yaml', 'devices/vault/build?force=1'])
      expect((await carrier.api.post(path)).body, path).toMatchObject({
        code: 'forbidden',
        error: expect.stringContaining('came in a kit'),
      });
    expect((await carrier.api.post('devices/added/simulation', { engine: 'firmware' })).status).toBe(403);
    expect(compiles(field)).toBe(0);
    expect((await buildOf(carrier.api, 'demo')).state).toBe('succeeded');
    await buildOf(field.api, 'vault', '?force=1');
    expect((await buildOf(carrier.api, 'added')).state).toBe('succeeded');

    // A later kit brings the definition up to date, and it then waits for an admin again.
    await post(core, 'devicedefinitions/vault', { yaml: `${stored('devicedefinitions', 'vault').yaml}logger:\n` });
    await ok(sendKit(carrier, await exportKit(core, { devices: ['vault'] })));
    expect((await get(field, 'devicedefinitions/vault')).yaml).toContain('logger:');
    expect((await carrier.api.post('devices/added/build?force=1')).status).toBe(403);

    await ok(carrier.api.post('sites/vault', { wifi: [{ ssid: 'barn', password: plant('field') }] }));
    await post(core, 'sites/vault', { wifi: [{ ssid: 'barn', password: plant('bench') }] });
    const back = await exportKit(carrier, { devices: ['vault', 'added'] });
    const edited = await alteredKit(back, (manifest) => {
      recordIn(manifest, 'devicedefinitions', 'vault').yaml += 'external_components: [{source: ./mine}]\n';
      recordIn(manifest, 'devices', 'vault').substitutions.word = plant('from-the-kit');
    });
    const bench = { api: technician };
    const answers = [await sendKit(bench, edited, 'preview'), await sendKit(bench, edited)];
    expect(answers[0].data.conflicts).toMatchObject([{ here: [{ ssid: 'barn', password: SECRET_MASK }] }]);
    expect(answers.map(({ status, text }) => [status, leaksIn(text)])).toEqual([
      [200, []],
      [409, []],
    ]);
    const before = everythingIn(core);
    expect((await sendKit(bench, edited, 'apply', { prefer: 'kit' })).body.error).toMatch(
      /^Only an admin .*definition.*device/,
    );
    const disguised = await alteredKit(edited, (manifest) => (manifest.kind = 'field'));
    expect((await sendKit(bench, disguised, 'apply', { prefer: 'kit' })).status).toBe(403);
    expect(everythingIn(core)).toBe(before);
    await ok(sendKit(bench, back, 'apply', { prefer: 'kit' }));
    expect(stored('sites', 'vault').wifi[0].password).toBe('planted-field');
  });

  test("a new device's substitution waits for an admin too, and a kit opens no file and no object", async () => {
    const bench = { api: technician };
    const kit = await exportKit(bench, { devices: ['spare'], resources: [] });
    const withDevice = await alteredKit(kit, (manifest) => {
      manifest.devices[0].name = manifest.records.devices[0].id = 'guest';
      Object.assign(recordIn(manifest, 'devices', 'guest'), { name: 'guest', substitutions: { apn: '${ 1 + 1 }' } });
    });
    await ok(sendKit(bench, withDevice));
    await ok(technician.post('devices/guest', { name: 'renamed' }));
    expect((await technician.post('devices/renamed/build')).status).toBe(403);
    expect((await buildOf(technician, 'spare')).state).toBe('succeeded');

    await post(core, 'files/private.txt', { content: 'For admins' });
    const withResource = await alteredKit(kit, ({ records }) => {
      const fields = { name: 'Peek', type: 'text', url: 'files/private.txt', description: '', tags: [] };
      records.resources.push({ id: 'peek', created: new Date().toISOString(), fields });
    });
    expect((await sendKit(bench, withResource)).status).toBe(403);

    await post(core, '/api/v1/visit', { bin: 'yard' });
    const request = { devices: ['spare'], objects: ['visit'] };
    expect((await technician.post('kits/export', request)).status).toBe(403);
    await exportKit(core, request);
    await exportKit(bench, request);
  });
});
