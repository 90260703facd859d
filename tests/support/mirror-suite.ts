import { expect, onTestFinished, test } from 'vitest';
import { deviceClient, stateOf } from './mqtt';

const VOLTS = 'sensor/voltage/state';
const RELAY = 'switch/relay/command';

/** A mirror that ends with the test. Its commands collect in `commands`. */
export function openMirror(core, name, link = 'native') {
  const commands = [];
  const onCommand = (endpoint, payload) => commands.push(`${endpoint} ${payload}`);
  const mirror = core.features.devices.mirrors.open(name, { link, onCommand });
  onTestFinished(() => mirror.close());
  return Object.assign(mirror, { commands });
}

export async function historyOf(core, name) {
  const { items } = (await core.api.get(`/api/v1/allData?search=binId:${name}&orderBy=ts&itemsPerPage=1000`)).data;
  return items.map(({ data, fromUser }) => `${data.topic} ${data.value}${fromUser ? ' (user)' : ''}`);
}

/** What must hold of mirrors on any broker. `setting` is as for `fleetTests`. */
export function mirrorTests(setting) {
  test('a mirror is the board: stored once, seen by clients, given fresh commands, and offline when closed', async () => {
    const { core, addDevice } = setting();
    await addDevice('glass');
    const { bus } = core.services.broker;
    await bus.publish(`glass/${RELAY}`, 'STALE', { retain: true, qos: 1 });
    const client = await deviceClient(core, 'glass');
    await client.subscribeAsync('glass/#');
    await expect.poll(() => client.received).toEqual([`glass/${RELAY} STALE`]);
    await client.endAsync();
    await expect.poll(() => core.features.devices.mirrors.isBoardConnected('glass')).toBe(false);

    const heard = [];
    onTestFinished(bus.subscribe(`glass/${VOLTS}`, ({ payload, from }) => heard.push(`${payload} ${from}`)));
    const mirror = openMirror(core, 'glass');
    mirror.publish(VOLTS, '12.5', { retain: true });
    mirror.publish(RELAY, 'OWN');
    mirror.publish('sensor/#/state', 'refused');
    mirror.setAddress('192.0.2.7');
    await bus.publish(`glass/${RELAY}`, '', { retain: true, qos: 1 });
    const action = await core.api.post('devices/glass/subsystems/relay/actions/switch', { value: true });
    expect(action.data.status).toBe('sent');
    await expect.poll(() => mirror.commands).toEqual([`${RELAY} ON`]);
    expect(await stateOf(core, 'glass')).toMatchObject({
      presence: 'online',
      ip: '192.0.2.7',
      values: { [VOLTS]: { text: '12.5' } },
    });

    await mirror.close();
    expect((await stateOf(core, 'glass')).presence).toBe('offline');
    expect(await historyOf(core, 'glass')).toEqual([
      'glass/status online',
      `glass/${VOLTS} 12.5`,
      'glass/status offline',
    ]);
    expect(heard).toEqual(['12.5 board']);
    const reader = await deviceClient(core, 'glass');
    await reader.subscribeAsync('glass/#');
    await expect.poll(() => reader.received.toSorted()).toEqual([`glass/${VOLTS} 12.5`, 'glass/status offline']);
  });

  test('one voice speaks for a board: its own connection, else the native link, else the MQTT one', async () => {
    const { core, addDevice } = setting();
    await addDevice('choir');
    const [mqtt, native] = [openMirror(core, 'choir', 'mqtt'), openMirror(core, 'choir')];
    const sing = (value) => [mqtt, native].forEach((mirror, at) => mirror.publish(VOLTS, String(value + at)));
    sing(10);
    await expect.poll(() => historyOf(core, 'choir')).toHaveLength(2);

    const board = await deviceClient(core, 'choir');
    await board.publishAsync('choir/status', 'online', { qos: 1, retain: true });
    await expect.poll(() => native.serves).toBe(false);
    sing(20);
    await board.publishAsync('choir/status', 'offline', { qos: 1, retain: true });
    await board.endAsync();
    await expect.poll(() => native.serves).toBe(true);
    await native.close();
    sing(30);
    await core.api.post('devices/choir/subsystems/relay/actions/switch', { value: true });

    await expect.poll(() => [mqtt.commands, native.commands]).toEqual([[`${RELAY} ON`], []]);
    const readings = async () => (await historyOf(core, 'choir')).filter((row) => row.includes(VOLTS));
    await expect.poll(readings).toEqual([`choir/${VOLTS} 11`, `choir/${VOLTS} 30`]);
    await expect.poll(() => core.features.devices.link.retainedAt('choir', 'status')).toBe('online');
  });

  test("a simulation's commands do not reach the board behind a mirror", async () => {
    const { core, addDevice } = setting();
    await addDevice('double');
    await core.api.post('devices/double/simulation');
    await expect.poll(() => stateOf(core, 'double')).toMatchObject({ presence: 'online', simulated: true });
    const commands = [];
    const options = { link: 'mqtt', resumed: true, onCommand: (endpoint) => commands.push(endpoint) };
    onTestFinished(core.features.devices.mirrors.open('double', options).close);
    await core.api.post('devices/double/subsystems/relay/actions/switch', { value: true });
    await expect.poll(async () => (await stateOf(core, 'double')).values['switch/relay/state']?.text).toBe('ON');
    expect(commands).toEqual([]);
    await core.api.post('devices/double/simulation/stop');
  });
}
