import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN, signIn } from '../support/core';
import { freePort, mosquittoOn } from '../support/mosquitto';
import { PUBACK, PUBLISH, publishPacket, rawClient } from '../support/raw-mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { inTurns, mainThreadMs, median } from './figures';

const DEVICES = 1000;
const ROUNDS = 9;
const QUIET_MS = 1000;

async function untilCounted(client, type, count) {
  const signal = AbortSignal.timeout(60_000);
  while (client.counts[type] < count) await once(client, 'counted', { signal });
}

/** As firmware does: it signs in with a will, says that it is there, subscribes, and reports. */
async function comeBack(port, { username: name, password }) {
  const client = await rawClient(port, name, name, password, [`${name}/status`, 'offline']);
  client.write(publishPacket(`${name}/status`, 'online', 0, true));
  await client.subscribe(`${name}/switch/relay/command`, 0);
  client.write(publishPacket(`${name}/keepalive`, '{"voltage":[12.6]}', 1));
  await untilCounted(client, PUBACK, 1);
  return client;
}

/** Until every device has its acknowledgement, and a subscriber has every keep-alive. Then they all drop. */
async function reconnect({ port, pid }, devices) {
  const watcher = await rawClient(port, 'watcher', ADMIN.username, ADMIN.password);
  await watcher.subscribe('+/keepalive', 0);
  const [start, cpuBefore] = [performance.now(), mainThreadMs(pid)];
  const clients = await Promise.all(devices.map((device) => comeBack(port, device)));
  await untilCounted(watcher, PUBLISH, DEVICES);
  const taken = { ms: performance.now() - start, cpuMs: mainThreadMs(pid) - cpuBefore };
  for (const client of [watcher, ...clients]) client.destroy();
  await sleep(QUIET_MS);
  return taken;
}

export async function measure(report) {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const [server, port] = [await serve(dataFolder), await freePort()];
  const mosquitto = mosquittoOn(port, ['connection_messages false']);
  try {
    const api = await signIn(server.url);
    const { data } = await api.post('fleet/devices', { deviceDefinition: 'demo', prefix: 'bin', count: DEVICES });
    const devices = [];
    for (const username of data.names)
      devices.push({ username, password: (await api.get(`devices/${username}`)).data.mqttPassword });
    await mosquitto.admit(ADMIN, devices);

    const [theirs, ours] = await inTurns(ROUNDS, [
      () => reconnect({ port, pid: mosquitto.pid }, devices),
      () => reconnect({ port: server.mqttPort, pid: server.pid }, devices),
    ]);
    const all = (rounds, key) => rounds.map((round) => Math.round(round[key]));
    const ratioOf = (key) => median(all(ours, key)) / median(all(theirs, key));
    const detailOf = (key) => `${all(ours, key).join(' ')} and ${all(theirs, key).join(' ')} ms`;
    report('1,000 devices back together, against Mosquitto', ratioOf('ms'), {
      unit: 'x',
      atMost: 1.5,
      detail: detailOf('ms'),
    });
    report("The main thread's processor time for that", ratioOf('cpuMs'), { unit: 'x', detail: detailOf('cpuMs') });
    const stored = (await api.get('/api/v1/lectures')).data.total;
    report('Their keep-alives, stored', stored, { atLeast: ROUNDS * DEVICES, atMost: ROUNDS * DEVICES });
  } finally {
    await Promise.all([mosquitto.stop(), server.stop()]);
  }
}
