import { expect, test } from 'vitest';
import { deviceClient, stateOf } from './mqtt';

const QOS1 = { qos: 1 };
const RELAY = 'subsystems/relay/actions/switch';

/**
 * What must hold on any broker. `setting()` gives `{core, addDevice}`, where `addDevice` also tells the broker of it.
 * An external broker acknowledges before Wirebench has the message, so reads poll.
 */
export function fleetTests(setting) {
  const rowsOf = async (name, list = 'allData') =>
    (await setting().core.api.get(`/api/v1/${list}?search=binId:${name}&orderBy=ts&itemsPerPage=1000`)).data.items;
  const presenceOf = async (name) => (await stateOf(setting().core, name)).presence;

  test('a keep-alive updates the Smafy, and adds a Lecture and an AllData row stamped on arrival', async () => {
    const { core, addDevice } = setting();
    await addDevice('bin1');
    const data = { date: '1970-01-01 00:00:07', voltage: [12.4, 12.61], contributions: 3, fw_version: 'v7' };
    const before = Date.now();
    await (await deviceClient(core, 'bin1')).publishAsync('bin1/keepalive', JSON.stringify(data), QOS1);

    await expect.poll(() => rowsOf('bin1', 'lectures')).toMatchObject([{ binId: 'bin1', data }]);
    const [{ ts }] = await rowsOf('bin1', 'lectures');
    expect(ts).toBeGreaterThanOrEqual(before);
    await expect.poll(() => rowsOf('bin1')).toMatchObject([{ ts, data: { topic: 'bin1/keepalive', value: data } }]);
    expect((await core.api.get('/api/v1/smafys/bin1')).data).toEqual({
      id: 'bin1',
      binId: 'bin1',
      last_keep_allive_ts: ts,
      last_keep_alive_data: data,
    });
    expect((await core.api.get('devices?search=bin1')).data.items).toMatchObject([
      {
        presence: 'online',
        lastKeepAlive: ts,
        version: 'v7',
        firmware: 'outdated',
        battery: { percent: 90, volts: 12.61 },
      },
    ]);
  });

  test('odd payloads are kept as they came, and the log and commands stay out of AllData', async () => {
    const { core, addDevice } = setting();
    await addDevice('odd');
    const client = await deviceClient(core, 'odd');
    const deep = '['.repeat(20_000) + ']'.repeat(20_000);
    await client.publishAsync('odd/debug', 'a log line', QOS1);
    await client.publishAsync('odd/switch/relay/command', 'ON', QOS1);
    for (const payload of ['nan', '{"a":', Buffer.of(0xff, 0, 1), '30.000000', '12345678901234567890', deep, 'null']) {
      await client.publishAsync('odd/keepalive', payload, QOS1);
    }
    await expect
      .poll(async () => (await rowsOf('odd')).map(({ data, raw, encoding }) => [data.value, raw ?? encoding]))
      .toEqual([
        ['nan', undefined],
        ['{"a":', undefined],
        ['/wAB', 'base64'],
        [30, '30.000000'],
        ['12345678901234567890', undefined],
        [deep, undefined],
        [null, undefined],
      ]);
    expect((await core.api.get('devices/odd/log')).data).toMatchObject([{ text: 'a log line' }]);
    expect((await core.api.get('fleet')).status).toBe(200);
  });

  test('a burst of mixed messages is stored whole and reaches a subscriber in order', async () => {
    const { core, addDevice } = setting();
    await addDevice('burst');
    const [sender, reader] = [await deviceClient(core, 'burst'), await deviceClient(core, 'burst')];
    await reader.subscribeAsync('burst/#', QOS1);
    const numbers = Array.from({ length: 600 }, (_, n) => n);
    await Promise.all(
      numbers.map((n) =>
        sender.publishAsync(n % 5 ? 'burst/n' : 'burst/n/command', String(n), { qos: 1, retain: n % 2 === 0 }),
      ),
    );
    await expect.poll(() => reader.received.map((line) => Number(line.split(' ')[1]))).toEqual(numbers);
    await expect
      .poll(async () => (await rowsOf('burst')).map(({ data }) => data.value))
      .toEqual(numbers.filter((n) => n % 5));
  });

  test("a device neither reads nor writes under another's prefix", async () => {
    const { core, addDevice } = setting();
    await addDevice('own');
    await addDevice('own2');
    const [own, other] = [await deviceClient(core, 'own'), await deviceClient(core, 'own2')];
    for (const filter of ['#', '+/x', 'own2/#', 'notifications/#', 'own/#'])
      await own.subscribeAsync(filter).catch(() => {});
    await other.publishAsync('own2/x', 'private', QOS1);
    await own.publishAsync('own/x', 'mine', QOS1);
    await expect.poll(() => [...new Set(own.received)]).toEqual(['own/x mine']);

    own.publish('own2/x', 'forged');
    await own.endAsync();
    await other.publishAsync('own2/x', 'last', QOS1);
    await expect.poll(async () => (await rowsOf('own2')).map(({ data }) => data.value)).toEqual(['private', 'last']);
  });

  test('a virtual device comes online marked as simulated, obeys its relay, and shows its faults as alerts', async () => {
    const { core, addDevice } = setting();
    await addDevice('virt');
    await core.api.post('devices/virt/simulation', { intervalSeconds: 0.2 });
    await expect
      .poll(() => stateOf(core, 'virt'))
      .toMatchObject({ presence: 'online', simulated: true, firmware: 'current' });

    expect((await core.api.post(`devices/virt/${RELAY}`, { value: true })).data).toEqual({
      status: 'sent',
      topic: 'virt/switch/relay/command',
      payload: 'ON',
    });
    const monitor = async (path) => (await core.api.get(`devices/virt/subsystems/${path}`)).data;
    await expect.poll(() => monitor('relay/monitors/state')).toMatchObject({ value: 'ON', simulated: true });
    expect(await monitor('voltage/monitors/value')).toMatchObject({
      value: expect.any(Number),
      ageSeconds: expect.any(Number),
    });
    expect((await rowsOf('virt')).every((row) => row.simulated)).toBe(true);

    const alerts = async () => (await stateOf(core, 'virt')).alerts.map(({ kind }) => kind).sort();
    await core.api.post('devices/virt/simulation', { faults: { flatBattery: true } });
    await core.api.post('devices/virt/simulation', { faults: { flatBattery: true, missedKeepAlives: true } });
    await expect.poll(alerts).toEqual(['low-battery', 'missed-keepalive']);
    expect(await presenceOf('virt')).toBe('late');
    await expect.poll(async () => (await core.api.get('events?search=alerts/low-battery/virt')).data.total).toBe(1);

    await core.api.post('devices/virt/simulation', { faults: {} });
    await expect.poll(alerts).toEqual([]);
    await core.api.post('devices/virt/simulation', { faults: { droppedOff: true } });
    await expect.poll(() => presenceOf('virt')).toBe('offline');
    expect((await core.api.post(`devices/virt/${RELAY}`)).body.code).toBe('device_offline');
    await expect.poll(alerts).toEqual(['missed-keepalive']);
    await core.api.post('devices/virt/simulation/stop');
    await expect.poll(alerts).toEqual([]);
  });

  test('a command for a sleeping device is pending, and goes out once when it wakes', async () => {
    const { core, addDevice } = setting();
    await addDevice('sleeper', { substitutions: { modes: { eco: {} } } });
    async function wakeOnce() {
      const client = await deviceClient(core, 'sleeper');
      await client.subscribeAsync(['sleeper/switch/relay/command', 'sleeper/ping/command'], QOS1);
      await client.publishAsync('sleeper/status', 'online', { qos: 1, retain: true });
      await client.publishAsync('sleeper/keepalive', '{}', QOS1);
      await expect.poll(() => stateOf(core, 'sleeper')).toMatchObject({ presence: 'online', pending: [] });
      await core.api.post('messages', { topic: 'sleeper/ping/command', payload: 'end', qos: 1 });
      await expect.poll(() => client.received.at(-1)).toBe('sleeper/ping/command end');
      await client.publishAsync('sleeper/status', 'offline', { qos: 1, retain: true });
      await client.endAsync();
      await expect.poll(() => presenceOf('sleeper')).toBe('asleep');
      return client.received.slice(0, -1);
    }
    expect(await wakeOnce()).toEqual([]);
    await core.api.post(`devices/sleeper/${RELAY}`, { value: 'OFF' });
    expect((await core.api.post(`devices/sleeper/${RELAY}`, { value: 'TOGGLE' })).data.status).toBe('pending');
    expect((await stateOf(core, 'sleeper')).pending).toMatchObject([{ payload: 'TOGGLE' }]);
    expect(await wakeOnce()).toEqual(['sleeper/switch/relay/command TOGGLE']);
    expect(await wakeOnce()).toEqual([]);
  });

  /** A sleeper that has been awake once. `last` is what it says after its goodbye. */
  async function addSleeper(name, said = {}, last = {}) {
    const { core, addDevice } = setting();
    await addDevice(name, { substitutions: { modes: { eco: {} } } });
    const client = await deviceClient(core, name);
    const messages = [['status', 'online'], ...Object.entries(said), ['status', 'offline'], ...Object.entries(last)];
    for (const [endpoint, payload] of messages) await client.publishAsync(`${name}/${endpoint}`, payload, QOS1);
    await expect.poll(async () => (await rowsOf(name)).some(({ data }) => data.value === 'offline')).toBe(true);
    return client;
  }

  test('a log line or a reading that follows `offline` leaves a sleeper asleep', async () => {
    const { core } = setting();
    await addSleeper('mumbler', {}, { 'sensor/voltage/state': '1', debug: 'Beginning sleep' });
    await expect.poll(async () => (await core.api.get('devices/mumbler/log')).data).toHaveLength(1);
    expect(await presenceOf('mumbler')).toBe('asleep');
    expect((await core.api.post(`devices/mumbler/${RELAY}`)).data.status).toBe('pending');
  });

  test("a user's publish under a device's prefix is stored, and neither wakes it nor spends its commands", async () => {
    const { core } = setting();
    await (await addSleeper('quiet')).endAsync();
    await core.api.post(`devices/quiet/${RELAY}`);
    await core.api.post('messages', { topic: 'quiet/status', payload: 'online', qos: 1 });
    await core.api.post('messages', { topic: 'quiet/keepalive', payload: '{}', qos: 1 });
    await expect.poll(() => rowsOf('quiet', 'lectures')).toMatchObject([{ fromUser: true }]);
    expect(await stateOf(core, 'quiet')).toMatchObject({ presence: 'asleep', pending: [{ action: 'switch' }] });
  });

  test('a pending command waits for a subscription that comes after the birth message', async () => {
    const { core } = setting();
    await (await addSleeper('slow')).endAsync();
    await core.api.post(`devices/slow/${RELAY}`, { value: true });
    const board = await deviceClient(core, 'slow');
    await board.publishAsync('slow/status', 'online', QOS1);
    await board.publishAsync('slow/keepalive', '{}', QOS1);
    await expect.poll(() => rowsOf('slow', 'lectures')).toHaveLength(1);
    await board.subscribeAsync('slow/switch/relay/command');
    await expect.poll(() => board.received).toEqual(['slow/switch/relay/command ON']);
  });

  test('a simulation and the real board keep their commands, alerts, values and history apart', async () => {
    const { core } = setting();
    const topic = 'apart/switch/relay/command';
    const session = { clientId: 'apart-board', clean: false };
    await (await addSleeper('apart', { 'sensor/voltage/state': '77', keepalive: '{"battery":5}' })).endAsync();
    const subscriber = await deviceClient(core, 'apart', session);
    await subscriber.subscribeAsync(topic, QOS1);
    await subscriber.endAsync();
    const real = {
      simulated: false,
      battery: { percent: 5 },
      alerts: [{ kind: 'low-battery', simulated: false }],
      values: { 'sensor/voltage/state': { text: '77' } },
    };
    await expect.poll(() => stateOf(core, 'apart')).toMatchObject({ ...real, presence: 'asleep' });
    await core.api.post(`devices/apart/${RELAY}`, { value: 'TOGGLE' });

    await core.api.post('devices/apart/simulation');
    await expect.poll(() => stateOf(core, 'apart')).toMatchObject({ simulated: true, battery: { percent: 96 } });
    expect((await core.api.post(`devices/apart/${RELAY}`, { value: true })).data.status).toBe('sent');
    await expect
      .poll(async () => (await core.api.get('devices/apart/log')).data.filter(({ text }) => text.includes('Command')))
      .toMatchObject([{ text: expect.stringContaining(': ON'), simulated: true }]);
    expect((await stateOf(core, 'apart')).alerts).toEqual([]);
    expect((await core.api.get('fleet')).data.alerts.filter(({ device }) => device === 'apart')).toMatchObject(
      real.alerts,
    );
    await core.api.post('devices/apart/simulation', { faults: { droppedOff: true } });
    await expect.poll(() => presenceOf('apart')).toBe('asleep');
    expect((await core.api.post(`devices/apart/${RELAY}`, { value: false })).data.status).toBe('pending');
    await core.api.post('devices/apart/simulation/stop');

    await expect.poll(() => stateOf(core, 'apart')).toMatchObject({ ...real, pending: [{ payload: 'TOGGLE' }] });
    expect((await core.api.get('devices/apart/history')).data['sensor/voltage/state']).toMatchObject([{ min: 77 }]);
    await core.services.events.flush();
    const { items } = (await core.api.get('events?search=devices/action/apart')).data;
    expect(items.map(({ payload }) => payload.simulated)).toEqual([true, true, undefined]);

    const board = await deviceClient(core, 'apart', session);
    await board.subscribeAsync(topic, QOS1);
    await board.publishAsync('apart/status', 'online', QOS1);
    await expect.poll(() => board.received).toEqual([`${topic} TOGGLE`]);
  });
}
