import { expect, onTestFinished, test, vi } from 'vitest';
import { startTestCore } from '../support/core';
import { bridgedMosquitto, startMosquittoIn } from '../support/home-assistant';
import { freePort } from '../support/mosquitto';
import { adminClient, deviceClient } from '../support/mqtt';
import { wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';

const DISCOVERY = 'homeassistant/switch/demo/relay/config';
const [STATE, COMMAND] = ['demo/switch/relay/state', 'demo/switch/relay/command'];
const BRIDGE = 'wirebench-hub/bridge';
const RETAINED = { retain: true, qos: 1 };

const hears = (client, line) => vi.waitFor(() => expect(client.received).toContain(line), 20_000);

async function listening(connecting, filter = '#') {
  const client = await connecting;
  await client.subscribeAsync(filter, { qos: 1 });
  return client;
}

test('discovery, states and availability reach an MQTT 5 client and stay retained; commands come back once', async () => {
  const core = await startTestCore();
  onTestFinished(core.close);
  await core.api.post('settings/broker', { tlsOwn: true, tlsPort: await freePort() });
  await core.services.broker.settled();
  const will = { topic: 'demo/status', payload: 'offline', retain: true };
  const board = await listening(deviceClient(core, 'demo', { will }), COMMAND);
  await board.publishAsync('demo/status', 'online', RETAINED);
  const connect = await bridgedMosquitto(core, { tls: true });
  const home = await listening(connect());
  await hears(home, 'demo/status online');
  const ours = await listening(adminClient(core));

  await board.publishAsync(DISCOVERY, '{"name":"Relay"}', { retain: true });
  await board.publishAsync('demo/debug', 'a log line');
  await home.publishAsync('zigbee2mqtt/lamp', 'not ours', { qos: 1 });
  await home.publishAsync('demo/sensor/voltage/state', 'forged', { qos: 1 });
  await home.publishAsync(COMMAND, 'ON', { qos: 1 });
  await hears(board, `${COMMAND} ON`);
  await ours.publishAsync(COMMAND, 'OFF', { qos: 1 });
  await hears(home, `${COMMAND} OFF`);
  // An echo would have come before this round trip has ended.
  await home.publishAsync(COMMAND, 'LAST', { qos: 1 });
  await hears(board, `${COMMAND} LAST`);
  await board.publishAsync(STATE, 'OFF', RETAINED);
  await hears(home, `${STATE} OFF`);
  const commands = ['ON', 'OFF', 'LAST'].map((value) => `${COMMAND} ${value}`);
  expect(board.received).toEqual(commands);
  expect(home.received.filter((line) => line.startsWith(COMMAND))).toEqual(commands);
  expect(home.received.join()).not.toMatch(/a log line|notifications/);
  expect(ours.received.join()).not.toMatch(/not ours|forged/);
  expect((await core.api.get('broker/home-assistant')).data).toEqual({ isSetUp: true, isConnected: true, entities: 1 });
  expect((await core.api.get('broker')).data.refusals).toEqual([]);

  board.stream.destroy();
  await hears(home, 'demo/status offline');
  const restarted = await listening(connect());
  for (const line of [`${DISCOVERY} {"name":"Relay"}`, `${STATE} OFF`, 'demo/status offline', `${BRIDGE} 1`])
    await hears(restarted, line);
  await ours.publishAsync(DISCOVERY, '', RETAINED);
  await hears(restarted, `${DISCOVERY} `);
});

test("the command's files work, the bridge tells of an outage and comes back, and no command waits for it", async () => {
  const [dataFolder, folder, port, listenPort] = [scratchFolder(), scratchFolder(), await freePort(), await freePort()];
  let core = await startTestCore({ dataFolder });
  await core.api.post('settings/broker', { port });
  await core.close();
  const options = `--host 127.0.0.1 --listen-on 127.0.0.1 --listen-port ${listenPort}`.split(' ');
  const { output } = await wirebench(['home-assistant', folder, '--data', dataFolder, ...options]);
  const [, username, password] = /user name (\S+), password (\S+)/.exec(output) ?? expect.fail(output);
  const home = await listening(startMosquittoIn(folder, { port: listenPort, username, password })());
  await hears(home, `${BRIDGE} 0`);
  await home.publishAsync(COMMAND, 'STALE', { qos: 1 });

  core = await startTestCore({ dataFolder, mqtt: { port } });
  onTestFinished(core.close);
  const heard = [];
  core.services.broker.bus.subscribe(COMMAND, ({ payload }) => heard.push(String(payload)));
  await hears(home, `${BRIDGE} 1`);
  await vi.waitFor(() => expect(home.received.join()).toContain(`"state_topic":"${BRIDGE}"`), 20_000);
  await home.publishAsync(COMMAND, 'FRESH', { qos: 1 });
  await vi.waitFor(() => expect(heard).toEqual(['FRESH']));

  home.received.length = 0;
  await core.api.post('broker-accounts/home-assistant/delete');
  await hears(home, `${BRIDGE} 0`);
});
