import { setTimeout as sleep } from 'node:timers/promises';
import { signIn } from '../support/core';
import { freePort, mosquittoOn } from '../support/mosquitto';
import { PUBACK, PUBLISH, publishPacket, rawClient } from '../support/raw-mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { inTurns, mainThreadMs, median } from './figures';

const CLIENTS = 1000;
const SECONDS = 60;
const PAIRS = 20;
const MESSAGES_PER_PAIR = 5000;
const IN_FLIGHT = 100;
const ROUNDS = 5;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** The 95th percentile of a page of the device list, asked for 20 times a second. */
async function listLatency(api, seconds) {
  const times = [];
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(50)) {
    const start = performance.now();
    const { status } = await api.get('devices');
    if (status !== 200) throw new Error(`The list answered ${status}`);
    times.push(performance.now() - start);
  }
  return quantile(times, 0.95);
}

/** Each device publishes to a subscriber of its own, with a window of messages in flight. Gives messages a second. */
async function routingRate(port, devices, endpoint, qos) {
  const pairs = [];
  for (const { name, password } of devices.slice(0, PAIRS)) {
    const [sender, reader] = [
      await rawClient(port, `${name}-out`, name, password),
      await rawClient(port, `${name}-in`, name, password),
    ];
    await reader.subscribe(`${name}/${endpoint}`, qos);
    const packets = Array.from({ length: MESSAGES_PER_PAIR }, (_, n) =>
      publishPacket(`${name}/${endpoint}`, `${20 + (n % 97) / 8}`, qos && n + 1),
    );
    pairs.push({ sender, reader, packets });
  }
  const pump = ({ sender, reader, packets }) =>
    new Promise((resolve, reject) => {
      let sent = 0;
      const topUp = () => {
        const received = reader.counts[PUBLISH];
        if (received === MESSAGES_PER_PAIR) resolve();
        if (sent - received > IN_FLIGHT / 2 || sent === MESSAGES_PER_PAIR) return;
        const batch = packets.slice(sent, received + IN_FLIGHT);
        sent += batch.length;
        sender.write(Buffer.concat(batch));
      };
      setTimeout(reject, 120_000, new Error('Messages were lost')).unref();
      reader.on('counted', topUp);
      topUp();
    });
  const start = performance.now();
  await Promise.all(pairs.map(pump));
  const rate = (PAIRS * MESSAGES_PER_PAIR * 1000) / (performance.now() - start);
  for (const { sender, reader } of pairs) [sender, reader].forEach((client) => client.destroy());
  return rate;
}

/** Like us, Mosquitto can send each packet at once. By default it lets the system hold and join them, which is less work. */
const MOSQUITTOS = { 'Mosquitto sending at once': [], 'Mosquitto by default': ['set_tcp_nodelay false'] };

async function measureRouting(report, server, api, devices) {
  const peers = [];
  try {
    for (const [name, settings] of Object.entries(MOSQUITTOS)) {
      const port = await freePort();
      const mosquitto = mosquittoOn(port, settings);
      peers.push({ name, port, mosquitto });
      await mosquitto.load(api);
    }
    const brokers = [[server.pid, server.mqttPort], ...peers.map(({ mosquitto, port }) => [mosquitto.pid, port])];
    for (const [label, endpoint] of [
      ['routed', 'switch/relay/command'],
      ['routed and synced to disk', 'sensor/voltage/state'],
    ]) {
      for (const qos of [0, 1]) {
        const timed = async (pid, port) => {
          const before = mainThreadMs(pid);
          const rate = await routingRate(port, devices, endpoint, qos);
          return { rate, cost: ((mainThreadMs(pid) - before) * 1000) / (PAIRS * MESSAGES_PER_PAIR) };
        };
        const runs = await inTurns(
          ROUNDS,
          brokers.map((broker) => () => timed(...broker)),
        );
        const [ours, ...others] = runs.map((each) => ({
          rate: Math.round(median(each.map(({ rate }) => rate))),
          cost: median(each.map(({ cost }) => cost)).toFixed(1),
        }));
        for (const [at, theirs] of others.entries())
          report(`QoS ${qos}, ${label}, against ${peers[at].name}`, ours.rate / theirs.rate, {
            unit: 'x',
            atLeast: 0.9,
            detail: `${ours.rate} and ${theirs.rate} a second; ${ours.cost} and ${theirs.cost} µs of the main thread each`,
          });
      }
    }
  } finally {
    for (const { mosquitto } of peers) await mosquitto.stop();
  }
}

async function measureFleet(report, server, api, devices) {
  await listLatency(api, 3);
  const idle = await listLatency(api, 15);
  const clients = [];
  for (const { name, password } of devices) clients.push(await rawClient(server.mqttPort, name, name, password));

  const start = performance.now();
  async function send() {
    for (let sent = 0; sent < CLIENTS * SECONDS; await sleep(2)) {
      const due = Math.min(CLIENTS * SECONDS, ((performance.now() - start) * CLIENTS) / 1000);
      for (; sent < due; sent++) {
        const keepAlive = JSON.stringify({ voltage: [12.6], contributions: sent, fw_version: 'bench' });
        clients[sent % CLIENTS].write(
          publishPacket(`${devices[sent % CLIENTS].name}/keepalive`, keepAlive, 1 + Math.floor(sent / CLIENTS)),
        );
      }
    }
  }
  const [busy] = await Promise.all([listLatency(api, SECONDS), send()]);
  await sleep(1000);
  const acknowledged = clients.reduce((sum, { counts }) => sum + counts[PUBACK], 0);
  for (const client of clients) client.destroy();
  const stored = (await api.get('/api/v1/lectures')).data.total;
  const all = CLIENTS * SECONDS;
  report('1,000 clients for a minute, acknowledged', acknowledged, { atLeast: all });
  report('1,000 clients for a minute, stored', stored, { atLeast: all, atMost: all });
  report("The device list's p95 under that load", busy / idle, {
    unit: 'x idle',
    atMost: 3,
    detail: `${busy.toFixed(1)} and ${idle.toFixed(1)} ms`,
  });
}

export async function measure(report) {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const server = await serve(dataFolder);
  try {
    const api = await signIn(server.url);
    const { names } = (await api.post('fleet/devices', { deviceDefinition: 'demo', prefix: 'bin', count: CLIENTS }))
      .data;
    const devices = [];
    for (const name of names) devices.push({ name, password: (await api.get(`devices/${name}`)).data.mqttPassword });
    await measureFleet(report, server, api, devices);
    await measureRouting(report, server, api, devices);
  } finally {
    await server.stop();
  }
}
